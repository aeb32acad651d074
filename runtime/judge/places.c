/* Where HOME, the worktree and scratch are. They are worked out when the first path needs them,
 * so a command without paths causes no probe. */
#include "paths.h"

APART value normal_folder(judge *j, value path) {
    if (has_byte(path, '\0'))
        pg_stop(j, RULE_MALFORMED, "The call holds a NUL byte.");
    return pg_normalize(j, path);
}

/* A folder of the call's as it is written; empty if it is not given, or is relative. */
INLINE value given_text(judge *j, pg_text text) {
    if (text.length > PG_MAX_PATH)
        pg_stop_at_limit(j, "A path is longer than 4096 bytes.");
    return text.length && text.bytes[0] == '/' ? adopt(j, text) : EMPTY_VALUE;
}

INLINE value given_folder(judge *j, value path) {
    return path.length == 0 || pg_is_normal((value){path.text + 1, path.length - 1, 0})
               ? path
               : normal_folder(j, path);
}

void pg_enter_start_folder(judge *j) {
    j->start = given_folder(j, given_text(j, j->call->cwd));
    if (j->start.length == 0)
        pg_stop(j, RULE_MALFORMED, "The working folder is not an absolute path.");
    if (j->call->worktree.length && j->call->worktree.bytes[0] != '/')
        pg_stop(j, RULE_MALFORMED, "The worktree is not an absolute path.");
    state *first = take(j, sizeof *first + sizeof(binding) + sizeof(possibility));
    binding *folder = (binding *)(first + 1);
    *folder = (binding){.count = 1};
    folder->each[0] = (possibility){.items = &j->start, .count = 1, .kind = HOLDS_VALUES};
    *first = (state){.folder = folder};
    j->state = first;
    keep(j);
}

/* Confining an agent to /, HOME or a folder above it would protect nothing. */
INLINE bool is_too_wide(value folder, value home) {
    return folder.length <= 1 || is_within(home, folder);
}

APART value find_repository(judge *j, value from, value home) {
    for (value at = from; !is_too_wide(at, home); at = pg_dirname(at))
        if (pg_exists(j, pg_path_below(j, at, LITERAL(".git"))))
            return at;
    return EMPTY_VALUE;
}

/* Sets both spellings of HOME, the worktree or TMPDIR. */
APART void resolve_anchor(judge *j, value path, value *spelled, value *real) {
    *spelled = given_folder(j, path);
    *real = pg_resolve(j, *spelled, true).path;
}

/* A folder above the call's own has been resolved with it. */
INLINE void settle_anchor(judge *j, pg_text text, bool start_is_linked, value *spelled,
                          value *real) {
    value path = *spelled = *real = given_text(j, text);
    if (path.length && (start_is_linked || !is_within(j->start, path)))
        resolve_anchor(j, path, spelled, real);
}

/* The nearest repository, or else the call's folder. Nothing lies below a folder that is missing.
 */
INLINE value default_worktree(judge *j, value start) {
    const places *p = &j->places;
    value from = p->trail.missing ? p->trail.path : start;
    if (is_too_wide(from, p->real.home) || !j->call->probe)
        return start;
    value repository = find_repository(j, from, p->real.home);
    return repository.length ? repository : start;
}

void pg_settle_places(judge *j) {
    places *p = &j->places;
    anchors *spelled = &p->spelled, *real = &p->real;
    /* These are facts of the real disk, wherever the present command runs. */
    uint32_t remote = j->remote;
    bool has_links = j->has_links;
    j->remote = j->has_links = false;
    if (p->base.text != j->start.text || p->base.length != j->start.length)
        pg_resolve_start(j);
    bool linked = p->resolved.linked;
    real->worktree = p->resolved.path;
    settle_anchor(j, j->call->home, linked, &spelled->home, &real->home);
    if (j->call->worktree.length)
        settle_anchor(j, j->call->worktree, linked, &spelled->worktree, &real->worktree);
    else
        spelled->worktree = real->worktree = default_worktree(j, real->worktree);
    bool alike =
        spelled->worktree.text == real->worktree.text && spelled->home.text == real->home.text;
    if (is_too_wide(real->worktree, real->home) ||
        (!alike && is_too_wide(spelled->worktree, spelled->home)))
        spelled->worktree = real->worktree = EMPTY_VALUE;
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

APART void settle_tmpdir(judge *j) {
    places *p = &j->places;
    settle_anchor(j, j->call->tmpdir, true, &p->spelled.tmpdir, &p->real.tmpdir);
    if (is_too_wide(p->real.tmpdir, p->real.home))
        p->spelled.tmpdir = p->real.tmpdir = EMPTY_VALUE;
    p->tmpdir_settled = true;
    keep(j);
}

/* /tmp and /var/tmp, and on macOS /var/folders/xx/id/T, each also below /private. */
static value system_scratch(value path) {
    uint32_t start = STARTS(path, "/private/") ? 8 : 0;
    value rest = {path.text + start, path.length - start, 0};
    if (IS(rest, "/tmp") || STARTS(rest, "/tmp/"))
        return (value){path.text, start + 4, 0};
    if (IS(rest, "/var/tmp") || STARTS(rest, "/var/tmp/"))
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
