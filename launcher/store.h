/* An agent's store: a read-only folder, named by its content, that holds the files that its lock
 * pins (node_modules/) and the launcher's own scripts (extensions/), and nothing else. */
#ifndef LAUNCH_STORE_H
#define LAUNCH_STORE_H

#include "launcher/agent.h"

/* Of the store that this build of the launcher needs. */
const char *store_name(const agent *chosen);
const char *store_path(const agent *chosen);
const char *entrypoint(const agent *chosen, const char *store);
const char *script_path(const char *store, const char *name);

/* A digest of each file's name, inode, size and change time, which only root can set back. */
const char *store_seal(const agent *chosen);

/* NULL if the store is as reviewed; else what is wrong. It reads every file, unless the store
 * still has `seal`, which is from a time when it was sound, or NULL. */
const char *store_fault(const agent *chosen, const char *seal);

/* Makes the store, unless it is sound already, from the node_modules in `from`, or with npm if
 * that is NULL. It appears whole or not at all. */
void install_store(const agent *chosen, const char *from);

/* Keeps sweep_stores() from the store until this process ends. */
void hold_store(const agent *chosen);

/* Removes half-made stores, and those that are neither `spared` nor held. */
void sweep_stores(const char *const *spared);

#endif
