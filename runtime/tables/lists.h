/* The plain lists of strings in a policy. policy-src/lists/ starts each, and a policy or a pack
 * adds to it under the same key.
 *
 * A new list takes a row here, its check in compiler/check/check_lists.c, and its key in
 * policy-src/schema/. */
#ifndef PG_LISTS_H
#define PG_LISTS_H

#include "tables/tables.h"

/* The constant, and the key in a source file. */
#define PG_LISTS(X)                                                                                \
    X(LIST_SCRATCH_FOLDERS, scratch_folders) /* begin with / or ~/; a component may be a star */   \
    X(LIST_MOVED_FOLDERS, moved_folders)     /* VARIABLE=~/usual/place */                          \
    X(LIST_HELP_PROGRAMS, help_programs)                                                           \
    X(LIST_SHARED_PROCESSES, shared_processes) /* globs */                                         \
    X(LIST_TOKEN_PREFIXES, token_prefixes)                                                         \
    X(LIST_REBUILT_FOLDERS, rebuilt_folders) /* names; a last star is any ending */                \
    X(LIST_REBUILT_MARKERS, rebuilt_markers) /* MARKER, or such a NAME/MARKER */

#define PG_LIST_CONSTANT(constant, key) constant,
typedef enum { PG_LISTS(PG_LIST_CONSTANT) LIST_COUNT } pg_list_id;

/* The entries, up to one that is 0. */
static inline const pg_name *pg_list(const pg_policy *policy, pg_list_id id) {
    return &policy->spellings[policy->lists[id]];
}

#endif
