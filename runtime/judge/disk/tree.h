/* Walks the real files below a folder, as find and grep -r do. */
#ifndef PG_TREE_H
#define PG_TREE_H

#include "judge/disk/git_state.h"

typedef struct {
    value spelled; /* as the program would print it */
    value path;    /* absolute; no link but the last component */
    value name;
    pg_file_kind kind;
    uint32_t depth; /* 0 for the start */
    uint32_t rule;  /* that makes it secret, while secrets are sought */
} tree_file;

typedef struct tree_walk {
    /* Returns whether to enter a folder. What it takes from the arena is given back, unless kept.
     */
    bool (*visit)(judge *j, const tree_file *file, struct tree_walk *walk);
    void *context;
    bool follows_start, follows_links;
    bool stopped;    /* by the visitor, or at a limit */
    bool incomplete; /* some folder could not be listed */
} tree_walk;

/* `start` is relative to `folder`. The shallowest files come first. */
void pg_walk_tree(judge *j, value folder, value start, tree_walk *walk);

/* Whether git ignores the file or a folder above it. */
bool pg_is_ignored(judge *j, value path);

#endif
