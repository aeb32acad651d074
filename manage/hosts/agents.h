/* The agent hosts as policyc sees them: where each keeps its settings, what is written there, and
 * what switches that off. Each one's name, events, payloads and replies are in its protocol, which
 * the guard reads too. */
#ifndef POLICYC_AGENTS_H
#define POLICYC_AGENTS_H

#include "base/memory.h"
#include "hosts/hosts.h"
#include <stdbool.h>

typedef struct checkup checkup;
typedef struct finding finding;

/* A setting that turns our hook off. */
typedef struct {
    enum { IN_HOST_FOLDER = 1, IN_PROJECT, IN_SYSTEM, IN_ENVIRONMENT } place;
    const char *file;   /* JSON or TOML; IN_ENVIRONMENT, a variable's name */
    const char *key;    /* dotted */
    const char *value;  /* the key's value, or an element of it, as a glob */
    bool binds_managed; /* it also turns off a hook in the machine's managed settings */
} off_switch;

/* How to start a host so that it loads its hooks, asks no real model and keeps no session. In the
 * words, "@url" stands for the address that takes the model's place, and "@folder" for a temporary
 * folder. Both lists end with NULL. */
typedef struct {
    const char *const *arguments, *const *variables;
    bool needs_no_model; /* it is given no prompt, and ends with status 0 */

    /* If set: why it must not be started as it is configured, or NULL. */
    const char *(*obstacle)(checkup *);
} trial_recipe;

typedef struct {
    const host_protocol *protocol;
    const char *title;
    const char *program; /* on PATH, if the host is installed */

    /* The user's folder for this host is $VARIABLE/below_variable, or else ~/below_home. */
    const char *variable, *below_variable, *below_home;
    const char *user_file;           /* relative to that folder */
    const char *project_file;        /* relative to the project */
    const char *shared_file;         /* the one that a team commits, or NULL */
    const char *system_file;         /* in the machine's managed settings, or NULL */
    const char *former_project_file; /* where release 0.1.0 registered, or NULL */
    const char *transcripts;         /* in the user's folder, if `replay` can read them */
    bool owns_file;                  /* nothing but our entry is ever in it */

    /* A settings file has `entry` in the list hooks.EVENT of each event that is in_settings. In it,
     * "@guard" is the guard's path, "@arguments" a list of its arguments, and "@line" both, for a
     * shell. */
    const char *entry;
    const char *line_entry;  /* a form with "@line", if `entry` has none */
    const char *line_end;    /* follows "@line" */
    const char *timeout_key; /* the one key that the user may raise */
    bool grouped;            /* entries stand in groups: {"hooks": [entry]} */
    bool versioned;          /* the file needs "version": 1 */
    bool has_comments;

    /* Or else the file is a module, which begins with `settings` and goes on with this. */
    const char *loader;

    const char *step_left, *project_step_left, *step_after_removal;
    bool trusts_managed; /* no step is left for a hook in managed settings */

    /* From where the host finds the project's file of a repository's root. */
    enum { FROM_THAT_FOLDER, FROM_SUBFOLDERS, FROM_ALL_WORKTREES } reach;

    const char *const *managed_files; /* globs; they end with NULL */
    const off_switch *switches;       /* ends with a zeroed one */
    void (*check_trust)(checkup *, finding *);
    const trial_recipe *trial; /* NULL if the host cannot be asked */
    const char *usual_cause;   /* of a hook that does not run, where no switch explains it */
} agent;

typedef VECTOR(const agent *) agent_list;

agent_list all_agents(void);

/* The hosts with these names, each once; "all" stands for those that are found. Complains of an
 * unknown name. */
bool select_agents(strings names, agent_list *selected);

/* Whether the host is on PATH, or the user has its folder. */
bool agent_is_found(const agent *host);
char *agent_folder(const agent *host);

#endif
