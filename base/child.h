/* Runs other programs, never through a shell. */
#ifndef POLICYC_CHILD_H
#define POLICYC_CHILD_H

#include "base/memory.h"
#include <stdbool.h>

/* Whatever is left zero is inherited from policyc. */
typedef struct {
    const char *const *argv; /* ends with NULL; argv[0] is looked up in PATH */
    const char *folder;
    const buffer *input;
    buffer *output, *errors;
    unsigned seconds; /* after which it gets SIGALRM */
} child;

enum { CHILD_NOT_STARTED = 127, CHILD_SIGNALLED = 128 };

/* Its exit status as a shell gives it. If it cannot start, its stderr says why. */
int run_child(const child *job);

/* Whether it exits 0; complains if not. */
bool child_succeeds(const child *job);

/* Where PATH has this program, or NULL. */
char *find_on_path(const char *name);

#endif
