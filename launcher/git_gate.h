/* The `git` that a brokered agent gets: policy-launch itself, started by Nono as
 * `git --git-gate WORKTREE ARGUMENTS...`, and the only declared caller of the real one.
 *
 * The real git may write the repository but only read the worktree; the gate may write the
 * worktree and cannot see the repository. So no link that the agent plants can lead a write from
 * one into the other. */
#ifndef LAUNCH_GIT_GATE_H
#define LAUNCH_GIT_GATE_H

#include "base/child.h"
#include "base/strings.h"
#include "policyguard.h"

enum { EXIT_NOT_PERMITTED = 126 }; /* as for Nono's own refusals */

typedef struct {
    strings folders; /* of -C */
    bool literal_pathspecs;
    const char *subcommand;
    strings options; /* each with its value attached, so that git cannot group them otherwise */
    strings operands;
    size_t before_dashes; /* how many operands came before "--"; SIZE_MAX without one */
} git_call;

/* Reads the words by the program table "git-gate", which lists all that is permitted. Returns
 * NULL, or why the call is refused. */
const char *read_git_call(const pg_policy *policy, const char *const *words, git_call *call);

/* Whether it has any of these options. */
bool has_option(const git_call *call, const char *const *spellings);

/* The real git, with this call's arguments after `first`, which begins with the subcommand. */
child real_git(const char *const *first, const git_call *call);

/* Runs that, and returns its exit status. */
int run_real_git(const char *const *first, const git_call *call);

/* git rm and git mv: the real git checks and updates the index, and the gate does the files. */
int remove_files(const git_call *call);
int move_files(const git_call *call, const char *worktree);

int run_git_gate(const char *worktree, const char *const *words);

#endif
