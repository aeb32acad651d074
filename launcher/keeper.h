/* The keeper: the process that sees to it that nothing in a sandbox outlives the launcher. */
#ifndef LAUNCH_KEEPER_H
#define LAUNCH_KEEPER_H

#include <stdbool.h>
#include <sys/types.h>

/* Goes on in a child process that will end its descendants and run the exit handlers even if the
 * launcher gets SIGKILL. The original only passes on signals and the exit status. Unless
 * `keep_terminal`, the child gives up its controlling terminal, which no sandbox can then type
 * into. */
void become_keeper(bool keep_terminal);

/* In the keeper: waits for a process and returns its status. A signal to the launcher, or the end
 * of `seconds` if that is not 0, is passed on; a process that ignores it is killed. */
enum { STOPPED_BY_SIGNAL = -1, STOPPED_BY_CLOCK = -2 };
int supervise(pid_t process, long seconds);

/* In the keeper: kills whatever is still running below it, however it detached itself. */
void end_descendants(void);

#endif
