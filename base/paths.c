/* See paths.h. */
#include "base/paths.h"
#include "base/files.h"
#include "core/path.h"
#include "core/text.h"
#include <assert.h>
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#ifdef __APPLE__
#include <mach-o/dyld.h>
#endif

char *join_path(const char *folder, const char *name) {
    size_t length = strlen(folder);
    return format("%s%s%s", folder, length && folder[length - 1] != '/' ? "/" : "", name);
}

char *parent_folder(const char *path) {
    const char *slash = strrchr(path, '/');
    if (!slash)
        return format(".");
    return copy_text(path, slash == path ? 1 : (size_t)(slash - path));
}

const char *base_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

bool is_inside(const char *path, const char *folder) {
    return pg_path_is_inside(text_of(path), text_of(folder));
}

char *real_path(const char *path) {
    char real[PATH_MAX];
    if (realpath(path, real))
        return format("%s", real);
    cannot("find", path);
    return NULL;
}

const char *resolved_path(const char *path) {
    char real[PATH_MAX];
    if (realpath(path, real))
        return format("%s", real);
    if (equal(path, "."))
        refuse("cannot find the present folder: %s", strerror(errno));
    const char *parent = resolved_path(parent_folder(path)), *name = base_name(path);
    if (equal(name, ".."))
        return parent_folder(parent);
    return is_among(name, WORDS("", ".")) ? parent : join_path(parent, name);
}

const char *own_executable(void) {
    char executable[PATH_MAX] = "/proc/self/exe";
#ifdef __APPLE__
    _NSGetExecutablePath(executable, &(uint32_t){sizeof executable});
#endif
    const char *real = real_path(executable);
    /* Carrying on with a guessed root could put a stranger's files into the guard. */
    require(real != NULL);
    return real;
}

char *installed_path(const char *relative) {
    assert(relative[0] != '/');
    return join_path(parent_folder(parent_folder(own_executable())), relative);
}

const char *home_folder(void) {
    const char *home = getenv("HOME");
    if (!home || home[0] != '/')
        refuse("HOME is not set to an absolute path; set it to your home folder");
    return home;
}

const char *xdg_folder(pg_xdg_kind kind) {
    char path[PG_MAX_PATH];
    if (!pg_xdg_folder(kind, path))
        refuse("HOME is not set to an absolute path, or it or an XDG variable is too long");
    return format("%s", path);
}

static bool names_something(void *context, const char *path) {
    (void)context;
    return entry_exists(path);
}

const char *nearest_repository(const char *start, const char *bound) {
    assert(start[0] == '/');
    pg_text found = pg_find_repository(text_of(start), text_of(bound), names_something, NULL);
    return found.length ? copy_text(found.bytes, found.length) : NULL;
}
