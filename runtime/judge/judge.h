/* The judge: everything that one call to pg_judge knows, in one part for each job.
 *
 * shell/ finds the commands, expand/ gives their words, programs/ reads those by the tables, disk/
 * turns paths into effects, and rules/ matches commands and effects and settles the verdict. */
#ifndef PG_JUDGE_H
#define PG_JUDGE_H

#include "core/arena.h"
#include "judge/disk/view.h"
#include "judge/lookup.h"
#include "judge/readers/reader.h"
#include "judge/rules/origin.h"
#include "judge/rules/verdict.h"
#include "judge/shell/walker.h"
#include <setjmp.h>

enum {
    MAX_VALUE = 4 << 20, /* bytes in one expanded word */
    /* Loops and functions multiply work, so it is counted: a step is about one word. */
    BASE_STEPS = 500000,
    STEPS_AT_EASE = 150000,
    STEPS_PER_BYTE = 8,
    BYTES_PER_STEP = 64
};

/* What the call may use up. Running out jumps to `done`; nothing needs undoing. */
typedef struct {
    arena memory;
    arena_position kept; /* what lies below this outlives the command that took it */
    long steps;
    long pressed_below; /* with fewer steps left, values are no longer combined */
    uint32_t depth;
    sigjmp_buf *done;
} budget;

struct judge {
    const pg_policy *policy;
    const pg_call *call;
    budget budget;
    walker walk;
    surroundings around;
    disk_view disk;
    code_files files;
    ruling ruling;
};

static inline void *take(judge *j, size_t size) {
    void *block = arena_take(&j->budget.memory, size);
    if (!block)
        pg_stop_at_limit(j, "The command needs more memory than the guard may use.");
    return block;
}

/* Everything taken so far now lasts for the whole call. */
static inline void keep(judge *j) {
    j->budget.kept = arena_tell(&j->budget.memory);
}

static inline void spend(judge *j, size_t steps) {
    j->budget.steps -= (long)steps;
    if (j->budget.steps < 0)
        pg_stop_at_limit(j, "The command's loops, functions and variables multiply into more "
                            "work than the guard does for a command of its length.");
}

static inline arena_position taken_so_far(const judge *j) {
    return arena_tell(&j->budget.memory);
}

/* Gives back what was taken since then and not kept, and returns how much that was. */
static inline size_t discard(judge *j, arena_position taken) {
    arena_position floor = taken > j->budget.kept ? taken : j->budget.kept;
    size_t size = taken_so_far(j) - floor;
    arena_rewind(&j->budget.memory, floor);
    return size;
}

/* The same, for work that no other budget counts. */
static inline void release(judge *j, arena_position taken) {
    spend(j, 1 + discard(j, taken) / BYTES_PER_STEP);
}

static inline void descend(judge *j) {
    if (++j->budget.depth > PG_MAX_NESTING)
        pg_stop_at_limit(j, "The command is nested more than 64 levels deep.");
}

static inline void ascend(judge *j) {
    assert(j->budget.depth > 0);
    j->budget.depth--;
}

static inline void report_value(const judge *j, pg_value_use use, value text) {
    const pg_observer *observer = j->call->observer;
    if (observer && observer->value)
        observer->value(j->call->context, use, as_text(text));
}

/* Whether the present command runs on this machine, outside any container. */
static inline bool runs_here(const judge *j) {
    return j->around.place == PG_PLACE_HERE;
}

#endif
