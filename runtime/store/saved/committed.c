/* Git's own comparison of a file with the index runs the repository's filters. So this takes from
 * git the times and size that each file had when it was staged, and compares those. */
#include "store/saved/committed.h"

#include <stdlib.h>

#include "core/path.h"
#include "store/saved/ask_git.h"

struct tracked_file {
    pg_text name, object;
    struct timespec changed, modified;
    uint64_t size;
    bool is_in_head; /* with as many bytes, so nothing converts it on its way out */
};

static int compare_names(pg_text a, pg_text b) {
    int order = memcmp(a.bytes, b.bytes, a.length < b.length ? a.length : b.length);
    return order ? order : (a.length > b.length) - (a.length < b.length);
}

/* The first file whose name is not before this one, or NULL. */
static tracked_file *first_from(const worktree *tree, pg_text name) {
    size_t low = 0, high = tree->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (compare_names(tree->files[middle].name, name) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low < tree->count ? &tree->files[low] : NULL;
}

static tracked_file *file_named(const worktree *tree, pg_text name) {
    tracked_file *file = first_from(tree, name);
    return file && text_equals(file->name, name) ? file : NULL;
}

static struct timespec read_time(const char *text) {
    char *rest = NULL;
    time_t seconds = (time_t)strtoull(text, &rest, 10);
    return (struct timespec){seconds, *rest == ':' ? strtol(rest + 1, NULL, 10) : -1};
}

/* MODE OBJECT STAGE\tNAME\0, and then indented lines. Should git change those, no time matches. */
static tracked_file take_tracked(pg_text *listing) {
    tracked_file file = {.changed.tv_nsec = -1};
    take_until(listing, ' ');
    file.object = take_until(listing, ' ');
    take_until(listing, '\t');
    file.name = take_until(listing, '\0');
    while (text_begins(*listing, "  ")) {
        pg_text line = take_until(listing, '\n');
        if (text_begins(line, "  ctime: "))
            file.changed = read_time(line.bytes + strlen("  ctime: "));
        else if (text_begins(line, "  mtime: "))
            file.modified = read_time(line.bytes + strlen("  mtime: "));
        else if (text_begins(line, "  size: "))
            file.size = strtoull(line.bytes + strlen("  size: "), NULL, 10);
    }
    return file;
}

static void read_index(worktree *tree) {
    char room[PG_MAX_PATH];
    const char *spec = pathspec_of(tree->scope, tree->top, room);
    tree->has_index = true;
    if (!tree->top.length)
        return;
    pg_text listing = git_answer(tree->store, tree->top,
                                 GIT_WORDS("ls-files", "--stage", "--debug", "-z", "--", spec));
    size_t count = 0;
    for (pg_text rest = listing; rest.length; count++)
        take_tracked(&rest);
    tree->files = arena_take(tree->store->memory, count * sizeof *tree->files);
    while (tree->files && tree->count < count)
        tree->files[tree->count++] = take_tracked(&listing);
}

/* Git gives a path relative to the folder where it ran, or an absolute one. */
static const char *resolved(worktree *tree, pg_text path) {
    arena *memory = tree->store->memory;
    pg_text whole = text_begins(path, "/") ? pg_path_join(memory, text_of(""), path)
                                           : pg_path_join(memory, tree->top, path);
    char *real = arena_take(memory, PG_MAX_PATH);
    return path.length && whole.bytes && real ? realpath(whole.bytes, real) : NULL;
}

static bool find_git_folder(worktree *tree) {
    pg_text places = git_answer(
        tree->store, tree->top,
        GIT_WORDS("rev-parse", "--show-cdup", "--git-common-dir", "--git-path", "index"));
    /* A .git that is no repository makes git answer for one further up. */
    if (take_until(&places, '\n').length)
        return false;
    tree->git_folder = text_of(resolved(tree, take_until(&places, '\n')));
    const char *index = resolved(tree, take_until(&places, '\n'));
    struct stat status;
    if (!tree->git_folder.length || !index || stat(index, &status) != 0)
        return false;
    tree->index_written = status.st_mtim;
    return true;
}

/* MODE TYPE OBJECT SIZE\tNAME\0 */
static void read_head(worktree *tree) {
    char room[PG_MAX_PATH];
    const char *spec = pathspec_of(tree->scope, tree->top, room);
    tree->has_head = true;
    if (!find_git_folder(tree))
        return;
    arena_position start = arena_tell(tree->store->memory);
    pg_text listing = git_answer(tree->store, tree->top,
                                 GIT_WORDS("ls-tree", "-r", "-l", "-z", "HEAD", "--", spec));
    while (listing.length) {
        bool is_regular = text_begins(take_until(&listing, ' '), "100");
        take_until(&listing, ' ');
        pg_text object = take_until(&listing, ' ');
        uint64_t size = strtoull(take_until(&listing, '\t').bytes, NULL, 10);
        tracked_file *file = file_named(tree, take_until(&listing, '\0'));
        if (file)
            file->is_in_head =
                is_regular && text_equals(object, file->object) && size == file->size;
    }
    arena_rewind(tree->store->memory, start);
}

bool tracks_below(worktree *tree, pg_text folder) {
    char prefix[PG_MAX_PATH + 1];
    if (!tree->has_index)
        read_index(tree);
    if (!tree->count || folder.length <= tree->top.length)
        return tree->count > 0;
    pg_text name = text_from(folder, tree->top.length + 1);
    memcpy(prefix, name.bytes, name.length);
    prefix[name.length] = '/';
    const tracked_file *file = first_from(tree, (pg_text){prefix, name.length + 1});
    return file && pg_path_is_inside(file->name, name);
}

static int compare_times(struct timespec a, struct timespec b) {
    if (a.tv_sec != b.tv_sec)
        return a.tv_sec < b.tv_sec ? -1 : 1;
    return (a.tv_nsec > b.tv_nsec) - (a.tv_nsec < b.tv_nsec);
}

pg_text committed_object(worktree *tree, pg_text path, const struct stat *status) {
    if (!tree->has_index)
        read_index(tree);
    const tracked_file *file = file_named(tree, text_from(path, tree->top.length + 1));
    /* Git marks a file whose times it does not trust by the size 0. */
    if (!file || !file->size || file->size != (uint64_t)status->st_size ||
        compare_times(file->changed, status->st_ctim) ||
        compare_times(file->modified, status->st_mtim))
        return text_of("");
    if (!tree->has_head)
        read_head(tree);
    /* Within one tick of the clock, a file can change again and keep its times. */
    bool is_settled = compare_times(status->st_ctim, tree->index_written) < 0;
    return file->is_in_head && is_settled ? file->object : text_of("");
}
