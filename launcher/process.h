/* Runs other programs, never through a shell, and sees to it that none outlives the launcher. */
#ifndef LAUNCH_PROCESS_H
#define LAUNCH_PROCESS_H

#include "launcher/base.h"
#include <sys/types.h>

/* Whatever is left zero is inherited. */
typedef struct {
    const char *const *argv; /* argv[0] is a path */
    const char *const *environment;
    const char *folder;
    int input, output; /* descriptors */
} command;

/* Where an absolute folder of PATH has this program, or NULL. */
const char *find_program(const char *name);

pid_t start(command job);

/* The exit status as a shell gives it. */
int finish(pid_t process);

/* Starts the job with its output on a pipe, whose other end it returns. */
int start_piped(command job, pid_t *process);

typedef struct {
    char *bytes; /* terminated */
    size_t length;
    int status;
} output;

output capture(command job);

/* A descriptor that reads these bytes. */
int input_from(const char *bytes, size_t length);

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
