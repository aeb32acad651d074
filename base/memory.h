/* Memory. Allocation never fails: without memory the program says so and exits.
 * Every block belongs to one pool that lasts as long as the program, so only a loop over unbounded
 * input needs to release anything itself. Never pass these blocks to free(3). */
#ifndef BASE_MEMORY_H
#define BASE_MEMORY_H

#include <stdarg.h>
#include <stddef.h>

#define PRINTF_LIKE(pattern, first) __attribute__((format(printf, pattern, first)))
#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

/* Zeroed. */
void *allocate(size_t count, size_t size) __attribute__((returns_nonnull));
void release(void *items);
void release_all(void);

/* A growing array that starts zeroed: `VECTOR(int) numbers = {0}; PUSH(numbers, 7);`.
 * A push may move the items. */
#define VECTOR(type)                                                                               \
    struct {                                                                                       \
        type *items;                                                                               \
        size_t count, capacity;                                                                    \
    }
#define ITEM_SIZE(vector) sizeof(__typeof__(*(vector).items))
#define PUSH(vector, ...)                                                                          \
    ((vector).items =                                                                              \
         reserve((vector).items, &(vector).capacity, (vector).count + 1, ITEM_SIZE(vector)),       \
     (vector).items[(vector).count] = (__VA_ARGS__), (void)(vector).count++)
void *reserve(void *items, size_t *capacity, size_t count, size_t size)
    __attribute__((returns_nonnull));

typedef VECTOR(const char *) strings;

/* Growing bytes that start zeroed. After any append they are terminated. */
typedef struct {
    char *bytes;
    size_t length, capacity;
} buffer;

void append_bytes(buffer *out, const void *bytes, size_t length);
void append_text(buffer *out, const char *text);
void append_format(buffer *out, const char *pattern, ...) PRINTF_LIKE(2, 3);
void append_format_list(buffer *out, const char *pattern, va_list arguments) PRINTF_LIKE(2, 0);

/* New terminated strings. */
char *copy_text(const char *bytes, size_t length);
char *format(const char *pattern, ...) PRINTF_LIKE(1, 2);
char *lower_case(const char *text);

#endif
