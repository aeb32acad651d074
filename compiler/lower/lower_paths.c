/* Lowers path rules to a trie over components. A child that is a name, `name*` or `*name` is
 * reached through the perfect hash, and any other by trying its glob. */
#include "compiler/globs.h"
#include "compiler/lower/image.h"
#include "tables/hash.h"
#include <string.h>

typedef VECTOR(pg_mark) mark_list;

typedef struct trie_node {
    uint32_t index;
    const char *glob, *path;
    VECTOR(struct trie_node *) children;
    mark_list here, under, below;
    uint8_t effects;
} trie_node;

typedef struct {
    VECTOR(trie_node *) nodes;
    map children;
} trie;

static trie_node *add_node(trie *paths, const char *glob, const char *path) {
    trie_node *added = allocate(1, sizeof *added);
    *added = (trie_node){.index = (uint32_t)paths->nodes.count, .glob = glob, .path = path};
    PUSH(paths->nodes, added);
    return added;
}

static trie_node *child_of(trie *paths, trie_node *parent, const char *glob) {
    trie_node *child = map_get(&paths->children, parent->index, glob);
    if (!child) {
        const char *above = parent->index == PATH_ROOT ? "" : parent->path;
        child = add_node(paths, glob, format("%s/%s", above, glob));
        map_put(&paths->children, parent->index, glob, child);
        PUSH(parent->children, child);
    }
    return child;
}

/* A rule's marks arrive together, so a repeat can only be the last. */
static void add_mark(mark_list *marks, pg_mark mark) {
    const pg_mark *last = marks->count ? &marks->items[marks->count - 1] : NULL;
    if (!last || last->rule != mark.rule || last->except != mark.except)
        PUSH(*marks, mark);
}

static void add_pattern(trie *paths, const rule *subject, const pattern *glob) {
    const strings *components = &glob->path.components;
    pg_mark mark = {.rule = subject->index, .effects = subject->effects, .except = glob->except};
    trie_node *at = paths->nodes.items[glob->path.anchor];
    for (size_t i = 0; i < components->count; i++) {
        at->effects |= mark.effects;
        if (!mark.except && subject->decision != PG_ALLOW)
            add_mark(&at->below, mark);
        if (i + 1 == components->count && strcmp(components->items[i], "**") == 0) {
            add_mark(&at->under, mark);
            return;
        }
        at = child_of(paths, at, components->items[i]);
    }
    at->effects |= mark.effects;
    add_mark(&at->here, mark);
}

static pg_hint *hint_for(const image *out, pg_hint *hints, const trie_node *parent, pg_hint_end end,
                         const char *pair) {
    return &hints[pg_hint_row(parent->index, end, pair, out->head.hint_mask)];
}

/* False if neither end of the glob is plain. */
static bool hint_wild(const image *out, pg_hint *hints, const trie_node *parent, const char *glob) {
    size_t length = strlen(glob);
    if (length < 2)
        return false;
    const char *end = glob + length - 2;
    if (strcspn(glob, "*?[\\") >= 2)
        hint_for(out, hints, parent, HINT_HEAD, glob)->affixes |= HINT_WILD;
    else if (strcspn(end, "*?]\\") == 2)
        hint_for(out, hints, parent, HINT_TAIL, end)->affixes |= HINT_WILD;
    else
        return false;
    return true;
}

/* False if no key can reach the child. */
static bool key_child(image *out, pg_hint *hints, const trie_node *parent, const trie_node *child) {
    size_t length = strlen(child->glob);
    const char *name = glob_literal(child->glob, length);
    pg_key_kind kind = KEY_PATH_NAME;
    if (!name && child->glob[0] == '*') {
        name = glob_literal(child->glob + 1, length - 1);
        kind = KEY_PATH_SUFFIX;
    } else if (!name && child->glob[length - 1] == '*') {
        name = glob_literal(child->glob, length - 1);
        kind = KEY_PATH_PREFIX;
    }
    length = name ? strlen(name) : 0;
    if (!length ||
        (kind != KEY_PATH_NAME && (length < PG_SHORTEST_AFFIX || length > PG_LONGEST_AFFIX)))
        return false;
    uint32_t bit = pg_length_bit(length);
    if (kind == KEY_PATH_SUFFIX)
        hint_for(out, hints, parent, HINT_TAIL, name + length - 2)->affixes |= bit;
    else if (kind == KEY_PATH_PREFIX)
        hint_for(out, hints, parent, HINT_HEAD, name)->affixes |= bit;
    else
        hint_for(out, hints, parent, HINT_TAIL, format("/%s", name) + length - 1)->names |= bit;
    if (kind != KEY_PATH_NAME)
        hint_for(out, hints, parent, HINT_INNER, kind == KEY_PATH_PREFIX ? name + length - 2 : name)
            ->names |= bit;
    add_key(out, kind, parent->index, name, child->index, child->path);
    return true;
}

static uint32_t store_marks(image *out, mark_list marks) {
    uint8_t objects = 0;
    for (size_t i = marks.count; i--;) {
        objects |= marks.items[i].except ? 0 : marks.items[i].effects;
        marks.items[i].objects = objects;
    }
    return STORE_LIST(out, TABLE_MARKS, marks);
}

/* The effects of the root's marks that are not excepted below the anchor. */
static uint8_t unexcepted_effects(const image *out, const trie_node *root,
                                  const trie_node *anchor) {
    bool *excepted = allocate(out->model->rules.count, sizeof *excepted);
    for (size_t i = 0; i < anchor->under.count; i++)
        excepted[anchor->under.items[i].rule] |= anchor->under.items[i].except;
    uint8_t effects = 0;
    for (size_t i = 0; i < root->under.count; i++)
        effects |= excepted[root->under.items[i].rule] ? 0 : root->under.items[i].effects;
    return effects;
}

static void lower_node(image *out, pg_hint *hints, const trie_node *root, const trie_node *at) {
    pg_path_node row = {.effects = at->effects};
    if (at->index > PATH_ROOT && at->index < PATH_ANYWHERE)
        row.root_effects = unexcepted_effects(out, root, at);
    VECTOR(pg_edge) edges = {0}, wild = {0};
    for (size_t i = 0; i < at->children.count; i++) {
        const trie_node *child = at->children.items[i];
        if (strcmp(child->glob, "**") == 0) {
            row.deep = child->index;
            continue;
        }
        pg_edge edge = {store_name(out, child->glob), child->index};
        PUSH(edges, edge);
        row.initials |=
            strchr("*?[\\", *child->glob) ? UINT32_MAX : 1u << PG_FIRST_END(*child->glob);
        if (key_child(out, hints, at, child))
            continue;
        PUSH(wild, edge);
        row.unhinted |= !hint_wild(out, hints, at, child->glob);
    }
    for (size_t i = 0; i < at->under.count; i++)
        row.under_effects |= at->under.items[i].effects;
    row.edges = STORE_LIST(out, TABLE_EDGES, edges);
    row.wild = STORE_LIST(out, TABLE_EDGES, wild);
    row.here = store_marks(out, at->here);
    row.under = store_marks(out, at->under);
    row.below = store_marks(out, at->below);
    out->head.path_effects |= row.effects;
    add_row(out, TABLE_PATH_NODES, &row, at->path);
}

void lower_paths(image *out) {
    static const char *const anchors[PATH_ANCHORS] = {[PATH_ROOT] = "/",
                                                      [PATH_HOME] = "~",
                                                      [PATH_WORKTREE] = "$WORKTREE",
                                                      [PATH_SCRATCH] = "$SCRATCH",
                                                      [PATH_ANYWHERE] = "**"};
    trie paths = {0};
    for (size_t i = 0; i < PATH_ANCHORS; i++)
        add_node(&paths, "", anchors[i]);
    /* Adding the strictest rules first leaves every list of marks in that order. */
    for (pg_decision decision = PG_DENY; decision <= PG_ALLOW; decision++) {
        for (size_t i = RULE_FIRST; i < out->model->rules.count; i++) {
            const rule *subject = out->model->rules.items[i];
            if (subject->kind != PATH_RULE || subject->decision != decision)
                continue;
            for (size_t k = 0; k < subject->patterns.count; k++)
                add_pattern(&paths, subject, &subject->patterns.items[k]);
        }
    }
    while (out->head.hint_mask < 2 * paths.nodes.count)
        out->head.hint_mask = 2 * out->head.hint_mask + 1;
    pg_hint *hints = allocate(out->head.hint_mask + 1, sizeof *hints);
    for (size_t i = 0; i < paths.nodes.count; i++)
        lower_node(out, hints, paths.nodes.items[PATH_ROOT], paths.nodes.items[i]);
    for (size_t i = 0; i <= out->head.hint_mask; i++)
        add_row(out, TABLE_HINTS, &hints[i], NULL);
}
