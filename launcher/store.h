/* The store: a read-only folder, named by its content, that holds the files of Pi that the lock
 * pins (node_modules/) and the managed extensions (extensions/), and nothing else. */
#ifndef LAUNCH_STORE_H
#define LAUNCH_STORE_H

/* Of the store that this build of the launcher needs. */
const char *store_name(void);
const char *store_path(void);
const char *pi_entrypoint(void);
const char *extension_path(const char *name);

/* Reads every file. NULL if the store is as reviewed; else what is wrong. */
const char *store_fault(void);

/* Makes the store, unless it is sound already, from the node_modules in `from`, or with npm if
 * that is NULL. It appears whole or not at all. */
void install_store(const char *from);

/* Keeps sweep_stores() from the store until this process ends. */
void hold_store(void);

/* Removes half-made stores, and those that are neither ours, nor `spared`, nor held. */
void sweep_stores(const char *spared);

#endif
