/* A protected folder keeps its rules where it really lies: moved by a variable such as CODEX_HOME,
 * or linked from a repository of dotfiles. Its path there is judged under the usual name too. */
#include "judge/disk/disk.h"
#include "tables/lists.h"

enum { MAX_OTHER_NAMES = 512, MAX_LINK_DEPTH = 4 };

typedef struct other_name {
    struct other_name *next;
    value real, usual;
} other_name;

static void add_name(judge *j, value real, value usual) {
    const anchors *at = pg_anchors(j);
    /* A name for HOME or /dev/null would bring its rules down on everything there. */
    if (byte_at(real, 0) != '/' || same_text(real, usual) || real.length == 1 ||
        is_within(at->home, real) || STARTS(real, "/dev/") ||
        j->disk.other_name_count++ >= MAX_OTHER_NAMES)
        return;
    other_name *added = take(j, sizeof *added);
    *added = (other_name){j->disk.other_names, real, usual};
    j->disk.other_names = added;
    keep(j);
}

/* Each entry is VARIABLE=~/usual/place. */
static void add_moved_folders(judge *j, value home) {
    for (const pg_name *entry = pg_list(j->policy, LIST_MOVED_FOLDERS); *entry; entry++) {
        value place = name_value(j->policy, *entry);
        value moved = pg_host_variable(j, pg_next_field(&place, '='));
        if (byte_at(moved, 0) == '/' && moved.length <= PG_MAX_PATH)
            add_name(j, pg_resolve_before_call(j, moved, true),
                     pg_concat(j, home, after(place, 1)));
    }
}

static uint32_t child_named(const judge *j, uint32_t node, value name) {
    const pg_key *key = pg_lookup(j->policy, KEY_PATH_NAME, node, name);
    return key ? key->target : PATH_NONE;
}

/* Lists only the folders in which the rules name something. */
static void add_links(judge *j, uint32_t node, value real, value usual, unsigned depth) {
    const pg_path_node *rules = &j->policy->path_nodes[node];
    if (depth > MAX_LINK_DEPTH || (!rules->edges && !rules->under))
        return;
    bool names_any =
        node != PATH_HOME && (rules->under || rules->wild || rules->prefixes || rules->suffixes);
    value listing = pg_list_folder(j, real);
    for (folder_entry entry; pg_next_entry(&listing, &entry);) {
        uint32_t child = child_named(j, node, pg_lower(j, entry.name));
        bool is_link = entry.kind == PG_FILE_LINK;
        if (is_link ? !child && !names_any : !child || entry.kind != PG_FILE_FOLDER)
            continue;
        value path = pg_path_below(j, real, entry.name), name = pg_path_below(j, usual, entry.name);
        if (is_link) {
            path = pg_resolve_before_call(j, path, true);
            add_name(j, path, name);
        }
        add_links(j, child, path, name, depth + 1);
    }
}

/* Looking for links costs several listings. So a path in a root must hint at them: by a component
 * such as `dotfiles`, or one named as something that the rules protect in HOME. */
static bool may_be_dotfile(judge *j, value path, value home) {
    if (!pg_root_of(j, path).length)
        return !STARTS(path, "/dev/");
    uint32_t config = child_named(j, PATH_HOME, LITERAL(".config"));
    for (value rest = pg_lower(j, after(path, is_within(path, home) ? home.length : 0));
         rest.length;) {
        value name = pg_next_field(&rest, '/');
        if (STARTS(name, "dot") || STARTS(name, ".dot") || child_named(j, PATH_HOME, name) ||
            child_named(j, PATH_HOME, pg_concat(j, LITERAL("."), name)) ||
            child_named(j, config, name))
            return true;
    }
    return false;
}

static void find_other_names(judge *j, value path) {
    const anchors *at = pg_anchors(j);
    if (!j->disk.has_moved_folders) {
        j->disk.has_moved_folders = true;
        add_moved_folders(j, at->home);
    }
    if (!j->disk.has_linked_folders && may_be_dotfile(j, path, at->home)) {
        j->disk.has_linked_folders = true;
        add_links(j, PATH_HOME, at->home, at->home, 0);
    }
}

/* A linked worktree's own part of the main checkout's .git is judged as its .git. */
static value in_own_git_folder(judge *j, value path) {
    value worktree = pg_worktree(j);
    if (!worktree.length || pg_search(path, LITERAL("/worktrees/"), 0) == NOT_FOUND)
        return EMPTY_VALUE;
    value own = pg_git_folder(j, worktree);
    if (path.length <= own.length || !is_within(path, own))
        return EMPTY_VALUE;
    return pg_concat(j, pg_path_below(j, worktree, LITERAL(".git")), after(path, own.length));
}

static void match_as(judge *j, effect e, value path, unsigned how) {
    e.path = path;
    e.how |= how;
    pg_match_path(j, &e, pg_anchors(j));
}

void pg_match_all_names(judge *j, const effect *e) {
    const anchors *at = pg_anchors(j);
    value own = EMPTY_VALUE;
    if (!j->call->world || !runs_here(j) || !at->home.length || byte_at(e->path, 0) != '/' ||
        (own = in_own_git_folder(j, e->path)).length) {
        match_as(j, *e, own.length ? own : e->path, 0);
        return;
    }
    find_other_names(j, e->path);
    unsigned how = 0;
    for (const other_name *name = j->disk.other_names; name; name = name->next) {
        if (is_within(e->path, name->real)) {
            /* Where the agent has no say anyway, the usual name's exceptions hold as well. */
            bool is_ours =
                pg_root_of(j, e->path).length || pg_scratch_folder(j, e->path, at).length;
            if (!is_ours)
                how = PATH_BY_NAME;
            match_as(j, *e, pg_concat(j, name->usual, after(e->path, name->real.length)),
                     is_ours ? PATH_BY_NAME : 0);
        } else if (e->loss != PG_LOSS_NONE && (e->how & PATH_TREE) &&
                   !(e->path.flags & (VALUE_UNKNOWN | VALUE_FOUND)) &&
                   pg_may_hold(e->path, name->real)) {
            match_as(j, *e, name->usual, PATH_BY_NAME);
        }
    }
    match_as(j, *e, e->path, how);
}
