/* Comparing, copying and searching the judge's texts, a block at a time. A call to the C library
 * costs more than a whole word does here.
 *
 * All but the two `exactly` may read up to BLOCK bytes past a text. value.h says why they can. */
#ifndef PG_BYTES_H
#define PG_BYTES_H

#include "core/block.h"
#include <stdbool.h>

INLINE uint32_t smaller(uint32_t a, uint32_t b) {
    return a < b ? a : b;
}

INLINE block capitals_of(block bytes) {
    return (block)((unsigned_block)bytes + (INT8_MAX - 'Z')) > INT8_MAX - 26;
}

INLINE block lowered(block bytes) {
    return bytes | (capitals_of(bytes) & ('a' ^ 'A'));
}

/* How many of a block's bytes are equal before the first that differ. */
INLINE size_t equal_in_block(const char *a, const char *b) {
    return first_mark(marked(load_block(a) == load_block(b)) + 1);
}

/* The same for texts; at least `length` if all of those are equal. */
INLINE size_t count_equal(const char *a, const char *b, size_t length) {
    if (length == 0)
        return 0;
    size_t equal = equal_in_block(a, b);
    for (size_t at = BLOCK; equal < length && equal == at; at += BLOCK)
        equal += equal_in_block(a + at, b + at);
    return equal;
}

INLINE bool same_bytes(const char *a, const char *b, size_t length) {
    return count_equal(a, b, length) >= length;
}

/* The same, for a constant of 1 to 16 bytes that is followed by padding. */
INLINE bool same_as_constant(const char *text, const char *constant, size_t length) {
    if (length > 8)
        return load_eight(text) == load_eight(constant) &&
               load_eight(text + length - 8) == load_eight(constant + length - 8);
    if (length == 3)
        return !(((uint32_t)load_eight(text) ^ (uint32_t)load_eight(constant)) << 8);
    return !((load_eight(text) ^ load_eight(constant)) & UINT64_MAX >> 8 * (8 - length));
}

/* Writes as far past the end as it reads, so nothing that is in use may follow `to`. */
INLINE char *copy_bytes(char *to, const char *from, size_t length) {
    for (size_t at = 0; at < length; at += BLOCK) {
        store_block(to + at, load_block(from + at));
        __asm__(""); /* or the compiler turns the loop back into a call */
    }
    return to;
}

/* For the caller's texts, which have no padding. */
INLINE char *copy_exactly(char *to, const char *from, size_t length) {
    if (length >= BLOCK) {
        copy_bytes(to, from, length - BLOCK);
        store_block(to + length - BLOCK, load_block(from + length - BLOCK));
    } else if (length >= 8) {
        memcpy(to, from, 8);
        memcpy(to + length - 8, from + length - 8, 8);
    } else {
        for (size_t at = 0; at < length; at++) {
            to[at] = from[at];
            __asm__("");
        }
    }
    return to;
}

/* Reads no byte past the texts. */
INLINE bool same_exactly(const char *a, const char *b, size_t length) {
    if (length < 8)
        return !memcmp(a, b, length);
    for (size_t at = 0; at < length - 8; at += 8)
        if (load_eight(a + at) != load_eight(b + at))
            return false;
    return load_eight(a + length - 8) == load_eight(b + length - 8);
}

/* The index of the byte at or after `from`, or else the length. */
INLINE uint32_t scan_for(const char *text, uint32_t length, uint32_t from, char byte) {
    for (; from < length; from += BLOCK) {
        unsigned found = marked(load_block(text + from) == (signed char)byte);
        if (found) {
            from += first_mark(found);
            break;
        }
    }
    return smaller(from, length);
}

/* Whether one of a block's marks lies before the text's end, which is `left` bytes away. */
INLINE bool has_mark(unsigned marks, uint32_t left) {
    return marks && first_mark(marks) < left;
}

#endif
