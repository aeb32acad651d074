/* Strings, lists and messages. The launcher's work is short and bounded, so nothing is freed,
 * jansson's values included, and a step that cannot go on calls refuse(). */
#ifndef LAUNCH_BASE_H
#define LAUNCH_BASE_H

#include <jansson.h>
#include <stdbool.h>
#include <stddef.h>

enum { EXIT_REFUSED = 2, EXIT_USAGE = 64 };

#define PRINTF_LIKE __attribute__((format(printf, 1, 2)))

/* Zeroed. */
void *allocate(size_t size) __attribute__((returns_nonnull));
char *format(const char *pattern, ...) PRINTF_LIKE __attribute__((returns_nonnull));

/* NULL equals nothing. */
bool equal(const char *a, const char *b);
bool starts_with(const char *text, const char *prefix);
bool ends_with(const char *text, const char *suffix);

/* Starts zeroed. After any push, `items` ends with NULL. */
typedef struct {
    const char **items;
    size_t count, capacity;
} list;

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})
#define EACH(item, words)                                                                          \
    for (const char *const *item##_at = (words), *item; item##_at && (item = *item##_at);          \
         item##_at++)

void push(list *words, const char *word);
void push_all(list *words, const char *const *more);
bool among(const char *word, const char *const *words);
char *joined(const char *const *words, const char *separator);

/* A member by dotted path, as "network.block"; NULL if it is absent or of another kind. */
json_t *field(const json_t *object, const char *path);
const char *text_field(const json_t *object, const char *path);
list list_field(const json_t *object, const char *path);
json_t *json_list(const char *const *words);

/* A copy that is safe on one line of a terminal. */
const char *printable(const char *text);

/* One line on stderr. refuse() then exits with EXIT_REFUSED. */
void say(const char *pattern, ...) PRINTF_LIKE;
_Noreturn void refuse(const char *pattern, ...) PRINTF_LIKE;

#endif
