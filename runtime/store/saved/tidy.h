/* Removes entries: those that are too old, and the oldest while the store is too large. All of it
 * stops when the world's time is up, and may run beside any number of saves. */
#ifndef PG_SAVED_TIDY_H
#define PG_SAVED_TIDY_H

#include "store/saved/store.h"

enum { SAVED_DAYS = 30, SAVED_DAYS_AT_LEAST = 3 };

/* Does nothing if it was done within the hour, unless `added` bytes are a large share of `cap`. */
void tidy_store(const saved_store *store, uint64_t cap, uint64_t added);

/* `top` is the open store. Each returns the bytes that it freed. */
uint64_t remove_entry(const saved_store *store, int top, entry_id id);
uint64_t remove_draft(const saved_store *store, int top, entry_id id);

#endif
