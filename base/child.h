/* Runs other programs, never through a shell. complaints.h has the rule for failure.
 * A child starts with no signal blocked and, on Linux, gets SIGTERM if its parent dies. */
#ifndef BASE_CHILD_H
#define BASE_CHILD_H

#include "base/memory.h"
#include <stdbool.h>
#include <sys/types.h>

/* Whatever is left zero is inherited. */
typedef struct {
    const char *const *argv;        /* ends with NULL; argv[0] is a path, or for find_on_path() */
    const char *const *environment; /* all of it; ends with NULL */
    const char *folder;
    const buffer *input;
    buffer *output, *errors; /* appended to and terminated; for run_child() only */
    int output_descriptor;   /* in place of `output` */
    unsigned seconds;        /* after which it gets SIGALRM */
    bool detached;           /* it leads a session and a process group, without a terminal */
    void (*prepare)(const void *context); /* called in the child, before it enters `folder` */
    const void *context;
} child;

enum { CHILD_NOT_STARTED = 127, CHILD_SIGNALLED = 128 };

/* Waits for it, and returns its exit status as a shell gives it. If it cannot start, that is
 * CHILD_NOT_STARTED, and its stderr says why. */
int run_child(const child *job);

/* Fails unless it exits 0. */
bool child_succeeds(const child *job);

/* Returns its process id. The caller waits for it. */
pid_t start_child(const child *job);

/* As fork(2), and tied to its parent as any child is. */
pid_t fork_child(void);

/* A status from waitpid(2), as a shell gives it. */
int shell_status(int wait_status);

/* Quiet: where an absolute folder of PATH has this program, or NULL. */
char *find_on_path(const char *name);

#endif
