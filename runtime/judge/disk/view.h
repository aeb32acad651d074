/* The disk's part of the judge: what has been learnt of the real disk, and what the call itself
 * does to it. */
#ifndef PG_DISK_VIEW_H
#define PG_DISK_VIEW_H

#include "judge/shell/state.h"

/* The folders that path rules begin with. An empty one matches nothing. */
typedef struct {
    value home, worktree, tmpdir;
} anchors;

enum { ANSWER_BUCKETS = 32 };

typedef struct {
    value start;           /* the call's folder */
    anchors spelled, real; /* as the call gave them; without symbolic links */
    bool has_anchors, has_tmpdir;

    struct answer *answers[ANSWER_BUCKETS]; /* the world's, by path */
    uint32_t answer_count;

    const trie *made;      /* files written, made or linked earlier in the call */
    bool has_links;        /* some of those are links */
    bool lost_folders;     /* some folder among them has been deleted again */
    struct alias *aliases; /* that programs were given: programs/aliases.c */
} disk_view;

#endif
