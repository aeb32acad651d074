/* See entries.h. */
#include "manage/saved/entries.h"
#include "base/files.h"
#include "manage/hosts/tally.h"
#include "world/git.h"
#include <stdio.h>
#include <time.h>

enum { STORE_MEMORY = 512 << 20, PATIENCE = 24 * 3600 * 1000, SHOWN_PATHS = 3, SHOWN_CALL = 100 };

bool open_user_store(user_store *user) {
    /* Only the pages in use are ever touched. */
    static char bytes[STORE_MEMORY], folder[PG_MAX_PATH];
    static arena memory;
    memory = arena_open(bytes, sizeof bytes);
    *user = (user_store){.store = {folder, &git_only_world, &memory}};
    git_only_world.allow_time(PATIENCE);
    if (!find_user_store(folder))
        return complain("neither XDG_STATE_HOME nor HOME is set to an absolute path");
    return list_entries(&user->store, false, &user->list) || cannot("read", folder);
}

bool load_entry(const user_store *user, entry_id id, saved_entry *entry) {
    entry_status status = read_entry(&user->store, id, entry);
    if (status == ENTRY_DAMAGED)
        complain("the entry %s is damaged", spell_id(id).text);
    if (status == ENTRY_LATER_VERSION)
        complain("the entry %s is from a later version", spell_id(id).text);
    return status == ENTRY_READ;
}

/* JSON cannot hold a name that is not UTF-8, so such a one is given as a terminal shows it. */
static json_t *json_text(pg_text text) {
    json_t *string = json_stringn(text.bytes, text.length);
    return string ? string : json_string(printable_bytes(text.bytes, text.length));
}

static json_t *json_time(entry_id id) {
    char spelling[sizeof "2000-01-01T00:00:00Z"] = "";
    time_t moment = (time_t)(id / MICROSECONDS_A_SECOND);
    struct tm fields;
    if (gmtime_r(&moment, &fields))
        strftime(spelling, sizeof spelling, "%Y-%m-%dT%H:%M:%SZ", &fields);
    return json_string(spelling);
}

static json_t *describe(saved_entry entry) {
    json_t *paths = json_array(), *staged = json_array(), *refs = json_array(),
           *stashes = json_array();
    json_int_t size = 0, files = 0;
    pg_text target = text_of("");
    for (saved_item item; next_item(&entry, &item);) {
        size += (json_int_t)item.size;
        files += is_on_disk(&item) && item.kind != ITEM_FOLDER && item.kind != ITEM_ABSENT &&
                 item.kind != ITEM_WORKTREE;
        if (target.length && is_on_disk(&item))
            json_array_append_new(paths, json_text(target));
        target = item.kind == ITEM_TARGET ? item.path : text_of("");
        if (item.kind == ITEM_STAGED)
            json_array_append_new(staged, json_text(item.path));
        if (item.kind == ITEM_REF || item.kind == ITEM_STASH)
            json_array_append_new(item.kind == ITEM_REF ? refs : stashes, json_text(item.detail));
    }
    return json_pack("{s:s,s:o,s:o,s:o,s:o,s:b,s:o,s:o,s:o,s:o,s:I,s:I}", "id",
                     spell_id(entry.id).text, "time", json_time(entry.id), "project",
                     json_text(entry.call.path), "tool", json_text(entry.call.contents), "call",
                     json_text(entry.call.detail), "edit", entry.call.mode == PG_TOOL_EDIT, "paths",
                     paths, "staged", staged, "refs", refs, "stashes", stashes, "files", files,
                     "size", size);
}

json_t *describe_entries(const user_store *user, time_t since) {
    json_t *entries = json_array();
    for (size_t i = 0; i < user->list.count; i++) {
        arena_position start = arena_tell(user->store.memory);
        entry_id id = user->list.ids[i];
        saved_entry entry;
        if ((time_t)(id / MICROSECONDS_A_SECOND) >= since && load_entry(user, id, &entry))
            json_array_append_new(entries, describe(entry));
        arena_rewind(user->store.memory, start);
    }
    return entries;
}

char *shown_path(const char *path, const char *folder) {
    size_t length = strlen(folder);
    bool is_below = length > 1 && is_inside(path, folder) && path[length];
    return printable(is_below ? path + length + 1 : path);
}

static char *shown_size(json_int_t bytes) {
    static const char *const units[] = {"KiB", "MiB", "GiB"};
    double size = (double)bytes / 1024;
    size_t unit = 0;
    while (size >= 1024 && unit + 1 < COUNT_OF(units)) {
        size /= 1024;
        unit++;
    }
    return bytes < 1024 ? counted((size_t)bytes, "byte") : format("%.1f %s", size, units[unit]);
}

static char *shown_contents(const json_t *entry) {
    static const char *const lists[][2] = {
        {"paths", ""}, {"staged", "staged "}, {"refs", ""}, {"stashes", "the stash "}};
    strings names = {0};
    size_t count = 0;
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        const json_t *list = json_object_get(entry, lists[i][0]);
        count += json_array_size(list);
        for (size_t at = 0; at < json_array_size(list) && names.count < SHOWN_PATHS; at++)
            push_string(&names, format("%s%s", lists[i][1],
                                       shown_path(json_string_value(json_array_get(list, at)),
                                                  text_member(entry, "project"))));
    }
    char *shown = joined(names.items, ", ");
    return count > names.count ? format("%s and %zu more", shown, count - names.count) : shown;
}

void print_entry(const json_t *entry, const char *indent) {
    pg_text call = text_of(text_member(entry, "call")), start = shortened(call, SHOWN_CALL);
    size_t files = (size_t)json_integer_value(json_object_get(entry, "files"));
    printf("%s%s  %s  %s: %s%s\n", indent, text_member(entry, "id"), text_member(entry, "time"),
           printable(text_member(entry, "tool")), printable_bytes(start.bytes, start.length),
           start.length < call.length ? "..." : "");
    printf("%s  %s (%s%s)\n", indent, shown_contents(entry),
           files > 1 ? format("%zu files, ", files) : "",
           shown_size(json_integer_value(json_object_get(entry, "size"))));
}
