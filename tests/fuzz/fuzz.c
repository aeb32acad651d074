/* Calls pg_judge for the targets of fuzz.h. */
#include "fuzz.h"
#include <string.h>

#define TEXT(string) ((pg_text){string, sizeof(string) - 1})

pg_verdict judge_command(pg_text command, const pg_observer *observer, size_t scratch_size) {
    static _Alignas(8) char scratch[PG_SCRATCH_SIZE];
    pg_call call = {.tool = PG_TOOL_SHELL,
                    .input = command,
                    .cwd = TEXT("/home/dev/project"),
                    .home = TEXT("/home/dev"),
                    .observer = observer};
    /* From the array's end, so that ASan sees an overrun. */
    pg_verdict verdict =
        pg_judge(&pg_compiled_policy, &call, scratch + sizeof scratch - scratch_size, scratch_size);
    REQUIRE(verdict.rule && verdict.reason && verdict.instead && verdict.file);
    REQUIRE(verdict.decision == PG_ALLOW || (*verdict.rule && *verdict.reason));
    REQUIRE(verdict.offset <= command.length && verdict.length <= command.length - verdict.offset);
    return verdict;
}

void judge_code(const char *const *programs, size_t count, const uint8_t *code, size_t size) {
    if (!size || memchr(code, '\0', size))
        return;
    const char *program = programs[code[0] % count];
    char *command = malloc(strlen(program) + 4 * size + sizeof " ''");
    REQUIRE(command);
    char *end = stpcpy(stpcpy(command, program), " '");
    for (size_t i = 1; i < size; i++)
        if ((*end++ = (char)code[i]) == '\'')
            end = stpcpy(end, "\\''");
    *end++ = '\'';
    judge_command((pg_text){command, (size_t)(end - command)}, NULL, PG_SCRATCH_SIZE);
    free(command);
}
