/* Which of a worktree's files git could give back, byte for byte. Git is asked at the first
 * question that needs it. If it does not answer, it tracks nothing and could give nothing back. */
#ifndef PG_SAVED_COMMITTED_H
#define PG_SAVED_COMMITTED_H

#include "store/saved/store.h"

typedef struct tracked_file tracked_file;

/* Starts zeroed but for the first three. What it learns is in the store's memory. */
typedef struct {
    const saved_store *store;
    pg_text top;   /* empty if there is no repository */
    pg_text scope; /* no question is about anything outside it */
    bool has_index, has_head;
    tracked_file *files;
    size_t count;
    pg_text git_folder; /* resolved; it has the objects */
    struct timespec index_written;
} worktree;

/* Whether the index has a file below this absolute folder. */
bool tracks_below(worktree *tree, pg_text folder);

/* The object in HEAD that has exactly the bytes of the file with this status; else empty. */
pg_text committed_object(worktree *tree, pg_text path, const struct stat *status);

#endif
