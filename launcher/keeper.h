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

/* In the keeper: as fork_child(), for a process that serves the run. It holds none of the keeper's
 * locks, has only its standard streams and `kept` (as descriptor 3, unless it is -1), and ends with
 * the keeper. */
enum { KEPT_DESCRIPTOR = 3 };
pid_t fork_helper(int kept);

/* Waits for a child, and returns whether it exited with 0. */
bool has_succeeded(pid_t process);

/* In the keeper: kills whatever is still running below it, however it detached itself. */
void end_descendants(void);

/* After a keeper was killed: kills what still runs in its sandbox, whose root has this mark. */
void end_strays(const char *run_folder);
const char *root_mark(const char *run_folder);

#endif
