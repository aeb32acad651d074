/* Where HOME, the worktree and scratch are. They are worked out when the first path needs them,
 * so a command without paths causes no probe. */
#include "paths.h"

/* A folder of the call's, absolute and normal; empty if it is not given, or is relative. */
static value given_folder(judge *j, pg_text text) {
    if (text.length > PG_MAX_PATH)
        pg_stop_at_limit(j, "A path is longer than 4096 bytes.");
    if (text.length == 0 || text.bytes[0] != '/')
        return EMPTY_VALUE;
    value path = {text.bytes, (uint32_t)text.length, 0};
    if (is_within(j->start, path) || pg_is_normal(after(path, 1)))
        return path;
    if (has_byte(path, '\0'))
        pg_stop(j, RULE_MALFORMED, "The call holds a NUL byte.");
    path = pg_normalize(j, path);
    keep(j);
    return path;
}

void pg_enter_start_folder(judge *j) {
    j->start = given_folder(j, j->call->cwd);
    if (j->start.length == 0)
        pg_stop(j, RULE_MALFORMED, "The working folder is not an absolute path.");
    if (j->call->worktree.length && j->call->worktree.bytes[0] != '/')
        pg_stop(j, RULE_MALFORMED, "The worktree is not an absolute path.");
    state *first = take(j, sizeof *first);
    *first = (state){.folder = pg_bind_values(j, EMPTY_VALUE, &j->start, 1)};
    j->state = first;
}

/* Confining an agent to /, HOME or a folder above it would protect nothing. */
static bool is_too_wide(value folder, value home) {
    return folder.length <= 1 || is_within(home, folder);
}

static value find_repository(judge *j, value folder, value home) {
    for (value at = folder; j->call->probe && !is_too_wide(at, home); at = pg_dirname(at))
        if (pg_exists(j, pg_path_below(j, at, LITERAL(".git"))))
            return at;
    return folder;
}

static value real_folder(judge *j, value folder, resolution start) {
    if (folder.length == 0 || (!start.linked && is_within(j->start, folder)))
        return folder;
    return pg_resolve(j, folder, true).path;
}

void pg_settle_places(judge *j) {
    places *p = &j->places;
    /* These are facts of the real disk, wherever the present command runs. */
    uint32_t remote = j->remote;
    bool has_links = j->has_links;
    j->remote = j->has_links = false;
    resolution start = pg_resolve_folder(j, j->start);
    p->spelled.home = given_folder(j, j->call->home);
    p->real.home = real_folder(j, p->spelled.home, start);
    p->spelled.worktree = given_folder(j, j->call->worktree);
    if (p->spelled.worktree.length)
        p->real.worktree = real_folder(j, p->spelled.worktree, start);
    else
        p->spelled.worktree = p->real.worktree = find_repository(j, start.path, p->real.home);
    if (is_too_wide(p->real.worktree, p->real.home) ||
        is_too_wide(p->spelled.worktree, p->spelled.home))
        p->spelled.worktree = p->real.worktree = EMPTY_VALUE;
    p->settled = true;
    j->remote = remote;
    j->has_links = has_links;
    keep(j);
}

value pg_worktree(judge *j) {
    if (!j->places.settled)
        pg_settle_places(j);
    return j->places.real.worktree;
}

static void settle_tmpdir(judge *j) {
    places *p = &j->places;
    value spelled = given_folder(j, j->call->tmpdir);
    value real = spelled.length ? pg_resolve(j, spelled, true).path : spelled;
    if (!is_too_wide(real, p->real.home)) {
        p->spelled.tmpdir = spelled;
        p->real.tmpdir = real;
    }
    p->tmpdir_settled = true;
    keep(j);
}

/* /tmp and /var/tmp, and on macOS /var/folders/xx/id/T, each also below /private. */
static value system_scratch(value path) {
    uint32_t start = STARTS(path, "/private/") ? 8 : 0;
    value rest = {path.text + start, path.length - start, 0};
    if (is_within(rest, LITERAL("/tmp")))
        return (value){path.text, start + 4, 0};
    if (is_within(rest, LITERAL("/var/tmp")))
        return (value){path.text, start + 8, 0};
    if (STARTS(rest, "/var/folders/")) {
        uint32_t end = find_byte(rest, find_byte(rest, 13, '/') + 1, '/');
        if (is_within(after(rest, end), LITERAL("/T")) && !pg_has_wildcard(slice(rest, 0, end)))
            return (value){path.text, start + end + 2, 0};
    }
    return EMPTY_VALUE;
}

value pg_scratch_folder(judge *j, value path, const anchors *at) {
    value folder = system_scratch(path);
    if (folder.length == 0 && j->call->tmpdir.length) {
        if (!j->places.tmpdir_settled)
            settle_tmpdir(j);
        if (is_within(path, at->tmpdir))
            folder = at->tmpdir;
    }
    /* A HOME that lies in scratch is still HOME. */
    return is_within(at->home, folder) && is_within(path, at->home) ? EMPTY_VALUE : folder;
}

bool pg_is_in_worktree(judge *j, value path) {
    return is_within(pg_resolve(j, path, true).path, pg_worktree(j));
}

bool pg_is_ours(judge *j, value path) {
    return pg_is_in_worktree(j, path) ||
           pg_scratch_folder(j, pg_resolve(j, path, true).path, &j->places.real).length;
}

bool pg_is_throwaway(judge *j, value path) {
    value worktree = pg_worktree(j);
    if (path.length == 0 || path.length > PG_MAX_PATH || (path.flags & VALUE_PATTERN))
        return false;
    path = pg_resolve(j, path, true).path;
    value scratch = pg_scratch_folder(j, path, &j->places.real);
    /* git looks upwards for its repository, and might find one that holds the worktree. */
    return scratch.length && path.length > scratch.length && !has_byte(path, PG_UNKNOWN_TEXT) &&
           !is_within(path, worktree) && !is_within(worktree, scratch);
}
