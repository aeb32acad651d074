/* Has a new guard judge every example. A hit holds if its rule matches, whichever rule decides, and
 * a miss if it does not: so no other rule, and no regrade, can make an example fail. */
#include "manage/generate.h"
#include <stdlib.h>
#include <string.h>

typedef struct {
    const rule *rule;
    const node *place;
    bool hit;
} example;

typedef VECTOR(example) example_list;

static example_list gather_examples(const policy *model) {
    example_list all = {0};
    for (size_t i = RULE_FIRST; i < model->rules.count; i++) {
        const rule *subject = model->rules.items[i];
        /* A rule that allows matches by other terms than the one that its examples were written
         * for. */
        if ((subject->decision == PG_ALLOW) != (subject->written_decision == PG_ALLOW))
            continue;
        const node *examples = member(subject->place, "examples");
        FOR_EACH (list, examples) {
            FOR_EACH (item, list) {
                PUSH(all, (example){subject, item, strcmp(list->key->text, "hit") == 0});
            }
        }
    }
    return all;
}

static int append_json(const char *bytes, size_t length, void *lines) {
    append_bytes(lines, bytes, length);
    return 0;
}

static void append_line(buffer *lines, const node *place) {
    json_t *call = place->kind == NODE_STRING
                       ? json_pack("{ss}", "command", place->text)
                       : json_loadb(place->source->bytes + place->offset, place->length, 0, NULL);
    json_t *defaults = json_pack("{ssss}", "cwd", "/home/dev/project", "home", "/home/dev");
    /* Whether this machine has a repository in /home must not matter. */
    if (!member(place, "cwd"))
        json_object_set(defaults, "worktree", json_object_get(defaults, "cwd"));
    json_object_update_missing(call, defaults);
    json_dump_callback(call, append_json, lines, JSON_COMPACT);
    append_text(lines, "\n");
    json_decref(defaults);
    json_decref(call);
}

static bool lists_rule(const json_t *ids, const char *id) {
    for (size_t i = 0; i < json_array_size(ids); i++)
        if (strcmp(json_string_value(json_array_get(ids, i)), id) == 0)
            return true;
    return false;
}

static void check_example(const example *item, const json_t *answer) {
    const char *id = item->rule->id, *decider = answer_text(answer, "rule");
    bool matched = strcmp(decider, id) == 0 || lists_rule(json_object_get(answer, "matched"), id);
    if (strcmp(decider, "input.malformed") == 0 || strcmp(decider, "shell.syntax") == 0)
        error_at(item->place, "false example of \"%s\": it cannot be judged. %s", id,
                 answer_text(answer, "reason"));
    else if (item->hit && !matched)
        error_at(
            item->place, "false example: \"%s\" does not match this hit; the verdict is %s%s%s%s",
            id, answer_text(answer, "decision"), *decider ? ", by " : "", decider,
            item->rule->file->shipped
                ? ". If your programs/ describes this command, renew that from the shipped table"
                : "");
    else if (!item->hit && matched)
        error_at(item->place, "false example: \"%s\" matches this miss", id);
}

bool check_examples_hold(const policy *model, const char *work) {
    example_list all = gather_examples(model);
    buffer lines = {0};
    for (size_t i = 0; i < all.count; i++)
        append_line(&lines, all.items[i].place);
    json_t *answers = judge_lines(work, &lines, all.count, true);
    if (!answers)
        return false;
    for (size_t i = 0; i < all.count; i++)
        check_example(&all.items[i], json_array_get(answers, i));
    json_decref(answers);
    return print_diagnostics(model->sources.main.root->source->diagnostics);
}
