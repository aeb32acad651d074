/* The launcher's own calls of git, outside the sandbox. A repository's settings may name scripts
 * in the worktree, which the agent has written, so git is given no worktree, hook or transport. */
#ifndef LAUNCH_GIT_H
#define LAUNCH_GIT_H

#include "base/strings.h"

#define SYSTEM_GIT "/usr/bin/git"

/* Quiet: whether it succeeded. `input` and `output` may be NULL. */
bool git_succeeds(const char *git_folder, const char *const *words, const buffer *input,
                  buffer *output);

/* What it prints, less the last newline; NULL if it fails. */
const char *git_says(const char *git_folder, const char *const *words);

/* The parts of what it prints; none if it fails. */
strings git_lines(const char *git_folder, const char *const *words, char separator);

/* What the last call that failed said. */
const char *git_complaint(void);

/* The object that a name stands for, or NULL. */
const char *git_object(const char *git_folder, const char *name);

/* The branch that HEAD is on, as refs/heads/NAME; NULL if it is detached. */
const char *git_branch(const char *git_folder);

#endif
