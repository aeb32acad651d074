/* Finds the next byte of interest, sixteen at a time where the processor can. */
#ifndef PG_SCAN_H
#define PG_SCAN_H

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

#ifdef __SSE2__
#include <emmintrin.h>

enum { BLOCK = 16, TWO_BLOCKS = 32 };

static inline __m128i load_block(const char *at) {
    return _mm_loadu_si128((const __m128i *)(const void *)at);
}

static inline __m128i bytes_equal(__m128i block, char byte) {
    return _mm_cmpeq_epi8(block, _mm_set1_epi8(byte));
}

/* A bit for each byte that a comparison marked. */
static inline unsigned marked(__m128i comparison) {
    return (unsigned)_mm_movemask_epi8(comparison);
}
#endif

static inline bool is_json_plain(char c) {
    return (signed char)c >= ' ' && c != '"' && c != '\\';
}

#ifdef __SSE2__
/* One bit apart, the quote and the space change places: one comparison then finds all but the
 * backslash. */
static inline unsigned not_json_plain(__m128i block) {
    __m128i plain =
        _mm_cmpgt_epi8(_mm_xor_si128(block, _mm_set1_epi8('"' ^ ' ')), _mm_set1_epi8(' '));
    return marked(_mm_andnot_si128(bytes_equal(block, '\\'), plain)) ^ 0xffff;
}
#endif

/* The first quote, backslash, control byte or byte outside ASCII; `end` if there is none. */
static inline const char *scan_json_plain(const char *at, const char *end) {
#ifdef __SSE2__
    for (; end - at >= BLOCK; at += BLOCK) {
        unsigned found = not_json_plain(load_block(at));
        if (found)
            return at + (unsigned)__builtin_ctz(found);
    }
#endif
    while (at < end && is_json_plain(*at))
        at++;
    return at;
}

/* Copies what scan_json_plain would pass over, and returns its length. It may write all `length`.
 */
static inline size_t copy_json_plain(char *to, const char *from, size_t length) {
    size_t done = 0;
#ifdef __SSE2__
    for (; length >= BLOCK && done < length; done += BLOCK) {
        done = done + BLOCK <= length ? done : length - BLOCK;
        __m128i block = load_block(from + done);
        _mm_storeu_si128((__m128i *)(void *)(to + done), block);
        if (not_json_plain(block))
            return done + (unsigned)__builtin_ctz(not_json_plain(block));
    }
#endif
    for (; done < length && is_json_plain(from[done]); done++)
        to[done] = from[done];
    return done;
}

/* Copies up to the first backslash, or to `end`, and returns the length. It may write as much as
 * there is before `end`. */
static inline size_t copy_to_backslash(char *to, const char *at, const char *end) {
    size_t length = 0;
#ifdef __SSE2__
    for (; end - at >= (ptrdiff_t)length + BLOCK; length += BLOCK) {
        __m128i block = load_block(at + length);
        _mm_storeu_si128((__m128i *)(void *)(to + length), block);
        unsigned found = marked(bytes_equal(block, '\\'));
        if (found)
            return length + (unsigned)__builtin_ctz(found);
    }
#endif
    for (; at + length < end && at[length] != '\\'; length++)
        to[length] = at[length];
    return length;
}

/* The first newline, or `end`. musl's memchr spends several times the instructions. */
static inline const char *scan_newline(const char *at, const char *end) {
#ifdef __SSE2__
    for (size_t pairs = (size_t)(end - at) / TWO_BLOCKS; pairs > 0; pairs--, at += TWO_BLOCKS) {
        __m128i first = bytes_equal(load_block(at), '\n');
        __m128i either = _mm_or_si128(first, bytes_equal(load_block(at + BLOCK), '\n'));
        if (marked(either))
            return at + (unsigned)__builtin_ctz(marked(first) | marked(either) << BLOCK);
    }
#endif
    const char *newline = memchr(at, '\n', (size_t)(end - at));
    return newline ? newline : end;
}

#endif
