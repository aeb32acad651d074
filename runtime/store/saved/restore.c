/* Looks at every place, saves what is in the way, and then writes; see restore.h. */
#include "store/saved/restore.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "core/path.h"
#include "store/saved/ask_git.h"

enum { MAX_OBJECT_LINE = 65 };

bool choose_all_files(const saved_store *store, saved_entry entry, restore_order *order) {
    size_t count = 0;
    saved_item item;
    for (saved_entry rest = entry; next_item(&rest, &item);)
        count += is_on_disk(&item);
    order->items = arena_take(store->memory, count * sizeof *order->items);
    order->count = 0;
    while (order->items && next_item(&entry, &item))
        if (is_on_disk(&item))
            order->items[order->count++] = (restored_item){.item = item, .id = entry.id};
    return order->items != NULL;
}

static int compare_items(const void *left, const void *right) {
    const restored_item *a = left, *b = right;
    int order = compare_tree_order(a->item.path, b->item.path);
    return order ? order : (a->order > b->order) - (a->order < b->order);
}

/* The state of a worktree that git still knows is newer than the saved one, so it stays. */
static void sort_items(const saved_store *store, restore_order *order, char *buffer) {
    restored_item *items = order->items;
    for (size_t i = 0; i < order->count; i++)
        items[i].order = i;
    if (order->count)
        qsort(items, order->count, sizeof *items, compare_items);
    size_t kept = 0;
    pg_text known = text_of("");
    for (size_t i = 0; i < order->count; i++) {
        const saved_item *item = &items[i].item;
        if (item->kind == ITEM_WORKTREE &&
            look_at_place(store->world, item, 0, buffer) != PLACE_EMPTY)
            known = item->path;
        if (item->kind == ITEM_WORKTREE || pg_path_is_inside(item->path, known))
            continue;
        kept -= kept && text_equals(items[kept - 1].item.path, item->path);
        items[kept++] = items[i];
    }
    order->count = kept;
}

/* Lists what would be overwritten in `targets`, and returns how many. */
static size_t look_at_places(const saved_store *store, restore_order *order, char *buffer,
                             pg_save *targets) {
    size_t count = 0;
    pg_text replaced = text_of("");
    for (size_t i = 0; i < order->count; i++) {
        restored_item *each = &order->items[i];
        each->found = pg_path_is_inside(each->item.path, replaced)
                          ? PLACE_EMPTY
                          : look_at_place(store->world, &each->item, each->id, buffer);
        each->failure = each->found == PLACE_BLOCKED   ? ENOTDIR
                        : each->found == PLACE_UNKNOWN ? errno
                                                       : 0;
        each->blob = (file_part){-1, 0, 0};
        if (each->found != PLACE_TAKEN)
            continue;
        replaced = each->item.path;
        targets[count++] = (pg_save){PG_SAVE_FILES, order->project, each->item.path, {"", 0}};
    }
    return count;
}

static bool needs_writing(const restored_item *each) {
    return each->found != PLACE_SAME && !each->failure;
}

static bool needs_blob(const restored_item *each, pg_text git_folder) {
    return needs_writing(each) && each->item.kind == ITEM_COMMITTED && each->blob.file < 0 &&
           text_equals(each->item.detail, git_folder);
}

/* One run of git appends to the spool all that one repository is to give back. */
static void fetch_blobs(const saved_store *store, restored_item *first, restored_item *end,
                        int spool) {
    arena_position start = arena_tell(store->memory);
    pg_text git_folder = first->item.detail;
    size_t room = (size_t)(end - first) * MAX_OBJECT_LINE;
    char *bytes = arena_take(store->memory, room);
    writer input = {NO_DESCRIPTOR, bytes, bytes ? room : 0, 0, false};
    for (restored_item *each = first; bytes && each < end; each++) {
        if (needs_blob(each, git_folder)) {
            put_text(&input, each->item.contents);
            put(&input, "\n");
        }
    }
    file_part blobs = {spool, (uint64_t)lseek(spool, 0, SEEK_END), 0};
    store->world->git(&(git_run){.folder = git_folder,
                                 .arguments = GIT_WORDS("--git-dir=.", "cat-file", "--batch"),
                                 .input = written(&input),
                                 .descriptor = spool,
                                 .capacity = SIZE_MAX});
    for (restored_item *each = first; each < end; each++)
        if (needs_blob(each, git_folder) && !take_blob(&blobs, &each->blob))
            each->failure = ENODATA;
    arena_rewind(store->memory, start);
}

static int open_spool(const saved_store *store) {
    entry_name name = spell_id(id_of_now());
    int top = open_store(store, false);
    if (top < 0)
        return -1;
    int spool = create_private(top, name.text);
    if (spool >= 0)
        unlinkat(top, name.text, 0);
    close(top);
    return spool;
}

static bool write_item(const saved_store *store, const restored_item *each, char *buffer) {
    saved_item item = each->item;
    struct stat status;
    if (item.kind == ITEM_ABSENT) {
        /* SQLite would replay a later journal into the restored database, but not an empty one. */
        if (lstat(item.path.bytes, &status) != 0)
            return errno == ENOENT;
        item = item_like(ITEM_ABSENT, item.path, &status);
        item.size = 0;
    }
    if (item.kind != ITEM_FILE)
        return place_item(store->world, &item, each->blob, buffer);
    int folder = open_entry(store, each->id);
    file_part part = {open_regular(folder, item.contents.bytes, &status), 0, item.size};
    bool is_placed = part.file >= 0 && place_item(store->world, &item, part, buffer);
    int cause = part.file >= 0 ? errno : EBADMSG;
    close(part.file);
    close(folder);
    errno = cause;
    return is_placed;
}

static void write_items(const saved_store *store, const restore_order *order, char *buffer) {
    if (!order->count)
        return;
    restored_item *end = order->items + order->count;
    int spool = -1;
    for (restored_item *each = order->items; each < end; each++) {
        if (needs_blob(each, each->item.detail) && spool < 0 && (spool = open_spool(store)) < 0)
            each->failure = errno;
        if (needs_blob(each, each->item.detail))
            fetch_blobs(store, each, end, spool);
        if (needs_writing(each) && !write_item(store, each, buffer))
            each->failure = errno;
    }
    if (spool >= 0)
        close(spool);
    for (size_t i = order->count; i > 0; i--) {
        restored_item *each = &order->items[i - 1];
        if (each->item.kind == ITEM_FOLDER && !each->failure && !finish_folder(&each->item))
            each->failure = errno;
    }
}

bool restore_items(const saved_store *store, restore_order *order, save_result *undo) {
    arena_position start = arena_tell(store->memory);
    char *buffer = arena_take(store->memory, COPY_BUFFER);
    save_order overwritten = {
        .project = order->project,
        .tool_name = TEXT("policyc"),
        .input = order->input,
        .targets = arena_take(store->memory, (order->count + order->also_count) * sizeof(pg_save)),
        .copies_all = true,
        .dry_run = order->dry_run};
    *undo = (save_result){.fault = SAVE_TOO_MANY};
    if (buffer && overwritten.targets) {
        sort_items(store, order, buffer);
        overwritten.count = look_at_places(store, order, buffer, overwritten.targets);
        for (size_t i = 0; i < order->also_count; i++)
            overwritten.targets[overwritten.count++] = order->also[i];
        if (save_entry(store, &overwritten, undo) && !order->dry_run && order->count)
            write_items(store, order, buffer);
    }
    arena_rewind(store->memory, start);
    bool is_whole = !undo->fault;
    for (size_t i = 0; i < order->count; i++)
        is_whole &= !order->items[i].failure;
    return is_whole;
}
