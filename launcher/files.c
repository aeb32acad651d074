/* See files.h. */
#include "launcher/files.h"
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <sha2.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

const char *join(const char *folder, const char *name) {
    return format("%s%s%s", folder, ends_with(folder, "/") ? "" : "/", name);
}

const char *parent_of(const char *path) {
    const char *slash = strrchr(path, '/');
    if (!slash)
        return ".";
    return slash == path ? "/" : format("%.*s", (int)(slash - path), path);
}

const char *name_of(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

bool contains(const char *folder, const char *path) {
    return equal(folder, path) || starts_with(path, join(folder, ""));
}

bool overlap(const char *a, const char *b) {
    return contains(a, b) || contains(b, a);
}

const char *resolved(const char *path) {
    char real[PATH_MAX];
    if (realpath(path, real))
        return format("%s", real);
    if (equal(path, "."))
        refuse("cannot find the present folder: %s", strerror(errno));
    const char *parent = resolved(parent_of(path)), *name = name_of(path);
    if (equal(name, ".."))
        return parent_of(parent);
    return among(name, WORDS("", ".")) ? parent : join(parent, name);
}

bool exists(const char *path) {
    struct stat status;
    return lstat(path, &status) == 0;
}

bool is_folder(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

char *read_file(const char *path, size_t *length) {
    int file = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (file < 0)
        return NULL;
    struct stat status;
    char *bytes = NULL;
    errno = EINVAL;
    if (fstat(file, &status) == 0 && S_ISREG(status.st_mode) && status.st_size <= MAX_FILE) {
        bytes = allocate((size_t)status.st_size + 1);
        if (read(file, bytes, (size_t)status.st_size) != status.st_size)
            bytes = NULL;
        else if (length)
            *length = (size_t)status.st_size;
    }
    close(file);
    return bytes;
}

void write_file(const char *path, const char *bytes, size_t length, mode_t mode) {
    make_folders(parent_of(path));
    FILE *file = fdopen(open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode), "w");
    if (!file)
        refuse("cannot create %s; is the disk full?", path);
    if (fwrite(bytes, 1, length, file) != length || fclose(file) != 0)
        refuse("cannot write %s: %s", path, strerror(errno));
}

void copy_file(const char *from, const char *to, mode_t mode) {
    size_t length = 0;
    const char *bytes = read_file(from, &length);
    if (!bytes)
        refuse("cannot read %s: %s", from, strerror(errno));
    write_file(to, bytes, length, mode);
}

void flush_path(const char *path) {
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0 || fsync(file) != 0)
        refuse("cannot save %s: %s", path, strerror(errno));
    close(file);
}

void replace_file(const char *path, const char *text) {
    const char *draft = format("%s.%ld.draft", path, (long)getpid());
    unlink(draft);
    write_file(draft, text, strlen(text), 0600);
    flush_path(draft);
    if (rename(draft, path) != 0)
        refuse("cannot replace %s: %s", path, strerror(errno));
    flush_path(parent_of(path));
}

void make_folders(const char *path) {
    if (is_folder(path))
        return;
    make_folders(parent_of(path));
    if (mkdir(path, 0700) != 0 && !(errno == EEXIST && is_folder(path)))
        refuse("cannot make the folder %s: %s", path, strerror(errno));
}

static int compare_words(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static list sorted(list words) {
    if (words.count)
        qsort((void *)words.items, words.count, sizeof *words.items, compare_words);
    return words;
}

static list names_in(DIR *folder) {
    list names = {0};
    for (const struct dirent *entry; (entry = readdir(folder));)
        if (!among(entry->d_name, WORDS(".", "..")))
            push(&names, format("%s", entry->d_name));
    return names;
}

list folder_names(const char *folder) {
    DIR *stream = opendir(folder);
    if (!stream)
        return (list){0};
    list names = sorted(names_in(stream));
    closedir(stream);
    return names;
}

static void gather_files(const char *folder, const char *prefix, list *found) {
    EACH (name, folder_names(folder).items) {
        struct stat status;
        const char *path = join(folder, name);
        /* A folder that cannot be listed may still be entered, so it must not pass as empty. */
        if (lstat(path, &status) == 0 && S_ISDIR(status.st_mode) && access(path, R_OK) == 0)
            gather_files(path, format("%s%s/", prefix, name), found);
        else
            push(found, format("%s%s", prefix, name));
    }
}

list files_below(const char *folder) {
    list found = {0};
    gather_files(folder, "", &found);
    return sorted(found);
}

/* By descriptor, since code in a sandbox may swap a folder for a link while we work. */
static bool remove_at(int parent, const char *name) {
    if (unlinkat(parent, name, 0) == 0 || errno == ENOENT)
        return true;
    fchmodat(parent, name, 0700, AT_SYMLINK_NOFOLLOW);
    DIR *folder = fdopendir(openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC));
    if (!folder)
        return false;
    EACH (entry, names_in(folder).items)
        remove_at(dirfd(folder), entry);
    closedir(folder);
    return unlinkat(parent, name, AT_REMOVEDIR) == 0;
}

bool remove_tree(const char *path) {
    return remove_at(AT_FDCWD, path);
}

int lock_path(const char *path, int operation) {
    int file = open(path, O_RDONLY | O_CLOEXEC | (is_folder(path) ? 0 : O_CREAT), 0600);
    if (file < 0 || flock(file, operation) == 0)
        return file;
    close(file);
    return -1;
}

const char *text_digest(const char *text) {
    return SHA256Data((const uint8_t *)text, strlen(text), allocate(SHA256_DIGEST_STRING_LENGTH));
}

static const char *file_digest(const char *path) {
    struct stat status;
    if (lstat(path, &status) != 0 || !S_ISREG(status.st_mode)) {
        char target[PATH_MAX] = "";
        return readlink(path, target, sizeof target - 1) > 0 ? format("link to %s", target)
                                                             : "not a file";
    }
    const char *digest = SHA256File(path, allocate(SHA256_DIGEST_STRING_LENGTH));
    return digest ? digest : "unreadable";
}

const char *path_digest(const char *path) {
    if (!is_folder(path))
        return file_digest(resolved(path));
    list lines = {0};
    EACH (file, files_below(path).items)
        push(&lines, format("%s  %s\n", file_digest(join(path, file)), file));
    return text_digest(joined(lines.items, ""));
}
