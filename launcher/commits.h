/* A run's effect on the user's repository: where it began, what it committed, and the way back. */
#ifndef LAUNCH_COMMITS_H
#define LAUNCH_COMMITS_H

#include "launcher/journal.h"

/* Sets the run's "git" to the folders, branch and commit, and keeps a copy of the index. */
void note_starting_point(const journal *run, const repository *git);

/* [{"id", "subject"}], the oldest first. Until the work is back, it is the agent's own account. */
json_t *commits_of(const journal *run);

/* Refuses if the run's branch cannot be moved back. */
void require_rewindable(const journal *run);

/* Puts HEAD, its branch and the index back. Commits that this leaves behind get a branch. */
bool rewind_repository(const journal *run);

#endif
