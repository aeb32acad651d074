/* See strings.h. */
#include "base/strings.h"
#include <stdlib.h>
#include <string.h>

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

bool is_among(const char *text, const char *const *list) {
    EACH (item, list)
        if (equal(text, item))
            return true;
    return false;
}

char *joined(const char *const *list, const char *separator) {
    buffer text = {0};
    append_text(&text, "");
    EACH (item, list)
        append_format(&text, "%s%s", item_at == list ? "" : separator, item);
    return text.bytes;
}

void push_string(strings *list, const char *text) {
    PUSH(*list, text);
    PUSH(*list, NULL);
    list->count--;
}

void push_strings(strings *list, const char *const *more) {
    EACH (item, more)
        push_string(list, item);
}

static int in_byte_order(const void *left, const void *right) {
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

void sort_strings(strings *list) {
    if (list->count)
        qsort((void *)list->items, list->count, sizeof *list->items, in_byte_order);
}
