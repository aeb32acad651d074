/* What a program says on stderr, and the one rule for failure in base/:
 *
 * A function that fails complains, and returns false, NULL or -1. Its caller decides whether to go
 * on, and need say nothing more. A function whose failure is an ordinary answer is marked "quiet":
 * it prints nothing, and errno says why. base/ itself ends the program, through refuse(), only if
 * it has no memory, no HOME, no present folder, or cannot find its own executable. */
#ifndef BASE_COMPLAINTS_H
#define BASE_COMPLAINTS_H

#include "base/memory.h"
#include <stdbool.h>

/* main's first call: the name that begins each line, and the exit status of refuse(). */
void name_program(const char *name, int refusal_status);

/* Each prints "NAME: MESSAGE" on one line. The message may quote users' text as it is.
 * complain() returns false, and refuse() exits. */
void say(const char *pattern, ...) PRINTF_LIKE(1, 2);
bool complain(const char *pattern, ...) PRINTF_LIKE(1, 2);
_Noreturn void refuse(const char *pattern, ...) PRINTF_LIKE(1, 2);

/* Complains "cannot ACTION SUBJECT: " and errno's text. Returns false. */
bool cannot(const char *action, const char *subject);

/* Exits as refuse() does if a step, which has then complained, did not succeed. */
void require(bool succeeded);

/* For the allocator, since the others allocate. */
_Noreturn void out_of_memory(void);

/* A copy that is safe on one line of a terminal. */
char *printable(const char *text);
char *printable_bytes(const char *bytes, size_t length);

#endif
