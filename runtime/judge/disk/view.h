/* The disk's part of the judge: what has been learnt of the real disk, and what the call itself
 * does to it. */
#ifndef PG_DISK_VIEW_H
#define PG_DISK_VIEW_H

#include "judge/shell/state.h"

/* The folders that path rules begin with. An empty one matches nothing. */
typedef struct {
    value home, worktree, tmpdir;
} anchors;

typedef struct change {
    struct change *next;
    value path;
    value moved_from; /* empty, or where the file that is now here lay, and has not been saved */
    bool removes;     /* a folder at the path may be gone, or closed */
    bool empties;     /* surely, nothing of what the file held stays in it */
} change;

/* What the call's git commands have done so far. */
typedef struct {
    bool moved_work; /* between the tree, the index, a branch and the stash */
    bool moved_refs, dropped_stash;
    bool changed_tree; /* so any folder may be gone */
    bool may_stay;     /* a switch may have failed unnoticed */
    value branch;      /* the last that it switched to */
    word_list dropped; /* branches */
} git_changes;

typedef struct {
    value path; /* absolute and normal, or beginning with unknown text */
    bool missing, linked;
} resolution;

enum { ANSWER_BUCKETS = 64 };

typedef struct {
    value start;                /* the call's folder */
    resolution walked_start[2]; /* as spelled, and through links; empty until needed */
    anchors spelled, real;      /* as the call gave them; without symbolic links */
    word_list roots;            /* the worktree too */
    bool has_anchors, has_tmpdir, has_roots;

    struct other_name *other_names;
    uint32_t other_name_count;
    bool has_moved_folders, has_linked_folders;

    struct answer *answers[ANSWER_BUCKETS]; /* the world's, by path */
    uint32_t answer_count, looks, git_runs;

    change *changes; /* the latest first */
    uint32_t change_count, removal_count;
    git_changes git;

    const trie *made;                 /* files written, made or linked earlier in the call */
    bool has_links;                   /* some of those are links */
    bool lost_folders;                /* some folder among them has been deleted again */
    struct secret_text *secret_texts; /* secrets/secrets.h */
    bool seeks_secrets;               /* for now, a walk visits only folders and secret files */
    bool has_tested;                  /* the call has asked whether something exists */
    struct listing *listings;         /* the latest first: programs/listing.h */
    struct alias *aliases;            /* that programs were given: programs/aliases.c */
} disk_view;

#endif
