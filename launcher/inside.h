/* `policy-launch --inside PROGRAM ARGUMENTS...` starts the agent on the sandbox's private loopback.
 * It does what only a process in there can: it listens where the agent expects a local provider,
 * and fills in $NAME_BASE_URL with a way to the route, whose port Nono chooses. */
#ifndef LAUNCH_INSIDE_H
#define LAUNCH_INSIDE_H

/* In the run folder: the launcher's copy that does so. */
#define INSIDE_LAUNCHER "bin/policy-launch"

_Noreturn void start_inside(const char *const *command);

#endif
