/* Absolute paths, by their spelling. */
#ifndef PG_PATH_H
#define PG_PATH_H

#include "core/arena.h"
#include "policyguard.h"

/* FOLDER/NAME, terminated. Its bytes are NULL if the memory is used up. */
pg_text pg_path_join(arena *memory, pg_text folder, pg_text name);

/* Whether `path` is `folder` or lies below it. An empty folder holds nothing. */
bool pg_path_is_inside(pg_text path, pg_text folder);

/* Whether the terminated path names anything, a dangling link included. */
typedef bool pg_path_test(void *context, const char *path);

/* The nearest folder at or above `start` that has a .git, as a prefix of `start`; else empty. The
 * search ends before the root, and before a folder that holds `bound`, which is usually HOME. */
pg_text pg_find_repository(pg_text start, pg_text bound, pg_path_test *exists, void *context);

#endif
