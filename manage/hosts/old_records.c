/* Masking needs the judge, which policyc does not have, so the stock guard is asked. */
#include "manage/hosts/old_records.h"
#include "base/child.h"
#include "base/files.h"
#include "hosts/hosts.h"
#include "manage/hosts/settings.h"
#include "manage/hosts/tally.h"
#include <string.h>

static bool is_old(const json_t *record) {
    return !json_object_get(record, "masking");
}

/* A tool that no host lists is taken for a shell, whose input is masked most. */
static bool ran_a_command(const json_t *record) {
    const host_protocol *host = host_named(text_member(record, "host"));
    for (const host_tool *tool = host ? host->tools : NULL; tool && tool->name; tool++)
        if (equal(tool->name, text_member(record, "tool")))
            return tool->kind == RUNS || tool->kind == RUNS_POWERSHELL;
    return true;
}

void mask_old_records(json_t *records) {
    buffer questions = {0}, answers = {0};
    size_t i = 0;
    json_t *record = NULL;
    json_array_foreach (records, i, record) {
        if (!is_old(record))
            continue;
        json_t *line =
            json_pack("{s:b,s:s,s:s}", "mask", true, "tool", ran_a_command(record) ? "bash" : "mcp",
                      ran_a_command(record) ? "command" : "name", text_member(record, "input"));
        append_text(&questions, format("%s\n", dump_json(line, JSON_COMPACT)));
    }
    if (!questions.length)
        return;
    child_succeeds(&(child){.argv = WORDS(installed_path("bin/policy-guard"), "batch"),
                            .input = &questions,
                            .output = &answers});
    char *rest = answers.bytes;
    json_array_foreach (records, i, record) {
        if (!is_old(record))
            continue;
        json_t *answer = rest ? json_loads(strsep(&rest, "\n"), 0, NULL) : NULL;
        const char *masked =
            json_object_get(answer, "masked") ? text_member(answer, "masked") : "***";
        if (!strstr(masked, text_member(record, "words")))
            json_object_set_new(record, "words", json_string(""));
        json_object_set_new(record, "input", json_string(masked));
        json_decref(answer);
    }
}
