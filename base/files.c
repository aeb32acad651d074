/* files.h, in POSIX but for finding the running executable. */
#include "base/files.h"
#include "compiler/diagnostics.h"
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#ifdef __APPLE__
#include <mach-o/dyld.h>
#endif

static bool cannot(const char *action, const char *path) {
    return complain("cannot %s %s: %s", action, path, strerror(errno));
}

bool path_exists(const char *path) {
    struct stat status;
    return stat(path, &status) == 0;
}

bool is_folder(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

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

char *real_path(const char *path) {
    char resolved[PATH_MAX];
    if (realpath(path, resolved))
        return format("%s", resolved);
    cannot("find", path);
    return NULL;
}

bool read_to_end(int descriptor, buffer *contents) {
    char chunk[1 << 16];
    for (;;) {
        ssize_t length = read(descriptor, chunk, sizeof chunk);
        if (length < 0 && errno != EINTR)
            return false;
        append_bytes(contents, chunk, length < 0 ? 0 : (size_t)length);
        if (length == 0)
            return true;
    }
}

bool read_file(const char *path, buffer *contents) {
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return cannot("read", path);
    bool whole = read_to_end(descriptor, contents) || cannot("read", path);
    close(descriptor);
    return whole;
}

static bool write_all(int descriptor, const char *bytes, size_t length) {
    for (size_t done = 0; done < length;) {
        ssize_t written = write(descriptor, bytes + done, length - done);
        if (written < 0 && errno != EINTR)
            return false;
        done += written < 0 ? 0 : (size_t)written;
    }
    return true;
}

bool write_file(const char *path, const char *bytes, size_t length, mode_t mode) {
    char *draft = join_path(parent_folder(path), ".policyc-XXXXXX");
    int descriptor = mkstemp(draft);
    if (descriptor < 0)
        return cannot("write", path);
    bool written = write_all(descriptor, bytes, length) && fchmod(descriptor, mode) == 0 &&
                   fsync(descriptor) == 0 && rename(draft, path) == 0;
    if (!written) {
        cannot("write", path);
        unlink(draft);
    }
    close(descriptor);
    return written;
}

bool make_folders(const char *path, mode_t mode) {
    if (is_folder(path))
        return true;
    const char *parent = parent_folder(path);
    if (strcmp(parent, path) != 0 && !make_folders(parent, mode))
        return false;
    if (mkdir(path, mode) == 0 || (errno == EEXIST && is_folder(path)))
        return true;
    return cannot("make the folder", path);
}

static int by_name(const struct dirent **left, const struct dirent **right) {
    return strcmp((*left)->d_name, (*right)->d_name);
}

bool list_folder(const char *folder, const char *suffix, strings *paths) {
    struct dirent **entries;
    int count = scandir(folder, &entries, NULL, by_name);
    if (count < 0)
        return errno == ENOENT || cannot("list", folder);
    for (int i = 0; i < count; i++) {
        const char *name = entries[i]->d_name;
        size_t length = strlen(name);
        if (name[0] != '.' && length >= strlen(suffix) &&
            strcmp(name + length - strlen(suffix), suffix) == 0)
            PUSH(*paths, join_path(folder, name));
        free(entries[i]);
    }
    free((void *)entries);
    return true;
}

char *make_work_folder(const char *parent) {
    if (!parent)
        parent = getenv("TMPDIR");
    if (!parent || !*parent)
        parent = "/tmp";
    char *folder = join_path(parent, ".policyc-XXXXXX");
    if (mkdtemp(folder))
        return real_path(folder);
    cannot("write in", parent);
    return NULL;
}

void remove_work_folder(const char *folder) {
    strings paths = {0};
    list_folder(folder, "", &paths);
    for (size_t i = 0; i < paths.count; i++)
        unlink(paths.items[i]);
    rmdir(folder);
}

bool publish_file(const char *path) {
    const char *place = join_path(parent_folder(parent_folder(path)), base_name(path));
    return rename(path, place) == 0 || cannot("replace", place);
}

char *installed_path(const char *relative) {
    char executable[PATH_MAX] = "/proc/self/exe";
#ifdef __APPLE__
    _NSGetExecutablePath(executable, &(uint32_t){sizeof executable});
#endif
    const char *resolved = real_path(executable);
    /* Carrying on with a guessed root could link a stranger's files into the guard. */
    if (!resolved)
        _Exit(1);
    return join_path(parent_folder(parent_folder(resolved)), relative);
}
