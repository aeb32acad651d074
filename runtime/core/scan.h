/* Finds the next byte of interest in a text that has no padding, a block at a time. */
#ifndef PG_SCAN_H
#define PG_SCAN_H

#include <stdbool.h>
#include <stddef.h>

#include "core/block.h"

static inline bool is_json_plain(char c) {
    return (signed char)c >= ' ' && c != '"' && c != '\\';
}

/* One bit apart, the quote and the space change places: one comparison then finds all but the
 * backslash. */
INLINE unsigned not_json_plain(block bytes) {
    return marked((bytes ^ ('"' ^ ' ')) > ' ') ^ 0xffff ^ marked(bytes == '\\');
}

/* The first quote, backslash, control byte or byte outside ASCII; `end` if there is none. */
static inline const char *scan_json_plain(const char *at, const char *end) {
    for (; end - at >= BLOCK; at += BLOCK) {
        unsigned found = not_json_plain(load_block(at));
        if (found)
            return at + first_mark(found);
    }
    while (at < end && is_json_plain(*at))
        at++;
    return at;
}

/* The same, given where the last block of the whole text begins. */
INLINE const char *scan_json_blocks(const char *at, const char *last_block) {
    for (; at <= last_block; at += BLOCK) {
        unsigned found = not_json_plain(load_block(at));
        if (found)
            return at + first_mark(found);
    }
    return at +
           first_mark((not_json_plain(load_block(last_block)) | 1u << BLOCK) >> (at - last_block));
}

/* Copies what scan_json_plain would pass over, and returns its length. It may write all `length`.
 */
static inline size_t copy_json_plain(char *to, const char *from, size_t length) {
    size_t done = 0;
    if (length < BLOCK) {
        for (; done < length && is_json_plain(from[done]); done++)
            to[done] = from[done];
        return done;
    }
    size_t last = length - BLOCK;
    for (; done < last; done += BLOCK) {
        block bytes = load_block(from + done);
        store_block(to + done, bytes);
        if (not_json_plain(bytes))
            return done + first_mark(not_json_plain(bytes));
    }
    store_block(to + last, load_block(from + last));
    return last + first_mark(not_json_plain(load_block(from + last)) | 1u << BLOCK);
}

/* Copies up to the first backslash, or to `end`, and returns the length. It may write as much as
 * there is before `end`. */
static inline size_t copy_to_backslash(char *to, const char *at, const char *end) {
    size_t length = 0;
    for (; end - at >= (ptrdiff_t)length + BLOCK; length += BLOCK) {
        block bytes = load_block(at + length);
        store_block(to + length, bytes);
        unsigned found = marked(bytes == '\\');
        if (found)
            return length + first_mark(found);
    }
    for (; at + length < end && at[length] != '\\'; length++)
        to[length] = at[length];
    return length;
}

/* The first newline, or `end`. musl's memchr spends several times the instructions. */
static inline const char *scan_newline(const char *at, const char *end) {
    for (size_t pairs = (size_t)(end - at) / (2 * BLOCK); pairs > 0; pairs--, at += 2 * BLOCK) {
        block first = load_block(at) == '\n', either = first | (load_block(at + BLOCK) == '\n');
        if (marked(either))
            return at + first_mark(marked(first) | marked(either) << BLOCK);
    }
    const char *newline = memchr(at, '\n', (size_t)(end - at));
    return newline ? newline : end;
}

#endif
