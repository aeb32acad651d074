/* The user's grants stay outside the sandbox. Its guard asks for them at a socket, behind which
 * nothing can make or change one; store/launched.h has the protocol. */
#ifndef LAUNCH_GRANT_DESK_H
#define LAUNCH_GRANT_DESK_H

#include "launcher/plan.h"

/* In the keeper, after open_run(): leaves a process that serves the worktree's grants, of those
 * below this XDG_STATE_HOME. */
void open_grant_desk(const plan *launch, const char *state_home);

/* Says which granted roots the sandbox does not open. */
void name_granted_roots(const plan *launch);

#endif
