/* What lies inside the worktree's grant and is yet kept from the agent's programs. */
#ifndef LAUNCH_PROTECTED_H
#define LAUNCH_PROTECTED_H

#include "launcher/inventory.h"
#include "launcher/plan.h"

/* After open_run(): sets launch->secrets, less the files that the user named, and launch->nested.
 * Refuses a launch with a shell that could protect neither these nor the history. */
void find_protected(plan *launch, inventory files, strings named);

#endif
