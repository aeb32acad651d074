/* Compiles generated tables and links them with a prebuilt archive, by the very command line of
 * cmake/Archives.cmake, and asks the new guard for verdicts. */
#include "base/child.h"
#include "base/files.h"
#include "compiler/words.h"
#include "manage/generate.h"
#include <stdlib.h>
#include <string.h>

#define LIBRARY "lib/policy-guard"

/* $CC may have arguments, as "ccache gcc". */
static strings c_compiler(void) {
    const char *chosen = getenv("CC");
    strings words = split_words(chosen ? chosen : "");
    return words.count ? words : split_words("cc");
}

static bool link_program(strings argv, const char *archive, const char *tables,
                         const char *program) {
    const char *library = installed_path(LIBRARY);
    if (!strchr(argv.items[0], '/') && !find_on_path(argv.items[0]))
        return complain("building needs a C compiler, and there is no %s on PATH", argv.items[0]);
    const char *const rest[] = {"-I",
                                installed_path("share/policy-guard/include"),
                                "-L",
                                library,
                                tables,
                                format("%s/%s.a", library, archive),
                                format("@%s/%s.flags", library, archive),
                                "-o",
                                program,
                                NULL};
    for (size_t i = 0; i < COUNT_OF(rest); i++)
        PUSH(argv, rest[i]);
    return child_succeeds(&(child){.argv = argv.items});
}

bool link_guard(const char *work) {
    bool with_musl =
        path_exists(installed_path(LIBRARY "/guard-musl.a")) && find_on_path("musl-gcc");
    return link_program(with_musl ? split_words("musl-gcc") : c_compiler(),
                        with_musl ? "guard-musl" : "guard", join_path(work, "policy_tables.c"),
                        join_path(work, "policy-guard"));
}

bool link_launcher(const char *work) {
    strings compiler = c_compiler();
    PUSH(compiler, join_path(work, "policy_tables.c")); /* the git gate reads a program table */
    return link_program(compiler, "launch", join_path(work, "launch_tables.c"),
                        join_path(work, "policy-launch"));
}

json_t *judge_lines(const char *work, const buffer *lines, size_t count, bool with_matches) {
    buffer output = {0};
    if (!child_succeeds(&(child){.argv = WORDS(join_path(work, "policy-guard"), "batch",
                                               with_matches ? "--matches" : NULL),
                                 .input = lines,
                                 .output = &output}))
        return NULL;
    json_t *answers = json_array();
    for (const char *at = output.bytes, *end; (end = strchr(at, '\n')); at = end + 1)
        json_array_append_new(answers, json_loadb(at, (size_t)(end - at),
                                                  JSON_ALLOW_NUL | JSON_DECODE_INT_AS_REAL, NULL));
    if (json_array_size(answers) == count)
        return answers;
    complain("the new guard gave %zu answers to %zu calls", json_array_size(answers), count);
    json_decref(answers);
    return NULL;
}

const char *answer_text(const json_t *answer, const char *key) {
    const char *text = json_string_value(json_object_get(answer, key));
    return text ? text : "";
}
