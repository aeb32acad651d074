/* See json.h. */
#include "launcher/json.h"
#include <stdlib.h>
#include <string.h>

static void *allocate_bytes(size_t size) {
    return allocate(size, 1);
}

static void keep(void *value) {
    (void)value;
}

void free_json_values(bool freed) {
    json_set_alloc_funcs(freed ? malloc : allocate_bytes, freed ? free : keep);
}

__attribute__((constructor)) static void allocate_for_jansson(void) {
    free_json_values(false);
}

json_t *field(const json_t *object, const char *path) {
    size_t length = strcspn(path, ".");
    json_t *value = json_object_getn(object, path, length);
    return path[length] ? field(value, path + length + 1) : value;
}

const char *text_field(const json_t *object, const char *path) {
    return json_string_value(field(object, path));
}

strings list_field(const json_t *object, const char *path) {
    strings words = {0};
    size_t i;
    json_t *item;
    json_array_foreach (field(object, path), i, item)
        push_string(&words, json_is_string(item) ? json_string_value(item) : "");
    return words;
}

json_t *json_list(const char *const *words) {
    json_t *array = json_array();
    EACH (word, words)
        json_array_append_new(array, json_string_nocheck(word));
    return array;
}
