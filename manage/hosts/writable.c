/* See writable.h. */
#include "manage/hosts/writable.h"
#include "base/files.h"
#include "base/strings.h"
#include "store/saved/store.h"
#include <errno.h>
#include <string.h>
#include <sys/statvfs.h>
#include <unistd.h>

static const char *nearest_existing(const char *path) {
    struct stat status;
    while (lstat(path, &status) != 0 && strcmp(path, "/") != 0)
        path = parent_folder(path);
    return path;
}

static const char *why_closed(const char *path, int mode) {
    struct statvfs disk;
    if (access(path, mode) != 0)
        return format("%s: %s", path, strerror(errno));
    return statvfs(path, &disk) == 0 && disk.f_blocks && !disk.f_bavail ? "its disk is full" : NULL;
}

static const char *why_nothing_can_be_made_in(const char *folder) {
    folder = nearest_existing(folder);
    return is_folder(folder) ? why_closed(folder, W_OK | X_OK)
                             : format("%s is not a folder", folder);
}

const char *why_log_is_unwritable(const char *path) {
    struct stat status;
    if (lstat(path, &status) != 0)
        return why_nothing_can_be_made_in(path);
    return S_ISREG(status.st_mode) ? why_closed(path, W_OK) : "it is not a plain file";
}

const char *why_store_is_unwritable(void) {
    char store[PG_MAX_PATH];
    struct stat status;
    if (!find_user_store(store))
        return "neither XDG_STATE_HOME nor HOME is set to an absolute path";
    if (stat(store, &status) == 0 && status.st_uid != geteuid())
        return format("%s belongs to another user", store);
    const char *fault = why_nothing_can_be_made_in(join_path(store, STORE_ENTRIES));
    return fault ? fault : why_nothing_can_be_made_in(join_path(store, STORE_CONTENTS));
}
