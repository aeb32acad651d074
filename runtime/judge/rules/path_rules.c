/* Runs a path through the policy's trie, from each anchor that it lies under.
 *
 * A path that is itself a pattern follows every edge that it could, but an exception counts only
 * if it holds for all that the pattern matches. */
#include "judge/disk/paths.h"

enum { MAX_FLOATING = 48, MAX_LISTS = 32, LISTS_PER_NODE = 2, MAX_MARKS = 24, AIMED_PREFIX = 3 };

typedef enum {
    CERTAIN = 1, /* all that the path stands for gets here */
    FLOATS = 2   /* the node follows a `**`, and so is tried on every later component */
} arrival;

/* `at` is the slash before the next component, or the path's end. */
typedef struct {
    const char *at;
    uint32_t node;
    unsigned how;
} position;

/* A list of marks that the path has come to. */
typedef struct {
    const pg_mark *list;
    unsigned arrived;
} reached;

typedef struct {
    judge *j;
    const pg_policy *policy;
    const pg_path_node *nodes;
    const char *start, *end; /* of the path */
    const char *word;
    uint32_t flags; /* of the path */
    unsigned effects, how;
    unsigned objections;   /* the effects to which some rule in the lists objects */
    unsigned root_effects; /* those for which the rules on every path still count */
    uint32_t count, list_count, floating_count;
    reached lists[MAX_LISTS]; /* not yet among the marks */
    pg_mark marks[MAX_MARKS];
    position floating[MAX_FLOATING];
} matcher;

INLINE value path_of(const matcher *m) {
    return (value){m->start, (uint32_t)(m->end - m->start), m->flags};
}

INLINE bool concerns(const matcher *m, uint32_t node) {
    return (m->nodes[node].effects & m->effects) != 0;
}

static void collect_list(matcher *m, reached from) {
    for (const pg_mark *mark = from.list; mark->rule; mark++) {
        if (!(mark->effects & m->effects) || (mark->except && !(from.arrived & CERTAIN)) ||
            merge_mark(m->marks, m->count, *mark))
            continue;
        if (m->count < MAX_MARKS)
            m->marks[m->count++] = *mark;
        else
            pg_settle_marks(m->j, mark, 1, m->word);
    }
}

APART void collect_lists(matcher *m) {
    for (const reached *from = m->lists, *end = from + m->list_count; from < end; from++)
        collect_list(m, *from);
    m->list_count = 0;
}

/* Most paths meet only exceptions, so the lists are read once some rule objects. */
INLINE void collect(matcher *m, uint32_t list, unsigned arrived) {
    m->objections |= m->policy->marks[list].objects;
    m->lists[m->list_count++] = (reached){&m->policy->marks[list], arrived};
}

static void visit(matcher *m, uint32_t id, const char *at, unsigned arrived);

INLINE void follow_key(matcher *m, uint32_t scope_id, const char *name, size_t length,
                       const char *end, unsigned arrived) {
    const pg_key *key = pg_find_key(m->policy, scope_id, name, length);
    if (key)
        visit(m, key->target, end, arrived);
}

static inline bool plainly_differ(char a, char b) {
    return a != b && is_plain(a) && is_plain(b);
}

APART void follow_wild(matcher *m, uint32_t node, value name, const char *end, unsigned arrived) {
    for (const pg_edge *edge = &m->policy->edges[m->nodes[node].wild]; edge->glob; edge++)
        if (concerns(m, edge->node) && pg_fits(m->policy, edge->glob, name))
            visit(m, edge->node, end, arrived);
}

/* The lengths of the children that a component could fit, by each of its ends. */
typedef struct {
    const pg_hint *head, *tail;
} hint_pair;

INLINE hint_pair hints_for(const pg_hint *hints, uint64_t mask, uint32_t node, const char *name,
                           size_t length) {
    return (hint_pair){&hints[pg_hint_row(node, HINT_HEAD, name, mask)],
                       &hints[pg_hint_row(node, HINT_TAIL, name + length - 2, mask)]};
}

INLINE bool may_be_name(hint_pair hint, size_t length) {
    return (hint.tail->names & pg_length_bit(length)) != 0;
}

INLINE bool may_have_affix(hint_pair hint, size_t length) {
    uint32_t lengths = hint.head->affixes | hint.tail->affixes;
    return lengths && first_mark(lengths) <= length;
}

/* Tries the keys of these lengths at one end of the name. An affix is hinted at both its ends. */
INLINE void follow_affixes(matcher *m, uint32_t node, pg_key_kind kind, uint32_t lengths,
                           value name, const char *end, unsigned arrived) {
    for (lengths &= ~(uint32_t)HINT_WILD; lengths; lengths &= lengths - 1) {
        size_t length = first_mark(lengths);
        const char *text = kind == KEY_PATH_PREFIX ? name.text : name.text + name.length - length;
        const char *pair = kind == KEY_PATH_PREFIX ? text + length - 2 : text;
        size_t row = pg_hint_row(node, HINT_INNER, pair, m->policy->hint_mask);
        if (m->policy->hints[row].names >> length & 1)
            follow_key(m, PG_SCOPE(kind, node), text, length, end, arrived);
    }
}

APART void follow_globs(matcher *m, uint32_t node, const char *end, size_t length,
                        unsigned arrived) {
    hint_pair hint = hints_for(m->policy->hints, m->policy->hint_mask, node, end - length, length);
    uint32_t fitting = length < PG_LONGEST_AFFIX ? (2u << length) - 1 : UINT32_MAX;
    value name = to_lower_text(m->j, (value){end - length, (uint32_t)length, 0});
    follow_affixes(m, node, KEY_PATH_PREFIX, hint.head->affixes & fitting, name, end, arrived);
    follow_affixes(m, node, KEY_PATH_SUFFIX, hint.tail->affixes & fitting, name, end, arrived);
    if (((hint.head->affixes | hint.tail->affixes) & HINT_WILD) || m->nodes[node].unhinted)
        follow_wild(m, node, name, end, arrived);
}

APART void follow_name(matcher *m, uint32_t node, const char *end, size_t length,
                       unsigned arrived) {
    const char *name = to_lower_text(m->j, (value){end - length, (uint32_t)length, 0}).text;
    follow_key(m, PG_SCOPE(KEY_PATH_NAME, node), name, length, end, arrived);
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
APART void follow_pattern(matcher *m, position from, const char *end) {
    judge *j = m->j;
    value pattern = {from.at + 1, (uint32_t)(end - from.at - 1), 0};
    bool floats = from.how & FLOATS, dotted = pattern.text[0] == '.';
    if (pattern.length > PG_MAX_NAME || (floats && pattern.text[0] == '*') ||
        !pg_has_wildcard(pattern))
        return;
    if (floats && !dotted && pattern.text[0] != '[' && plain_prefix(pattern) < AIMED_PREFIX &&
        has_byte(pattern, '*'))
        return;
    bool dots = dotted || (j->state->options & SHELL_DOTGLOB) || (m->flags & VALUE_DEEP);
    pattern = pg_lower(j, pattern);
    for (const pg_edge *edge = &m->policy->edges[m->nodes[from.node].edges]; edge->glob; edge++) {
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

/* Tries the component after `at` on the node's children, and returns where it ends. Hints cannot
 * speak for a pattern, nor for all of an unhinted node's children. */
INLINE const char *step(matcher *m, uint32_t node, const char *at, unsigned arrived, bool hinted) {
    const char *end = component_end(at, m->end);
    size_t length = (size_t)(end - at - 1);
    hint_pair hint = hints_for(m->policy->hints, m->policy->hint_mask, node, at + 1, length);
    if (may_be_name(hint, length))
        follow_name(m, node, end, length, arrived & CERTAIN);
    if (may_have_affix(hint, length) || (!hinted && m->nodes[node].unhinted))
        follow_globs(m, node, end, length, arrived & CERTAIN);
    if (!hinted && (m->flags & VALUE_PATTERN))
        follow_pattern(m, (position){at, node, arrived}, end);
    return end;
}

/* The children of a floating node are tried on each later component too. */
APART void visit_children(matcher *m, uint32_t node, const char *at, unsigned arrived) {
    do
        at = step(m, node, at, arrived, false);
    while ((arrived & FLOATS) && at < m->end);
}

/* Whether the component after `at` begins as some child does, or is a pattern. */
INLINE bool may_go_on(const matcher *m, const pg_path_node *node, const char *at,
                      unsigned arrived) {
    if (node->initials >> PG_FIRST_END(at[1]) & 1)
        return true;
    return ((arrived & FLOATS) || (m->flags & VALUE_PATTERN)) && node->edges;
}

/* The path ends at the node. */
INLINE void arrive(matcher *m, const pg_path_node *node, unsigned arrived) {
    if (node->here)
        collect(m, node->here, arrived);
    if ((m->how & PATH_TREE) && !(arrived & FLOATS))
        collect(m, node->below, 0);
}

INLINE bool needs_preparing(const matcher *m, const pg_path_node *node) {
    return node->deep || m->list_count > MAX_LISTS - LISTS_PER_NODE;
}

/* Visits what floats from the node, and makes room for its lists. */
APART void prepare(matcher *m, const pg_path_node *node, const char *at, unsigned arrived) {
    if (node->deep)
        enter_floating(m, (position){at, node->deep, arrived | FLOATS});
    if (m->list_count > MAX_LISTS - LISTS_PER_NODE)
        collect_lists(m);
}

/* Collects the node's marks; those on all below it, only for the effects in `under`. Returns
 * whether the path goes on to its children. */
INLINE bool pass(matcher *m, const pg_path_node *node, const char *at, unsigned arrived,
                 unsigned under) {
    if (at >= m->end) {
        arrive(m, node, arrived);
        return false;
    }
    if (under & m->effects)
        collect(m, node->under, arrived);
    return may_go_on(m, node, at, arrived);
}

INLINE bool enter(matcher *m, const pg_path_node *node, const char *at, unsigned arrived,
                  unsigned under) {
    if (!(node->effects & m->effects))
        return false;
    if (needs_preparing(m, node))
        prepare(m, node, at, arrived);
    return pass(m, node, at, arrived, under);
}

/* There is room for its lists, and what floats from it has been visited. */
static void visit_node(matcher *m, uint32_t id, const char *at, unsigned arrived) {
    if (pass(m, &m->nodes[id], at, arrived, m->nodes[id].under_effects))
        visit_children(m, id, at, arrived);
}

APART void visit_prepared(matcher *m, uint32_t id, const char *at, unsigned arrived) {
    prepare(m, &m->nodes[id], at, arrived);
    visit_node(m, id, at, arrived);
}

static void visit(matcher *m, uint32_t id, const char *at, unsigned arrived) {
    if (!concerns(m, id))
        return;
    if (needs_preparing(m, &m->nodes[id]))
        visit_prepared(m, id, at, arrived);
    else
        visit_node(m, id, at, arrived);
}

/* Every path floats through this node, so its loop is a copy that knows the usual case. */
INLINE void visit_anywhere(matcher *m, const char *at) {
    const pg_path_node *node = &m->nodes[PATH_ANYWHERE];
    if (!enter(m, node, at, CERTAIN | FLOATS, node->under_effects))
        return;
    if (node->unhinted || (m->flags & VALUE_PATTERN))
        visit_children(m, PATH_ANYWHERE, at, CERTAIN | FLOATS);
    else
        while ((at = step(m, PATH_ANYWHERE, at, CERTAIN, true)) < m->end)
            ;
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
    value path = path_of(m);
    uint32_t reach = NOT_FOUND;
    if (folder.length && (path.flags & VALUE_PATTERN))
        reach = pattern_reach(path, folder);
    else if (folder.length && (path.length == 0 || is_within(folder, path)))
        reach = path.length + 1;
    if (reach <= path.length || (reach != NOT_FOUND && (m->how & PATH_TREE)))
        visit(m, anchor, m->start + reach, 0);
}

INLINE void enter_anchor(matcher *m, uint32_t anchor, const char *at) {
    const pg_path_node *node = &m->nodes[anchor];
    if (at < m->end)
        m->root_effects &= node->root_effects;
    if (enter(m, node, at, CERTAIN, node->under_effects))
        visit_children(m, anchor, at, CERTAIN);
}

/* `inside`: the path is plainly at or below the anchor. */
INLINE void visit_anchor(matcher *m, uint32_t anchor, value path, value folder, bool inside) {
    if (inside)
        enter_anchor(m, anchor, path.text + (folder.length > 1 ? folder.length : 0));
    else if ((m->how & PATH_TREE) || (m->flags & VALUE_PATTERN))
        approach_anchor(m, anchor, folder);
}

/* Tries the path's last name on the node and on every node below it. */
static void seek_below(matcher *m, uint32_t id, value name) {
    const pg_policy *policy = m->policy;
    size_t row = pg_hint_row(id, HINT_TAIL, m->end - 2, policy->hint_mask);
    spend(m->j, 1);
    if (policy->hints[row].names & pg_length_bit(name.length))
        follow_key(m, PG_SCOPE(KEY_PATH_NAME, id), name.text, name.length, m->end, 0);
    for (const pg_edge *edge = &policy->edges[policy->path_nodes[id].edges]; edge->glob; edge++)
        if (policy->path_nodes[edge->node].edges && concerns(m, edge->node))
            seek_below(m, edge->node, name);
}

/* Follows the path's folder from the node, and seeks its last name below that. */
static void seek_name(matcher *m, uint32_t node, uint32_t at, value name) {
    value path = path_of(m);
    for (uint32_t end; (end = find_byte(path, at + 1, '/')) < path.length; at = end) {
        const pg_key *key = pg_lookup(m->policy, PG_SCOPE(KEY_PATH_NAME, node),
                                      pg_lower(m->j, slice(path, at + 1, end)));
        if (!key)
            return;
        node = key->target;
    }
    seek_below(m, node, name);
}

/* A search by name reaches the files of that name that rules place below its start. Rules that
 * float count only against deleting: most files named config.json are nobody's secret. */
APART void seek_found(matcher *m, const anchors *at) {
    value name = pg_lower(m->j, pg_basename(path_of(m)));
    if (pg_has_wildcard(name) || (name.flags & VALUE_UNKNOWN))
        return;
    value start = pg_dirname(path_of(m));
    seek_name(m, PATH_ROOT, 0, name);
    if (is_within(at->home, start))
        seek_below(m, PATH_HOME, name);
    else if (is_within(start, at->home))
        seek_name(m, PATH_HOME, at->home.length, name);
    if ((m->effects & PG_EFFECT_DELETE) && same_text(start, at->worktree))
        seek_below(m, PATH_ANYWHERE, name);
}

void pg_match_path(judge *j, value path, const anchors *at, unsigned effects, unsigned how,
                   const char *word) {
    matcher m; /* its lists are too long to clear */
    m.j = j;
    m.policy = j->policy;
    m.nodes = j->policy->path_nodes;
    m.word = word;
    m.flags = path.flags;
    m.effects = effects;
    m.how = how;
    m.objections = m.count = m.list_count = m.floating_count = 0;
    m.root_effects = how & PATH_BY_NAME ? 0 : m.nodes[PATH_ROOT].under_effects;
    bool is_rooted = path.text[0] == '/';
    if (!is_rooted)
        path = is_plain_unknown(path) ? LITERAL("/\xff") : pg_concat(j, LITERAL("/"), path);
    else if (path.length == 1) /* the root has no components */
        path.length = 0;
    m.start = path.text;
    m.end = path.text + path.length;
    /* From the most particular anchor to the least, as the first of equal rules is reported. */
    bool inside = is_rooted && is_within(path, at->worktree);
    if (is_rooted)
        visit_anchor(&m, PATH_WORKTREE, path, at->worktree, inside);
    visit_anywhere(&m, path.text + (inside ? at->worktree.length : 0));
    if (is_rooted) {
        /* A worktree that shares HOME's text is the longer of the two. */
        visit_anchor(&m, PATH_HOME, path, at->home,
                     (inside && at->worktree.text == at->home.text) || is_within(path, at->home));
        if (!inside && concerns(&m, PATH_SCRATCH)) {
            value scratch = pg_scratch_folder(j, path, at);
            visit_anchor(&m, PATH_SCRATCH, path, scratch, scratch.length);
        }
        if (enter(&m, &m.nodes[PATH_ROOT], path.text, CERTAIN, m.root_effects))
            visit_children(&m, PATH_ROOT, path.text, CERTAIN);
        if ((m.flags & VALUE_FOUND) && path.length)
            seek_found(&m, at);
    }
    if (m.objections & effects) {
        collect_lists(&m);
        pg_settle_marks(j, m.marks, m.count, word);
    }
}
