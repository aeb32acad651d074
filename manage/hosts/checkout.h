/* What git knows of a project. A project's registration names paths of this machine, so it is kept
 * out of commits. Outside a repository, or without git, there is nothing to do. */
#ifndef POLICYC_CHECKOUT_H
#define POLICYC_CHECKOUT_H

#include <stdbool.h>

/* The root of the checkout that a folder's worktree is linked to, or else of its own; or NULL. */
const char *main_checkout(const char *folder);

/* Whether git tracks the file, or the one that it is a link to. */
bool is_tracked(const char *path);

/* Unless git ignores them already, lists the file and its backup in the repository's info/exclude.
 * Sets `*list` to that file if it did so. */
bool exclude_from_git(const char *path, const char **list);

/* The same, for its backup alone. */
bool exclude_backup(const char *path, const char **list);

#endif
