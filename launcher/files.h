/* Paths and files. A function that returns nothing refuses when it fails. */
#ifndef LAUNCH_FILES_H
#define LAUNCH_FILES_H

#include "launcher/base.h"
#include <sys/types.h>

/* By spelling alone. A folder contains itself. */
const char *join(const char *folder, const char *name);
const char *parent_of(const char *path);
const char *name_of(const char *path);
bool contains(const char *folder, const char *path);
bool overlap(const char *a, const char *b);

/* Absolute, with the links resolved in as much of it as exists. */
const char *resolved(const char *path);

bool exists(const char *path); /* a dangling link does */
bool is_folder(const char *path);

/* The contents, terminated, of a regular file of at most MAX_FILE bytes; else NULL, with errno.
 * It never blocks on a pipe. `length` may be NULL. */
enum { MAX_FILE = 64 << 20 };
char *read_file(const char *path, size_t *length);

/* Makes a new file, and the folders above it. */
void write_file(const char *path, const char *bytes, size_t length, mode_t mode);
void copy_file(const char *from, const char *to, mode_t mode);

/* After a crash or a kill, `path` holds the old text or all of the new. */
void replace_file(const char *path, const char *text);

/* Puts a file's bytes, or a folder's names, on the disk. */
void flush_path(const char *path);

/* New ones are private. */
void make_folders(const char *path);

/* The names in a folder, sorted; none if it cannot be read. */
list folder_names(const char *folder);

/* The paths of all but the folders below `folder`, relative to it and sorted. */
list files_below(const char *folder);

/* Follows no link, and gets past read-only folders. Returns whether the path is gone. */
bool remove_tree(const char *path);

/* Waits for a flock(2) that lasts until this process ends, and returns its descriptor; -1 if the
 * path cannot be opened, or if it is taken and `operation` has LOCK_NB. */
int lock_path(const char *path, int operation);

/* Hex SHA-256. A folder's is that of the `sha256sum` lines of files_below(). */
const char *text_digest(const char *text);
const char *path_digest(const char *path);

#endif
