/* The pool of memory.h: a ring of blocks from malloc. */
#include "base/memory.h"
#include "base/complaints.h"
#include <assert.h>
#include <ctype.h>
#include <stdalign.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct block {
    alignas(max_align_t) struct block *previous;
    struct block *next;
} block;

static block pool = {&pool, &pool};

#ifdef PG_SANITIZE
/* The pool keeps every block reachable, and a search for leaks takes longer than the program. */
int __lsan_is_turned_off(void) {
    return 1;
}
#endif

static block *take_from_pool(void *items) {
    block *head = (block *)items - 1;
    assert(head->previous->next == head && head->next->previous == head);
    head->previous->next = head->next;
    head->next->previous = head->previous;
    return head;
}

static void *resize(void *items, size_t count, size_t size) {
    assert(size > 0);
    block *head = NULL;
    if (count <= (SIZE_MAX - sizeof *head) / size)
        head = realloc(items ? take_from_pool(items) : NULL, sizeof *head + count * size);
    if (!head)
        out_of_memory();
    *head = (block){&pool, pool.next};
    pool.next->previous = head;
    pool.next = head;
    return head + 1;
}

void *allocate(size_t count, size_t size) {
    void *items = resize(NULL, count, size);
    return memset(items, 0, count * size);
}

void release(void *items) {
    if (items)
        free(take_from_pool(items));
}

void release_all(void) {
    for (block *head = pool.next, *next; head != &pool; head = next) {
        next = head->next;
        free(head);
    }
    pool = (block){&pool, &pool};
}

void *reserve(void *items, size_t *capacity, size_t count, size_t size) {
    if (items && count <= *capacity)
        return items;
    *capacity = count > 2 * *capacity ? count : 2 * *capacity;
    return resize(items, *capacity, size);
}

/* Makes `out` longer and returns the new part. */
static char *extend(buffer *out, size_t length) {
    out->bytes = reserve(out->bytes, &out->capacity, out->length + length + 1, 1);
    out->length += length;
    out->bytes[out->length] = '\0';
    return out->bytes + out->length - length;
}

void append_bytes(buffer *out, const void *bytes, size_t length) {
    char *end = extend(out, length);
    if (length)
        memcpy(end, bytes, length);
}

void append_text(buffer *out, const char *text) {
    append_bytes(out, text, strlen(text));
}

void append_format_list(buffer *out, const char *pattern, va_list arguments) {
    va_list again;
    va_copy(again, arguments);
    size_t length = (size_t)vsnprintf(NULL, 0, pattern, again);
    va_end(again);
    vsnprintf(extend(out, length), length + 1, pattern, arguments);
}

void append_format(buffer *out, const char *pattern, ...) {
    va_list arguments;
    va_start(arguments, pattern);
    append_format_list(out, pattern, arguments);
    va_end(arguments);
}

char *copy_text(const char *bytes, size_t length) {
    buffer copy = {0};
    append_bytes(&copy, bytes, length);
    return copy.bytes;
}

char *format(const char *pattern, ...) {
    buffer text = {0};
    va_list arguments;
    va_start(arguments, pattern);
    append_format_list(&text, pattern, arguments);
    va_end(arguments);
    return text.bytes;
}

char *lower_case(const char *text) {
    char *copy = copy_text(text, strlen(text));
    for (size_t i = 0; text[i]; i++)
        copy[i] = (char)tolower((unsigned char)text[i]);
    return copy;
}
