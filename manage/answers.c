/* Asks a new guard for verdicts. */
#include "base/child.h"
#include "base/files.h"
#include "manage/generate.h"
#include <string.h>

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
