/* policy-guard's subcommands, and what they share. docs/guard.md describes them. */
#ifndef PG_GUARD_H
#define PG_GUARD_H

#include "core/writer.h"
#include "guard/options.h"
#include "guard/saving.h"
#include "hosts/request.h"

enum { EXIT_ALLOW = 0, EXIT_DENY = 2, EXIT_ASK = 3, EXIT_USAGE = 64 };

/* Each returns the exit status. */
int run_check(const request_setting *setting, const guard_options *options);
int run_explain(const request_setting *setting, const guard_options *options);
int run_batch(const request_setting *setting, const guard_options *options);
int run_hook(const request_setting *setting, const guard_options *options);

/* Prints "policy-guard: PROBLEM WORD" on stderr, and returns `status`. `word` may be NULL. */
int complain(int status, const char *problem, const char *word);

/* Flushes, and returns `status`, or a refusal if the output could not be written. */
int finish(writer *out, int status);

/* The real world, its HOME and TMPDIR, and all the memory that the process works in: room for one
 * payload, then for one request. Call it once. */
request_setting open_setting(const pg_policy *policy);

/* A buffered standard output. */
writer open_output(arena *memory);

/* From here on, no signal but SIGKILL kills the process. A fault, a failed assertion, the deadline
 * or a signal that asks it to stop ends it with a message and EXIT_DENY. The rest are blocked. */
void refuse_on_fatal_signals(void);

/* After a tool a refusal hides nothing, so such a signal ends the process with this reply instead.
 */
void reply_on_fatal_signals(const char *shape);

/* The reply is out, so such a signal must end the process with this status, and in silence. */
void keep_exit_status(int status);

/* {"id":ID,"decision":...,"instead":"..." with the object left open. `id` is JSON. */
void put_answer(writer *out, pg_text id, const pg_verdict *verdict);

typedef struct {
    writer out;
    size_t whole; /* its length before the last item began */
} listing;

typedef struct {
    listing commands, effects;
} explanation;

/* The report of `explain`: observe, judge the command, then put it below the verdict. */
void observe_for_explanation(request *r, explanation *heard, bool json);
void forget_explanation(explanation *heard);
void put_explanation(writer *out, const request *r, const explanation *heard, bool colour);
void put_explanation_members(writer *out, const request *r, const explanation *heard);

/* The verdict, the rule and the advice, as `check` prints them. */
void put_verdict(writer *out, const pg_verdict *verdict, bool colour);

#endif
