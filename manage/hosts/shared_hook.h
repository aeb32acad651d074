/* The hook that a team commits. It names no path of any machine, and chooses no policy. */
#ifndef POLICYC_SHARED_HOOK_H
#define POLICYC_SHARED_HOOK_H

#include "manage/hosts/agents.h"

/* It tells that entry from all others, as INSTALLATIONS does for those of one machine. */
#define SHARED_MARK "This project needs policy-guard"

/* A line for a POSIX shell. It stands aside if the host has the guard registered elsewhere, so that
 * no call is judged twice. Otherwise it runs the user's guard, or refuses and says how to get one.
 */
char *shared_hook_line(const agent *host, const char *event);

#endif
