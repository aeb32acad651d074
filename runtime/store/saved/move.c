/* See move.h. */
#include "store/saved/move.h"

#include <unistd.h>

#include "core/path.h"
#include "store/saved/draft.h"
#include "store/saved/tidy.h"

static bool copy_item(draft *d, int folder, const saved_item *item) {
    if (!has_contents(item)) {
        d->kept++;
        return draft_item(d, item);
    }
    struct stat status;
    int file = open_regular(folder, item->contents.bytes, &status);
    bool is_copied = file >= 0 && (uint64_t)status.st_size == item->size
                         ? draft_contents(d, *item, (file_part){file, 0, item->size})
                         : fail_draft(d, SAVE_UNREADABLE, item->path);
    if (file >= 0)
        close(file);
    return is_copied;
}

static bool is_within(const saved_item *item, pg_text folder) {
    return pg_path_is_inside(item->path, folder) &&
           (item->kind != ITEM_STAGED || pg_path_is_inside(item->detail, folder));
}

static bool copy_entry(const saved_store *from, const saved_store *to, entry_id id, pg_text within,
                       pg_text git_folder) {
    saved_entry entry;
    int folder = read_entry(from, id, &entry) == ENTRY_READ ? open_entry(from, id) : -1;
    if (folder < 0)
        return false;
    entry_id now = id_of_now();
    save_order order = {.project = within,
                        .tool_name = entry.call.contents,
                        .input = entry.call.detail,
                        .tool = (pg_tool)entry.call.mode,
                        .id = id < now ? id : now};
    save_result result;
    draft d;
    bool is_whole = begin_draft(&d, to, &order, &result);
    for (saved_item item; is_whole && next_item(&entry, &item);) {
        if (item.kind == ITEM_COMMITTED && git_folder.length &&
            !pg_path_is_inside(item.detail, within))
            item.detail = git_folder;
        is_whole = !is_within(&item, within) || copy_item(&d, folder, &item);
    }
    close(folder);
    return end_draft(&d);
}

move_count move_entries(const saved_store *from, const saved_store *to, pg_text within,
                        pg_text git_folder) {
    move_count count = {0};
    arena_position start = arena_tell(from->memory);
    entry_list list;
    int top = list_entries(from, false, &list) ? open_store(from, false) : -1;
    for (size_t i = 0; top >= 0 && i < list.count; i++) {
        arena_position read = arena_tell(from->memory), drafted = arena_tell(to->memory);
        if (copy_entry(from, to, list.ids[i], within, git_folder)) {
            remove_entry(from, top, list.ids[i]);
            count.moved++;
        } else {
            count.left++;
        }
        arena_rewind(to->memory, drafted);
        arena_rewind(from->memory, read);
    }
    if (top >= 0)
        close(top);
    arena_rewind(from->memory, start);
    return count;
}
