/* See files.h. */
#include "base/files.h"
#include <assert.h>
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

bool path_exists(const char *path) {
    struct stat status;
    return stat(path, &status) == 0;
}

bool is_folder(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool entry_exists(const char *path) {
    struct stat status;
    return lstat(path, &status) == 0;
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

char *read_regular_file(const char *path, size_t *length) {
    int file = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (file < 0)
        return NULL;
    struct stat status;
    char *bytes = NULL;
    errno = EINVAL;
    if (fstat(file, &status) == 0 && S_ISREG(status.st_mode) &&
        status.st_size <= MAX_REGULAR_FILE) {
        bytes = allocate((size_t)status.st_size + 1, 1);
        if (read(file, bytes, (size_t)status.st_size) != status.st_size)
            bytes = NULL;
        else if (length)
            *length = (size_t)status.st_size;
    }
    close(file);
    return bytes;
}

bool file_holds(const char *path, const char *bytes, size_t length) {
    size_t found_length = 0;
    char *found = read_regular_file(path, &found_length);
    bool same = found && found_length == length && memcmp(found, bytes, length) == 0;
    release(found);
    return same;
}

bool write_all(int descriptor, const char *bytes, size_t length) {
    for (size_t done = 0; done < length;) {
        ssize_t written = write(descriptor, bytes + done, length - done);
        if (written < 0 && errno != EINTR)
            return false;
        done += written < 0 ? 0 : (size_t)written;
    }
    return true;
}

/* `owner` is NULL for ourselves. */
static bool write_owned_file(const char *path, const char *bytes, size_t length, mode_t mode,
                             const struct stat *owner) {
    char *draft = join_path(parent_folder(path), ".XXXXXX" DRAFT_SUFFIX);
    int descriptor = mkstemps(draft, (int)strlen(DRAFT_SUFFIX));
    if (descriptor < 0)
        return cannot("write", path);
    bool owned = !owner || fchown(descriptor, owner->st_uid, owner->st_gid) == 0;
    bool written = owned && write_all(descriptor, bytes, length) && fchmod(descriptor, mode) == 0 &&
                   fsync(descriptor) == 0 && rename(draft, path) == 0;
    if (!written) {
        cannot(owned ? "write" : "keep the owner of", path);
        unlink(draft);
    }
    close(descriptor);
    return written && flush_path(parent_folder(path));
}

bool write_file(const char *path, const char *bytes, size_t length, mode_t mode) {
    return write_owned_file(path, bytes, length, mode, NULL);
}

bool write_file_like(const char *path, const char *bytes, size_t length, const struct stat *model) {
    return write_owned_file(path, bytes, length, model->st_mode & (S_IRWXU | S_IRWXG | S_IRWXO),
                            model);
}

static int create_descriptor(const char *path, mode_t mode) {
    if (!make_folders(parent_folder(path), PRIVATE_FOLDER_MODE))
        return -1;
    int descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    if (descriptor < 0)
        cannot("create", path);
    return descriptor;
}

/* Zeros become holes: a built guard is nearly all empty slot. */
static bool copy_bytes(int source, int copy) {
    static const char zeros[64 << 10];
    char chunk[sizeof zeros];
    off_t length = 0;
    ssize_t count;
    while ((count = read(source, chunk, sizeof chunk)) > 0) {
        length += count;
        if (memcmp(chunk, zeros, (size_t)count) == 0 ? lseek(copy, length, SEEK_SET) < 0
                                                     : !write_all(copy, chunk, (size_t)count))
            return false;
    }
    return count == 0 && ftruncate(copy, length) == 0;
}

bool create_file(const char *path, const char *bytes, size_t length, mode_t mode) {
    int descriptor = create_descriptor(path, mode);
    if (descriptor < 0)
        return false;
    bool written = write_all(descriptor, bytes, length) || cannot("write", path);
    bool closed = close(descriptor) == 0;
    return written && (closed || cannot("write", path));
}

bool copy_file(const char *from, const char *to, mode_t mode) {
    struct stat status;
    int source = open(from, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (source < 0)
        return cannot("read", from);
    bool copied = (fstat(source, &status) == 0 && S_ISREG(status.st_mode)) ||
                  complain("%s is not a regular file", from);
    int copy = copied ? create_descriptor(to, mode) : -1;
    copied = copy >= 0 && (copy_bytes(source, copy) || cannot("copy", from));
    close(source);
    return copy >= 0 && (close(copy) == 0 || cannot("write", to)) && copied;
}

bool flush_path(const char *path) {
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return cannot("save", path);
    /* EINVAL: some network file systems have nothing to flush for a folder. */
    bool flushed = fsync(descriptor) == 0 || errno == EINVAL || cannot("save", path);
    close(descriptor);
    return flushed;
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

/* False if the folder could not be read to its end. */
static bool read_names(DIR *folder, strings *names) {
    for (;;) {
        errno = 0;
        const struct dirent *entry = readdir(folder);
        if (!entry)
            return errno == 0;
        if (!is_among(entry->d_name, WORDS(".", "..")))
            push_string(names, format("%s", entry->d_name));
    }
}

static bool read_sorted_names(const char *path, strings *names) {
    DIR *folder = opendir(path);
    if (!folder)
        return false;
    bool whole = read_names(folder, names);
    closedir(folder);
    sort_strings(names);
    return whole;
}

strings folder_names(const char *folder) {
    strings names = {0};
    read_sorted_names(folder, &names);
    return names;
}

bool list_folder(const char *folder, const char *suffix, strings *paths) {
    strings names = {0};
    if (!read_sorted_names(folder, &names))
        return errno == ENOENT || cannot("list", folder);
    EACH (name, names.items)
        if (name[0] != '.' && ends_with(name, suffix))
            push_string(paths, join_path(folder, name));
    return true;
}

static void gather_files(const char *folder, const char *prefix, strings *found) {
    EACH (name, folder_names(folder).items) {
        struct stat status;
        const char *path = join_path(folder, name);
        /* A folder that cannot be listed may still be entered, so it must not pass as empty. */
        if (lstat(path, &status) == 0 && S_ISDIR(status.st_mode) && access(path, R_OK) == 0)
            gather_files(path, format("%s%s/", prefix, name), found);
        else
            push_string(found, format("%s%s", prefix, name));
    }
}

strings files_below(const char *folder) {
    strings found = {0};
    gather_files(folder, "", &found);
    sort_strings(&found);
    return found;
}

/* By descriptor, since code in a sandbox may swap a folder for a link while we work. */
static bool remove_at(int parent, const char *name) {
    if (unlinkat(parent, name, 0) == 0 || errno == ENOENT)
        return true;
    fchmodat(parent, name, PRIVATE_FOLDER_MODE, AT_SYMLINK_NOFOLLOW);
    int descriptor = openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    DIR *folder = descriptor < 0 ? NULL : fdopendir(descriptor);
    if (!folder)
        return false;
    strings names = {0};
    read_names(folder, &names);
    EACH (entry, names.items)
        remove_at(descriptor, entry);
    closedir(folder);
    return unlinkat(parent, name, AT_REMOVEDIR) == 0;
}

bool remove_tree(const char *path) {
    assert(*path && !equal(path, "/"));
    return remove_at(AT_FDCWD, path) || cannot("remove", path);
}

int lock_path(const char *path, int operation) {
    int file =
        open(path, O_RDONLY | O_CLOEXEC | (is_folder(path) ? 0 : O_CREAT), PRIVATE_FILE_MODE);
    if (file < 0 || flock(file, operation) == 0)
        return file;
    close(file);
    return -1;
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
    remove_tree(folder);
}

bool publish_file(const char *path) {
    const char *place = join_path(parent_folder(parent_folder(path)), base_name(path));
    return rename(path, place) == 0 || cannot("replace", place);
}
