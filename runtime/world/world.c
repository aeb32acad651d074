/* Each answer is one call of the C library; see core/world.h. */
#include "world/world.h"

#include <errno.h>
#include <stdlib.h>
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

static bool exists(pg_text path) {
    char terminated[PG_MAX_PATH];
    if (!path.length || path.length >= sizeof terminated)
        return false;
    memcpy(terminated, path.bytes, path.length);
    terminated[path.length] = '\0';
    return is_reachable(NULL, terminated);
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

const world_access real_world = {.probe = probe_link,
                                 .exists = exists,
                                 .find_repository = find_repository,
                                 .find_by_suffix = find_by_suffix,
                                 .own_folder = own_folder,
                                 .variable = variable,
                                 .allow_time = allow_time,
                                 .milliseconds_left = milliseconds_left,
                                 .git = run_git};
