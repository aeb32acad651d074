/* See choose.h. */
#include "manage/saved/choose.h"
#include "base/files.h"
#include "base/map.h"
#include "core/path.h"

static bool was_made_around(saved_entry entry, pg_text folder) {
    bool is_around = pg_path_is_inside(folder, text_of(resolved_path(entry.call.path.bytes)));
    for (saved_item item; !is_around && next_item(&entry, &item);)
        is_around = item.kind == ITEM_TARGET && pg_path_is_inside(folder, item.detail);
    return is_around;
}

entry_id last_entry(const user_store *user) {
    const char *here = resolved_path(".");
    for (size_t i = user->list.count; i-- > 0;) {
        arena_position start = arena_tell(user->store.memory);
        saved_entry entry;
        bool is_ours =
            load_entry(user, user->list.ids[i], &entry) && was_made_around(entry, text_of(here));
        arena_rewind(user->store.memory, start);
        if (is_ours)
            return user->list.ids[i];
    }
    if (user->list.count && !nearest_repository(here, home_folder()))
        return user->list.ids[user->list.count - 1];
    complain("nothing is saved%s",
             user->list.count ? " for this project; policyc saved lists the others" : "");
    return 0;
}

static void take_item(const saved_entry *entry, const saved_item *item, choice *chosen) {
    restored_item taken = {.item = *item, .id = entry->id};
    if (is_on_disk(item))
        PUSH(chosen->files, taken);
    else if (item->kind == ITEM_LEFT_OUT)
        push_string(&chosen->left_out, item->path.bytes);
    else if (item->kind != ITEM_TARGET)
        PUSH(chosen->history, taken);
    if (!chosen->project)
        chosen->project = resolved_path(entry->call.path.bytes);
}

static bool is_listed(const user_store *user, entry_id id) {
    for (size_t i = 0; i < user->list.count; i++)
        if (user->list.ids[i] == id)
            return true;
    return complain("there is no entry %s; policyc saved lists them", spell_id(id).text);
}

bool choose_entry(const user_store *user, entry_id id, choice *chosen) {
    saved_entry entry;
    if (!is_listed(user, id) || !load_entry(user, id, &entry))
        return false;
    for (saved_item item; next_item(&entry, &item);)
        take_item(&entry, &item, chosen);
    return true;
}

static bool belongs_at(const saved_item *item, pg_text path) {
    if (!is_on_disk(item) && item->kind != ITEM_STAGED)
        return false;
    bool has_with = item->kind != ITEM_COMMITTED && item->kind != ITEM_STAGED;
    return pg_path_is_inside(item->path, path) ||
           (has_with && pg_path_is_inside(item->detail, path));
}

typedef struct {
    pg_text path;
    map taken;
    bool has_newest, has_path;
} path_search;

static bool was_taken(const path_search *search, const char *path) {
    bool is_taken = map_get(&search->taken, 0, path) != NULL;
    /* A newer entry may have a file where this one has a folder. */
    while (!is_taken && strlen(path) > search->path.length && is_inside(path, search->path.bytes)) {
        path = parent_folder(path);
        is_taken = map_get(&search->taken, ITEM_FILE, path) != NULL;
    }
    return is_taken;
}

/* Returns whether the entry gave anything. */
static bool search_entry(saved_entry entry, path_search *search, choice *chosen) {
    bool gave = false;
    for (saved_item item; next_item(&entry, &item);) {
        if (!belongs_at(&item, search->path))
            continue;
        search->has_path |= text_equals(item.path, search->path);
        if (search->has_newest && (item.kind == ITEM_STAGED || entry_exists(item.path.bytes) ||
                                   was_taken(search, item.path.bytes)))
            continue;
        map_put(&search->taken, 0, item.path.bytes, search);
        if (item.kind != ITEM_FOLDER && item.kind != ITEM_WORKTREE)
            map_put(&search->taken, ITEM_FILE, item.path.bytes, search);
        take_item(&entry, &item, chosen);
        gave = true;
    }
    search->has_newest |= gave;
    return gave;
}

bool choose_path(const user_store *user, entry_id id, const char *path, choice *chosen) {
    path_search search = {.path = text_of(path)};
    if (id && !is_listed(user, id))
        return false;
    for (size_t i = user->list.count; i-- > 0 && !search.has_path;) {
        arena_position start = arena_tell(user->store.memory);
        saved_entry entry;
        if ((id && id != user->list.ids[i]) || !load_entry(user, user->list.ids[i], &entry) ||
            !search_entry(entry, &search, chosen))
            arena_rewind(user->store.memory, start);
    }
    return search.has_newest ||
           complain("nothing is saved of %s; policyc saved lists what is", path);
}
