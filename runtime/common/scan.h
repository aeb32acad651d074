/* Finds the next byte of interest, sixteen at a time where the processor can. */
#ifndef PG_SCAN_H
#define PG_SCAN_H

#include <stdbool.h>
#include <string.h>
#ifdef __SSE2__
#include <emmintrin.h>
#endif

static inline bool is_json_plain(char c) {
    return (signed char)c >= ' ' && c != '"' && c != '\\';
}

/* The first quote, backslash, control byte or byte outside ASCII; `end` if there is none. */
static inline const char *scan_json_plain(const char *at, const char *end) {
#ifdef __SSE2__
    for (; end - at >= 16; at += 16) {
        __m128i bytes = _mm_loadu_si128((const __m128i *)(const void *)at);
        __m128i marks = _mm_or_si128(_mm_cmpeq_epi8(bytes, _mm_set1_epi8('"')),
                                     _mm_cmpeq_epi8(bytes, _mm_set1_epi8('\\')));
        int found =
            _mm_movemask_epi8(_mm_or_si128(marks, _mm_cmplt_epi8(bytes, _mm_set1_epi8(' '))));
        if (found)
            return at + __builtin_ctz((unsigned)found);
    }
#endif
    while (at < end && is_json_plain(*at))
        at++;
    return at;
}

/* The first newline, or `end`. musl's memchr spends three times the instructions. */
static inline const char *scan_newline(const char *at, const char *end) {
#ifdef __SSE2__
    for (; end - at >= 16; at += 16) {
        __m128i bytes = _mm_loadu_si128((const __m128i *)(const void *)at);
        int found = _mm_movemask_epi8(_mm_cmpeq_epi8(bytes, _mm_set1_epi8('\n')));
        if (found)
            return at + __builtin_ctz((unsigned)found);
    }
#endif
    const char *newline = memchr(at, '\n', (size_t)(end - at));
    return newline ? newline : end;
}

#endif
