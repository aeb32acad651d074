/* Which of the user's policies judges a run: the one that would outside the sandbox. */
#ifndef LAUNCH_POLICY_H
#define LAUNCH_POLICY_H

#include "launcher/plan.h"

/* Sets launch->guard and launch->tables. `checkout` is a linked worktree's main one, or NULL. */
void choose_policy(plan *launch, const char *checkout);

/* After open_run(): says which policy the run's guard has taken on, and returns its digest. */
const char *name_policy(const plan *launch);

#endif
