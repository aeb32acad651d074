/* The roots: the worktree, the further folders that the caller names, and the linked worktrees of a
 * main checkout. Only a path outside the worktree needs the others, so they wait for one. */
#include "judge/disk/disk.h"

enum { MAX_ROOTS = 256 };

/* The path that a one-line file of git's holds after `prefix`; empty if there is none. */
static value path_in(judge *j, value file, value prefix) {
    value text = pg_read_disk(j, file, PG_MAX_PATH);
    if (!text.text || !begins_with(text, prefix) || has_byte(text, '\0'))
        return EMPTY_VALUE;
    value path = pg_trim(after(text, prefix.length));
    if (byte_at(path, 0) != '/')
        path = pg_path_below(j, pg_dirname(file), path);
    return pg_resolve_before_call(j, path, false);
}

value pg_git_folder(judge *j, value repository) {
    value own = pg_path_below(j, repository, LITERAL(".git"));
    pg_file_kind kind = pg_inspect(j, own).kind;
    if (kind == PG_FILE_REGULAR)
        return path_in(j, own, LITERAL("gitdir: "));
    return kind == PG_FILE_FOLDER || kind == PG_FILE_LINK ? own : EMPTY_VALUE;
}

static void add_root(judge *j, value folder) {
    if (j->disk.roots.count < MAX_ROOTS && !pg_is_too_wide(j, folder, pg_anchors(j)->home))
        pg_push(j, &j->disk.roots, folder);
    keep(j);
}

/* A linked worktree counts only if it points back. */
static void add_linked_worktrees(judge *j, value worktree) {
    value records = pg_path_below(j, worktree, LITERAL(".git/worktrees"));
    value listing = pg_list_folder(j, records);
    for (folder_entry entry; pg_next_entry(&listing, &entry);) {
        value record = pg_path_below(j, records, entry.name);
        value link = path_in(j, pg_path_below(j, record, LITERAL("gitdir")), EMPTY_VALUE);
        if (link.length && same_text(pg_git_folder(j, pg_dirname(link)), record))
            add_root(j, pg_dirname(link));
    }
}

const word_list *pg_roots(judge *j) {
    if (j->disk.has_roots)
        return &j->disk.roots;
    j->disk.has_roots = true;
    value worktree = pg_worktree(j);
    if (worktree.length)
        add_root(j, worktree);
    for (size_t i = 0; i < j->call->root_count; i++) {
        value given = pg_given_folder(j, j->call->roots[i]);
        if (given.length)
            add_root(j, pg_resolve_before_call(j, given, true));
    }
    if (worktree.length)
        add_linked_worktrees(j, worktree);
    return &j->disk.roots;
}

/* A HOME that lies in a root is still HOME. */
static bool holds(value root, value path, value home) {
    return is_within(path, root) && !(is_within(home, root) && is_within(path, home));
}

value pg_root_of(judge *j, value path) {
    const anchors *real = pg_anchors(j);
    if (holds(real->worktree, path, real->home))
        return real->worktree;
    value outermost = EMPTY_VALUE;
    const word_list *roots =
        STARTS(path, "/dev/") && !STARTS(path, "/dev/shm/") ? NULL : pg_roots(j);
    for (uint32_t i = 0; roots && i < roots->count; i++)
        if (holds(roots->items[i], path, real->home) && !is_within(roots->items[i], outermost))
            outermost = roots->items[i];
    return outermost;
}

bool pg_add_worktree(judge *j, value path) {
    const anchors *real = pg_anchors(j);
    if (is_vague_path(path) || !real->worktree.length || !pg_can_look(j) ||
        pg_root_of(j, path).length || pg_scratch_folder(j, path, real).length)
        return false;
    value base = pg_dirname(real->worktree);
    if (base.length == 1 ? !IS(pg_dirname(path), "/") : !is_within(path, base))
        base = real->home;
    if (!is_within(path, base) || pg_search(path, LITERAL("/."), base.length - 1) != NOT_FOUND ||
        pg_inspect(j, path).kind != PG_FILE_MISSING || pg_may_have_changed(j, path) ||
        pg_inspect(j, pg_path_below(j, real->worktree, LITERAL(".git"))).kind != PG_FILE_FOLDER)
        return false;
    add_root(j, path);
    return true;
}
