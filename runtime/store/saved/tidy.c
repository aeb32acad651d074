/* Shared contents are counted by their hard links: the last one is the store's own. */
#include "store/saved/tidy.h"

#include <fcntl.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

#include "store/saved/contents.h"
#include "store/saved/manifest.h"

enum { HOUR = 3600, DAY = 24 * HOUR, BLOCK = 512, FOLDER_BYTES = 4096, LARGE_SHARE = 64 };

#define STAMP "tidied"

static uint64_t bytes_of(const struct stat *status) {
    return (uint64_t)status->st_blocks * BLOCK;
}

static bool has_time(const saved_store *store) {
    return store->world->milliseconds_left() > 0;
}

/* A save that links to it just now keeps its own link. */
static bool remove_if_unused(int contents, const char *name, struct stat *status) {
    *status = (struct stat){0};
    return fstatat(contents, name, status, AT_SYMLINK_NOFOLLOW) == 0 && status->st_nlink == 1 &&
           unlinkat(contents, name, 0) == 0;
}

static uint64_t own_bytes(int top, entry_id id, bool is_draft) {
    char path[sizeof(entry_name) + sizeof "/" MANIFEST_NAME];
    struct stat status;
    entry_name folder = entry_path(id, is_draft);
    stpcpy(stpcpy(path, folder.text), "/" MANIFEST_NAME);
    return FOLDER_BYTES +
           (fstatat(top, path, &status, AT_SYMLINK_NOFOLLOW) ? 0 : bytes_of(&status));
}

uint64_t remove_draft(const saved_store *store, int top, entry_id id) {
    uint64_t freed = own_bytes(top, id, true);
    DIR *listing = open_listing(top, entry_path(id, true).text);
    int contents = open_folder(top, STORE_CONTENTS);
    struct stat status;
    for (const char *name = NULL; listing && has_time(store) && (name = next_name(listing));)
        if (unlinkat(dirfd(listing), name, 0) == 0 && remove_if_unused(contents, name, &status))
            freed += bytes_of(&status);
    if (listing)
        closedir(listing);
    if (contents >= 0)
        close(contents);
    unlinkat(top, entry_path(id, true).text, AT_REMOVEDIR);
    return freed;
}

/* It stops being an entry before it stops being whole. */
uint64_t remove_entry(const saved_store *store, int top, entry_id id) {
    if (renameat(top, entry_path(id, false).text, top, entry_path(id, true).text) != 0)
        return 0;
    return remove_draft(store, top, id);
}

static uint64_t sweep_contents(const saved_store *store, int top) {
    DIR *listing = open_listing(top, STORE_CONTENTS);
    uint64_t bytes = 0;
    struct stat status;
    for (const char *name = NULL; listing && has_time(store) && (name = next_name(listing));)
        if (!remove_if_unused(dirfd(listing), name, &status))
            bytes += bytes_of(&status);
    if (listing)
        closedir(listing);
    return bytes;
}

static bool is_older(entry_id id, time_t seconds) {
    return (time_t)(id / MICROSECONDS_A_SECOND) + seconds < time(NULL);
}

static void tidy(const saved_store *store, int top, uint64_t cap) {
    entry_list drafts, entries;
    if (!list_entries(store, true, &drafts) || !list_entries(store, false, &entries))
        return;
    for (size_t i = 0; i < drafts.count && is_older(drafts.ids[i], HOUR) && has_time(store); i++)
        remove_draft(store, top, drafts.ids[i]);
    size_t next = 0;
    while (next < entries.count && is_older(entries.ids[next], (time_t)SAVED_DAYS * DAY) &&
           has_time(store))
        remove_entry(store, top, entries.ids[next++]);

    uint64_t bytes = sweep_contents(store, top);
    for (size_t i = next; i < entries.count && has_time(store); i++)
        bytes += own_bytes(top, entries.ids[i], false);
    while (next < entries.count && bytes > cap && has_time(store) &&
           is_older(entries.ids[next], (time_t)SAVED_DAYS_AT_LEAST * DAY)) {
        uint64_t freed = remove_entry(store, top, entries.ids[next++]);
        bytes -= freed < bytes ? freed : bytes;
    }
}

static bool is_due(int top) {
    struct stat stamp;
    time_t now = time(NULL);
    return fstatat(top, STAMP, &stamp, AT_SYMLINK_NOFOLLOW) != 0 || stamp.st_mtime + HOUR < now ||
           stamp.st_mtime > now + HOUR;
}

void tidy_store(const saved_store *store, uint64_t cap, uint64_t added) {
    int top = open_store(store, false);
    if (top < 0)
        return;
    if (added > cap / LARGE_SHARE || is_due(top)) {
        arena_position start = arena_tell(store->memory);
        int stamp = create_private(top, STAMP);
        if (stamp >= 0)
            close(stamp);
        utimensat(top, STAMP, NULL, AT_SYMLINK_NOFOLLOW);
        tidy(store, top, cap);
        arena_rewind(store->memory, start);
    }
    close(top);
}
