/* embedder COMMAND: prints the decision and the rule, using only the installed library. */
#include <policyguard.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static pg_text text(const char *string) {
    return (pg_text){string, strlen(string)};
}

int main(int argc, char **argv) {
    if (argc != 2)
        return 64;
    void *scratch = malloc(PG_SCRATCH_SIZE);
    if (!scratch)
        return 1;
    pg_call call = {.tool = PG_TOOL_SHELL,
                    .input = text(argv[1]),
                    .cwd = text("/home/dev/project"),
                    .home = text("/home/dev")};
    pg_verdict verdict = pg_judge(&pg_compiled_policy, &call, scratch, PG_SCRATCH_SIZE);
    printf("%s %s\n", pg_decision_name(verdict.decision), verdict.rule);
    free(scratch);
    return 0;
}
