/* Runs a path through the policy's trie, from each anchor that it lies under.
 *
 * A path that is itself a pattern follows every edge that it could, but an exception counts only
 * if it holds for all that the pattern matches. */
#include "paths.h"

enum { MAX_FLOATING = 48, MAX_MARKS = 24, AIMED_PREFIX = 3 };

typedef enum {
    CERTAIN = 1, /* all that the path stands for gets here */
    FLOATS = 2   /* the node follows a `**`, and so is tried on every later component */
} arrival;

typedef struct {
    uint32_t node, at;
    unsigned how;
} position;

typedef struct {
    judge *j;
    const pg_policy *policy;
    value path, word;
    unsigned effects, how;
    uint32_t count, floating_count;
    pg_mark marks[MAX_MARKS];
    position floating[MAX_FLOATING];
} matcher;

INLINE bool concerns(const matcher *m, uint32_t node) {
    return (m->policy->path_nodes[node].effects & m->effects) != 0;
}

APART void add_mark(matcher *m, const pg_mark *mark) {
    uint32_t i = 0;
    while (i < m->count && m->marks[i].rule != mark->rule)
        i++;
    if (i < m->count)
        m->marks[i].except |= mark->except;
    else if (m->count < MAX_MARKS)
        m->marks[m->count++] = *mark;
    else
        pg_settle_marks(m->j, mark, 1, m->word);
}

static void collect(matcher *m, uint32_t list, unsigned arrived) {
    for (const pg_mark *mark = &m->policy->marks[list]; mark->rule; mark++)
        if ((mark->effects & m->effects) && (!mark->except || (arrived & CERTAIN)))
            add_mark(m, mark);
}

/* `at` is the slash before the next component, or the path's length. */
static void visit(matcher *m, uint32_t id, uint32_t at, unsigned arrived);

static void follow_key(matcher *m, uint32_t scope_id, value name, uint32_t end, unsigned arrived) {
    const pg_key *key = pg_lookup(m->policy, scope_id, name);
    if (key)
        visit(m, key->target, end, arrived);
}

static inline bool plainly_differ(char a, char b) {
    return a != b && is_plain(a) && is_plain(b);
}

/* Follows the edges that the name's own text fits, of those that the hint leaves possible. */
APART void follow_text(matcher *m, position from, uint32_t end, pg_hint hint) {
    const pg_path_node *node = &m->policy->path_nodes[from.node];
    value name = pg_lower(m->j, (value){m->path.text + from.at + 1, end - from.at - 1, 0});
    unsigned arrived = from.how & CERTAIN;
    if (hint.names)
        follow_key(m, PG_SCOPE(KEY_PATH_NAME, from.node), name, end, arrived);
    for (uint32_t left = hint.prefixes & ~(uint32_t)HINT_WILD; left; left &= left - 1)
        follow_key(m, PG_SCOPE(KEY_PATH_PREFIX, from.node),
                   (value){name.text, (uint32_t)__builtin_ctz(left), 0}, end, arrived);
    for (uint32_t left = hint.suffixes & ~(uint32_t)HINT_WILD; left; left &= left - 1) {
        uint32_t length = (uint32_t)__builtin_ctz(left);
        follow_key(m, PG_SCOPE(KEY_PATH_SUFFIX, from.node),
                   (value){name.text + name.length - length, length, 0}, end, arrived);
    }
    if (!node->unhinted && !((hint.prefixes | hint.suffixes) & HINT_WILD))
        return;
    for (const pg_edge *edge = &m->policy->edges[node->wild]; edge->glob; edge++)
        if (!plainly_differ(name.text[0], *name_text(m->policy, edge->glob).text) &&
            concerns(m, edge->node) && pg_fits(m->policy, edge->glob, name))
            visit(m, edge->node, end, arrived);
}

static uint32_t plain_prefix(value glob) {
    uint32_t length = 0;
    for (char c; (c = byte_at(glob, length)) && c != '*' && c != '?' && c != '[';)
        length++;
    return length;
}

/* A cheap proof that no name fits both, which turns nearly every edge away. */
static inline bool ends_differ(value pattern, value glob) {
    return plainly_differ(pattern.text[pattern.length - 1], glob.text[glob.length - 1]) ||
           plainly_differ(pattern.text[0], glob.text[0]);
}

/* Whether some name fits both. Tried with the rule's shortest name, and with the pattern's own
 * tail after the rule's fixed start: `.e*` meets `.env.*`, and `id_*.bak` meets `id_rsa*`. */
static bool could_meet(judge *j, value pattern, value glob) {
    if (!has_byte(glob, '*'))
        return pg_glob(pattern, glob, false);
    if (pg_glob(pattern, pg_replace(j, glob, LITERAL("*"), EMPTY_VALUE), false))
        return true;
    if (last_byte(glob) != '*')
        return false;
    uint32_t fixed = plain_prefix(glob);
    for (uint32_t end = 1; end <= pattern.length; end++)
        if (pattern.text[0] != '*' && pg_glob(slice(pattern, 0, end), slice(glob, 0, fixed), false))
            return true;
    return false;
}

/* `*` and `*.json` could name a secret in any folder, but refusing them would stop all work. So a
 * rule that floats counts only against a pattern that aims at it, as `.e*` or `id_*` does. */
APART void follow_pattern(matcher *m, position from, uint32_t end) {
    judge *j = m->j;
    value pattern = {m->path.text + from.at + 1, end - from.at - 1, 0};
    bool floats = from.how & FLOATS, dotted = pattern.text[0] == '.';
    if (pattern.length > PG_MAX_NAME || (floats && pattern.text[0] == '*') ||
        !pg_has_wildcard(pattern))
        return;
    if (floats && !dotted && pattern.text[0] != '[' && plain_prefix(pattern) < AIMED_PREFIX &&
        has_byte(pattern, '*'))
        return;
    bool dots = dotted || (j->state->options & SHELL_DOTGLOB) || (m->path.flags & VALUE_DEEP);
    pattern = pg_lower(j, pattern);
    for (const pg_edge *edge = &m->policy->edges[m->policy->path_nodes[from.node].edges];
         edge->glob; edge++) {
        value glob = name_text(m->policy, edge->glob);
        if (ends_differ(pattern, glob))
            continue;
        char *mark = j->memory.next;
        if (concerns(m, edge->node) && (glob.text[0] != '.' || dots) &&
            !(floats && glob.text[0] == '*' && dotted) && could_meet(j, pattern, glob))
            visit(m, edge->node, end, 0);
        release(j, mark);
    }
}

/* A floating node that was entered earlier in the path has seen all that it would see now. */
APART void enter_floating(matcher *m, position p) {
    for (uint32_t i = 0; i < m->floating_count; i++)
        if (m->floating[i].node == p.node && m->floating[i].at <= p.at &&
            m->floating[i].how >= p.how)
            return;
    if (m->floating_count == MAX_FLOATING)
        pg_stop_at_limit(m->j, "A path fits the start of more than 48 globs with ** at once.");
    m->floating[m->floating_count++] = p;
    visit(m, p.node, p.at, p.how);
}

/* Tries the next component on the node's children, and returns where it ends. */
INLINE uint32_t step(matcher *m, const pg_path_node *node, position from) {
    const pg_policy *policy = m->policy;
    uint32_t end = scan_for(m->path.text, m->path.length, from.at + 1, '/');
    uint32_t length = end - from.at - 1;
    const char *name = m->path.text + from.at + 1, *last = m->path.text + end - 1;
    size_t head_row = pg_hint_row(from.node, name[0], name[0], policy->hint_count);
    size_t tail_row = head_row;
    if (length > 1) {
        head_row = pg_hint_row(from.node, name[0], name[1], policy->hint_count);
        tail_row = pg_hint_row(from.node, last[-1], last[0], policy->hint_count);
    }
    const pg_hint *head = &policy->hints[head_row], *tail = &policy->hints[tail_row];
    uint32_t bit = (uint32_t)1 << length % 32, fitting = length < 32 ? 2 * bit - 1 : UINT32_MAX;
    pg_hint hint = {head->names & bit, head->prefixes & fitting, tail->suffixes & fitting};
    if (hint.names | hint.prefixes | hint.suffixes | node->unhinted)
        follow_text(m, from, end, hint);
    if (m->path.flags & VALUE_PATTERN)
        follow_pattern(m, from, end);
    return end;
}

APART void visit_children(matcher *m, const pg_path_node *node, position from) {
    do
        from.at = step(m, node, from);
    while ((from.how & FLOATS) && from.at < m->path.length);
}

/* Whether the component after `at` begins as some child does, or is a pattern. */
INLINE bool may_go_on(const matcher *m, const pg_path_node *node, uint32_t at, unsigned arrived) {
    if ((arrived & FLOATS) || (m->path.flags & VALUE_PATTERN))
        return node->edges != 0;
    return node->initials >> PG_FIRST_END(m->path.text[at + 1]) & 1;
}

APART void arrive(matcher *m, const pg_path_node *node, unsigned arrived) {
    if (node->here)
        collect(m, node->here, arrived);
    if ((m->how & PATH_TREE) && !(arrived & FLOATS))
        collect(m, node->below, 0);
}

INLINE void enter(matcher *m, uint32_t id, uint32_t at, unsigned arrived) {
    const pg_path_node *node = &m->policy->path_nodes[id];
    if (!(node->effects & m->effects))
        return;
    if (node->deep)
        enter_floating(m, (position){node->deep, at, arrived | FLOATS});
    if (at >= m->path.length) {
        arrive(m, node, arrived);
        return;
    }
    if ((node->under_effects & m->effects) && !(id == PATH_ROOT && (m->how & PATH_BY_NAME)))
        collect(m, node->under, arrived);
    if (may_go_on(m, node, at, arrived))
        visit_children(m, node, (position){id, at, arrived});
}

static void visit(matcher *m, uint32_t id, uint32_t at, unsigned arrived) {
    enter(m, id, at, arrived);
}

/* A pattern may stand for the anchor's own components: /home/d?v. Returns where the anchor ends in
 * the path, the path's length plus one if the path ends above it, or NOT_FOUND. */
static uint32_t pattern_reach(value path, value folder) {
    uint32_t p = 0, f = 0;
    while (p < path.length && f < folder.length) {
        uint32_t p_end = find_byte(path, p + 1, '/'), f_end = find_byte(folder, f + 1, '/');
        if (!pg_glob(slice(path, p, p_end), slice(folder, f, f_end), false))
            return NOT_FOUND;
        p = p_end;
        f = f_end;
    }
    return f < folder.length ? path.length + 1 : p;
}

/* The path is not plainly below the anchor, yet may reach it: as a pattern, or from above. */
APART void approach_anchor(matcher *m, uint32_t anchor, value folder) {
    value path = m->path;
    uint32_t reach = NOT_FOUND;
    if (folder.length && (path.flags & VALUE_PATTERN))
        reach = pattern_reach(path, folder);
    else if (folder.length && (path.length == 0 || is_within(folder, path)))
        reach = path.length + 1;
    if (reach <= path.length || (reach != NOT_FOUND && (m->how & PATH_TREE)))
        visit(m, anchor, reach, 0);
}

/* Returns whether the path is plainly at or below the anchor. */
INLINE bool visit_anchor(matcher *m, uint32_t anchor, value folder) {
    bool inside = is_within(m->path, folder);
    if (inside)
        enter(m, anchor, folder.length > 1 ? folder.length : 0, CERTAIN);
    else if ((m->how & PATH_TREE) || (m->path.flags & VALUE_PATTERN))
        approach_anchor(m, anchor, folder);
    return inside;
}

/* Tries the path's last name on the node and on every node below it. */
static void seek_below(matcher *m, uint32_t id, value name) {
    const pg_policy *policy = m->policy;
    size_t row = pg_hint_row(id, name.text[0], name.text[name.length > 1], policy->hint_count);
    spend(m->j, 1);
    if (policy->hints[row].names >> name.length % 32 & 1)
        follow_key(m, PG_SCOPE(KEY_PATH_NAME, id), name, m->path.length, 0);
    for (const pg_edge *edge = &policy->edges[policy->path_nodes[id].edges]; edge->glob; edge++)
        if (policy->path_nodes[edge->node].edges && concerns(m, edge->node))
            seek_below(m, edge->node, name);
}

/* Follows the path's folder from the node, and seeks its last name below that. */
static void seek_name(matcher *m, uint32_t node, uint32_t at, value name) {
    for (uint32_t end; (end = find_byte(m->path, at + 1, '/')) < m->path.length; at = end) {
        const pg_key *key = pg_lookup(m->policy, PG_SCOPE(KEY_PATH_NAME, node),
                                      pg_lower(m->j, slice(m->path, at + 1, end)));
        if (!key)
            return;
        node = key->target;
    }
    seek_below(m, node, name);
}

/* A search by name reaches the files of that name that rules place below its start. Rules that
 * float count only against deleting: most files named config.json are nobody's secret. */
APART void seek_found(matcher *m, const anchors *at) {
    value name = pg_lower(m->j, pg_basename(m->path));
    if (pg_has_wildcard(name) || (name.flags & VALUE_UNKNOWN))
        return;
    value start = pg_dirname(m->path);
    seek_name(m, PATH_ROOT, 0, name);
    if (is_within(at->home, start))
        seek_below(m, PATH_HOME, name);
    else if (is_within(start, at->home))
        seek_name(m, PATH_HOME, at->home.length, name);
    if ((m->effects & PG_EFFECT_DELETE) && same_text(start, at->worktree))
        seek_below(m, PATH_ANYWHERE, name);
}

void pg_match_path(judge *j, value path, const anchors *at, unsigned effects, unsigned how,
                   value word) {
    matcher m; /* its lists are too long to clear */
    m.j = j;
    m.policy = j->policy;
    bool rooted = path.text[0] == '/';
    m.path = rooted ? path : pg_concat(j, LITERAL("/"), path);
    m.path.length -= path.length == 1 && rooted; /* the root has no components */
    m.word = word;
    m.effects = effects;
    m.how = how;
    m.count = m.floating_count = 0;
    /* From the most particular anchor to the least, as the first of equal rules is reported. */
    bool inside = rooted && visit_anchor(&m, PATH_WORKTREE, at->worktree);
    enter(&m, PATH_ANYWHERE, inside ? at->worktree.length : 0, CERTAIN | FLOATS);
    if (rooted) {
        visit_anchor(&m, PATH_HOME, at->home);
        if (!inside && concerns(&m, PATH_SCRATCH))
            visit_anchor(&m, PATH_SCRATCH, pg_scratch_folder(j, path, at));
        enter(&m, PATH_ROOT, 0, CERTAIN);
        if ((path.flags & VALUE_FOUND) && path.length > 1)
            seek_found(&m, at);
    }
    for (uint32_t i = 0; i < m.count; i++)
        if (!m.marks[i].except) {
            pg_settle_marks(j, m.marks, m.count, word);
            return;
        }
}
