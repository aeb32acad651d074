/* Each answer is one call of the C library; see core/world.h. */
#include "world/world.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/path.h"
#include "core/text.h"
#include "world/clock.h"
#include "world/git.h"
#include "world/suffix_search.h"

static long probe_link(void *context, const char *path, char *target, size_t capacity) {
    (void)context;
    ssize_t length = readlink(path, target, capacity);
    if (length > 0)
        return length;
    return errno == EINVAL ? PG_PROBE_NO_LINK : PG_PROBE_MISSING;
}

static bool is_reachable(void *context, const char *path) {
    (void)context;
    return access(path, F_OK) == 0;
}

static bool terminate(pg_text path, char terminated[PG_MAX_PATH]) {
    if (!path.length || path.length >= PG_MAX_PATH)
        return false;
    memcpy(terminated, path.bytes, path.length);
    terminated[path.length] = '\0';
    return true;
}

static bool exists(pg_text path) {
    char terminated[PG_MAX_PATH];
    return terminate(path, terminated) && is_reachable(NULL, terminated);
}

static size_t read_at(pg_text path, size_t offset, char *bytes, size_t capacity) {
    char terminated[PG_MAX_PATH];
    struct stat status;
    if (!terminate(path, terminated) || stat(terminated, &status) != 0 || !S_ISREG(status.st_mode))
        return 0;
    int file = open(terminated, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (file < 0)
        return 0;
    ssize_t length = pread(file, bytes, capacity, (off_t)offset);
    close(file);
    return length > 0 ? (size_t)length : 0;
}

static pg_text find_repository(pg_text start, pg_text bound) {
    return pg_find_repository(start, bound, is_reachable, NULL);
}

static pg_text own_folder(arena *memory) {
    char *room = arena_take(memory, PG_MAX_PATH);
    return text_of(room ? getcwd(room, PG_MAX_PATH) : NULL);
}

static pg_text variable(const char *name) {
    return text_of(getenv(name));
}

static const char *const *environment(void) {
    extern char **environ;
    return (const char *const *)environ;
}

const world_access real_world = {.probe = probe_link,
                                 .exists = exists,
                                 .read_at = read_at,
                                 .find_repository = find_repository,
                                 .find_by_suffix = find_by_suffix,
                                 .own_folder = own_folder,
                                 .variable = variable,
                                 .environment = environment,
                                 .allow_time = allow_time,
                                 .milliseconds_left = milliseconds_left,
                                 .git = run_git};
