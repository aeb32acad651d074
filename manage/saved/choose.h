/* Which saved items a command line of `policyc restore` means. Each function complains if none. */
#ifndef POLICYC_SAVED_CHOOSE_H
#define POLICYC_SAVED_CHOOSE_H

#include "manage/saved/entries.h"
#include "store/saved/restore.h"

typedef VECTOR(restored_item) item_vector;

/* Starts zeroed. */
typedef struct {
    item_vector files;
    item_vector history; /* staged files, packs, refs and stashes, in their entry's order */
    strings left_out;
    const char *project; /* of the first entry that gave anything */
} choice;

/* The newest entry of the present project, or outside any project, of all. 0 if there is none. */
entry_id last_entry(const user_store *user);

bool choose_entry(const user_store *user, entry_id id, choice *chosen);

/* What one entry has at or below an absolute path. Without an id, the newest that has anything
 * there; and older ones add files that are missing, back to one that has the path itself. */
bool choose_path(const user_store *user, entry_id id, const char *path, choice *chosen);

#endif
