/* See place.h. */
#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): O_PATH
#include "store/saved/place.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#ifndef O_SEARCH
#define O_SEARCH O_PATH
#endif

enum { MODE_BITS = 07777, ANYONE = 0777, MAX_NAME = 255, MAX_DISPLACED = 1000 };

static const char *name_of(const saved_item *item) {
    return item->path.bytes + text_name_offset(item->path);
}

static bool close_keeping_cause(int descriptor, bool result) {
    int cause = errno;
    close(descriptor);
    errno = cause;
    return result;
}

static int open_parent(pg_text path, bool create) {
    const int flags = O_SEARCH | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC;
    char name[PG_MAX_PATH];
    int folder = open("/", flags);
    path = text_slice(path, 1, text_name_offset(path));
    while (folder >= 0 && path.length) {
        size_t length = text_find_any(path, "/");
        memcpy(name, path.bytes, length);
        name[length] = '\0';
        path = text_from(path, length + 1);
        int next = openat(folder, name, flags);
        if (next < 0 && errno == ENOENT && create &&
            (mkdirat(folder, name, ANYONE) == 0 || errno == EEXIST))
            next = openat(folder, name, flags);
        close_keeping_cause(folder, true);
        folder = next;
    }
    return folder;
}

static bool holds_contents(const world_access *world, int parent, const saved_item *item,
                           char *buffer) {
    struct stat status;
    contents_hash hash;
    file_part part = {open_regular(parent, name_of(item), &status), 0, item->size};
    return part.file >= 0 &&
           close_keeping_cause(part.file, pass_over(world, &part, -1, buffer, &hash)) &&
           text_equals(text_of(hash.text), item->contents);
}

static bool is_same(const world_access *world, int parent, const saved_item *item, entry_id id,
                    const struct stat *status, char *buffer) {
    bool is_alike = S_ISREG(status->st_mode) && (uint64_t)status->st_size == item->size &&
                    (status->st_mode & MODE_BITS) == item->mode;
    switch (item->kind) {
    case ITEM_FILE:
        return is_alike && holds_contents(world, parent, item, buffer);
    case ITEM_COMMITTED:
        /* There is no hash to compare, but a file that nothing has touched since is the same. */
        return is_alike && status->st_mtim.tv_sec == item->modified.tv_sec &&
               status->st_mtim.tv_nsec == item->modified.tv_nsec &&
               (entry_id)status->st_ctim.tv_sec < id / MICROSECONDS_A_SECOND;
    case ITEM_LINK:
        return readlinkat(parent, name_of(item), buffer, PG_MAX_PATH) ==
                   (ssize_t)item->contents.length &&
               memcmp(buffer, item->contents.bytes, item->contents.length) == 0;
    case ITEM_FIFO:
        return S_ISFIFO(status->st_mode) && (status->st_mode & MODE_BITS) == item->mode;
    case ITEM_ABSENT:
        return !S_ISREG(status->st_mode) || status->st_size == 0;
    default:
        return S_ISDIR(status->st_mode);
    }
}

place_state look_at_place(const world_access *world, const saved_item *item, entry_id id,
                          char *buffer) {
    struct stat status;
    place_state state = PLACE_UNKNOWN;
    int parent = open_parent(item->path, false);
    if (parent < 0 && errno != ENOENT)
        return errno == ENOTDIR || errno == ELOOP ? PLACE_BLOCKED : PLACE_UNKNOWN;
    if (parent >= 0 && fstatat(parent, name_of(item), &status, AT_SYMLINK_NOFOLLOW) == 0)
        state = is_same(world, parent, item, id, &status, buffer) ? PLACE_SAME
                : S_ISDIR(status.st_mode)                         ? PLACE_FOLDER
                                                                  : PLACE_TAKEN;
    else if (errno == ENOENT)
        state = item->kind == ITEM_ABSENT ? PLACE_SAME : PLACE_EMPTY;
    if (parent >= 0)
        close_keeping_cause(parent, true);
    return state;
}

/* Only root can give a file away. One that stays with another owner must not run as that one. */
static bool set_attributes(int parent, const char *name, const saved_item *item) {
    const struct timespec times[] = {{0, UTIME_OMIT}, item->modified};
    bool is_owned = fchownat(parent, name, item->owner, item->group, AT_SYMLINK_NOFOLLOW) == 0;
    mode_t mode = item->mode & MODE_BITS;
    if (!is_owned && item->kind != ITEM_FOLDER)
        mode &= ~(mode_t)(S_ISUID | S_ISGID);
    return utimensat(parent, name, times, AT_SYMLINK_NOFOLLOW) == 0 &&
           (item->kind == ITEM_LINK || fchmodat(parent, name, mode, 0) == 0);
}

static bool make_file(const world_access *world, int parent, const char *name,
                      const saved_item *item, file_part contents, char *buffer) {
    contents_hash hash;
    int file = create_private(parent, name);
    if (file < 0)
        return false;
    if (!pass_over(world, &contents, file, buffer, &hash))
        return close_keeping_cause(file, false);
    if (close(file) != 0)
        return false;
    errno = EBADMSG;
    return contents.size == item->size &&
           (item->kind != ITEM_FILE || text_equals(text_of(hash.text), item->contents));
}

static bool move_aside(int parent, const char *name) {
    struct stat status;
    if (fstatat(parent, name, &status, AT_SYMLINK_NOFOLLOW) != 0 || !S_ISDIR(status.st_mode))
        return true;
    for (size_t number = 1; number < MAX_DISPLACED; number++) {
        char other[MAX_NAME + 1] = {0};
        writer out = WRITER(NO_DESCRIPTOR, other);
        put_text(&out, shortened(text_of(name), MAX_NAME - sizeof DISPLACED_ENDING "999"));
        put(&out, DISPLACED_ENDING);
        if (number > 1)
            put_number(&out, number);
        if (fstatat(parent, other, &status, AT_SYMLINK_NOFOLLOW) != 0)
            return renameat(parent, name, parent, other) == 0;
    }
    errno = EEXIST;
    return false;
}

/* It is made under another name first, so the place never holds half of it. */
static bool replace(const world_access *world, int parent, const saved_item *item,
                    file_part contents, char *buffer) {
    char name[sizeof ".restoring-" + ENTRY_ID_LENGTH];
    entry_name now = spell_id(id_of_now());
    stpcpy(stpcpy(name, ".restoring-"), now.text);
    bool is_made = item->kind == ITEM_LINK ? symlinkat(item->contents.bytes, parent, name) == 0
                   : item->kind == ITEM_FIFO
                       ? mkfifoat(parent, name, S_IRUSR | S_IWUSR) == 0
                       : make_file(world, parent, name, item, contents, buffer);
    if (is_made && set_attributes(parent, name, item) && move_aside(parent, name_of(item)) &&
        renameat(parent, name, parent, name_of(item)) == 0)
        return true;
    int cause = errno;
    unlinkat(parent, name, 0);
    errno = cause;
    return false;
}

static bool make_folder(int parent, const char *name) {
    struct stat status;
    if (fstatat(parent, name, &status, AT_SYMLINK_NOFOLLOW) != 0)
        return mkdirat(parent, name, S_IRWXU) == 0;
    return S_ISDIR(status.st_mode) ||
           (unlinkat(parent, name, 0) == 0 && mkdirat(parent, name, S_IRWXU) == 0);
}

/* A file can be overwritten in a folder that is read-only, so it must come back there too. */
bool place_item(const world_access *world, const saved_item *item, file_part contents,
                char *buffer) {
    struct stat status;
    int parent = open_parent(item->path, true);
    if (parent < 0)
        return false;
    bool is_unlocked = fstat(parent, &status) == 0 && !(status.st_mode & S_IWUSR) &&
                       fchmodat(parent, ".", (status.st_mode & MODE_BITS) | S_IWUSR, 0) == 0;
    bool is_placed = item->kind == ITEM_FOLDER ? make_folder(parent, name_of(item))
                                               : replace(world, parent, item, contents, buffer);
    int cause = errno;
    if (is_unlocked)
        fchmodat(parent, ".", status.st_mode & MODE_BITS, 0);
    errno = cause;
    return close_keeping_cause(parent, is_placed);
}

bool finish_folder(const saved_item *item) {
    int parent = open_parent(item->path, false);
    int folder = parent < 0 ? -1 : open_folder(parent, name_of(item));
    if (parent >= 0)
        close_keeping_cause(parent, true);
    /* One that is another user's keeps its mode. */
    return folder >= 0 &&
           close_keeping_cause(folder, set_attributes(folder, ".", item) || errno == EPERM);
}
