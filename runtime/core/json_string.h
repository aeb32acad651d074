/* What the parser and the accessors of the JSON reader both know of a string. Private to them. */
#ifndef PG_JSON_STRING_H
#define PG_JSON_STRING_H

#include <stdint.h>

#include "core/json.h"
#include "core/utf8.h"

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

#endif
