/* Brings saved files back. What it would overwrite becomes a new entry first, and if that cannot be
 * made, nothing is written. Refs, stashes and staged files are policyc's to restore. */
#ifndef PG_SAVED_RESTORE_H
#define PG_SAVED_RESTORE_H

#include "store/saved/place.h"
#include "store/saved/save.h"

typedef struct {
    saved_item item; /* is_on_disk. The caller may give it another path, which must be terminated */
    entry_id id;

    /* Set by restore_items. */
    place_state found;
    int failure; /* an errno; 0 if it is back, or in a dry run would be */
    size_t order;
    file_part blob;
} restored_item;

typedef struct {
    restored_item *items; /* sorted by path in place; of several with one path, the last is kept */
    size_t count;
    pg_text project, input; /* for the new entry */
    const pg_save *also;    /* what else the caller will overwrite */
    size_t also_count;
    bool dry_run;
} restore_order;

/* False unless the new entry, which `undo` describes, and every item were written. */
bool restore_items(const saved_store *store, restore_order *order, save_result *undo);

/* Takes all the files of an entry into `order`, in the store's memory. False if that is used up. */
bool choose_all_files(const saved_store *store, saved_entry entry, restore_order *order);

#endif
