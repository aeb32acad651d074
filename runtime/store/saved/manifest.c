/* See manifest.h. */
#include "store/saved/manifest.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "store/saved/contents.h"

enum { MODE_BITS = 07777, NUMBER_COUNT = 6, SHA1_DIGITS = 40, SHA256_DIGITS = 64 };

static void put_field(writer *out, pg_text text) {
    put_text(out, shortened(text, PG_MAX_PATH));
    put_text(out, (pg_text){"", 1});
}

void put_item(writer *out, const saved_item *item) {
    const size_t numbers[NUMBER_COUNT] = {item->mode,
                                          item->owner,
                                          item->group,
                                          (size_t)item->modified.tv_sec,
                                          (size_t)item->modified.tv_nsec,
                                          item->size};
    put_text(out, (pg_text){&(char){(char)item->kind}, 1});
    for (size_t i = 0; i < NUMBER_COUNT; i++) {
        put(out, " ");
        put_number(out, numbers[i]);
    }
    put_field(out, text_of(""));
    put_field(out, item->contents);
    put_field(out, item->path);
    put_field(out, item->detail);
}

saved_item item_like(item_kind kind, pg_text path, const struct stat *status) {
    return (saved_item){.kind = kind,
                        .mode = status->st_mode & MODE_BITS,
                        .owner = status->st_uid,
                        .group = status->st_gid,
                        .modified = status->st_mtim,
                        .size = S_ISREG(status->st_mode) ? (uint64_t)status->st_size : 0,
                        .path = path};
}

bool has_contents(const saved_item *item) {
    return item->kind == ITEM_FILE || item->kind == ITEM_STAGED || item->kind == ITEM_PACK;
}

bool is_on_disk(const saved_item *item) {
    static const char kinds[] = {ITEM_FOLDER, ITEM_FILE,     ITEM_LINK,     ITEM_FIFO,
                                 ITEM_ABSENT, ITEM_WORKTREE, ITEM_COMMITTED};
    return memchr(kinds, (int)item->kind, sizeof kinds) != NULL;
}

static bool take_field(pg_text *rest, pg_text *field) {
    const char *end = memchr(rest->bytes, '\0', rest->length);
    if (!end)
        return false;
    *field = text_slice(*rest, 0, (size_t)(end - rest->bytes));
    *rest = text_from(*rest, field->length + 1);
    return field->length <= PG_MAX_PATH;
}

static bool take_item(pg_text *rest, saved_item *item) {
    pg_text head;
    if (!take_field(rest, &head) || !head.length || !take_field(rest, &item->contents) ||
        !take_field(rest, &item->path) || !take_field(rest, &item->detail))
        return false;
    uint64_t numbers[NUMBER_COUNT];
    char *at = (char *)head.bytes + 1;
    for (size_t i = 0; i < NUMBER_COUNT; i++) {
        if (*at != ' ')
            return false;
        numbers[i] = strtoull(at, &at, 10);
    }
    item->kind = (item_kind)head.bytes[0];
    item->mode = (unsigned)numbers[0];
    item->owner = (unsigned)numbers[1];
    item->group = (unsigned)numbers[2];
    item->modified = (struct timespec){(time_t)numbers[3], (long)numbers[4]};
    item->size = numbers[5];
    return !*at;
}

bool next_item(saved_entry *entry, saved_item *item) {
    if (!take_item(&entry->items, item) || item->kind == ITEM_END)
        return false;
    if (item->kind == ITEM_COMMITTED && item->detail.length)
        entry->git_folder = item->detail;
    if (item->kind == ITEM_COMMITTED)
        item->detail = entry->git_folder;
    return true;
}

static bool is_plain_path(pg_text path) {
    static const char *const inner[] = {"//", "/./", "/../"}, *const last[] = {"/", "/.", "/.."};
    for (size_t i = 0; i < COUNT_OF(inner); i++)
        if (strstr(path.bytes, inner[i]) || text_ends(path, text_of(last[i])))
            return false;
    return text_begins(path, "/") && path.length < PG_MAX_PATH;
}

static bool is_hex(pg_text text, size_t length) {
    return text.length == length && strspn(text.bytes, "0123456789abcdef") == length;
}

static bool is_sound(const saved_item *item) {
    bool in_git =
        item->kind == ITEM_COMMITTED || item->kind == ITEM_REF || item->kind == ITEM_STASH;
    if (in_git && !is_hex(item->contents, SHA1_DIGITS) && !is_hex(item->contents, SHA256_DIGITS))
        return false;
    if (has_contents(item) && !is_hex(item->contents, HASH_LENGTH))
        return false;
    if (item->kind == ITEM_REF && !text_begins(item->detail, "refs/"))
        return false;
    if (item->kind == ITEM_STAGED && !is_plain_path(item->detail))
        return false;
    return is_plain_path(item->path) && (in_git || has_contents(item) || is_on_disk(item) ||
                                         item->kind == ITEM_TARGET || item->kind == ITEM_LEFT_OUT);
}

static entry_status check_manifest(pg_text text, saved_entry *entry) {
    if (!text_begins(text, MANIFEST_OPENING))
        return text_begins(text, "policy-guard saved ") ? ENTRY_LATER_VERSION : ENTRY_DAMAGED;
    text = text_from(text, strlen(MANIFEST_OPENING));
    if (!take_item(&text, &entry->call) || entry->call.kind != ITEM_CALL)
        return ENTRY_DAMAGED;
    entry->items = text;
    for (saved_item item; take_item(&text, &item);) {
        if (item.kind == ITEM_END)
            return text.length ? ENTRY_DAMAGED : ENTRY_READ;
        if (!is_sound(&item))
            break;
    }
    return ENTRY_DAMAGED;
}

static entry_status read_manifest(arena *memory, int folder, saved_entry *entry) {
    struct stat status;
    int file = open_regular(folder, MANIFEST_NAME, &status);
    if (file < 0)
        return ENTRY_DAMAGED;
    size_t size = (size_t)status.st_size;
    char *bytes = arena_take(memory, size);
    bool is_read = bytes && read_at(file, bytes, size, 0) == (ssize_t)size;
    close(file);
    return is_read ? check_manifest((pg_text){bytes, size}, entry) : ENTRY_DAMAGED;
}

entry_status read_entry(const saved_store *store, entry_id id, saved_entry *entry) {
    *entry = (saved_entry){.id = id, .git_folder = text_of("")};
    int folder = open_entry(store, id);
    if (folder < 0)
        return errno == ENOENT ? ENTRY_MISSING : ENTRY_DAMAGED;
    entry_status status = read_manifest(store->memory, folder, entry);
    close(folder);
    return status;
}
