/* Runs a path through the policy's trie, from each anchor that it lies under.
 *
 * A path that is itself a pattern follows every edge that it could, but an exception counts only
 * if it holds for all that the pattern matches. */
#include "paths.h"

enum { MAX_ACTIVE = 48, MAX_MARKS = 24, MAX_AFFIX = 31, AIMED_PREFIX = 3 };

typedef struct {
    uint32_t node;
    bool certain;
    bool floats; /* it follows a `**`, and so stays for every later component */
} position;

typedef struct {
    position at[MAX_ACTIVE];
    uint32_t count;
} positions;

typedef struct {
    judge *j;
    unsigned effects, how;
    value word;
    uint32_t count;
    pg_mark marks[MAX_MARKS];
} matcher;

static void collect(matcher *m, uint32_t list, bool certain) {
    for (const pg_mark *mark = &m->j->policy->marks[list]; mark->rule; mark++) {
        if (!(mark->effects & m->effects) || (mark->except && !certain))
            continue;
        uint32_t i = 0;
        while (i < m->count &&
               (m->marks[i].rule != mark->rule || m->marks[i].except != mark->except))
            i++;
        if (i < m->count)
            continue;
        if (m->count < MAX_MARKS)
            m->marks[m->count++] = *mark;
        else
            pg_settle_marks(m->j, mark, 1, m->word);
    }
}

static void activate(matcher *m, positions *set, position p) {
    const pg_path_node *node = &m->j->policy->path_nodes[p.node];
    if (!(node->effects & m->effects))
        return;
    uint32_t i = 0;
    while (i < set->count && set->at[i].node != p.node)
        i++;
    if (i == MAX_ACTIVE)
        pg_stop_at_limit(m->j, "A path fits the start of more than 48 globs at once.");
    if (i == set->count)
        set->at[set->count++] = p;
    else
        set->at[i].certain |= p.certain;
    if (node->deep)
        activate(m, set, (position){node->deep, p.certain, true});
}

static void follow_key(matcher *m, positions *next, uint32_t scope_id, value name, bool certain) {
    const pg_key *key = pg_lookup(m->j->policy, scope_id, name);
    if (key)
        activate(m, next, (position){key->target, certain, false});
}

/* Follows the edges that the name's own text fits. */
static void follow_text(matcher *m, positions *next, position from, value name) {
    const pg_policy *policy = m->j->policy;
    const pg_path_node *node = &policy->path_nodes[from.node];
    uint32_t fitting = name.length < MAX_AFFIX ? (2u << name.length) - 1 : UINT32_MAX;
    if (node->first_bytes & PG_BYTE_BIT(to_lower(name.text[0]))) {
        name = pg_lower(m->j, name);
        follow_key(m, next, PG_SCOPE(KEY_PATH_NAME, from.node), name, from.certain);
        for (uint32_t left = node->prefix_lengths & fitting; left; left &= left - 1)
            follow_key(m, next, PG_SCOPE(KEY_PATH_PREFIX, from.node),
                       (value){name.text, (uint32_t)__builtin_ctz(left), 0}, from.certain);
    }
    if (node->last_bytes & PG_BYTE_BIT(to_lower(last_byte(name)))) {
        name = pg_lower(m->j, name);
        for (uint32_t left = node->suffix_lengths & fitting; left; left &= left - 1) {
            uint32_t length = (uint32_t)__builtin_ctz(left);
            follow_key(m, next, PG_SCOPE(KEY_PATH_SUFFIX, from.node),
                       (value){name.text + name.length - length, length, 0}, from.certain);
        }
    }
    for (const pg_edge *edge = &policy->edges[node->wild]; edge->glob; edge++)
        if (pg_fits(policy, edge->glob, name))
            activate(m, next, (position){edge->node, from.certain, false});
}

static uint32_t plain_prefix(value glob) {
    uint32_t length = 0;
    while (length < glob.length && !strchr("*?[", glob.text[length]))
        length++;
    return length;
}

/* Whether some name fits both. Tried with the rule's shortest name, and with the pattern's own
 * tail after the rule's fixed start: `.e*` meets `.env.*`, and `id_*.bak` meets `id_rsa*`. */
static bool could_meet(judge *j, value pattern, value glob) {
    uint32_t fixed = plain_prefix(glob);
    if (pg_glob(pattern, pg_replace(j, glob, LITERAL("*"), EMPTY_VALUE), false))
        return true;
    if (fixed == glob.length || last_byte(glob) != '*')
        return false;
    for (uint32_t end = 1; end <= pattern.length; end++)
        if (pattern.text[0] != '*' && pg_glob(slice(pattern, 0, end), slice(glob, 0, fixed), false))
            return true;
    return false;
}

/* `*` and `*.json` could name a secret in any folder, but refusing them would stop all work. So a
 * rule that floats counts only against a pattern that aims at it, as `.e*` or `id_*` does. */
static void follow_pattern(matcher *m, positions *next, position from, value pattern) {
    judge *j = m->j;
    bool dotted = pattern.text[0] == '.';
    bool dotglob = (j->state->options & SHELL_DOTGLOB) != 0;
    bool aimed = dotted || pattern.text[0] == '[' || plain_prefix(pattern) >= AIMED_PREFIX ||
                 !has_byte(pattern, '*');
    if (pattern.length > PG_MAX_NAME || (from.floats && !aimed))
        return;
    pattern = pg_lower(j, pattern);
    const pg_edge *edge = &j->policy->edges[j->policy->path_nodes[from.node].edges];
    for (; edge->glob; edge++) {
        value glob = name_text(j->policy, edge->glob);
        char *mark = j->memory.next;
        if ((glob.text[0] != '.' || dotted || dotglob || (pattern.flags & VALUE_DEEP)) &&
            !(from.floats && glob.text[0] == '*' && dotted) && could_meet(j, pattern, glob))
            activate(m, next, (position){edge->node, false, false});
        release(j, mark);
    }
}

static void step(matcher *m, const positions *now, positions *next, value name) {
    bool is_pattern = (name.flags & VALUE_PATTERN) && pg_has_wildcard(name);
    next->count = 0;
    for (uint32_t i = 0; i < now->count; i++) {
        position from = now->at[i];
        uint32_t under = m->j->policy->path_nodes[from.node].under;
        if (under && !(from.node == PATH_ROOT && (m->how & PATH_BY_NAME)))
            collect(m, under, from.certain);
        if (from.floats)
            activate(m, next, from);
        follow_text(m, next, from, name);
        if (is_pattern)
            follow_pattern(m, next, from, name);
    }
}

/* `rest` is what follows the anchor in the path. */
static void run(matcher *m, position anchor, value rest) {
    positions sets[2], *now = &sets[0], *next = &sets[1];
    now->count = 0;
    activate(m, now, anchor);
    for (uint32_t at = 0, end; now->count && at < rest.length; at = end + 1) {
        end = find_byte(rest, at, '/');
        if (end == at)
            continue;
        step(m, now, next, (value){rest.text + at, end - at, rest.flags});
        positions *done = now;
        now = next;
        next = done;
    }
    for (uint32_t i = 0; i < now->count; i++) {
        const pg_path_node *node = &m->j->policy->path_nodes[now->at[i].node];
        if (node->here)
            collect(m, node->here, now->at[i].certain);
        if ((m->how & PATH_TREE) && !now->at[i].floats)
            collect(m, node->below, false);
    }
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

static void run_anchor(matcher *m, uint32_t anchor, value folder, value path) {
    if (folder.length == 0 || !(m->j->policy->path_nodes[anchor].effects & m->effects))
        return;
    bool certain = is_within(path, folder);
    uint32_t reach = certain ? folder.length : NOT_FOUND;
    if (!certain && (path.flags & VALUE_PATTERN))
        reach = pattern_reach(path, folder);
    else if (!certain && is_within(folder, path))
        reach = path.length + 1;
    if (reach <= path.length)
        run(m, (position){anchor, certain, false}, after(path, reach));
    else if (reach != NOT_FOUND && (m->how & PATH_TREE))
        run(m, (position){anchor, false, false}, EMPTY_VALUE);
}

void pg_match_path(judge *j, value path, const anchors *at, unsigned effects, unsigned how,
                   value word) {
    matcher m;
    m.j = j;
    m.effects = effects;
    m.how = how;
    m.word = word;
    m.count = 0;
    /* From the most particular anchor to the least, as the first of equal rules is reported. */
    run_anchor(&m, PATH_WORKTREE, at->worktree, path);
    bool inside = is_within(path, at->worktree);
    run(&m, (position){PATH_ANYWHERE, true, true},
        inside ? after(path, at->worktree.length) : path);
    if (path.text[0] == '/') {
        run_anchor(&m, PATH_HOME, at->home, path);
        if (!inside && (j->policy->path_nodes[PATH_SCRATCH].effects & effects))
            run_anchor(&m, PATH_SCRATCH, pg_scratch_folder(j, path, at), path);
        run(&m, (position){PATH_ROOT, true, false}, path);
    }
    if (m.count)
        pg_settle_marks(j, m.marks, m.count, word);
}
