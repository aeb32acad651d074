/* The user's store of saved copies, as policyc reads and shows it. */
#ifndef POLICYC_SAVED_ENTRIES_H
#define POLICYC_SAVED_ENTRIES_H

#include "base/memory.h"
#include "store/saved/manifest.h"
#include <jansson.h>

typedef struct {
    saved_store store;
    entry_list list;
} user_store;

/* Call it once. */
bool open_user_store(user_store *user);

/* Says why not, unless the entry has just been tidied away. */
bool load_entry(const user_store *user, entry_id id, saved_entry *entry);

/* The entries made since then, the oldest first, as `policyc saved --json` lists them. */
json_t *describe_entries(const user_store *user, time_t since);

/* Two lines for one of those. */
void print_entry(const json_t *entry, const char *indent);

/* Safe to print, and relative if it is below `folder`. */
char *shown_path(const char *path, const char *folder);

#endif
