/* Bump allocation in memory that the caller provides. Blocks are uninitialised and 8-byte aligned.
 *
 * Under AddressSanitizer only the bytes asked for can be touched, and only until they are released.
 * A gap follows each block, so a call needs more memory there. */
#ifndef PG_ARENA_H
#define PG_ARENA_H

#include <assert.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef PG_SANITIZE
#include <sanitizer/asan_interface.h>
enum { ARENA_GAP = 8 };
#else
#define ASAN_POISON_MEMORY_REGION(start, size) ((void)(start), (void)(size))
#define ASAN_UNPOISON_MEMORY_REGION(start, size) ((void)(start), (void)(size))
enum { ARENA_GAP = 0 };
#endif

enum { ARENA_ALIGNMENT = 8, ARENA_POISON_AHEAD = 4096 };

/* Only this file's functions touch the members. */
typedef struct {
    char *start, *next, *end;
    char *poisoned; /* from `next` up to here; poisoning all of a large arena would be slow */
} arena;

/* How full an arena was. A later position is greater, by the bytes taken in between. */
typedef size_t arena_position;

static inline size_t arena_aligned(size_t size) {
    return (size + ARENA_ALIGNMENT - 1) / ARENA_ALIGNMENT * ARENA_ALIGNMENT;
}

static inline arena arena_open(void *memory, size_t size) {
    size_t skipped = arena_aligned((uintptr_t)memory) - (uintptr_t)memory;
    if (size <= skipped)
        return (arena){memory, memory, memory, memory};
    char *start = (char *)memory + skipped;
    return (arena){start, start, start + (size - skipped) / ARENA_ALIGNMENT * ARENA_ALIGNMENT,
                   start};
}

/* Hands the memory back to its owner, who may touch all of it again. */
static inline void arena_close(arena *memory) {
    ASAN_UNPOISON_MEMORY_REGION(memory->start, (size_t)(memory->poisoned - memory->start));
}

/* The largest block that can still be taken. */
static inline size_t arena_room(const arena *memory) {
    size_t left = (size_t)(memory->end - memory->next);
    return left > ARENA_GAP ? left - ARENA_GAP : 0;
}

/* NULL when the memory is used up. */
static inline void *arena_take(arena *memory, size_t size) {
    if (size > arena_room(memory) || memory->next == memory->end)
        return NULL;
    char *block = memory->next;
    memory->next += arena_aligned(size) + ARENA_GAP;
#ifdef PG_SANITIZE
    size_t left = (size_t)(memory->end - memory->next);
    char *ahead = memory->next + (left < ARENA_POISON_AHEAD ? left : ARENA_POISON_AHEAD);
    if (ahead > memory->poisoned) {
        ASAN_POISON_MEMORY_REGION(memory->poisoned, (size_t)(ahead - memory->poisoned));
        memory->poisoned = ahead;
    }
#endif
    ASAN_UNPOISON_MEMORY_REGION(block, size);
    return block;
}

static inline arena_position arena_tell(const arena *memory) {
    return (size_t)(memory->next - memory->start);
}

/* Releases every block that was taken since `position`. */
static inline void arena_rewind(arena *memory, arena_position position) {
    assert(position <= arena_tell(memory));
    ASAN_POISON_MEMORY_REGION(memory->start + position, arena_tell(memory) - position);
    memory->next = memory->start + position;
}

/* A block from the far end, which can be given back while blocks taken after it stay. NULL when the
 * memory is used up. */
static inline void *arena_borrow(arena *memory, size_t size) {
    if (size > arena_room(memory))
        return NULL;
    memory->end -= arena_aligned(size);
    ASAN_UNPOISON_MEMORY_REGION(memory->end, size);
    return memory->end;
}

/* Gives back the block that was borrowed last, which had this size. */
static inline void arena_give_back(arena *memory, size_t size) {
    memory->end += arena_aligned(size);
}

/* All that is left, for a callee to open as an arena of its own and close before it returns. */
static inline void *arena_lend(arena *memory, size_t *size) {
    ASAN_UNPOISON_MEMORY_REGION(memory->next, (size_t)(memory->poisoned - memory->next));
    memory->poisoned = memory->next;
    *size = (size_t)(memory->end - memory->next);
    return memory->next;
}

#endif
