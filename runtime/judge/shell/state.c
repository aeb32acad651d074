/* The bindings' trie, and merging states after a branch. */
#include "core/hash.h"
#include "judge/judge.h"

enum { FANOUT = 4, BITS = 2 };

typedef struct {
    trie node;
    const trie *child[FANOUT];
} branch;

binding *pg_new_binding(judge *j, value name, uint32_t count) {
    binding *entry = take(j, sizeof *entry + count * sizeof *entry->each);
    *entry = (binding){.count = count, .name = name, .hash = pg_hash_text(as_text(name), 0)};
    keep(j);
    return entry;
}

binding *pg_bind_values(judge *j, value name, const value *items, uint32_t count) {
    binding *entry = pg_new_binding(j, name, 1);
    entry->each[0] = (possibility){.items = items, .count = count, .kind = HOLDS_VALUES};
    return entry;
}

binding *pg_bind_scalar(judge *j, value name, value item) {
    value *copy = take(j, sizeof *copy);
    *copy = item;
    return pg_bind_values(j, name, copy, 1);
}

binding *pg_bind_inherited(judge *j, value name) {
    binding *entry = pg_new_binding(j, name, 1);
    entry->each[0] = (possibility){.kind = HOLDS_INHERITED};
    return entry;
}

state *pg_change_state(judge *j) {
    state *copy = take(j, sizeof *copy);
    *copy = *j->walk.state;
    keep(j);
    j->walk.state = copy;
    return copy;
}

static unsigned way(uint64_t hash, unsigned shift) {
    return (unsigned)(hash >> shift) % FANOUT;
}

/* A lone binding counts as a branch that holds only it. */
static const trie *child(const trie *node, unsigned index, unsigned shift) {
    if (!node || node->is_branch)
        return node ? ((const branch *)node)->child[index] : NULL;
    return way(((const binding *)node)->hash, shift) == index ? node : NULL;
}

const binding *pg_trie_find(const trie *root, value name) {
    if (!root)
        return NULL;
    uint64_t hash = pg_hash_text(as_text(name), 0);
    for (unsigned shift = 0; root && root->is_branch; shift += BITS)
        root = child(root, way(hash, shift), shift);
    const binding *entry = (const binding *)root;
    return entry && same_text(entry->name, name) ? entry : NULL;
}

static const trie *store_branch(judge *j, const branch *made) {
    branch *copy = take(j, sizeof *copy);
    *copy = *made;
    keep(j);
    return &copy->node;
}

static void check_depth(judge *j, unsigned shift) {
    if (shift >= 64)
        pg_stop_at_limit(j, "Two names in the command have the same hash.");
}

static const trie *put(judge *j, const trie *node, const binding *entry, unsigned shift) {
    if (!node || (!node->is_branch && same_text(((const binding *)node)->name, entry->name)))
        return &entry->node;
    check_depth(j, shift);
    branch made = {.node = {true}};
    for (unsigned i = 0; i < FANOUT; i++)
        made.child[i] = child(node, i, shift);
    unsigned index = way(entry->hash, shift);
    made.child[index] = put(j, made.child[index], entry, shift + BITS);
    return store_branch(j, &made);
}

const trie *pg_trie_put(judge *j, const trie *root, const binding *entry) {
    return put(j, root, entry, 0);
}

bool pg_trie_any(judge *j, const trie *root, bool (*test)(judge *, const binding *, const void *),
                 const void *argument) {
    if (!root || !root->is_branch)
        return root && test(j, (const binding *)root, argument);
    spend(j, 1);
    for (unsigned i = 0; i < FANOUT; i++)
        if (pg_trie_any(j, child(root, i, 0), test, argument))
            return true;
    return false;
}

static bool same_possibility(judge *j, const possibility *a, const possibility *b) {
    if (a->kind != b->kind || a->count != b->count)
        return false;
    if (a->kind == HOLDS_FUNCTION)
        return a->function->body == b->function->body;
    if (a->items == b->items || a->kind != HOLDS_VALUES)
        return a->items == b->items;
    for (uint32_t i = 0; i < a->count; i++) {
        spend(j, 1 + a->items[i].length / BYTES_PER_STEP);
        if (a->items[i].flags != b->items[i].flags || !same_text(a->items[i], b->items[i]))
            return false;
    }
    return true;
}

static bool is_possible(judge *j, const binding *entry, const possibility *one) {
    for (uint32_t i = 0; i < entry->count; i++)
        if (same_possibility(j, &entry->each[i], one))
            return true;
    return false;
}

uint32_t pg_taints_of(const binding *entry) {
    uint32_t taints = 0;
    for (uint32_t i = 0; i < entry->count; i++)
        for (uint32_t k = 0; entry->each[i].kind == HOLDS_VALUES && k < entry->each[i].count; k++)
            taints |= entry->each[i].items[k].flags & TAINTS;
    return taints;
}

static bool holds_function(const binding *entry) {
    for (uint32_t i = 0; i < entry->count; i++)
        if (entry->each[i].kind == HOLDS_FUNCTION)
            return true;
    return false;
}

static uint32_t count_new(judge *j, const binding *a, const binding *b) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < b->count; i++)
        count += !is_possible(j, a, &b->each[i]);
    return count;
}

/* Of a parent's binding and its child's, the child may never have seen the first. */
static const binding *or_inherited(judge *j, const binding *entry) {
    binding *inherited = pg_bind_inherited(j, entry->name);
    inherited->shell = entry->shell;
    inherited->attributes = entry->attributes;
    return pg_unite(j, entry, inherited, false);
}

const binding *pg_unite(judge *j, const binding *a, const binding *b, bool widen) {
    if (a == b)
        return a;
    a = a ? a : pg_bind_inherited(j, b->name);
    b = b ? b : pg_bind_inherited(j, a->name);
    uint8_t attributes = a->attributes | b->attributes;
    if ((a->attributes ^ b->attributes) & NAME_EXPORTED)
        attributes |= NAME_MAY_STAY;
    if (a->shell != b->shell && (attributes & (NAME_EXPORTED | NAME_MAY_STAY)) != NAME_EXPORTED)
        b = or_inherited(j, b);
    uint16_t shell = a->shell > b->shell ? a->shell : b->shell;
    uint32_t added = count_new(j, a, b);
    if (added && (widen || a->count + added > MAX_POSSIBILITIES) && !holds_function(b)) {
        uint32_t flags = VALUE_SPREAD | pg_taints_of(a) | pg_taints_of(b);
        b = pg_bind_scalar(j, a->name, with_flags(UNKNOWN_VALUE, flags));
        added = count_new(j, a, b);
    }
    if (!added && attributes == a->attributes && shell == a->shell)
        return a;
    binding *both = pg_new_binding(j, a->name, a->count + added);
    both->attributes = attributes;
    both->shell = shell;
    memcpy(both->each, a->each, a->count * sizeof *a->each);
    for (uint32_t i = 0, count = a->count; i < b->count; i++)
        if (!is_possible(j, a, &b->each[i]))
            both->each[count++] = b->each[i];
    return both;
}

static bool are_one_name(const trie *a, const trie *b) {
    if ((a && a->is_branch) || (b && b->is_branch))
        return false;
    return !a || !b || same_text(((const binding *)a)->name, ((const binding *)b)->name);
}

/* `known` is a trie that `a` has taken in already. */
static const trie *merge_tries(judge *j, const trie *a, const trie *b, const trie *known,
                               unsigned shift, bool widen) {
    if (a == b || b == known)
        return a;
    spend(j, 1);
    if (are_one_name(a, b))
        return &pg_unite(j, (const binding *)a, (const binding *)b, widen)->node;
    check_depth(j, shift);
    branch made = {.node = {true}};
    bool changed = false;
    for (unsigned i = 0; i < FANOUT; i++) {
        const trie *before = child(a, i, shift);
        made.child[i] =
            merge_tries(j, before, child(b, i, shift), child(known, i, shift), shift + BITS, widen);
        changed |= made.child[i] != before;
    }
    return changed ? store_branch(j, &made) : a;
}

static const state *merge_states(judge *j, const state *a, const state *b, const state *known,
                                 bool widen) {
    state both = {
        .folder = pg_unite_folders(j, a->folder, b->folder, widen),
        .previous_folder = pg_unite_folders(j, a->previous_folder, b->previous_folder, widen),
        .variables = merge_tries(j, a->variables, b->variables, known->variables, 0, widen),
        .functions = merge_tries(j, a->functions, b->functions, known->functions, 0, widen),
        .shell = a->shell,
        /* A failure is sure to end the script only if both ways say so. */
        .options =
            (uint8_t)((a->options & b->options) | ((a->options | b->options) & ~SHELL_ERREXIT))};
    if (both.folder == a->folder && both.previous_folder == a->previous_folder &&
        both.variables == a->variables && both.functions == a->functions &&
        both.options == a->options)
        return a;
    state *copy = take(j, sizeof *copy);
    *copy = both;
    keep(j);
    return copy;
}

const state *pg_merge_states(judge *j, const state *a, const state *b) {
    return merge_states(j, a, b, a, false);
}

const state *pg_widen(judge *j, const state *a, const state *b) {
    return merge_states(j, a, b, a, true);
}

void pg_gather_state(judge *j, state_union *into, const state *s) {
    into->all = merge_states(j, into->all, s, into->last, false);
    into->last = s;
}
