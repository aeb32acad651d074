/* Moves entries from one store to another, on any disk. */
#ifndef PG_SAVED_MOVE_H
#define PG_SAVED_MOVE_H

#include "store/saved/store.h"

typedef struct {
    size_t moved, left; /* an entry is left if it is damaged or could not be written */
} move_count;

/* Trusts nothing in `from`, which a sandboxed agent may have written: all contents are copied and
 * hashed anew, and items outside the folder `within` are dropped. Entries keep their ids.
 * What was left to a git folder outside `within` is then left to `git_folder`, if that is given. */
move_count move_entries(const saved_store *from, const saved_store *to, pg_text within,
                        pg_text git_folder);

#endif
