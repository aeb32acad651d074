/* Sixteen bytes at once, in the vectors of GCC and clang. A comparison such as `bytes == '/'` gives
 * a block whose matching bytes are all ones. */
#ifndef PG_BLOCK_H
#define PG_BLOCK_H

#include <stdint.h>
#include <string.h>

enum { BLOCK = 16 };

typedef signed char block __attribute__((vector_size(BLOCK)));
typedef unsigned char unsigned_block __attribute__((vector_size(BLOCK))); /* whose sums wrap */

/* For the smallest helpers, which would otherwise become calls where code is compiled for size. */
#define INLINE static inline __attribute__((always_inline))

/* For a rare case, so that the usual one does not pay for its registers and stack. */
#define APART static __attribute__((noinline))

INLINE block load_block(const char *at) {
    block bytes;
    memcpy(&bytes, at, BLOCK);
    return bytes;
}

INLINE void store_block(char *at, block bytes) {
    memcpy(at, &bytes, BLOCK);
}

/* For a struct of a block or more: GCC would use `rep stos`, which is slow to start. */
INLINE void clear(void *start, size_t size) {
#pragma GCC unroll 32
    for (size_t at = 0; at < size; at += BLOCK) {
        store_block((char *)start + (at + BLOCK <= size ? at : size - BLOCK), (block){0});
        __asm__("");
    }
}

/* The first byte is the lowest. */
INLINE uint64_t load_eight(const char *at) {
    uint64_t eight;
    memcpy(&eight, at, 8);
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
    eight = __builtin_bswap64(eight);
#endif
    return eight;
}

INLINE uint16_t load_two(const char *at) {
    uint16_t two;
    memcpy(&two, at, 2);
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
    two = __builtin_bswap16(two);
#endif
    return two;
}

/* A bit for each byte that a comparison marked; the first byte's is the lowest. */
INLINE unsigned marked(block comparison) {
#ifdef __SSE2__
    typedef char plain_block __attribute__((vector_size(BLOCK)));
    return (unsigned)__builtin_ia32_pmovmskb128((plain_block)comparison);
#else
    const uint64_t tops = 0x8080808080808080u, gather = 0x0002040810204081u;
    const char *bytes = (const char *)&comparison;
    return (unsigned)((load_eight(bytes) & tops) * gather >> 56 |
                      (load_eight(bytes + 8) & tops) * gather >> 56 << 8);
#endif
}

/* The index of the first mark, of at least one. */
INLINE unsigned first_mark(unsigned marks) {
    return (unsigned)__builtin_ctz(marks);
}

#endif
