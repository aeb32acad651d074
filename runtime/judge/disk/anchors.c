/* Where HOME, the worktree and scratch are. They are worked out when the first path needs them,
 * so a command without paths causes no probe. */
#include "judge/disk/disk.h"
#include "tables/lists.h"

value pg_given_folder(judge *j, pg_text text) {
    if (text.length > PG_MAX_PATH)
        pg_stop_at_limit(j, "A path is longer than 4096 bytes.");
    if (text_at(text, 0) != '/')
        return EMPTY_VALUE;
    if (has_byte(as_value(text), '\0'))
        pg_stop(j, RULE_MALFORMED, "The call holds a NUL byte.");
    return pg_normalize(j, as_value(text));
}

void pg_enter_start_folder(judge *j) {
    j->disk.start = pg_given_folder(j, j->call->cwd);
    if (j->disk.start.length == 0)
        pg_stop(j, RULE_MALFORMED, "The working folder is not an absolute path.");
    if (j->call->worktree.length && j->call->worktree.bytes[0] != '/')
        pg_stop(j, RULE_MALFORMED, "The worktree is not an absolute path.");
    state *first = take(j, sizeof *first);
    *first = (state){.folder = pg_bind_scalar(j, EMPTY_VALUE, j->disk.start)};
    j->walk.state = first;
    keep(j);
}

/* Confining an agent to /, HOME or a folder above it would protect nothing. A container may keep
 * HOME inside the project, though: in a hidden folder, or in a repository. */
bool pg_is_too_wide(judge *j, value folder, value home) {
    if (!is_within(home, folder))
        return folder.length <= 1;
    return folder.length <= 1 || same_text(folder, home) ||
           IS_AMONG(pg_basename(folder), "home Users ") ||
           (byte_at(home, folder.length + 1) != '.' &&
            pg_probe_path(j, pg_path_below(j, folder, LITERAL(".git"))).missing);
}

static bool is_there(void *j, const char *path) {
    return !pg_probe_path(j, as_value(text_of(path))).missing;
}

static value repository_below(judge *j, value folder, value home) {
    value repository = as_value(pg_find_repository(as_text(folder), as_text(home), is_there, j));
    if (repository.length || is_within(folder, home))
        return repository;
    repository = as_value(pg_find_repository(as_text(folder), text_of(""), is_there, j));
    return pg_is_too_wide(j, repository, home) ? EMPTY_VALUE : repository;
}

value pg_repository_of(judge *j, value folder) {
    return repository_below(j, folder, pg_anchors(j)->home);
}

/* The nearest repository, or else the call's folder. */
static value default_worktree(judge *j, value home) {
    value start = pg_resolve_before_call(j, j->disk.start, true);
    value repository = start.flags & VALUE_UNKNOWN ? EMPTY_VALUE : repository_below(j, start, home);
    return repository.length ? repository : start;
}

/* Sets both spellings of HOME, the worktree or TMPDIR. */
static void find_anchor(judge *j, pg_text text, value *spelled, value *real) {
    *spelled = pg_given_folder(j, text);
    *real = spelled->length ? pg_resolve_before_call(j, *spelled, true) : EMPTY_VALUE;
}

const anchors *pg_anchors(judge *j) {
    anchors *spelled = &j->disk.spelled, *real = &j->disk.real;
    if (j->disk.has_anchors)
        return real;
    find_anchor(j, j->call->home, &spelled->home, &real->home);
    if (j->call->worktree.length)
        find_anchor(j, j->call->worktree, &spelled->worktree, &real->worktree);
    else
        spelled->worktree = real->worktree = default_worktree(j, real->home);
    if (pg_is_too_wide(j, real->worktree, real->home) ||
        pg_is_too_wide(j, spelled->worktree, spelled->home))
        spelled->worktree = real->worktree = EMPTY_VALUE;
    j->disk.has_anchors = true;
    keep(j);
    return real;
}

value pg_worktree(judge *j) {
    return pg_anchors(j)->worktree;
}

/* Few paths lie outside both the worktree and the listed scratch folders, so this waits for one. */
static void find_tmpdir(judge *j) {
    anchors *spelled = &j->disk.spelled, *real = &j->disk.real;
    find_anchor(j, j->call->tmpdir, &spelled->tmpdir, &real->tmpdir);
    if (real->tmpdir.length <= 1 || is_within(real->home, real->tmpdir))
        spelled->tmpdir = real->tmpdir = EMPTY_VALUE;
    j->disk.has_tmpdir = true;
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
        uint32_t length = scratch_length(pg_name_text(policy, *entry), path, home);
        longest = length > longest ? length : longest;
    }
    return (value){path.text, longest, 0};
}

value pg_scratch_folder(judge *j, value path, const anchors *at) {
    value folder = listed_scratch(j->policy, path, at->home);
    if (folder.length == 0 && j->call->tmpdir.length) {
        if (!j->disk.has_tmpdir)
            find_tmpdir(j);
        if (is_within(path, at->tmpdir))
            folder = at->tmpdir;
    }
    /* A HOME that lies in scratch is still HOME. */
    return is_within(at->home, folder) && is_within(path, at->home) ? EMPTY_VALUE : folder;
}

bool pg_is_in_root(judge *j, value path) {
    return pg_root_of(j, pg_resolve(j, path, true).path).length != 0;
}

bool pg_is_ours(judge *j, value path) {
    return pg_is_in_root(j, path) ||
           pg_scratch_folder(j, pg_resolve(j, path, true).path, pg_anchors(j)).length;
}

/* Git looks upwards for its repository, and might find one that holds the worktree. */
static bool may_share_repository(judge *j, value path, value scratch) {
    value worktree = pg_worktree(j);
    if (!is_within(worktree, scratch))
        return false;
    pg_text found = pg_find_repository(as_text(path), text_of(""), is_there, j);
    return !pg_has_world(j) || is_within(worktree, path) || is_within(worktree, as_value(found));
}

bool pg_is_throwaway(judge *j, value path) {

    if (path.length == 0 || path.length > PG_MAX_PATH || (path.flags & VALUE_PATTERN))
        return false;
    path = pg_resolve(j, path, true).path;
    value scratch = pg_scratch_folder(j, path, pg_anchors(j));
    return scratch.length && path.length > scratch.length && !has_byte(path, PG_UNKNOWN_TEXT) &&
           !pg_root_of(j, path).length && !is_within(pg_anchors(j)->home, path) &&
           !may_share_repository(j, path, scratch);
}
