/* The agent's own git directory. It has the user's branches, index and a few settings, and borrows
 * the objects read-only, so the real git does anything in it and nothing to the user's.
 *
 * When the run ends, the gate brings back what only adds to the history. */
#ifndef LAUNCH_GIT_COPY_H
#define LAUNCH_GIT_COPY_H

#include "launcher/plan.h"

/* What a merge or a pick that the user began needs, to be committed. */
#define PENDING_MERGE_FILES                                                                        \
    WORDS("MERGE_HEAD", "MERGE_MODE", "MERGE_MSG", "CHERRY_PICK_HEAD", "REVERT_HEAD")

/* Where a run's work is kept when it may not go where the agent put it. The run's id follows. */
#define KEPT_BRANCH "refs/heads/policy-launch/"
#define KEPT_REFS "refs/policy-launch/"

/* Where the agent finds the user's objects. */
const char *borrowed_objects(const plan *launch);

/* The git directories of the worktree's submodules, or NULL. */
const char *submodules_folder(const plan *launch);

/* The repository's "folder" and "history", and its "branch" and "head" if it has them. */
json_t *starting_point(const repository *git);

/* Makes launch->git_copy at that point, to which it adds what the gate must know. */
void make_git_copy(const plan *launch, json_t *start);

/* The settings without which git cannot read a repository's objects. */
const char *format_settings(const char *git_folder);

/* Once no process of the run is left: brings its work back, and adds a line to `refused` for each
 * change that is held back, and "tips" to `start`. It can be repeated after a kill. Fails, with the
 * copy kept, if the repository cannot take the work. */
bool return_work(const char *copy, json_t *start, const char *id, json_t *refused);

#endif
