/* A list of all that a worktree holds, but for its .git. No link is followed. */
#ifndef LAUNCH_INVENTORY_H
#define LAUNCH_INVENTORY_H

#include "base/strings.h"
#include <sys/types.h>

typedef struct {
    const char *path;  /* from the top of the worktree */
    const char *stamp; /* changes whenever the entry does: inode, size and change time */
    mode_t mode;
    off_t size;
    bool readable;
    bool installed; /* in a folder of dependencies or build output, such as node_modules */
} listed_file;

/* In byte order of path, so a folder comes before what it holds. */
typedef VECTOR(listed_file) inventory;

inventory take_inventory(const char *worktree);

#endif
