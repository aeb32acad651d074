/* decide ROUNDS HOME WORKTREE < CALLS
 *
 * Times pg_judge as an embedder calls it, without a probe and so without system calls. A call is
 * its folder and its command, each ended by a NUL. Each round judges every call once, so no single
 * input trains the branch predictor. Prints a line a call: the decision, then each round's
 * nanoseconds. One round of one call is a process's first decision. */
#include "clock.h"
#include "policyguard.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_ROUNDS = 64 };

typedef struct {
    pg_call call;
    pg_decision decision;
    long long elapsed[MAX_ROUNDS];
} timed_call;

static pg_text text(const char *string) {
    return (pg_text){string, strlen(string)};
}

/* Returns false at the end of the input. */
static bool read_field(pg_text *field) {
    char *bytes = NULL;
    size_t capacity = 0;
    if (getdelim(&bytes, &capacity, '\0', stdin) < 0) {
        free(bytes);
        return false;
    }
    *field = text(bytes);
    return true;
}

static void judge(timed_call *timed, long round) {
    static _Alignas(max_align_t) char arena[PG_SCRATCH_SIZE];
    long long start = nanoseconds();
    timed->decision = pg_judge(&pg_compiled_policy, &timed->call, arena, sizeof arena).decision;
    timed->elapsed[round] = nanoseconds() - start;
}

int main(int argc, char **argv) {
    long rounds = argc == 4 ? strtol(argv[1], NULL, 10) : 0;
    if (rounds < 1 || rounds > MAX_ROUNDS) {
        fprintf(stderr, "usage: decide ROUNDS HOME WORKTREE < CALLS, with at most %d rounds\n",
                MAX_ROUNDS);
        return 64;
    }
    static timed_call *calls;
    static pg_call call = {.tool = PG_TOOL_SHELL};
    call.home = text(argv[2]);
    call.worktree = text(argv[3]);
    size_t count = 0;
    while (read_field(&call.cwd) && read_field(&call.input)) {
        timed_call *more = realloc(calls, (count + 1) * sizeof *calls);
        if (!more) {
            perror("decide");
            return 1;
        }
        calls = more;
        calls[count++] = (timed_call){.call = call};
    }
    nanoseconds(); /* The clock's own first call is not the decision's cost. */
    for (long round = 0; round < rounds; round++)
        for (size_t i = 0; i < count; i++)
            judge(&calls[i], round);
    for (size_t i = 0; i < count; i++) {
        fputs(pg_decision_name(calls[i].decision), stdout);
        for (long round = 0; round < rounds; round++)
            printf(" %lld", calls[i].elapsed[round]);
        putchar('\n');
    }
    return 0;
}
