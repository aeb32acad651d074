/* O_APPEND keeps concurrent records whole. Only rotation takes a lock, and a writer that still has
 * the renamed file open simply adds to that, so nothing is lost. */
#include "store/audit_log.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <time.h>
#include <unistd.h>

#include "core/text.h"
#include "core/writer.h"
#include "core/xdg.h"

enum { PRIVATE_FILE = 0600, PRIVATE_FOLDER = 0700, PERMISSIONS = 0777 };

/* Appends the strings, which end with NULL. */
static bool extend(char path[PG_MAX_PATH], const char *const *parts) {
    for (size_t length = strlen(path); *parts; length += strlen(*parts++)) {
        if (length + strlen(*parts) >= PG_MAX_PATH)
            return false;
        stpcpy(path + length, *parts);
    }
    return true;
}

static bool state_path(const char *stem, const char *infix, const char *suffix, char *path) {
    return pg_xdg_folder(PG_XDG_STATE, path) &&
           extend(path, (const char *const[]){"/policy-guard/", stem, infix, suffix, NULL});
}

bool pg_audit_path(const char *log, unsigned age, char path[PG_MAX_PATH]) {
    char infix[sizeof ".4294967295"] = {0};
    writer out = WRITER(NO_DESCRIPTOR, infix);
    if (age) {
        put(&out, ".");
        put_number(&out, age);
    }
    return state_path(log, infix, ".jsonl", path);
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
    const int flags = O_RDWR | O_APPEND | O_CREAT | O_NOFOLLOW | O_NONBLOCK;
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

static bool make_older(const char *log, unsigned age) {
    char from[PG_MAX_PATH], to[PG_MAX_PATH];
    return pg_audit_path(log, age, from) && pg_audit_path(log, age + 1, to) &&
           (rename(from, to) == 0 || errno == ENOENT);
}

/* False if the log is full and cannot be moved. Finding that another writer does so is fine. */
static bool rotate(const char *log, int file, const struct stat *opened, const char *path) {
    struct flock whole = {.l_type = F_WRLCK, .l_whence = SEEK_SET};
    struct stat named;
    if (fcntl(file, F_SETLK, &whole) != 0)
        return errno == EAGAIN || errno == EACCES;
    if (lstat(path, &named) != 0 || named.st_ino != opened->st_ino)
        return true;
    for (unsigned age = PG_AUDIT_OLDEST; age-- > 0;)
        if (!make_older(log, age))
            return false;
    return true;
}

/* A record that a full disk or a crash cut short is closed first, or it would spoil this one. */
static bool write_record(int file, off_t size, pg_text record) {
    char last = '\n';
    bool is_torn = size > 0 && pread(file, &last, 1, size - 1) == 1 && last != '\n';
    const struct iovec parts[] = {{(void *)"\n", is_torn}, {(void *)record.bytes, record.length}};
    return writev(file, parts, COUNT_OF(parts)) == (ssize_t)(is_torn + record.length);
}

static bool append(const char *log, pg_text record) {
    char path[PG_MAX_PATH];
    struct stat status;
    if (record.length > PG_AUDIT_MAX_RECORD || !pg_audit_path(log, 0, path))
        return false;
    int file = open_log(path, &status);
    if (file >= 0 && status.st_size >= PG_AUDIT_MAX_SIZE) {
        bool moved = rotate(log, file, &status, path);
        close(file);
        file = moved ? open_log(path, &status) : -1;
    }
    if (file < 0)
        return false;
    bool whole = write_record(file, status.st_size, record);
    return close(file) == 0 && whole;
}

/* An empty file needs no room on the disk. */
static void mark_loss(void) {
    char hour[sizeof "2000-01-01T00"], path[PG_MAX_PATH];
    time_t now = time(NULL);
    struct tm fields;
    struct stat status;
    if (!gmtime_r(&now, &fields) || !strftime(hour, sizeof hour, "%Y-%m-%dT%H", &fields) ||
        !state_path(PG_AUDIT_LOSS, hour, "", path))
        return;
    int file = open_log(path, &status);
    if (file >= 0) {
        futimens(file, NULL);
        close(file);
    }
}

bool pg_audit_append(const char *log, const char *record, size_t length) {
    if (append(log, (pg_text){record, length}))
        return true;
    mark_loss();
    return false;
}

bool pg_audit_read_key(pg_audit_key *key) {
    char path[PG_MAX_PATH];
    int file = state_path(PG_AUDIT_KEY_FILE, "", "", path)
                   ? open(path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK)
                   : -1;
    if (file < 0)
        return false;
    bool is_whole = pread(file, key->bytes, sizeof key->bytes, 0) == sizeof key->bytes;
    close(file);
    return is_whole;
}

/* Guards that race each append their own, and then all read the first. */
bool pg_audit_make_key(pg_audit_key *key) {
    char path[PG_MAX_PATH];
    struct stat status;
    if (pg_audit_read_key(key))
        return true;
    if (getentropy(key->bytes, sizeof key->bytes) != 0 ||
        !state_path(PG_AUDIT_KEY_FILE, "", "", path))
        return false;
    int file = open_log(path, &status);
    if (file < 0)
        return false;
    bool is_written = write_record(file, 0, (pg_text){key->bytes, sizeof key->bytes});
    return close(file) == 0 && is_written && pg_audit_read_key(key);
}

bool pg_trial_answer(const char *guard) {
    const char *folder = getenv(PG_TRIAL_VARIABLE);
    char path[PG_MAX_PATH] = "", line[PG_MAX_PATH] = "";
    if (!folder || !extend(path, (const char *const[]){folder, "/" PG_TRIAL_FILE, NULL}) ||
        !extend(line, (const char *const[]){guard, "\n", NULL}))
        return false;
    int file = open(path, O_WRONLY | O_APPEND | O_NOFOLLOW | O_NONBLOCK);
    if (file < 0)
        return false;
    write_record(file, 0, text_of(line));
    close(file);
    return true;
}
