/* Bump allocation in the caller's scratch. Memory comes back uninitialised and 8-byte aligned. */
#ifndef PG_ARENA_H
#define PG_ARENA_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    char *next, *end; /* both aligned */
} arena;

static inline size_t arena_rounded(size_t size) {
    return (size + 7) & ~(size_t)7;
}

/* The sum has 64 bits, and no size has more than 40. */
static inline bool arena_has(const arena *memory, size_t size) {
    return (uint64_t)(uintptr_t)memory->next + arena_rounded(size) <= (uintptr_t)memory->end;
}

static inline void *arena_advance(arena *memory, size_t size) {
    char *block = memory->next;
    memory->next += arena_rounded(size);
    return block;
}

/* NULL when the scratch is used up. */
static inline void *arena_take(arena *memory, size_t size) {
    return arena_has(memory, size) ? arena_advance(memory, size) : NULL;
}

#endif
