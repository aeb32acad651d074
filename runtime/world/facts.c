/* See pg_world in policyguard.h. */
#include "world/facts.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "core/text.h"
#include "world/git.h"

#ifdef __APPLE__
#define st_mtim st_mtimespec
#define st_ctim st_ctimespec
#endif

extern char **environ;

enum { GIT_MILLISECONDS = 1500 };

static pg_file_kind kind_of(mode_t mode) {
    if (S_ISREG(mode))
        return PG_FILE_REGULAR;
    if (S_ISDIR(mode))
        return PG_FILE_FOLDER;
    return S_ISLNK(mode) ? PG_FILE_LINK : PG_FILE_OTHER;
}

/* Git's index has 32 bits for the seconds. */
static long long nanoseconds(struct timespec time) {
    return (long long)(uint32_t)time.tv_sec * 1000000000 + time.tv_nsec;
}

static pg_file inspect(void *context, const char *path) {
    (void)context;
    struct stat status;
    if (lstat(path, &status) != 0)
        return (pg_file){.kind = errno == ENOENT || errno == ENOTDIR ? PG_FILE_MISSING
                                                                     : PG_FILE_UNKNOWN};
    return (pg_file){kind_of(status.st_mode),
                     status.st_mode & 07777,
                     (size_t)status.st_size,
                     nanoseconds(status.st_mtim),
                     nanoseconds(status.st_ctim),
                     status.st_dev,
                     status.st_ino};
}

/* Whatever has taken the file's place meanwhile, opening it does not wait. */
static long read_file(void *context, const char *path, char *bytes, size_t capacity) {
    (void)context;
    int descriptor = open(path, O_RDONLY | O_NONBLOCK | O_NOFOLLOW | O_NOCTTY | O_CLOEXEC);
    if (descriptor < 0)
        return -1;
    ssize_t length = read(descriptor, bytes, capacity);
    close(descriptor);
    return length;
}

static pg_file_kind kind_of_entry(DIR *folder, const struct dirent *entry) {
    struct stat status;
    if (entry->d_type != DT_UNKNOWN)
        return kind_of(DTTOIF(entry->d_type));
    return fstatat(dirfd(folder), entry->d_name, &status, AT_SYMLINK_NOFOLLOW) == 0
               ? kind_of(status.st_mode)
               : PG_FILE_OTHER;
}

/* An allocator may give its memory back to the kernel whenever no folder is open, which costs a
 * walk more than its reading does. So the last one stays open. */
static void close_later(DIR *folder) {
    static DIR *last;
    if (last)
        closedir(last);
    last = folder;
}

static long list(void *context, const char *path, char *entries, size_t capacity, size_t most) {
    (void)context;
    DIR *folder = opendir(path);
    if (!folder)
        return errno == ENOENT || errno == ENOTDIR ? 0 : -1;
    long length = 0;
    for (const struct dirent *entry; (entry = readdir(folder));) {
        size_t size = strlen(entry->d_name) + 1;
        if (strcmp(entry->d_name, ".") == 0 || strcmp(entry->d_name, "..") == 0)
            continue;
        if (most-- == 0 || size + 1 > capacity - (size_t)length) {
            length = PG_LIST_TOO_LONG;
            break;
        }
        entries[length++] = (char)kind_of_entry(folder, entry);
        memcpy(entries + length, entry->d_name, size);
        length += (long)size;
    }
    close_later(folder);
    return length;
}

static long git(void *context, const char *folder, const char *const *arguments, char *output,
                size_t capacity) {
    (void)context;
    git_run run = {.folder = text_of(folder),
                   .arguments = arguments,
                   .milliseconds = GIT_MILLISECONDS,
                   .capacity = capacity};
    run.output = output;
    return run_git(&run) == 0 ? (long)run.length : -1;
}

static const char *const *environment(void *context) {
    (void)context;
    return (const char *const *)environ;
}

static long long now(void *context) {
    (void)context;
    struct timespec time;
    clock_gettime(CLOCK_REALTIME, &time);
    return nanoseconds(time);
}

const pg_world real_facts = {inspect, read_file, list, git, environment, now};
