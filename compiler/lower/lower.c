/* Lowers a checked policy: the rules, variables, hosts and tools here, and the rest beside. */
#include "compiler/lower/image.h"
#include <string.h>

/* A pg_name has 24 bits for its offset. */
#define MOST_NAME_BYTES ((size_t)1 << 24)

static void lower_rule(image *out, const rule *subject) {
    VECTOR(uint32_t) beaten = {0};
    for (size_t i = 0; i < subject->overrides.count; i++)
        PUSH(beaten, subject->overrides.items[i]->index);
    pg_rule row = {.decision = (uint8_t)subject->decision,
                   .is_overridden = subject->overridden_by_command,
                   .yields = subject->yields,
                   .matches_unknown = subject->matches_unknown && subject->decision != PG_ALLOW,
                   .is_grantable = !why_never_granted(subject),
                   .holds = subject->holds};
    row.id = store_prose(out, subject->id);
    row.reason = store_prose(out, subject->reason);
    row.instead = store_prose(out, subject->instead);
    row.overrides = STORE_LIST(out, TABLE_OVERRIDDEN, beaten);
    const char *note = subject->id;
    if (subject->file) {
        row.file = store_prose(out, subject->file->label);
        row.line = subject->place->line;
        note = format("%s, %s:%u", subject->id, subject->file->label, row.line);
    }
    add_row(out, TABLE_RULES, &row, note);
}

static uint32_t lower_name_rules(image *out, rule_kind kind) {
    VECTOR(pg_name_mark) marks = {0};
    for (pg_decision decision = PG_DENY; decision <= PG_ALLOW; decision++) {
        for (size_t i = RULE_FIRST; i < out->model->rules.count; i++) {
            const rule *subject = out->model->rules.items[i];
            if (subject->kind != kind || subject->decision != decision)
                continue;
            for (size_t k = 0; k < subject->patterns.count; k++) {
                const pattern *glob = &subject->patterns.items[k];
                PUSH(marks, (pg_name_mark){store_name(out, glob->name),
                                           {.rule = subject->index,
                                            .effects = subject->effects,
                                            .except = glob->except}});
            }
        }
    }
    return STORE_LIST(out, TABLE_NAME_MARKS, marks);
}

static uint32_t lower_variables(image *out) {
    settings globs = {0};
    for (size_t i = 0; i < out->model->variables.count; i++) {
        const setting *variable = &out->model->variables.items[i];
        if (strpbrk(variable->name, "*?[\\"))
            PUSH(globs, *variable);
        else
            add_key(out, KEY_VARIABLE, 0, variable->name, variable->role, NULL);
    }
    return lower_settings(out, &globs);
}

image *lower_policy(const policy *model) {
    image *out = new_image(model);
    out->head.default_decision = (uint8_t)model->default_decision;
    out->head.audit = (uint8_t)model->audit;
    out->head.locks_roots = locked_rule_that_spares(model, PATH_WORKTREE) != NULL;
    out->head.rule_count = (uint32_t)model->rules.count;
    out->head.saved_limit_mib = model->saved_limit_mib;
    out->head.digest = store_prose(out, digest_sources(&model->sources));
    out->head.lineage = store_prose(out, lineage_of(&model->sources));
    lower_paths(out);
    out->head.variable_globs = lower_variables(out);
    out->head.hosts = lower_name_rules(out, HOST_RULE);
    out->head.tools = lower_name_rules(out, TOOL_RULE);
    lower_commands(out);
    lower_libraries(out);
    lower_lists(out);
    for (size_t i = 0; i < model->rules.count; i++)
        lower_rule(out, model->rules.items[i]);
    if (out->tables[TABLE_NAMES].rows.length > MOST_NAME_BYTES) {
        complain("the policy's names and globs take more than 16 MiB");
        return NULL;
    }
    return place_keys(out) ? out : NULL;
}
