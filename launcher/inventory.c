/* See inventory.h. */
#include "launcher/inventory.h"
#include "base/files.h"
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool is_readable(const char *path, const struct stat *status) {
    bool folder = S_ISDIR(status->st_mode);
    mode_t needed = folder ? S_IRUSR | S_IXUSR : S_IRUSR;
    if (!folder && !S_ISREG(status->st_mode))
        return true;
    return status->st_uid == getuid() ? (status->st_mode & needed) == needed
                                      : access(path, folder ? R_OK | X_OK : R_OK) == 0;
}

static void gather(const char *worktree, const char *folder, bool installed, inventory *found) {
    strings names = folder_names(join_path(worktree, folder));
    installed |=
        *folder && (equal(base_name(folder), "node_modules") ||
                    is_among("pyvenv.cfg", names.items) || is_among("CACHEDIR.TAG", names.items));
    EACH (name, names.items) {
        const char *path = *folder ? join_path(folder, name) : name;
        char *full = join_path(worktree, path);
        struct stat status;
        bool exists = lstat(full, &status) == 0;
        bool readable = exists && is_readable(full, &status);
        release(full);
        if (!exists || equal(path, ".git"))
            continue;
        const char *stamp =
            format("%llx-%llx-%llx.%lx", (unsigned long long)status.st_ino,
                   (unsigned long long)status.st_size, (unsigned long long)status.st_ctim.tv_sec,
                   status.st_ctim.tv_nsec);
        PUSH(*found,
             (listed_file){path, stamp, status.st_mode, status.st_size, readable, installed});
        if (S_ISDIR(status.st_mode))
            gather(worktree, path, installed, found);
    }
}

static int by_path(const void *a, const void *b) {
    return strcmp(((const listed_file *)a)->path, ((const listed_file *)b)->path);
}

inventory take_inventory(const char *worktree) {
    inventory found = {0};
    gather(worktree, "", false, &found);
    if (found.count)
        qsort(found.items, found.count, sizeof *found.items, by_path);
    return found;
}
