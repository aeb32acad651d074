/* What a run of git would do to its repository, as its form's "repository" says. */
#ifndef PG_REPOSITORY_H
#define PG_REPOSITORY_H

#include "judge/disk/git_state.h"
#include "judge/programs/program.h"

static inline bool does(const invocation *run, pg_repository_action action) {
    return (run->form->repository >> action & 1) != 0;
}

/* The repository that the run works on, if it lies in a root and can be asked about; else empty. */
value pg_repository_of_run(judge *j, const invocation *run);

/* Whether git's refs and index are still as the disk shows them. */
static inline bool is_work_unmoved(const judge *j) {
    return !j->disk.git.moved_work;
}

/* Once an earlier command may have moved work between the tree, the index, a branch and the stash,
 * only a copy of all of them is sure to hold it. */
void pg_save_all_work(judge *j, value repository);

/* discards.c and branches.c. Each saves what would be lost. */
recovery pg_judge_discard(judge *j, const invocation *run, value repository);
void pg_judge_possible_force(judge *j, const invocation *run);
recovery pg_judge_branches(judge *j, const invocation *run, value repository);
void pg_note_switch(judge *j, const invocation *run);

#endif
