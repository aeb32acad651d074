/* O_APPEND keeps concurrent records whole. Only rotation takes a lock, and a writer that still has
 * the renamed file open simply adds to that, so nothing is lost. */
#include "store/audit_log.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/text.h"
#include "core/xdg.h"

enum { PRIVATE_FILE = 0600, PRIVATE_FOLDER = 0700, PERMISSIONS = 0777 };

bool pg_audit_path(const char *name, char path[PG_MAX_PATH]) {
    static const char folder[] = "/policy-guard/";
    if (!pg_xdg_folder(PG_XDG_STATE, path) ||
        strlen(path) + strlen(folder) + strlen(name) >= PG_MAX_PATH)
        return false;
    stpcpy(stpcpy(path + strlen(path), folder), name);
    return true;
}

/* A HOME that does not exist is not ours to create, unless the user named a folder in it. */
static void make_parents(char *path) {
    bool is_named = text_begins(text_of(getenv("XDG_STATE_HOME")), "/");
    size_t skipped = is_named ? 0 : text_of(getenv("HOME")).length;
    for (char *slash = path + skipped; (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(path, PRIVATE_FOLDER);
        *slash = '/';
    }
}

/* O_NONBLOCK, so that a FIFO in the log's place cannot stall the guard. */
static int open_log(char *path, struct stat *status) {
    const int flags = O_WRONLY | O_APPEND | O_CREAT | O_NOFOLLOW | O_NONBLOCK;
    int log = open(path, flags, PRIVATE_FILE);
    if (log < 0 && errno == ENOENT) {
        make_parents(path);
        log = open(path, flags, PRIVATE_FILE);
    }
    if (log < 0)
        return -1;
    if (fstat(log, status) == 0 && S_ISREG(status->st_mode) &&
        ((status->st_mode & PERMISSIONS) == PRIVATE_FILE || fchmod(log, PRIVATE_FILE) == 0))
        return log;
    close(log);
    return -1;
}

/* False if the log is full and cannot be moved. Finding that another writer does so is fine. */
static bool rotate(int log, const struct stat *opened, const char *path) {
    struct flock whole = {.l_type = F_WRLCK, .l_whence = SEEK_SET};
    struct stat named;
    char older[PG_MAX_PATH];
    if (fcntl(log, F_SETLK, &whole) != 0)
        return errno == EAGAIN || errno == EACCES;
    if (lstat(path, &named) != 0 || named.st_ino != opened->st_ino)
        return true;
    return pg_audit_path(PG_AUDIT_OLDER_LOG, older) && rename(path, older) == 0;
}

bool pg_audit_append(const char *record, size_t length) {
    char path[PG_MAX_PATH];
    struct stat status;
    if (length > PG_AUDIT_MAX_RECORD || !pg_audit_path(PG_AUDIT_LOG, path))
        return false;
    int log = open_log(path, &status);
    if (log >= 0 && status.st_size >= PG_AUDIT_MAX_SIZE) {
        bool moved = rotate(log, &status, path);
        close(log);
        log = moved ? open_log(path, &status) : -1;
    }
    if (log < 0)
        return false;
    bool written = write(log, record, length) == (ssize_t)length;
    close(log);
    return written;
}
