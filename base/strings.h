/* Terminated strings, and lists of them that end with NULL. A NULL list is an empty one. */
#ifndef BASE_STRINGS_H
#define BASE_STRINGS_H

#include "base/memory.h"
#include <stdbool.h>

/* NULL equals nothing. */
bool equal(const char *a, const char *b);
bool starts_with(const char *text, const char *prefix);
bool ends_with(const char *text, const char *suffix);

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* Within the loop, ITEM_at points to the item's place in the list. */
#define EACH(item, list)                                                                           \
    for (const char *const *item##_at = (list), *item; item##_at && (item = *item##_at);           \
         item##_at++)

bool is_among(const char *text, const char *const *list);
char *joined(const char *const *list, const char *separator);

/* Unlike PUSH, these leave a NULL after the last item, so that `items` is such a list. */
void push_string(strings *list, const char *text);
void push_strings(strings *list, const char *const *more);

/* In byte order. */
void sort_strings(strings *list);

#endif
