/* Well-formed UTF-8, as Unicode defines it: no overlong forms, surrogates or code points past
 * U+10FFFF. */
#ifndef PG_UTF8_H
#define PG_UTF8_H

#include <assert.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

enum { UTF8_MAX = 4, UTF8_REPLACEMENT = 0xfffd };

/* The length of the byte order mark that a text begins with, or 0. */
static inline size_t utf8_bom_length(const char *bytes, size_t length) {
    static const char bom[] = {'\xef', '\xbb', '\xbf'};
    return length >= sizeof bom && memcmp(bytes, bom, sizeof bom) == 0 ? sizeof bom : 0;
}

/* Reads one character of at least one available byte. Returns its length, or 0 if ill-formed. */
static inline size_t utf8_decode(const char *bytes, size_t available, uint32_t *code) {
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    assert(available > 0);
    uint32_t value = (unsigned char)bytes[0];
    *code = value;
    if (value < 0x80)
        return 1;
    size_t length = 2 + (size_t)(value >= 0xe0) + (size_t)(value >= 0xf0);
    if (value < 0xc0 || value > 0xf4 || length > available)
        return 0;
    value &= 0x7fU >> length;
    for (size_t i = 1; i < length; i++) {
        if (((unsigned char)bytes[i] & 0xc0) != 0x80)
            return 0;
        value = value << 6 | ((unsigned char)bytes[i] & 0x3fU);
    }
    if (value < least[length] || value > 0x10ffff || (value >= 0xd800 && value <= 0xdfff))
        return 0;
    *code = value;
    return length;
}

static inline size_t utf8_encode(uint32_t code, char *out) {
    static const unsigned char lead[] = {0, 0, 0xc0, 0xe0, 0xf0};
    size_t length = 1 + (size_t)(code >= 0x80) + (size_t)(code >= 0x800) + (size_t)(code > 0xffff);
    for (size_t i = length - 1; i > 0; i--, code >>= 6)
        out[i] = (char)(0x80 | (code & 0x3f));
    out[0] = (char)(lead[length] | code);
    return length;
}

#endif
