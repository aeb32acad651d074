/* See base.h. */
#include "launcher/base.h"
#include "core/escape.h"
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef union block {
    union block *earlier;
    max_align_t alignment;
} block;

static block *volatile latest; /* keeps every block reachable, for leak checkers */

void *allocate(size_t size) {
    block *fresh = calloc(1, sizeof *fresh + size);
    if (!fresh) {
        fputs("policy-launch: out of memory\n", stderr);
        exit(EXIT_REFUSED);
    }
    fresh->earlier = latest;
    latest = fresh;
    return fresh + 1;
}

static void keep(void *value) {
    (void)value;
}

__attribute__((constructor)) static void allocate_for_jansson(void) {
    json_set_alloc_funcs(allocate, keep);
}

__attribute__((format(printf, 1, 0))) static char *format_list(const char *pattern, va_list rest) {
    va_list again;
    va_copy(again, rest);
    size_t size = (size_t)vsnprintf(NULL, 0, pattern, rest) + 1;
    char *text = allocate(size);
    vsnprintf(text, size, pattern, again);
    va_end(again);
    return text;
}

char *format(const char *pattern, ...) {
    va_list rest;
    va_start(rest, pattern);
    char *text = format_list(pattern, rest);
    va_end(rest);
    return text;
}

bool equal(const char *a, const char *b) {
    return a && b && strcmp(a, b) == 0;
}

bool starts_with(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

bool ends_with(const char *text, const char *suffix) {
    size_t length = strlen(text), tail = strlen(suffix);
    return length >= tail && equal(text + length - tail, suffix);
}

void push(list *words, const char *word) {
    if (words->count + 2 > words->capacity) {
        words->capacity = 2 * words->capacity + 8;
        const char **grown = allocate(words->capacity * sizeof *grown);
        for (size_t i = 0; i < words->count; i++)
            grown[i] = words->items[i];
        words->items = grown;
    }
    words->items[words->count++] = word;
}

void push_all(list *words, const char *const *more) {
    EACH (word, more)
        push(words, word);
}

bool among(const char *word, const char *const *words) {
    EACH (other, words)
        if (equal(word, other))
            return true;
    return false;
}

char *joined(const char *const *words, const char *separator) {
    size_t size = 1;
    EACH (word, words)
        size += strlen(word) + strlen(separator);
    char *text = allocate(size), *end = text;
    EACH (word, words)
        end = stpcpy(stpcpy(end, word_at == words ? "" : separator), word);
    return text;
}

json_t *field(const json_t *object, const char *path) {
    size_t length = strcspn(path, ".");
    json_t *value = json_object_getn(object, path, length);
    return path[length] ? field(value, path + length + 1) : value;
}

const char *text_field(const json_t *object, const char *path) {
    return json_string_value(field(object, path));
}

list list_field(const json_t *object, const char *path) {
    list words = {0};
    size_t i;
    json_t *item;
    json_array_foreach (field(object, path), i, item)
        push(&words, json_is_string(item) ? json_string_value(item) : "");
    return words;
}

json_t *json_list(const char *const *words) {
    json_t *array = json_array();
    EACH (word, words)
        json_array_append_new(array, json_string_nocheck(word));
    return array;
}

const char *printable(const char *text) {
    pg_text rest = {text, strlen(text)};
    size_t capacity = PG_ESCAPED_SIZE(rest.length);
    char *safe = allocate(capacity + 1);
    pg_escape_terminal(&rest, safe, capacity);
    return safe;
}

void say(const char *pattern, ...) {
    va_list rest;
    va_start(rest, pattern);
    fprintf(stderr, "policy-launch: %s\n", printable(format_list(pattern, rest)));
    va_end(rest);
}

void refuse(const char *pattern, ...) {
    va_list rest;
    va_start(rest, pattern);
    say("%s", format_list(pattern, rest));
    va_end(rest);
    exit(EXIT_REFUSED);
}
