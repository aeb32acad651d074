/* What the guard may ask of the machine. runtime/world/ answers; the hosts' code is handed this
 * table, and does no I/O of its own. */
#ifndef PG_WORLD_H
#define PG_WORLD_H

#include "core/arena.h"
#include "policyguard.h"

/* Hears of one file, and returns whether the search should go on. */
typedef bool file_visitor(void *context, pg_text path);

/* One run of git. Only subcommands that run none of the repository's code are started: see the
 * list in world/git.c. */
typedef struct {
    pg_text folder;               /* absolute */
    const char *const *arguments; /* ends with NULL; options of git itself must be single words */
    pg_text input;                /* may be empty */
    unsigned milliseconds;        /* 0: all that is left of the call's time */
    char *output;                 /* NULL: the output is written to `descriptor` */
    int descriptor;
    size_t capacity; /* the most that git may print, to either */
    size_t length;   /* set to the bytes that it printed */
} git_run;

/* In place of an exit status: git is missing, was too slow, printed too much or was killed, or its
 * output could not be written. */
enum { GIT_UNKNOWN = -1 };

typedef struct {
    pg_probe *probe;

    /* Whether the path leads to anything, links followed. */
    bool (*exists)(pg_text path);

    /* Reads a plain file from `offset`, and returns how many bytes: none if it cannot. */
    size_t (*read_at)(pg_text path, size_t offset, char *bytes, size_t capacity);

    /* pg_find_repository, on this disk. */
    pg_text (*find_repository)(pg_text start, pg_text bound);

    /* Visits each file below `folder` whose path ends with `suffix`, the shallowest first. The
     * paths are taken from `memory`. False if there were too many folders to search them all. */
    bool (*find_by_suffix)(arena *memory, pg_text folder, pg_text suffix, file_visitor *visit,
                           void *context);

    /* The process's working folder, taken from `memory`; empty if it is gone. */
    pg_text (*own_folder)(arena *memory);

    /* A variable of the environment; empty if it is not set. */
    pg_text (*variable)(const char *name);

    /* Each NAME=value, and then NULL. */
    const char *const *(*environment)(void);

    /* Gives a call its time, which all its runs of git and its copying share. The clock starts when
     * the first of them needs it, so other calls never read it. */
    void (*allow_time)(unsigned milliseconds);
    unsigned (*milliseconds_left)(void);

    /* Git's exit status, or GIT_UNKNOWN. */
    int (*git)(git_run *run);
} world_access;

#endif
