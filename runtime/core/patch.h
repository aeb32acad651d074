/* The files that a patch in the format of Codex's apply_patch would change. */
#ifndef PG_PATCH_H
#define PG_PATCH_H

#include "policyguard.h"

/* Starts with `rest` as the whole patch and `updated` empty. */
typedef struct {
    pg_text rest;    /* after a change, it begins with that file's lines */
    pg_text updated; /* the file that a "Move to" would remove */
} patch_reader;

typedef struct {
    pg_text written, deleted; /* either may be empty */
    bool is_update;           /* what is written is read first */
} patch_change;

/* False when no header is left. */
bool pg_next_change(patch_reader *patch, patch_change *change);

#endif
