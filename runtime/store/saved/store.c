/* The store's folder and the names of its entries; see store.h. */
#include "store/saved/store.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "core/xdg.h"

static const char digits[] = "0123456789abcdef";

entry_id id_of_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return (entry_id)now.tv_sec * MICROSECONDS_A_SECOND + (entry_id)now.tv_nsec / 1000;
}

entry_name spell_id(entry_id id) {
    entry_name name = {{0}};
    for (size_t at = ENTRY_ID_LENGTH; at-- > 0; id /= 16)
        name.text[at] = digits[id % 16];
    return name;
}

entry_id read_id(pg_text text) {
    entry_id id = 0;
    for (size_t at = 0; at < text.length; at++) {
        const char *digit = text.bytes[at] ? strchr(digits, text.bytes[at]) : NULL;
        if (!digit)
            return 0;
        id = id * 16 + (entry_id)(digit - digits);
    }
    return text.length == ENTRY_ID_LENGTH ? id : 0;
}

entry_name entry_path(entry_id id, bool is_draft) {
    entry_name path = {{0}}, name = spell_id(id);
    stpcpy(stpcpy(stpcpy(path.text, STORE_ENTRIES "/"), name.text), is_draft ? DRAFT_ENDING : "");
    return path;
}

bool find_user_store(char folder[PG_MAX_PATH]) {
    static const char rest[] = "/policy-guard/saved";
    if (!pg_xdg_folder(PG_XDG_STATE, folder) || strlen(folder) + sizeof rest > PG_MAX_PATH)
        return false;
    memcpy(folder + strlen(folder), rest, sizeof rest);
    return true;
}

int open_folder(int parent, const char *name) {
    return openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
}

DIR *open_listing(int parent, const char *name) {
    int folder = open_folder(parent, name);
    DIR *listing = folder < 0 ? NULL : fdopendir(folder);
    if (folder >= 0 && !listing)
        close(folder);
    return listing;
}

const char *next_name(DIR *listing) {
    const struct dirent *item = NULL;
    do {
        errno = 0;
        item = readdir(listing);
    } while (item && (strcmp(item->d_name, ".") == 0 || strcmp(item->d_name, "..") == 0));
    return item ? item->d_name : NULL;
}

static bool make_path(const char *folder) {
    char path[PG_MAX_PATH];
    size_t length = strlen(folder);
    for (size_t end = 1; end <= length && end < sizeof path; end++) {
        if (folder[end] != '/' && end < length)
            continue;
        memcpy(path, folder, end);
        path[end] = '\0';
        if (access(path, F_OK) != 0 && mkdir(path, S_IRWXU) != 0 && errno != EEXIST)
            return false;
    }
    return true;
}

int open_store(const saved_store *store, bool create) {
    /* The user may link the folder to a larger disk. */
    const int flags = O_RDONLY | O_DIRECTORY | O_CLOEXEC;
    int top = open(store->folder, flags);
    if (top < 0 && errno == ENOENT && create && make_path(store->folder))
        top = open(store->folder, flags);
    if (top < 0)
        return -1;
    struct stat status;
    if (fstat(top, &status) == 0 && status.st_uid == geteuid() &&
        (!(status.st_mode & (S_IRWXG | S_IRWXO)) || fchmod(top, S_IRWXU) == 0))
        return top;
    close(top);
    errno = EPERM;
    return -1;
}

int open_entry(const saved_store *store, entry_id id) {
    int top = open_store(store, false);
    if (top < 0)
        return -1;
    int entries = open_folder(top, STORE_ENTRIES);
    close(top);
    if (entries < 0)
        return -1;
    int folder = open_folder(entries, spell_id(id).text);
    close(entries);
    return folder;
}

static int compare_ids(const void *left, const void *right) {
    entry_id a = *(const entry_id *)left, b = *(const entry_id *)right;
    return (a > b) - (a < b);
}

static entry_id id_in_name(const char *spelled, bool is_draft) {
    pg_text name = text_of(spelled), ending = text_of(is_draft ? DRAFT_ENDING : "");
    return text_ends(name, ending) ? read_id(text_slice(name, 0, name.length - ending.length)) : 0;
}

static bool read_ids(arena *memory, DIR *listing, bool drafts, entry_list *list) {
    size_t room = 0;
    entry_id *ids = arena_lend(memory, &room);
    room = arena_room(memory) / sizeof *ids;
    for (const char *name = NULL; (name = next_name(listing));) {
        entry_id id = id_in_name(name, drafts);
        if (id && list->count == room)
            return false;
        if (id)
            ids[list->count++] = id;
    }
    list->ids = arena_take(memory, list->count * sizeof *ids);
    qsort(ids, list->count, sizeof *ids, compare_ids);
    return true;
}

bool list_entries(const saved_store *store, bool drafts, entry_list *list) {
    *list = (entry_list){0};
    int top = open_store(store, false);
    DIR *listing = NULL;
    if (top >= 0) {
        listing = open_listing(top, STORE_ENTRIES);
        close(top);
    }
    if (!listing)
        return errno == ENOENT || errno == ENOTDIR;
    bool fits = read_ids(store->memory, listing, drafts, list);
    closedir(listing);
    errno = fits ? 0 : ENOMEM;
    return fits;
}
