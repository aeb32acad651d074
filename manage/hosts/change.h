/* A change to one of the user's files: shown as a diff, or made with care. */
#ifndef POLICYC_CHANGE_H
#define POLICYC_CHANGE_H

#include "base/memory.h"
#include <stdbool.h>

#define BACKUP_SUFFIX ".policyc-backup"

/* `bytes` is NULL for a file that does not exist. */
typedef struct {
    const char *path;
    buffer before, after;
} change;

/* Reads `before`, and fails, having said why, if the file could not be replaced. */
bool begin_change(change *planned, const char *path);

bool changes_anything(const change *planned);
void print_diff(const change *planned);

/* Writes through a symbolic link, in one rename, and keeps the mode and owner. With `backup`, what
 * was there is first copied to the path with BACKUP_SUFFIX. */
bool make_change(const change *planned, bool backup);

#endif
