/* Where HOME, the worktree and scratch are. They are worked out when the first path needs them,
 * so a command without paths causes no probe. */
#include "judge/disk/paths.h"
#include "tables/lists.h"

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
    for (value at = from; !(at.flags & VALUE_UNKNOWN) && !is_too_wide(at, home);
         at = pg_dirname(at))
        if (pg_exists_here(j, pg_path_below(j, at, LITERAL(".git"))))
            return at;
    return EMPTY_VALUE;
}

/* Sets both spellings of HOME, the worktree or TMPDIR. */
APART void resolve_anchor(judge *j, pg_text text, value *spelled, value *real) {
    *spelled = *real = given_folder(j, given_text(j, text));
    if (spelled->length)
        *real = pg_resolve(j, *spelled, true).path;
}

/* The nearest repository, or else the call's folder. Nothing lies below a folder that is missing.
 */
INLINE value default_worktree(judge *j, value start, value home) {
    const trail *known = &j->places.trail;
    value repository = EMPTY_VALUE;
    if (j->call->probe)
        repository = find_repository(j, known->missing ? known->path : start, home);
    return repository.length ? repository : start;
}

/* These are facts of the real disk, wherever the present command runs. */
APART void settle_any_places(judge *j) {
    anchors *spelled = &j->places.spelled, *real = &j->places.real;
    value start = j->places.resolved.path;
    uint32_t remote = j->remote;
    bool has_links = j->has_links;
    j->remote = j->has_links = false;
    resolve_anchor(j, j->call->home, &spelled->home, &real->home);
    if (j->call->worktree.length)
        resolve_anchor(j, j->call->worktree, &spelled->worktree, &real->worktree);
    else
        spelled->worktree = real->worktree = default_worktree(j, start, real->home);
    if (is_too_wide(real->worktree, real->home) || is_too_wide(spelled->worktree, spelled->home))
        spelled->worktree = real->worktree = EMPTY_VALUE;
    j->remote = remote;
    j->has_links = has_links;
    keep(j);
}

/* Whether the text spells the call's folder or one above it. */
INLINE bool leads_to_start(const judge *j, pg_text text) {
    return text.length > 1 && text.length <= j->start.length &&
           (text.length == j->start.length || j->start.text[text.length] == '/') &&
           same_exactly(text.bytes, j->start.text, text.length);
}

/* As a rule the call's folder has no links and lies in the worktree, which lies in HOME. Both have
 * then been resolved with it. */
INLINE bool settle_usual_places(judge *j) {
    places *p = &j->places;
    pg_text given = j->call->worktree;
    size_t length = given.length ? given.length : j->start.length;
    if (p->resolved.linked || length <= j->call->home.length || !leads_to_start(j, j->call->home) ||
        (given.length && !leads_to_start(j, given)))
        return false;
    value home = {j->start.text, (uint32_t)j->call->home.length, 0};
    if (!given.length && p->trail.path.length > home.length)
        length = default_worktree(j, j->start, home).length;
    p->spelled.home = p->real.home = home;
    p->spelled.worktree = p->real.worktree = (value){home.text, (uint32_t)length, 0};
    return true;
}

void pg_settle_places(judge *j) {
    pg_resolve_start(j);
    if (!settle_usual_places(j))
        settle_any_places(j);
    j->places.settled = true;
}

value pg_worktree(judge *j) {
    if (!j->places.settled)
        pg_settle_places(j);
    return j->places.real.worktree;
}

APART void settle_tmpdir(judge *j) {
    places *p = &j->places;
    resolve_anchor(j, j->call->tmpdir, &p->spelled.tmpdir, &p->real.tmpdir);
    if (is_too_wide(p->real.tmpdir, p->real.home))
        p->spelled.tmpdir = p->real.tmpdir = EMPTY_VALUE;
    p->tmpdir_settled = true;
    keep(j);
}

/* The length of the start of `path` that a listed scratch folder spells, or 0. */
static uint32_t scratch_length(pg_text folder, value path, value home) {
    bool is_in_home = folder.bytes[0] == '~';
    if (is_in_home && !is_within(path, home))
        return 0;
    uint32_t end = is_in_home ? home.length : 0;
    bool has_star = false;
    for (size_t i = is_in_home; i < folder.length; i++) {
        if (folder.bytes[i] == '*') {
            end = find_byte(path, end, '/');
            has_star = true;
        } else if (byte_at(path, end++) != folder.bytes[i]) {
            return 0;
        }
    }
    if (end < path.length && path.text[end] != '/')
        return 0;
    return has_star && pg_has_wildcard(slice(path, 0, end)) ? 0 : end;
}

/* The innermost of the policy's scratch folders that holds the path. */
static value listed_scratch(const pg_policy *policy, value path, value home) {
    uint32_t longest = 0;
    for (const pg_name *entry = pg_list(policy, LIST_SCRATCH_FOLDERS); *entry; entry++) {
        uint32_t length = scratch_length(pg_list_entry(policy, *entry), path, home);
        longest = length > longest ? length : longest;
    }
    return (value){path.text, longest, 0};
}

value pg_scratch_folder(judge *j, value path, const anchors *at) {
    value folder = listed_scratch(j->policy, path, at->home);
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

/* True only if it can be told without a probe. */
static bool is_start_in_worktree(const judge *j, value path) {
    const binding *folder = j->state->folder;
    pg_text given = j->call->worktree;
    return IS(path, ".") && folder->count == 1 && folder->each[0].items == &j->start &&
           !j->has_links && !j->remote &&
           (!given.length || (given.length == j->start.length && leads_to_start(j, given)));
}

bool pg_is_throwaway(judge *j, value path) {
    if (is_start_in_worktree(j, path))
        return false;
    value worktree = pg_worktree(j);
    if (path.length == 0 || path.length > PG_MAX_PATH || (path.flags & VALUE_PATTERN))
        return false;
    path = pg_resolve(j, path, true).path;
    value scratch = pg_scratch_folder(j, path, &j->places.real);
    /* git looks upwards for its repository, and might find one that holds the worktree. */
    return scratch.length && path.length > scratch.length && !has_byte(path, PG_UNKNOWN_TEXT) &&
           !is_within(path, worktree) && !is_within(worktree, scratch);
}
