/* Comparing, copying and searching short texts eight bytes at a time. A call to the C library
 * costs more than a whole word does here. Nothing reads outside the given bytes. */
#ifndef PG_BYTES_H
#define PG_BYTES_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#define EACH_BYTE(byte) (0x0101010101010101u * (uint8_t)(byte))

/* The first byte is the lowest. */
static inline uint64_t load_eight(const char *bytes) {
    uint64_t eight;
    memcpy(&eight, bytes, 8);
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
    eight = __builtin_bswap64(eight);
#endif
    return eight;
}

/* The top bit of the first zero byte, and perhaps of later bytes; 0 if none is zero. */
static inline uint64_t zero_bytes(uint64_t eight) {
    return (eight - EACH_BYTE(1)) & ~eight & EACH_BYTE(0x80);
}

static inline bool same_bytes(const char *a, const char *b, size_t length) {
    if (length < 4)
        return !length ||
               (a[0] == b[0] && a[length / 2] == b[length / 2] && a[length - 1] == b[length - 1]);
    if (length < 8)
        return !memcmp(a, b, 4) && !memcmp(a + length - 4, b + length - 4, 4);
    for (size_t i = 0; i + 8 < length; i += 8)
        if (memcmp(a + i, b + i, 8) != 0)
            return false;
    return !memcmp(a + length - 8, b + length - 8, 8);
}

static inline char *copy_bytes(char *to, const char *from, size_t length) {
    if (length >= 16) {
        for (size_t i = 0; i + 16 < length; i += 16) {
            memcpy(to + i, from + i, 16);
            __asm__(""); /* or the compiler turns the loop back into a call */
        }
        memcpy(to + length - 16, from + length - 16, 16);
    } else if (length >= 8) {
        memcpy(to, from, 8);
        memcpy(to + length - 8, from + length - 8, 8);
    } else if (length >= 4) {
        memcpy(to, from, 4);
        memcpy(to + length - 4, from + length - 4, 4);
    } else if (length) {
        to[0] = from[0];
        to[length / 2] = from[length / 2];
        to[length - 1] = from[length - 1];
    }
    return to;
}

/* The index of the byte at or after `from`, or else the length. */
static inline uint32_t scan_for(const char *text, uint32_t length, uint32_t from, char byte) {
    if (length < 8) {
        while (from < length && text[from] != byte)
            from++;
        return from < length ? from : length;
    }
    for (; from < length; from += 8) {
        uint32_t at = from + 8 <= length ? from : length - 8;
        uint64_t found =
            zero_bytes(~(~(load_eight(text + at) ^ EACH_BYTE(byte)) >> 8 * (from - at)));
        if (found)
            return from + (uint32_t)__builtin_ctzll(found) / 8;
    }
    return length;
}

#endif
