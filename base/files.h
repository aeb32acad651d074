/* Files and folders. A function that fails has already said why on stderr. */
#ifndef POLICYC_FILES_H
#define POLICYC_FILES_H

#include "base/memory.h"
#include <stdbool.h>
#include <sys/types.h>

/* These follow symbolic links and print nothing. */
bool path_exists(const char *path);
bool is_folder(const char *path);

/* By spelling alone. */
char *join_path(const char *folder, const char *name);
char *parent_folder(const char *path);
const char *base_name(const char *path);

/* Absolute and free of links; NULL if `path` does not exist. */
char *real_path(const char *path);

bool read_file(const char *path, buffer *contents);
bool read_to_end(int descriptor, buffer *contents); /* silent: errno says why */

/* Readers see the old file or the whole new one, with exactly this mode. A symbolic link at
 * `path` is replaced; pass its real_path to write through it. */
bool write_file(const char *path, const char *bytes, size_t length, mode_t mode);

bool make_folders(const char *path, mode_t mode);

/* The paths, in byte order, of a folder's entries that end with `suffix` and do not begin with a
 * dot. A folder that does not exist has none. */
bool list_folder(const char *folder, const char *suffix, strings *paths);

/* A fresh private folder inside `parent`, or in $TMPDIR if that is NULL. It is for files only. */
char *make_work_folder(const char *parent);
void remove_work_folder(const char *folder);

/* Moves a file from a work folder into that folder's parent. */
bool publish_file(const char *path);

/* A path in the installation that this policyc belongs to, as "share/policy-guard/grammar". */
char *installed_path(const char *relative);

#endif
