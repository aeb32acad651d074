/* Lowers path rules to a trie over components. A child that is a name, `name*` or `*name` is
 * reached through the perfect hash, and any other by trying its glob. */
#include "compiler/globs.h"
#include "compiler/lower/image.h"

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

/* False if no key can reach the child. */
static bool key_child(image *out, pg_path_node *row, const trie_node *parent,
                      const trie_node *child) {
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
    if (!length || (kind != KEY_PATH_NAME && length > PG_LONGEST_AFFIX))
        return false;
    if (kind == KEY_PATH_PREFIX)
        row->prefixes |= 1u << length;
    if (kind == KEY_PATH_SUFFIX) {
        row->suffixes |= 1u << length;
        row->closers |= pg_byte_bit(name[length - 1]);
    } else {
        row->openers |= pg_byte_bit(name[0]);
    }
    add_key(out, kind, parent->index, name, child->index, child->path);
    return true;
}

static void lower_node(image *out, const trie_node *at) {
    pg_path_node row = {.effects = at->effects};
    VECTOR(pg_edge) edges = {0}, wild = {0};
    for (size_t i = 0; i < at->children.count; i++) {
        const trie_node *child = at->children.items[i];
        if (strcmp(child->glob, "**") == 0) {
            row.deep = child->index;
            continue;
        }
        pg_edge edge = {store_name(out, child->glob), child->index};
        PUSH(edges, edge);
        if (!key_child(out, &row, at, child))
            PUSH(wild, edge);
    }
    row.edges = STORE_LIST(out, TABLE_EDGES, edges);
    row.wild = STORE_LIST(out, TABLE_EDGES, wild);
    row.here = STORE_LIST(out, TABLE_MARKS, at->here);
    row.under = STORE_LIST(out, TABLE_MARKS, at->under);
    row.below = STORE_LIST(out, TABLE_MARKS, at->below);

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
    for (size_t i = 0; i < paths.nodes.count; i++)
        lower_node(out, paths.nodes.items[i]);
}
