/* A walk that follows no link. What vanishes while it is walked is no longer the call's to lose. */
#include "store/saved/files.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "core/path.h"
#include "store/saved/ask_git.h"
#include "store/saved/committed.h"
#include "store/saved/rebuilt.h"

/* Up to here, copying costs less than asking git what it has. */
enum { FEW_FILES = 64, FEW_BYTES = 2 << 20 };

enum { DATABASE_TRIES = 5 };

typedef struct {
    draft *draft;
    target_list targets;
    const pg_save *target; /* the present one */
    pg_text scope;         /* holds all the targets */
    worktree *tree;        /* the innermost that holds `path` */
    worktree outer;        /* the one that holds the target, once `has_outer` */
    arena_position outer_began;
    bool has_outer;
    pg_text with;         /* see manifest.h */
    const char *told_git; /* the git folder that the manifest named last */
    pg_text store;        /* its folder, resolved once a target is a folder */
    char *store_room;
    size_t files, kept_before; /* the latter before the present target */
    size_t length;
    char *path; /* terminated; PG_MAX_PATH bytes */
} walk;

static bool save_entry_at(walk *w, int parent, const char *name);

static pg_text here(const walk *w) {
    return (pg_text){w->path, w->length};
}

static void cut_path(walk *w, size_t length) {
    w->path[w->length = length] = '\0';
}

static bool extend_path(walk *w, pg_text more) {
    if (w->length + more.length >= PG_MAX_PATH) {
        errno = ENAMETOOLONG;
        return fail_draft(w->draft, SAVE_UNREADABLE, w->length ? here(w) : more);
    }
    memcpy(w->path + w->length, more.bytes, more.length);
    cut_path(w, w->length + more.length);
    return true;
}

static bool set_path(walk *w, pg_text path) {
    cut_path(w, 0);
    return extend_path(w, path);
}

static bool is_gone_or_fail(walk *w) {
    return errno == ENOENT || errno == ENOTDIR || fail_draft(w->draft, SAVE_UNREADABLE, here(w));
}

static saved_item item_here(const walk *w, item_kind kind, const struct stat *status) {
    saved_item item = item_like(kind, here(w), status);
    item.detail = w->with;
    return item;
}

static bool keep_item(walk *w, const saved_item *item) {
    w->draft->kept++;
    return draft_item(w->draft, item);
}

/* Looks for the repository around the target only now, and keeps it for the next target in it. */
static worktree *present_worktree(walk *w) {
    if (w->tree != &w->outer || w->has_outer)
        return w->tree;
    const saved_store *store = w->draft->store;
    pg_text path = w->target->path;
    pg_text top = repository_around(text_slice(path, 0, text_name_offset(path)));
    if (!w->outer.store || !text_equals(top, w->outer.top)) {
        arena_rewind(store->memory, w->outer_began);
        w->outer = (worktree){.store = store, .top = top, .scope = w->scope};
        w->told_git = NULL;
    }
    w->has_outer = true;
    return w->tree;
}

static bool is_root_git(const pg_save *target, pg_text path) {
    return text_equals(target->path, target->root) &&
           path.length == target->root.length + strlen("/.git") &&
           text_ends(path, text_of("/.git"));
}

/* Whether the call leaves a git folder be, so that its objects can stand in for copies. */
static bool outlives_call(const walk *w, pg_text git_folder) {
    for (size_t i = 0; i < w->targets.count; i++) {
        const pg_save *target = &w->targets.items[i];
        if (pg_path_is_inside(target->path, git_folder) ||
            (pg_path_is_inside(git_folder, target->path) && !is_root_git(target, git_folder)))
            return false;
    }
    return true;
}

static bool leave_to_git(walk *w, const struct stat *status) {
    const draft *d = w->draft;
    if (d->order->copies_all || w->with.length ||
        (w->files < FEW_FILES && d->result->bytes + (uint64_t)status->st_size <= FEW_BYTES))
        return false;
    worktree *tree = present_worktree(w);
    saved_item item = item_like(ITEM_COMMITTED, here(w), status);
    item.contents = committed_object(tree, here(w), status);
    if (!item.contents.length)
        return false;
    if (w->told_git != tree->git_folder.bytes) {
        if (!outlives_call(w, tree->git_folder)) {
            tree->count = 0;
            return false;
        }
        item.detail = tree->git_folder;
        w->told_git = tree->git_folder.bytes;
    }
    return draft_item(w->draft, &item);
}

static bool save_regular(walk *w, int parent, const char *name) {
    struct stat status;
    int file = open_regular(parent, name, &status);
    if (file < 0)
        return is_gone_or_fail(w);
    w->files++;
    bool is_saved = draft_contents(w->draft, item_here(w, ITEM_FILE, &status),
                                   (file_part){file, 0, (uint64_t)status.st_size});
    close(file);
    return is_saved;
}

static bool save_link(walk *w, int parent, const char *name, const struct stat *status) {
    saved_item item = item_here(w, ITEM_LINK, status);
    ssize_t length = readlinkat(parent, name, w->draft->buffer, PG_MAX_PATH);
    if (length < 0)
        return is_gone_or_fail(w);
    item.contents = (pg_text){w->draft->buffer, (size_t)length};
    return keep_item(w, &item);
}

/* Resolves the path that a small file of git's holds after `label`, relative to `base`. */
static bool read_git_link(const char *file, const char *label, pg_text base, char *real) {
    char text[PG_MAX_PATH], bytes[2 * PG_MAX_PATH];
    struct stat status;
    int link = open_regular(AT_FDCWD, file, &status);
    if (link < 0)
        return false;
    ssize_t length = read_at(link, text, sizeof text, 0);
    close(link);
    pg_text line = {text, length > 0 ? (size_t)length : 0};
    line.length = text_find_any(line, "\r\n");
    if (!text_begins(line, label))
        return false;
    line = text_from(line, strlen(label));
    writer path = WRITER(NO_DESCRIPTOR, bytes);
    if (!text_begins(line, "/")) { /* musl keeps a leading // */
        put_text(&path, base);
        put(&path, "/");
    }
    put_text(&path, line);
    put_text(&path, (pg_text){"", 1});
    return !path.failed && realpath(bytes, real);
}

/* A linked worktree's index and HEAD lie in the main repository, and go when it is removed. They
 * are taken only from a folder that names this worktree in return. */
static bool save_worktree_state(walk *w) {
    char own[PG_MAX_PATH], state[PG_MAX_PATH + sizeof "/gitdir"], named[PG_MAX_PATH];
    pg_text own_path = {memcpy(own, w->path, w->length + 1), w->length};
    pg_text folder = text_slice(own_path, 0, own_path.length - strlen("/.git"));
    if (!read_git_link(own, "gitdir: ", folder, state))
        return true;
    pg_text path = text_of(state);
    memcpy(state + path.length, "/gitdir", sizeof "/gitdir");
    if (!text_ends(text_slice(path, 0, text_name_offset(path)), text_of("/worktrees/")) ||
        !read_git_link(state, "", path, named) || strcmp(named, own) != 0)
        return true;
    w->with = own_path;
    state[path.length] = '\0';
    bool is_saved =
        set_path(w, path) &&
        draft_item(w->draft,
                   &(saved_item){.kind = ITEM_WORKTREE, .path = path, .detail = own_path}) &&
        save_entry_at(w, AT_FDCWD, state);
    w->with = text_of("");
    return set_path(w, own_path) && is_saved;
}

/* What git tracks is somebody's source, whatever its folder is called. */
static bool is_left_out(walk *w, pg_text folder) {
    return w->draft->order->policy && !w->with.length && folder.length > w->target->root.length &&
           is_rebuilt(w->draft->order->policy, folder) &&
           !tracks_below(present_worktree(w), folder);
}

static bool save_children(walk *w, DIR *listing) {
    size_t length = w->length;
    bool is_empty = true;
    for (const char *name = NULL; (name = next_name(listing)); is_empty = false) {
        if (!extend_path(w, text_of("/")) || !extend_path(w, text_of(name)) ||
            !save_entry_at(w, dirfd(listing), name))
            return false;
        cut_path(w, length);
        if (w->draft->order->only_lists && w->draft->kept > w->kept_before)
            return true;
    }
    w->draft->kept += is_empty;
    return !errno || is_gone_or_fail(w);
}

static bool save_repository(walk *w, DIR *listing) {
    const saved_store *store = w->draft->store;
    arena_position start = arena_tell(store->memory);
    worktree *around = w->tree, inner = {.store = store, .top = here(w), .scope = here(w)};
    w->tree = &inner;
    bool is_saved = save_children(w, listing);
    w->tree = around;
    w->told_git = NULL;
    arena_rewind(store->memory, start);
    return is_saved;
}

static bool save_folder(walk *w, int parent, const char *name, const struct stat *status) {
    if (is_root_git(w->target, here(w)) || text_equals(here(w), w->store))
        return true;
    DIR *listing = open_listing(parent, name);
    if (!listing)
        return is_gone_or_fail(w);
    bool is_repository = faccessat(dirfd(listing), ".git", F_OK, 0) == 0;
    bool is_skipped = !is_repository && is_left_out(w, here(w));
    saved_item item = item_here(w, is_skipped ? ITEM_LEFT_OUT : ITEM_FOLDER, status);
    bool is_saved = draft_item(w->draft, &item) &&
                    (is_skipped || (is_repository ? save_repository : save_children)(w, listing));
    closedir(listing);
    return is_saved;
}

static bool save_found(walk *w, int parent, const char *name, const struct stat *status) {
    if (!is_in_time(w->draft, here(w)))
        return false;
    if (S_ISDIR(status->st_mode))
        return save_folder(w, parent, name, status);
    if (S_ISLNK(status->st_mode))
        return save_link(w, parent, name, status);
    if (S_ISFIFO(status->st_mode)) {
        saved_item item = item_here(w, ITEM_FIFO, status);
        return keep_item(w, &item);
    }
    /* A socket or a device holds nothing. */
    if (!S_ISREG(status->st_mode) || leave_to_git(w, status))
        return true;
    return save_regular(w, parent, name) &&
           (w->with.length || !text_ends(here(w), text_of("/.git")) || save_worktree_state(w));
}

static bool save_entry_at(walk *w, int parent, const char *name) {
    struct stat status;
    if (fstatat(parent, name, &status, AT_SYMLINK_NOFOLLOW) != 0)
        return is_gone_or_fail(w);
    return save_found(w, parent, name, &status);
}

static const char *const database_endings[] = {"", "-journal", "-wal", "-shm"};

/* Differs after a write to any of the database's files. Readers write the last too. */
static uint64_t database_state(walk *w) {
    uint64_t state = 0;
    for (size_t i = 0; i < COUNT_OF(database_endings) - 1; i++) {
        struct stat status;
        if (set_path(w, w->target->path) && extend_path(w, text_of(database_endings[i])) &&
            lstat(w->path, &status) == 0)
            state = state * 31 + (uint64_t)status.st_mtim.tv_sec * 1000000007 +
                    (uint64_t)status.st_mtim.tv_nsec + ((uint64_t)status.st_size << 32);
    }
    return state;
}

static bool save_database_file(walk *w, const char *ending) {
    struct stat status;
    if (!set_path(w, w->target->path) || !extend_path(w, text_of(ending)))
        return false;
    if (lstat(w->path, &status) == 0)
        return save_found(w, AT_FDCWD, w->path, &status);
    return is_gone_or_fail(w) &&
           draft_item(w->draft,
                      &(saved_item){.kind = ITEM_ABSENT, .path = here(w), .detail = w->with});
}

/* Of several items with one path, the last counts. */
static bool save_database(walk *w) {
    w->with = w->target->path;
    for (int tries = 0; tries < DATABASE_TRIES; tries++) {
        uint64_t before = database_state(w);
        for (size_t i = 0; i < COUNT_OF(database_endings); i++)
            if (!save_database_file(w, database_endings[i]))
                return false;
        if (database_state(w) == before)
            return true;
    }
    return fail_draft(w->draft, SAVE_CHANGING, w->target->path);
}

/* A folder within one that a build makes again is made again with it. A file that is named may be
 * one that somebody patched, and is cheap. */
static bool is_within_left_out(walk *w) {
    pg_text folder = w->target->path;
    while (text_name_offset(folder) > w->target->root.length + 1) {
        folder = text_slice(folder, 0, text_name_offset(folder) - 1);
        if (is_left_out(w, folder))
            return !tracks_below(present_worktree(w), w->target->path) &&
                   repository_around(w->target->path).length < folder.length;
    }
    return false;
}

/* A root may hold HOME, and is saved for calls that destroy only some part of it. */
static bool spares_store(walk *w) {
    const char *folder = w->draft->store->folder;
    if (!w->store.length)
        w->store = text_of(realpath(folder, w->store_room) ? w->store_room : folder);
    return text_equals(here(w), w->target->root) || !pg_path_is_inside(w->store, here(w)) ||
           fail_draft(w->draft, SAVE_HOLDS_STORE, here(w));
}

static bool save_target_files(walk *w, const pg_save *target) {
    struct stat status;
    w->target = target;
    w->has_outer = false;
    w->with = text_of("");
    if (!set_path(w, target->path))
        return false;
    if (lstat(w->path, &status) != 0)
        return is_gone_or_fail(w);
    if (S_ISDIR(status.st_mode) && !spares_store(w))
        return false;
    if (S_ISDIR(status.st_mode) && is_within_left_out(w))
        return true;
    if (!draft_item(
            w->draft,
            &(saved_item){.kind = ITEM_TARGET, .path = target->path, .detail = target->root}))
        return false;
    if (target->kind == PG_SAVE_DATABASE && S_ISREG(status.st_mode))
        return save_database(w);
    return save_found(w, AT_FDCWD, w->path, &status);
}

bool save_files(draft *d, target_list targets) {
    if (!targets.count)
        return true;
    char path[PG_MAX_PATH], store[PG_MAX_PATH];
    bool *is_found = arena_take(d->store->memory, targets.count);
    if (!is_found)
        return fail_draft(d, SAVE_TOO_MANY, text_of(""));
    walk w = {.draft = d,
              .targets = targets,
              .scope = common_path(targets),
              .outer_began = arena_tell(d->store->memory),
              .store_room = store,
              .path = path};
    w.tree = &w.outer;
    for (size_t i = 0; i < targets.count; i++) {
        w.kept_before = d->kept;
        if (!save_target_files(&w, &targets.items[i]))
            return false;
        is_found[i] = d->kept > w.kept_before;
    }
    for (size_t i = 0; i < targets.count; i++)
        if (!is_found[i])
            targets.items[i].path.length = 0;
    arena_rewind(d->store->memory, w.outer_began);
    return true;
}
