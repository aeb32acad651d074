/* Files and folders. complaints.h has the rule for failure. */
#ifndef BASE_FILES_H
#define BASE_FILES_H

#include "base/complaints.h"
#include "base/paths.h"
#include "base/strings.h"
#include <sys/types.h>

enum { PRIVATE_FILE_MODE = 0600, PRIVATE_FOLDER_MODE = 0700 };

/* Quiet. The first two follow links; for the last, a dangling link exists too. */
bool path_exists(const char *path);
bool is_folder(const char *path);
bool entry_exists(const char *path);

/* Appends all of a file, which may be a pipe. */
bool read_file(const char *path, buffer *contents);
bool read_to_end(int descriptor, buffer *contents); /* quiet */

/* Quiet, for a file that others control: it never waits, and takes only a regular file of at most
 * MAX_REGULAR_FILE bytes. Returns its contents, terminated. `length` may be NULL. */
enum { MAX_REGULAR_FILE = 64 << 20 };
char *read_regular_file(const char *path, size_t *length);

/* Quiet: whether read_regular_file() finds exactly these bytes. */
bool file_holds(const char *path, const char *bytes, size_t length);

bool write_all(int descriptor, const char *bytes, size_t length); /* quiet */

/* Readers, and the disk after a crash, see the old file or the whole new one, with exactly this
 * mode. A link at `path` is replaced; pass its real_path to write through it. A kill may leave a
 * file beside it whose name ends with DRAFT_SUFFIX. */
#define DRAFT_SUFFIX ".draft"
bool write_file(const char *path, const char *bytes, size_t length, mode_t mode);

/* The same, with the permissions, owner and group of the file that `model` describes. */
struct stat;
bool write_file_like(const char *path, const char *bytes, size_t length, const struct stat *model);

/* Makes a new file, and private folders above it. Fails if anything, a link too, has that name.
 * It is for a folder that nobody reads yet, so it is neither atomic nor flushed. */
bool create_file(const char *path, const char *bytes, size_t length, mode_t mode);

/* Creates a copy of a regular file, as create_file() would. It never waits for a pipe. */
bool copy_file(const char *from, const char *to, mode_t mode);

/* Puts a file's bytes, or a folder's names, on the disk. */
bool flush_path(const char *path);

bool make_folders(const char *path, mode_t mode);

/* Quiet: the names in a folder, in byte order; none if it cannot be read. */
strings folder_names(const char *folder);

/* The paths, in byte order, of a folder's entries that end with `suffix` and do not begin with a
 * dot. A folder that does not exist has none. */
bool list_folder(const char *folder, const char *suffix, strings *paths);

/* Quiet: the paths of all but the readable folders below `folder`, relative to it and in byte
 * order. It follows no link. */
strings files_below(const char *folder);

/* Follows no link, and gets past read-only folders. A path that does not exist is no failure. */
bool remove_tree(const char *path);

/* Quiet: takes a flock(2) that lasts until this process ends, and returns its descriptor. A path
 * that does not exist becomes a private file. */
int lock_path(const char *path, int operation);

/* A fresh private folder inside `parent`, or in $TMPDIR if that is NULL. */
char *make_work_folder(const char *parent);
void remove_work_folder(const char *folder);

/* Moves a file from a work folder into that folder's parent. */
bool publish_file(const char *path);

#endif
