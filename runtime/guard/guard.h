/* policy-guard's subcommands, and what they share. docs/guard.md describes them. */
#ifndef PG_GUARD_H
#define PG_GUARD_H

#include "core/writer.h"
#include "hosts/request.h"

enum { EXIT_ALLOW = 0, EXIT_DENY = 2, EXIT_ASK = 3, EXIT_USAGE = 64 };

enum { OUTPUT_BUFFER = 16384 };

/* Each gets the words after its name, ending with NULL, and returns the exit status. */
int run_check(char **words);
int run_explain(char **words);
int run_batch(char **words);
int run_hook(char **words);

/* Prints "policy-guard: PROBLEM WORD" on stderr, and returns `status`. `word` may be NULL. */
int complain(int status, const char *problem, const char *word);

/* Flushes, and returns `status`, or a refusal if the output could not be written. */
int finish(writer *out, int status);

/* All the memory that the process works in: room for one payload, then for one request. */
arena workspace(void);

/* HOME, TMPDIR and the probe. */
pg_call surroundings(void);

/* From here on, no signal but SIGKILL kills the process: a fault or the deadline ends it with a
 * message and EXIT_DENY. */
void refuse_on_fatal_signals(void);

/* So do the signals that ask a program to stop. Call it before any wait or long work. */
void allow_interruption(void);

/* The reply is out, so such a signal must no longer change the exit status. */
void settle(int status);

/* {"id":ID,"decision":...,"instead":"..." with the object left open. `id` is JSON. */
void put_answer(writer *out, pg_text id, const pg_verdict *verdict);

/* The report of `explain`, for a request whose command has been judged. */
void put_explanation(writer *out, request *r, bool colour);
void put_explanation_members(writer *out, request *r);

/* The verdict, the rule and the advice, as `check` prints them. */
void put_verdict(writer *out, const pg_verdict *verdict, bool colour);

#endif
