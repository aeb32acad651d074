/* Finds the repository behind a worktree without trusting the worktree: its .git is the agent's
 * to change, so only what the repository itself says can earn it a grant. */
#ifndef LAUNCH_REPOSITORY_H
#define LAUNCH_REPOSITORY_H

#include "launcher/plan.h"

/* Refuses a .git that leads anywhere but to this worktree's own entry in a repository. */
repository find_repository(const plan *launch);

/* The checkout whose repository lists this as a linked worktree, or NULL. */
const char *main_checkout(const char *worktree);

/* Those of these paths, from the top of the worktree, that are in the index. */
strings tracked_among(const plan *launch, strings names);

/* Notes the repository outside the agent's reach, for the next find_repository(). */
void remember_repository(const plan *launch);

/* Whether .git still leads where it did when the plan was made. */
bool link_intact(const plan *launch);

/* Copies the user's name and ignore file to where the sandbox's git finds them. Returns whether
 * there is a name to commit under. */
bool write_git_settings(const plan *launch);

/* As it must be written between double quotes in git's settings. */
const char *config_quoted(const char *value);

#endif
