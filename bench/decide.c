/* decide ROUNDS CWD HOME COMMAND...
 *
 * Times pg_judge as an embedder calls it, without a probe and so without system calls. Each round
 * judges every command once, so no single input trains the branch predictor. Prints a line a call:
 * the command's index, nanoseconds and the decision. One round of one command is a first call. */
#include "clock.h"
#include "policyguard.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    long long elapsed;
    pg_decision decision;
} sample;

static pg_text text(const char *string) {
    return (pg_text){string, strlen(string)};
}

static sample judge(const pg_call *call) {
    static _Alignas(max_align_t) char scratch[PG_SCRATCH_SIZE];
    long long start = nanoseconds();
    pg_verdict verdict = pg_judge(&pg_compiled_policy, call, scratch, sizeof scratch);
    return (sample){nanoseconds() - start, verdict.decision};
}

int main(int argc, char **argv) {
    if (argc < 5) {
        fputs("usage: decide ROUNDS CWD HOME COMMAND...\n", stderr);
        return 64;
    }
    char **commands = argv + 4;
    size_t count = (size_t)argc - 4, total = count * strtoul(argv[1], NULL, 10);
    pg_call call = {.tool = PG_TOOL_SHELL, .cwd = text(argv[2]), .home = text(argv[3])};
    sample *samples = calloc(total, sizeof *samples);
    if (!samples) {
        perror("decide");
        return 1;
    }
    nanoseconds(); /* The clock's own first call is not the decision's cost. */
    for (size_t i = 0; i < total; i++) {
        call.input = text(commands[i % count]);
        samples[i] = judge(&call);
    }
    for (size_t i = 0; i < total; i++)
        printf("%zu %lld %s\n", i % count, samples[i].elapsed,
               pg_decision_name(samples[i].decision));
    free(samples);
    return 0;
}
