/* What git says of a repository, asked only in ways that run none of the repository's code.
 * `folder` is where the command runs, and pathspecs are relative to it. */
#ifndef PG_GIT_STATE_H
#define PG_GIT_STATE_H

#include "judge/disk/disk.h"

typedef enum { FACT_UNKNOWN, FACT_NO, FACT_YES } fact;

/* Absolute paths. */
typedef struct {
    bool known;
    word_list files;  /* their contents are in no commit and not in the index */
    word_list staged; /* the index has a version of them that HEAD has not */
} unsaved_work;

/* What checking `revision` out over the pathspecs would destroy. An empty revision is HEAD. */
unsaved_work pg_find_edits(judge *j, value folder, const word_list *pathspecs, value revision);
unsaved_work pg_find_untracked(judge *j, value folder, const word_list *pathspecs, bool ignored_too,
                               bool empty_too);

/* Whether the file is tracked, and just as HEAD has it. */
fact pg_is_committed(judge *j, value path);

typedef struct {
    bool known;
    word_list refs;     /* the branches and refs/stash, by their full names */
    word_list defaults; /* the short names of the remotes' default branches */
    value present;      /* short, like the next; empty if HEAD is detached */
    value pushed_to;    /* where a bare push sends it */
} branch_state;

branch_state pg_find_branches(judge *j, value folder);

/* Whether `ref` has a commit that none of `others`, which are arguments of rev-list, reaches. */
fact pg_has_own_commits(judge *j, value folder, value ref, const word_list *others);

#endif
