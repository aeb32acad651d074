/* What the parser and the accessors of the JSON reader both know of a string. Private to them. */
#ifndef PG_JSON_STRING_H
#define PG_JSON_STRING_H

#include <stdint.h>

#include "core/json.h"
#include "core/utf8.h"

/* Kept in a string token's `size`, above the bits in which jsmn counts. A container's `size` is the
 * number of tokens within it. */
enum { STRING_ESCAPED = 1 << 20, STRING_NOT_TEXT = 1 << 21 };

enum { UNICODE_ESCAPE_LENGTH = 6 };

/* The byte that a backslash and this letter stand for; 0 if none. */
static inline char short_escape(char letter) {
    static const char bytes[256] = {['"'] = '"',  ['\\'] = '\\', ['/'] = '/',  ['b'] = '\b',
                                    ['f'] = '\f', ['n'] = '\n',  ['r'] = '\r', ['t'] = '\t'};
    return bytes[(unsigned char)letter];
}

/* Reads \uXXXX, or two that form a surrogate pair. Returns the length read, or 0 if malformed. */
size_t pg_json_unicode_escape(const char *at, const char *end, uint32_t *code);

static inline bool is_surrogate(uint32_t code) {
    return code >= 0xd800 && code <= 0xdfff;
}

/* Reads one character of a string that has been checked. */
uint32_t pg_json_character(const char **at, const char *end);

/* Most small documents show by a glance at each key that none is repeated. The key lies between
 * quotes, and `seen` starts as 0. */
static inline bool is_new_print(const char *key, const char *end, uint64_t *seen) {
    unsigned print = (unsigned)(end - key) + (unsigned char)*key * 5U + (unsigned char)end[-1];
    uint64_t bit = (uint64_t)1 << (print % 64);
    bool is_new = !(*seen & bit);
    *seen |= bit;
    return is_new;
}

#endif
