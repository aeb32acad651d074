/* All that one launch is made from. Paths are absolute and resolved. */
#ifndef LAUNCH_PLAN_H
#define LAUNCH_PLAN_H

#include "launcher/json.h"

typedef enum { NO_REPOSITORY, PLAIN_CHECKOUT, LINKED_WORKTREE } checkout_kind;

typedef struct {
    checkout_kind kind;
    const char *git_folder; /* with this worktree's HEAD and index */
    const char *history;    /* what a controlled git may write */
} repository;

typedef struct {
    const char *provider;
    json_t *core, *network, *broker; /* the last two: the provider's; NULL without a broker */
    const json_t *record;            /* of the promotion */
    const char *key;                 /* NULL for a local provider */

    const char *worktree;
    const char *state;      /* the worktree's namespace: its sessions, and each live run_state */
    const char *run_state;  /* this run's HOME and Pi folder, which begin empty */
    const char *run_folder; /* private: the profile, Nono's own files, and `temp` */
    const char *temp;
    repository git;

    const char *home, *store, *data_root, *state_root, *keys;
} plan;

/* The flat profile as canonical JSON. */
const char *materialize(const plan *launch);

/* Nono's PATH, which the agent inherits. */
strings search_path(const plan *launch);

/* The provider's credential route, or NULL for a local one. */
json_t *cloud_route(const plan *launch);

/* NULL if every proof holds on these bytes; else the first that fails, and why. */
const char *disprove(const char *bytes, const plan *launch);

/* NULL if Nono would take this path literally; else why not. */
const char *path_fault(const char *path);

#endif
