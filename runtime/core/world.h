/* What the guard may ask of the machine. runtime/world/ answers; the hosts' code is handed this
 * table, and does no I/O of its own. */
#ifndef PG_WORLD_H
#define PG_WORLD_H

#include "core/arena.h"
#include "policyguard.h"

/* Hears of one file, and returns whether the search should go on. */
typedef bool file_visitor(void *context, pg_text path);

typedef struct {
    pg_probe *probe;

    /* Whether the path leads to anything, links followed. */
    bool (*exists)(pg_text path);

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
} world_access;

#endif
