/* An entry while it is made. Nothing is written until there is something to keep, and in a dry run
 * nothing at all. The first failure is kept in the result, and each function then returns false. */
#ifndef PG_SAVED_DRAFT_H
#define PG_SAVED_DRAFT_H

#include "store/saved/contents.h"
#include "store/saved/manifest.h"
#include "store/saved/save.h"

typedef struct {
    const saved_store *store;
    const save_order *order;
    save_result *result;
    int top, folder; /* the store and the draft; -1 until they are needed */
    entry_id id;
    writer manifest;
    char *buffer;
    size_t kept; /* items that nothing else could give back */
} draft;

/* Some of the order's targets. One at which nothing is found to keep is given an empty path. */
typedef struct {
    pg_save *items;
    size_t count;
} target_list;

/* The longest path that holds them all; at least "/". */
pg_text common_path(target_list targets);

bool begin_draft(draft *d, const saved_store *store, const save_order *order, save_result *result);

/* Makes it an entry if it is whole and keeps anything, and else removes it. */
bool end_draft(draft *d);

/* Takes the cause from errno. Returns false. */
bool fail_draft(draft *d, save_fault fault, pg_text path);

/* Fails unless there is time left. */
bool is_in_time(draft *d, pg_text path);

bool draft_item(draft *d, const saved_item *item);

/* Keeps these bytes, and adds the item with their hash and size. */
bool draft_contents(draft *d, saved_item item, file_part part);

/* A file without a name on the store's disk, which the caller closes. -1 on failure. */
int open_spool(draft *d);

#endif
