/* See history.h. */
#include "store/saved/history.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "core/path.h"
#include "store/saved/ask_git.h"

/* Targets in one repository. */
typedef struct {
    draft *draft;
    pg_text repository;
    target_list targets;
    bool *is_found; /* for each */
    writer input;   /* for the git that prints the contents */
} group;

static bool git_failed(const group *g) {
    return is_in_time(g->draft, g->repository) && fail_draft(g->draft, SAVE_NO_GIT, g->repository);
}

static bool make_input(group *g, size_t size) {
    g->input =
        (writer){NO_DESCRIPTOR, arena_take(g->draft->store->memory, size + 1), size, 0, false};
    return g->input.bytes || fail_draft(g->draft, SAVE_TOO_MANY, text_of(""));
}

static void put_line(writer *out, const char *prefix, pg_text object) {
    put(out, prefix);
    put_text(out, object);
    put(out, "\n");
}

/* Gives git the input. What it prints is the part, whose file the caller closes. */
static bool spool_git(group *g, const char *const *arguments, file_part *part) {
    uint64_t most = g->draft->order->most_bytes;
    git_run run = {.folder = g->repository,
                   .arguments = arguments,
                   .input = written(&g->input),
                   .descriptor = open_spool(g->draft),
                   .capacity = most ? most : SIZE_MAX};
    if (run.descriptor < 0)
        return false;
    errno = 0;
    int status = g->draft->store->world->git(&run);
    *part = (file_part){run.descriptor, 0, run.length};
    if (status == 0)
        return true;
    if (errno == ENOSPC || errno == EDQUOT)
        fail_draft(g->draft, SAVE_UNWRITABLE, text_of(g->draft->store->folder));
    close(run.descriptor);
    return git_failed(g);
}

static pg_text staged_changes(const group *g) {
    const saved_store *store = g->draft->store;
    char room[PG_MAX_PATH];
    const char *spec = pathspec_of(common_path(g->targets), g->repository, room);
    const char *words[] = {"--literal-pathspecs", "diff-index", "--cached", "-z", "--no-renames",
                           "--diff-filter=AMT",   "HEAD",       "--",       spec, NULL};
    pg_text changes = git_answer(store, g->repository, words);
    if (changes.bytes)
        return changes;
    /* Before the first commit, all is new. */
    pg_text empty_tree = git_answer(
        store, g->repository, GIT_WORDS("hash-object", "--no-filters", "-t", "tree", "--stdin"));
    if (!empty_tree.length)
        return changes;
    ((char *)empty_tree.bytes)[empty_tree.length - 1] = '\0';
    words[COUNT_OF(words) - 4] = empty_tree.bytes;
    return git_answer(store, g->repository, words);
}

/* :MODE MODE OBJECT OBJECT STATUS\0NAME\0. False at the end. `path` has PG_MAX_PATH bytes. */
static bool next_staged(group *g, pg_text *changes, saved_item *item, char *path) {
    while (changes->length) {
        take_until(changes, ' ');
        pg_text mode = take_until(changes, ' ');
        take_until(changes, ' ');
        pg_text object = take_until(changes, ' ');
        take_until(changes, '\0');
        writer whole = {NO_DESCRIPTOR, path, PG_MAX_PATH - 1, 0, false};
        put_text(&whole, g->repository);
        put(&whole, "/");
        put_text(&whole, take_until(changes, '\0'));
        *item = (saved_item){.kind = ITEM_STAGED,
                             .mode = (unsigned)strtoul(mode.bytes, NULL, 8),
                             .contents = object,
                             .path = written(&whole),
                             .detail = g->repository};
        for (size_t i = 0; i < g->targets.count && !text_begins(mode, "160"); i++)
            if (pg_path_is_inside(item->path, g->targets.items[i].path))
                return g->is_found[i] = true;
    }
    return false;
}

static bool save_staged_group(group *g) {
    char path[PG_MAX_PATH];
    saved_item item;
    pg_text changes = staged_changes(g);
    if (!changes.bytes)
        return git_failed(g);
    if (!make_input(g, changes.length))
        return false;
    for (pg_text rest = changes; next_staged(g, &rest, &item, path);)
        put_line(&g->input, "", item.contents);
    g->draft->kept += g->input.length > 0;
    file_part blobs, blob;
    if (!g->input.length || g->draft->order->dry_run)
        return true;
    if (!spool_git(g, GIT_WORDS("cat-file", "--batch"), &blobs))
        return false;
    bool is_saved = true;
    while (is_saved && next_staged(g, &changes, &item, path))
        is_saved = take_blob(&blobs, &blob)
                       ? is_in_time(g->draft, item.path) && draft_contents(g->draft, item, blob)
                       : git_failed(g);
    close(blobs.file);
    return is_saved;
}

static bool is_dropped(group *g, pg_text ref) {
    bool is_named = false;
    for (size_t i = 0; i < g->targets.count; i++) {
        const pg_save *target = &g->targets.items[i];
        pg_text name = target->name.length ? target->name : text_of("refs/heads/");
        if (target->kind == PG_SAVE_STASH)
            name = text_of("refs/stash");
        if (text_equals(ref, name) ||
            (text_ends(name, text_of("/")) && pg_path_is_inside(ref, name)))
            is_named = g->is_found[i] = true;
    }
    return is_named;
}

static bool add_commit(group *g, item_kind kind, pg_text object, pg_text name) {
    put_line(&g->input, "", object);
    g->draft->kept++;
    return draft_item(
        g->draft,
        &(saved_item){.kind = kind, .contents = object, .path = g->repository, .detail = name});
}

/* All of them: a drop renumbers the rest, so a name says little about which a second one takes. */
static pg_text list_stashes(group *g, pg_text refs) {
    while (refs.length) {
        take_until(&refs, ' ');
        pg_text name = take_until(&refs, '\n');
        if (text_equals(name, text_of("refs/stash")) && is_dropped(g, name))
            return git_answer(
                g->draft->store, g->repository,
                GIT_WORDS("rev-list", "--walk-reflogs", "--format=%H %s", "refs/stash", "--"));
    }
    return text_of("");
}

/* The pack has what the refs that stay do not reach. */
static bool save_commits_group(group *g) {
    pg_text refs = git_answer(g->draft->store, g->repository,
                              GIT_WORDS("for-each-ref", "--format=%(objectname) %(refname)"));
    pg_text stashes = list_stashes(g, refs);
    if (!refs.bytes || !stashes.bytes)
        return git_failed(g);
    size_t before = g->draft->kept;
    bool is_saved = make_input(g, refs.length + stashes.length);
    while (is_saved && refs.length) {
        pg_text object = take_until(&refs, ' '), name = take_until(&refs, '\n');
        if (text_equals(name, text_of("refs/stash")))
            continue;
        if (is_dropped(g, name))
            is_saved = add_commit(g, ITEM_REF, object, name);
        else
            put_line(&g->input, "^", object);
    }
    while (is_saved && stashes.length) {
        pg_text line = take_until(&stashes, '\n'), object = take_until(&line, ' ');
        if (!text_equals(object, text_of("commit")))
            is_saved = add_commit(g, ITEM_STASH, object, line);
    }
    file_part pack;
    if (!is_saved || g->draft->kept == before || g->draft->order->dry_run)
        return is_saved;
    if (!spool_git(g, GIT_WORDS("pack-objects", "--revs", "--stdout", "-q", "--delta-base-offset"),
                   &pack))
        return false;
    is_saved =
        draft_contents(g->draft, (saved_item){.kind = ITEM_PACK, .path = g->repository}, pack);
    close(pack.file);
    return is_saved;
}

/* Where there is no repository, the call has nothing of git's to destroy. */
static bool save_groups(draft *d, target_list rest, bool (*save_group)(group *)) {
    arena_position start = arena_tell(d->store->memory);
    while (rest.count) {
        group g = {d, repository_around(rest.items[0].path), {rest.items, 1}, NULL, {0}};
        while (g.targets.count < rest.count &&
               text_equals(repository_around(rest.items[g.targets.count].path), g.repository))
            g.targets.count++;
        g.is_found = arena_take(d->store->memory, g.targets.count);
        if (!g.is_found)
            return fail_draft(d, SAVE_TOO_MANY, text_of(""));
        memset(g.is_found, 0, g.targets.count);
        if (g.repository.length && !save_group(&g))
            return false;
        for (size_t i = 0; i < g.targets.count; i++)
            if (!g.is_found[i])
                g.targets.items[i].path.length = 0;
        rest = (target_list){rest.items + g.targets.count, rest.count - g.targets.count};
        arena_rewind(d->store->memory, start);
    }
    return true;
}

bool save_staged(draft *d, target_list targets) {
    return save_groups(d, targets, save_staged_group);
}

bool save_commits(draft *d, target_list targets) {
    return save_groups(d, targets, save_commits_group);
}
