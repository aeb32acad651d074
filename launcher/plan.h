/* All that one launch is made from. Paths are absolute and resolved. */
#ifndef LAUNCH_PLAN_H
#define LAUNCH_PLAN_H

#include "launcher/agent.h"

typedef enum { NO_REPOSITORY, PLAIN_CHECKOUT, LINKED_WORKTREE } checkout_kind;

typedef struct {
    checkout_kind kind;
    const char *git_folder; /* with this worktree's HEAD and index */
    const char *history;    /* with the objects and the branches */
} repository;

/* A host and port that can be reached from the launcher's network namespace. */
typedef struct {
    const char *host;
    int port;
} destination;

typedef VECTOR(destination) destinations;

typedef struct {
    const agent *agent;
    const char *provider;
    json_t *core, *network, *broker; /* the last two: the provider's; NULL without a broker */
    strings registry_hosts;
    const json_t *record; /* of the promotion */
    const char *key;      /* NULL for a local provider */
    const char *guard;
    const char *tables;        /* of a policy that lies on top of the guard's own, or NULL */
    const char *no_namespaces; /* why the launcher can make none, and the cure; NULL if it can */

    const char *worktree;
    const char *state;      /* the worktree's namespace: its sessions, and each live run_state */
    const char *run_state;  /* this run's HOME, which begins empty */
    const char *run_folder; /* private: the profile, Nono's own files, and tmp/ */
    const char *temp;       /* that tmp/, as the agent sees it */
    repository git;
    const char *git_copy; /* what the agent gets in place of the git directory, or NULL */
    strings secrets;      /* files of the worktree that look empty inside */
    strings nested;       /* the .git of each repository below the worktree's top */

    const char *home, *store, *data_root, *state_root, *keys;
} plan;

/* Whether the agent has its own /tmp, /dev/shm and pseudo-terminals. */
bool has_private_system(const plan *launch);

/* Whether it may also listen, on a loopback of its own and on Unix sockets. */
bool has_private_loopback(const plan *launch);

/* Whether it works on a copy of the repository. Else its git, if any, is a controlled command. */
bool has_private_git(const plan *launch);

/* Whether the profile itself lists the upstream's other ports as closed. With namespaces it need
 * not, and Nono 0.74 would take each for the whole host. */
bool lists_closed_ports(const plan *launch);

/* Whether the profile has command_policies. */
bool controls_commands(const plan *launch);

/* The provider's credential route, or NULL for a local one. */
json_t *cloud_route(const plan *launch);

/* The provider's host and port, then each registry's. */
destinations destinations_of(const plan *launch);

/* A path in the run folder. */
const char *in_run(const plan *launch, const char *name);

/* Where Nono finds the key. The user's own path could lie below the agent's /tmp. */
const char *key_for_nono(const plan *launch);

/* Nono's deny list is relative to this, and stops a launch if it lies below a grant. */
const char *home_for_nono(const plan *launch);

/* The socket that leads from a private loopback to a local provider. */
const char *model_socket(const plan *launch);

/* The flat profile as canonical JSON. */
const char *materialize(const plan *launch);

/* Nono's PATH, which the agent inherits. */
strings search_path(const plan *launch);

/* NULL if every proof holds on these bytes; else the first that fails, and why. */
const char *disprove(const char *bytes, const plan *launch);

/* NULL if Nono would take this path literally; else why not. */
const char *path_fault(const char *path);

#endif
