/* Bump allocation in the caller's scratch. Memory comes back uninitialised and 8-byte aligned. */
#ifndef PG_ARENA_H
#define PG_ARENA_H

#include <stddef.h>

typedef struct {
    char *next, *end; /* both aligned */
} arena;

/* NULL when the scratch is used up. */
static inline void *arena_take(arena *memory, size_t size) {
    size = (size + 7) & ~(size_t)7;
    if (size > (size_t)(memory->end - memory->next))
        return NULL;
    char *block = memory->next;
    memory->next += size;
    return block;
}

#endif
