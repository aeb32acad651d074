/* Runs an effect's path through the policy's trie, from each anchor that it lies under.
 *
 * A path that is itself a pattern follows every edge that it could, but an exception counts only
 * if it holds for all that the pattern matches. */
#include "judge/disk/disk.h"

enum { MAX_FLOATING = 48, MAX_MARKS = 24, AIMED_PREFIX = 3 };

typedef enum {
    CERTAIN = 1, /* all that the path stands for gets here */
    FLOATS = 2   /* the node follows a `**`, and so is tried on every later component */
} arrival;

typedef struct {
    uint32_t node;
    uint32_t at; /* the slash before the next component, or the path's length */
    unsigned arrived;
} position;

typedef struct {
    judge *j;
    const effect *effect;
    value path;    /* the root is empty */
    value lowered; /* the same, as the trie's names are written */
    uint32_t mark_count, floating_count;
    pg_mark marks[MAX_MARKS];
    position floating[MAX_FLOATING];
} matcher;

static const pg_path_node *node_at(const matcher *m, uint32_t node) {
    return &m->j->policy->path_nodes[node];
}

static bool concerns(const matcher *m, uint32_t node) {
    return (node_at(m, node)->effects & m->effect->actions) != 0;
}

static void collect(matcher *m, uint32_t list, unsigned arrived) {
    for (const pg_mark *mark = &m->j->policy->marks[list]; mark->rule; mark++) {
        if (!(mark->effects & m->effect->actions) || (mark->except && !(arrived & CERTAIN)) ||
            pg_merge_mark(m->marks, m->mark_count, *mark))
            continue;
        if (m->mark_count < MAX_MARKS)
            m->marks[m->mark_count++] = *mark;
        else
            pg_apply_marks(m->j, mark, 1, m->effect->word.text);
    }
}

static void visit(matcher *m, position p);

/* `next` is the parent's node, at the end of the component. */
static void follow_key(matcher *m, pg_key_kind kind, value name, position next) {
    const pg_key *key = pg_lookup(m->j->policy, kind, next.node, name);
    if (key)
        visit(m, (position){key->target, next.at, next.arrived});
}

static void follow_affixes(matcher *m, pg_key_kind kind, uint32_t lengths, value name,
                           position next) {
    uint32_t longest = smaller(name.length, PG_LONGEST_AFFIX);
    for (uint32_t length = 1; length <= longest && lengths >> length; length++) {
        uint32_t start = kind == KEY_PATH_PREFIX ? 0 : name.length - length;
        if (lengths >> length & 1)
            follow_key(m, kind, slice(name, start, start + length), next);
    }
}

static void follow_name(matcher *m, value name, position next) {
    const pg_policy *policy = m->j->policy;
    const pg_path_node *node = node_at(m, next.node);
    if (node->openers & pg_byte_bit(name.text[0])) {
        follow_key(m, KEY_PATH_NAME, name, next);
        follow_affixes(m, KEY_PATH_PREFIX, node->prefixes, name, next);
    }
    if (node->closers & pg_byte_bit(last_byte(name)))
        follow_affixes(m, KEY_PATH_SUFFIX, node->suffixes, name, next);
    for (const pg_edge *edge = &policy->edges[node->wild]; edge->glob; edge++)
        if (concerns(m, edge->node) && pg_fits(policy, edge->glob, name))
            visit(m, (position){edge->node, next.at, next.arrived});
}

static uint32_t plain_prefix(value glob) {
    return (uint32_t)text_find_any(as_text(glob), "*?[");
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

static bool plainly_differ(char a, char b) {
    return a != b && is_plain(a) && is_plain(b);
}

/* `*` and `*.json` could name a secret in any folder, but refusing them would stop all work. So a
 * rule that floats counts only against a pattern that aims at it, as `.e*` or `id_*` does. */
static void follow_pattern(matcher *m, value pattern, position next, bool floats) {
    judge *j = m->j;
    bool dotted = pattern.text[0] == '.';
    if (pattern.length > PG_MAX_NAME || (floats && pattern.text[0] == '*') ||
        !pg_has_wildcard(pattern))
        return;
    if (floats && !dotted && pattern.text[0] != '[' && plain_prefix(pattern) < AIMED_PREFIX &&
        has_byte(pattern, '*'))
        return;
    bool dots = dotted || (j->walk.state->options & SHELL_DOTGLOB) || (m->path.flags & VALUE_DEEP);
    for (const pg_edge *edge = &j->policy->edges[node_at(m, next.node)->edges]; edge->glob;
         edge++) {
        value glob = name_value(j->policy, edge->glob);
        if (plainly_differ(pattern.text[0], glob.text[0]) ||
            plainly_differ(last_byte(pattern), last_byte(glob)))
            continue;
        arena_position taken = taken_so_far(j);
        if (concerns(m, edge->node) && (glob.text[0] != '.' || dots) &&
            !(floats && glob.text[0] == '*' && dotted) && could_meet(j, pattern, glob))
            visit(m, (position){edge->node, next.at, 0});
        release(j, taken);
    }
}

/* Tries the next component on the node's children; if the node floats, each later one too. */
static void visit_children(matcher *m, position p) {
    do {
        position next = {p.node, find_byte(m->path, p.at + 1, '/'), p.arrived & CERTAIN};
        value name = {m->lowered.text + p.at + 1, next.at - p.at - 1, 0};
        assert(name.length > 0);
        follow_name(m, name, next);
        if (m->path.flags & VALUE_PATTERN)
            follow_pattern(m, name, next, p.arrived & FLOATS);
        p.at = next.at;
    } while ((p.arrived & FLOATS) && p.at < m->path.length);
}

/* A floating node that was entered earlier in the path has seen all that it would see now. */
static void enter_floating(matcher *m, position p) {
    for (uint32_t i = 0; i < m->floating_count; i++)
        if (m->floating[i].node == p.node && m->floating[i].at <= p.at &&
            m->floating[i].arrived >= p.arrived)
            return;
    if (m->floating_count == MAX_FLOATING)
        pg_stop_at_limit(m->j, "A path fits the start of more than 48 globs with ** at once.");
    m->floating[m->floating_count++] = p;
    visit(m, p);
}

static void visit(matcher *m, position p) {
    const pg_path_node *node = node_at(m, p.node);
    if (!concerns(m, p.node))
        return;
    if (node->deep)
        enter_floating(m, (position){node->deep, p.at, p.arrived | FLOATS});
    if (p.at >= m->path.length) {
        collect(m, node->here, p.arrived);
        if ((m->effect->how & PATH_TREE) && !(p.arrived & FLOATS))
            collect(m, node->below, 0);
        return;
    }
    if (p.node != PATH_ROOT || !(m->effect->how & PATH_BY_NAME))
        collect(m, node->under, p.arrived);
    if (node->edges)
        visit_children(m, p);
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

/* The path may lie plainly at or below the anchor, reach it as a pattern, or hold it as a tree. */
static void visit_anchor(matcher *m, uint32_t anchor, value folder) {
    value path = m->path;
    if (folder.length == 0)
        return;
    if (is_within(path, folder)) {
        visit(m, (position){anchor, folder.length > 1 ? folder.length : 0, CERTAIN});
        return;
    }
    uint32_t reach = NOT_FOUND;
    if (path.flags & VALUE_PATTERN)
        reach = pattern_reach(path, folder);
    else if (path.length == 0 || is_within(folder, path))
        reach = path.length + 1;
    if (reach <= path.length || (reach != NOT_FOUND && (m->effect->how & PATH_TREE)))
        visit(m, (position){anchor, reach, 0});
}

/* Tries the path's last name on the node and on every node below it. */
static void seek_below(matcher *m, uint32_t node, value name) {
    spend(m->j, 1);
    follow_key(m, KEY_PATH_NAME, name, (position){node, m->path.length, 0});
    for (const pg_edge *edge = &m->j->policy->edges[node_at(m, node)->edges]; edge->glob; edge++)
        if (node_at(m, edge->node)->edges && concerns(m, edge->node))
            seek_below(m, edge->node, name);
}

/* Follows the path's folder from the node, and seeks its last name below that. */
static void seek_name(matcher *m, uint32_t node, uint32_t at, value name) {
    for (uint32_t end; (end = find_byte(m->path, at + 1, '/')) < m->path.length; at = end) {
        const pg_key *key =
            pg_lookup(m->j->policy, KEY_PATH_NAME, node, slice(m->lowered, at + 1, end));
        if (!key)
            return;
        node = key->target;
    }
    seek_below(m, node, name);
}

/* A search by name reaches the files of that name that rules place below its start. Rules that
 * float count only against deleting: most files named config.json are nobody's secret. */
static void seek_found(matcher *m, const anchors *at) {
    value name = pg_basename(m->lowered);
    if (pg_has_wildcard(name) || (name.flags & VALUE_UNKNOWN))
        return;
    value start = pg_dirname(m->path);
    seek_name(m, PATH_ROOT, 0, name);
    if (is_within(at->home, start))
        seek_below(m, PATH_HOME, name);
    else if (is_within(start, at->home))
        seek_name(m, PATH_HOME, at->home.length, name);
    if ((m->effect->actions & PG_EFFECT_DELETE) && same_text(start, pg_root_of(m->j, start)))
        seek_below(m, PATH_ANYWHERE, name);
}

/* From the most particular anchor to the least, as the first of equal rules is reported. */
static void visit_from_anchors(matcher *m, const anchors *at) {
    bool is_real = at == &m->j->disk.real;
    value root = is_real ? pg_root_of(m->j, m->path) : at->worktree;
    bool inside = is_within(m->path, root);
    if (inside || !is_real) {
        visit_anchor(m, PATH_WORKTREE, root);
    } else if ((m->effect->how & PATH_TREE) || (m->path.flags & VALUE_PATTERN)) {
        const word_list *roots = pg_roots(m->j);
        for (uint32_t i = 0; i < roots->count; i++)
            if (!is_within(m->path, roots->items[i]))
                visit_anchor(m, PATH_WORKTREE, roots->items[i]);
    }
    visit(m, (position){PATH_ANYWHERE, inside ? root.length : 0, CERTAIN | FLOATS});
    visit_anchor(m, PATH_HOME, at->home);
    if (!inside && concerns(m, PATH_SCRATCH))
        visit_anchor(m, PATH_SCRATCH, pg_scratch_folder(m->j, m->path, at));
    visit(m, (position){PATH_ROOT, 0, CERTAIN});
    if ((m->path.flags & VALUE_FOUND) && m->path.length)
        seek_found(m, at);
}

void pg_match_path(judge *j, const effect *e, const anchors *at) {
    assert(e->path.length > 0);
    matcher m; /* its lists are read only as far as they are filled */
    m.j = j;
    m.effect = e;
    m.mark_count = m.floating_count = 0;
    bool is_rooted = e->path.text[0] == '/';
    m.path = is_rooted ? e->path : pg_concat(j, LITERAL("/"), e->path);
    if (m.path.length == 1)
        m.path.length = 0;
    m.lowered = pg_lower(j, m.path);
    if (is_rooted)
        visit_from_anchors(&m, at);
    else
        visit(&m, (position){PATH_ANYWHERE, 0, CERTAIN | FLOATS});
    for (uint32_t i = 0; i < m.mark_count; i++)
        if (!m.marks[i].except)
            pg_note_matched_path(j, m.marks[i].rule, e->path);
    pg_apply_marks(j, m.marks, m.mark_count, e->word.text);
}
