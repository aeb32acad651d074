/* See snapshot.h. */
#define _GNU_SOURCE
#include "launcher/snapshot.h"
#include "base/files.h"
#include "base/map.h"
#include "launcher/keeper.h"
#include "launcher/places.h"
#include "store/saved/move.h"
#include "store/saved/restore.h"
#include "tables/own/own.h"
#include "world/git.h"
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

enum { STORE_MEMORY = 512 << 20, PATIENCE_MS = 24 * 3600 * 1000, MAX_MESSAGE = 2048 };

/* Up to here, folders that a build or an install makes again are saved too. */
enum { SMALL_COUNT = 20000, SMALL_SIZE = 256 << 20 };

typedef VECTOR(pg_save) targets;

static const saved_store *user_store(void) {
    static char bytes[STORE_MEMORY], folder[PG_MAX_PATH]; /* only the pages in use are touched */
    static arena memory;
    static saved_store store;
    if (store.folder)
        return &store;
    if (!find_user_store(folder))
        refuse("neither XDG_STATE_HOME nor HOME is set to an absolute path");
    memory = arena_open(bytes, sizeof bytes);
    git_only_world.allow_time(PATIENCE_MS);
    store = (saved_store){folder, &git_only_world, &memory};
    return &store;
}

static const char *worktree_of(const journal *run) {
    return text_field(run->facts, "worktree");
}

static const char *full_path(const journal *run, const char *path) {
    return join_path(worktree_of(run), path);
}

static void add_target(targets *all, const journal *run, const char *path) {
    PUSH(*all, (pg_save){PG_SAVE_FILES, text_of(worktree_of(run)), text_of(full_path(run, path)),
                         text_of("")});
}

/* Returns the entry's id, or "" if there was nothing to keep. */
static const char *save(const journal *run, save_order order, const char *failure) {
    order.project = text_of(worktree_of(run));
    order.tool_name = text_of("policy-launch");
    save_result result;
    if (save_entry(user_store(), &order, &result))
        return result.id ? format("%s", spell_id(result.id).text) : "";
    char bytes[MAX_MESSAGE];
    writer out = WRITER(NO_DESCRIPTOR, bytes);
    put_save_fault(&out, &order, &result);
    refuse("%s: %s", failure, copy_text(out.bytes, out.length));
}

/* All but what the user cannot read, such as a container's data folder. Nor can the agent. */
static targets readable_parts(const journal *run, inventory files) {
    map split = {0};
    for (size_t i = 0; i < files.count; i++)
        for (const char *path = files.items[i].path; !files.items[i].readable && !equal(path, ".");
             path = parent_folder(path))
            map_put(&split, 0, path, &split);
    targets parts = {0};
    for (size_t i = 0; i < files.count; i++) {
        const char *path = files.items[i].path;
        if (!map_get(&split, 0, path) &&
            (!strchr(path, '/') || (split.count && map_get(&split, 0, parent_folder(path)))))
            add_target(&parts, run, path);
    }
    return parts;
}

static const char *take_snapshot(const journal *run, inventory files) {
    buffer list = {0};
    off_t size = 0;
    append_text(&list, "");
    for (size_t i = 0; i < files.count; i++) {
        const listed_file *file = &files.items[i];
        append_format(&list, "%o%c%s%c%s%c", file->mode, file->readable ? '+' : '-', file->stamp,
                      '\0', file->path, '\0');
        size += file->size;
    }
    require(
        write_file(join_path(run->folder, "files"), list.bytes, list.length, PRIVATE_FILE_MODE));
    targets parts = readable_parts(run, files);
    bool small = files.count <= SMALL_COUNT && size <= SMALL_SIZE;
    if (!small)
        say("saving the worktree, for undo");
    save_order order = {.input = text_of(format("the worktree before run %s", run->id)),
                        .targets = parts.items,
                        .count = parts.count,
                        .policy = small ? NULL : pg_own_policy()};
    return save(run, order, "the run could not be undone, so it was not started");
}

pending_snapshot begin_snapshot(const journal *run, inventory files) {
    int ends[2];
    require(pipe2(ends, O_CLOEXEC) == 0 || cannot("make", "a pipe"));
    pid_t saver = fork_helper(ends[1]);
    if (saver == 0) {
        const char *id = take_snapshot(run, files);
        _exit(!write_all(KEPT_DESCRIPTOR, id, strlen(id)));
    }
    close(ends[1]);
    return (pending_snapshot){saver, ends[0]};
}

void finish_snapshot(const journal *run, pending_snapshot pending) {
    buffer id = {0};
    append_text(&id, "");
    if (!read_to_end(pending.result, &id) || !has_succeeded(pending.saver))
        refuse("the worktree was not saved");
    close(pending.result);
    json_object_set_new(run->facts, "snapshot", json_string(id.bytes));
}

/* For each file: its mode, + if it was readable or else -, its stamp, a NUL, its path and a NUL. */
static inventory files_before(const journal *run) {
    buffer list = {0};
    require(read_file(join_path(run->folder, "files"), &list));
    inventory files = {0};
    for (char *at = list.bytes, *end = at + list.length; at < end;) {
        char *stamp, *path = at + strlen(at) + 1;
        mode_t mode = (mode_t)strtoul(at, &stamp, 8);
        if ((*stamp != '+' && *stamp != '-') || path >= end)
            refuse("%s/files is damaged", run->folder);
        PUSH(files, (listed_file){
                        .path = path, .stamp = stamp + 1, .mode = mode, .readable = *stamp == '+'});
        at = path + strlen(path) + 1;
    }
    return files;
}

typedef struct {
    bool is_whole;     /* the entry could be read */
    restore_order all; /* its files */
    map items;         /* those, by full path */
    strings left_out;  /* folders, by full path */
} contents;

static contents saved_contents(const journal *run) {
    const char *id = text_field(run->facts, "snapshot");
    contents saved = {.is_whole = equal(id, "")};
    saved_entry entry;
    if (!id || !*id || read_entry(user_store(), read_id(text_of(id)), &entry) != ENTRY_READ ||
        !choose_all_files(user_store(), entry, &saved.all))
        return saved;
    for (size_t i = 0; i < saved.all.count; i++)
        map_put(&saved.items, 0, saved.all.items[i].item.path.bytes, &saved.all.items[i]);
    for (saved_item item; next_item(&entry, &item);)
        if (item.kind == ITEM_LEFT_OUT)
            push_string(&saved.left_out, item.path.bytes);
    saved.is_whole = true;
    return saved;
}

typedef struct {
    inventory added, changed, deleted; /* of an added or deleted folder, only the folder */
    strings unsaved;                   /* left-out folders in which something differs */
} changes;

static map by_path(inventory files) {
    map found = {0};
    for (size_t i = 0; i < files.count; i++)
        map_put(&found, 0, files.items[i].path, &files.items[i]);
    return found;
}

static bool has_parent_in(const map *files, const char *path) {
    const listed_file *parent = map_get(files, 0, parent_folder(path));
    return !strchr(path, '/') || (parent && S_ISDIR(parent->mode) && parent->readable);
}

static bool differs(const journal *run, const contents *saved, const listed_file *old,
                    const listed_file *file) {
    static char scratch[COPY_BUFFER];
    if (old->mode != file->mode)
        return true;
    if (S_ISDIR(file->mode) || equal(old->stamp, file->stamp))
        return false;
    const restored_item *kept = map_get(&saved->items, 0, full_path(run, file->path));
    return !kept || look_at_place(&git_only_world, &kept->item, kept->id, scratch) != PLACE_SAME;
}

static void note(changes *found, inventory *list, const journal *run, const contents *saved,
                 const listed_file *file) {
    const char *path = full_path(run, file->path);
    EACH (folder, saved->left_out.items)
        if (is_inside(path, folder)) {
            if (!is_among(folder, found->unsaved.items))
                push_string(&found->unsaved, folder);
            return;
        }
    PUSH(*list, *file);
}

static changes find_changes(const journal *run, const contents *saved) {
    inventory before = files_before(run), after = take_inventory(worktree_of(run));
    map then = by_path(before), now = by_path(after);
    changes found = {0};
    for (size_t i = 0; i < after.count; i++) {
        const listed_file *file = &after.items[i], *old = map_get(&then, 0, file->path);
        if (old ? differs(run, saved, old, file) : has_parent_in(&then, file->path))
            note(&found, old ? &found.changed : &found.added, run, saved, file);
    }
    for (size_t i = 0; i < before.count; i++) {
        const listed_file *old = &before.items[i];
        if (!map_get(&now, 0, old->path) && has_parent_in(&now, old->path))
            note(&found, &found.deleted, run, saved, old);
    }
    return found;
}

static json_t *shown_paths(inventory files) {
    json_t *paths = json_array();
    for (size_t i = 0; i < files.count; i++)
        json_array_append_new(paths, json_sprintf("%s%s", printable(files.items[i].path),
                                                  S_ISDIR(files.items[i].mode) ? "/" : ""));
    return paths;
}

json_t *changed_files(const journal *run) {
    contents saved = saved_contents(run);
    changes found = find_changes(run, &saved);
    EACH (folder, found.unsaved.items)
        PUSH(found.changed,
             (listed_file){.path = folder + strlen(worktree_of(run)) + 1, .mode = S_IFDIR});
    return json_pack("{sososo}", "added", shown_paths(found.added), "changed",
                     shown_paths(found.changed), "deleted", shown_paths(found.deleted));
}

/* What the run made unreadable or unwritable can then be saved and replaced. */
static void open_up(const journal *run) {
    map then = by_path(files_before(run));
    for (bool again = true; again;) {
        again = false;
        inventory files = take_inventory(worktree_of(run));
        for (size_t i = 0; i < files.count; i++) {
            const listed_file *file = &files.items[i], *old = map_get(&then, 0, file->path);
            mode_t needed = S_ISDIR(file->mode) ? S_IRWXU : S_IRUSR;
            bool untouched = old && (!old->readable || equal(old->stamp, file->stamp));
            if ((file->mode & needed) != needed && !untouched)
                again |= chmod(full_path(run, file->path), (file->mode & ALLPERMS) | needed) == 0;
        }
    }
}

static void clear_the_way(const journal *run, const contents *saved, changes found) {
    targets doomed = {0};
    for (size_t i = 0; i < found.added.count; i++)
        add_target(&doomed, run, found.added.items[i].path);
    for (size_t i = 0; i < found.changed.count; i++) {
        const listed_file *file = &found.changed.items[i];
        const restored_item *kept = map_get(&saved->items, 0, full_path(run, file->path));
        if (kept && !(S_ISDIR(file->mode) && kept->item.kind == ITEM_FOLDER))
            add_target(&doomed, run, file->path);
    }
    strings paths = {0};
    for (size_t i = 0; i < doomed.count; i++)
        push_string(&paths, doomed.items[i].path.bytes);
    save_order order = {.input = text_of(format("the work of run %s, at its undo", run->id)),
                        .targets = doomed.items,
                        .count = doomed.count,
                        .copies_all = true};
    const char *id = save(run, order, "nothing was undone, as the run's work could not be saved");
    if (*id)
        say("the files as the run left them are saved; to bring them back: policyc restore %s", id);
    EACH (path, paths.items)
        require(remove_tree(path));
}

bool restore_snapshot(const journal *run) {
    contents saved = saved_contents(run);
    if (!saved.is_whole)
        refuse("the saved copy of run %s has expired or is damaged, so nothing was undone",
               run->id);
    open_up(run);
    changes found = find_changes(run, &saved);
    clear_the_way(run, &saved, found);
    saved.all.project = text_of(worktree_of(run));
    saved.all.input = text_of("policy-launch undo");
    save_result overwritten;
    bool whole = restore_items(user_store(), &saved.all, &overwritten);
    if (overwritten.fault)
        complain("cannot save %s, which is in the way", overwritten.path);
    for (size_t i = 0; i < saved.all.count; i++) {
        const restored_item *each = &saved.all.items[i];
        if (each->failure)
            complain("cannot restore %s: %s", each->item.path.bytes, strerror(each->failure));
    }
    EACH (folder, found.unsaved.items)
        say("%s has changed and was not saved; install or build it again", folder);
    return whole;
}

void collect_saved_copies(const journal *run) {
    const char *folder = format("%s/" GUARD_STATE "/saved", text_field(run->facts, "run_state"));
    if (!is_folder(folder) || !equal(resolved_path(folder), folder))
        return;
    saved_store inside = *user_store();
    inside.folder = folder;
    const char *history = text_field(run->facts, "git.history");
    move_count count = move_entries(&inside, user_store(), text_of(worktree_of(run)),
                                    text_of(history ? history : ""));
    json_object_set_new(run->facts, "saved_copies", json_integer((json_int_t)count.moved));
    if (count.left)
        say("%zu of the guard's saved copies were damaged or found no room; undo does not need "
            "them",
            count.left);
}
