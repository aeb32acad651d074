/* Lowers programs, subcommands and command rules. Every list of matches is strictest first. */
#include "compiler/globs.h"
#include "compiler/lower/image.h"
#include "compiler/words.h"
#include <string.h>

typedef VECTOR(pg_match) match_list;

static uint32_t store_matches(image *out, const match_list *matches) {
    match_list sorted = {0};
    for (pg_decision decision = PG_DENY; decision <= PG_ALLOW; decision++)
        for (size_t i = 0; i < matches->count; i++)
            if (out->model->rules.items[matches->items[i].rule]->decision == decision)
                PUSH(sorted, matches->items[i]);
    return STORE_LIST(out, TABLE_MATCHES, sorted);
}

static const char *literal_first_word(const condition *when) {
    if (when->count == 0 || when->items[0].kind != TERM_WORD)
        return NULL;
    return glob_literal(when->items[0].glob, strlen(when->items[0].glob));
}

static void lower_matches(image *out, const command *owner, pg_command *row) {
    match_list unkeyed = {0};
    map keyed = {0};
    strings words = {0};
    for (size_t i = 0; i < owner->alternatives.count; i++) {
        const alternative *way = owner->alternatives.items[i];
        const char *word = way->rule->matches_unknown ? NULL : literal_first_word(&way->when);
        match_list *list = word ? map_get(&keyed, 0, word) : &unkeyed;
        if (!list) {
            list = allocate(1, sizeof *list);
            map_put(&keyed, 0, word, list);
            PUSH(words, word);
        }
        PUSH(*list, (pg_match){way->rule->index, lower_condition(out, &way->when)});
    }
    row->matches = store_matches(out, &unkeyed);
    for (size_t i = 0; i < words.count; i++) {
        uint32_t matches = store_matches(out, map_get(&keyed, 0, words.items[i]));
        add_key(out, KEY_WORD, owner->index, words.items[i], matches, owner->name);
        row->flags |= COMMAND_HAS_WORDS;
    }
}

static uint32_t lower_forms(image *out, const command *owner) {
    VECTOR(pg_form) forms = {0};
    for (size_t i = 0; i < owner->forms.count; i++) {
        const form *reading = &owner->forms.items[i];
        pg_form row = {.when = lower_condition(out, &reading->when),
                       .role_count = (uint8_t)reading->roles.count,
                       .repeated = (uint8_t)reading->repeated,
                       .input = reading->input,
                       .output = reading->output,
                       .repository = reading->repository};
        row.roles = STORE_LIST(out, TABLE_ROLES, reading->roles);
        PUSH(forms, row);
    }
    return STORE_LIST(out, TABLE_FORMS, forms);
}

static void lower_options(image *out, const command *owner, pg_command *row) {
    VECTOR(pg_name) long_options = {0};
    for (size_t i = 0; i < owner->spellings.count; i++) {
        const char *name = owner->spellings.items[i].name;
        const command_option *option = owner->spellings.items[i].option;
        add_key(out, KEY_OPTION, owner->index, name,
                (uint32_t)PG_OPTION(option->role, option->second, option->bit, option->flags),
                owner->name);

        bool is_long = name[2] && (name[1] == '-' || owner->styles & 1 << STYLE_SINGLE_DASH);
        if (is_long && owner->styles & 1 << STYLE_ABBREVIATIONS)
            PUSH(long_options, store_name(out, name));
    }
    row->long_options = STORE_LIST(out, TABLE_SPELLINGS, long_options);
}

static bool counts_operands(const command *owner) {
    for (size_t i = 0; i < owner->forms.count; i++) {
        const form *reading = &owner->forms.items[i];
        for (size_t k = 0; k < reading->roles.count; k++)
            if (k != reading->repeated && reading->roles.items[k] != ROLE_TEXT)
                return true;
    }
    return false;
}

static void lower_command(image *out, const command *owner, bool guards_subcommands) {
    pg_command row = {.parent = owner->parent ? owner->parent->index : 0,
                      .styles = owner->styles,
                      .language = owner->language,
                      .builtin = owner->builtin};
    row.flags = (owner->origin != FROM_RULE ? COMMAND_DESCRIBED : 0) |
                (owner->parent && owner->subcommands.count ? COMMAND_HAS_SUBCOMMANDS : 0) |
                (guards_subcommands ? COMMAND_GUARDS_SUBCOMMANDS : 0) |
                (wraps_words(owner) ? COMMAND_TAKES_REST : 0) |
                (counts_operands(owner) ? COMMAND_COUNTS_OPERANDS : 0);
    row.forms = lower_forms(out, owner);
    row.settings = lower_settings(out, &owner->settings);
    for (size_t i = 0; i < owner->subcommands.count; i++) {
        const command_name *name = owner->subcommands.items[i];
        add_key(out, owner->parent ? KEY_SUBCOMMAND : KEY_PROGRAM, owner->index, name->name,
                name->target->index, name->target->name);
    }
    lower_options(out, owner, &row);
    lower_matches(out, owner, &row);
    add_row(out, TABLE_COMMANDS, &row, owner->parent ? owner->name : "any other program");
}

/* For each command, whether some subcommand below it has a rule that asks or denies. */
static bool *find_guarding_commands(const policy *model) {
    bool *guards = allocate(model->commands.count, sizeof *guards);
    VECTOR(const command *) pending = {0};
    for (size_t i = RULE_FIRST; i < model->rules.count; i++) {
        const rule *subject = model->rules.items[i];
        for (size_t k = 0; subject->decision != PG_ALLOW && k < subject->alternatives.count; k++)
            PUSH(pending, subject->alternatives.items[k]->command);
    }
    while (pending.count) {
        const command *below = pending.items[--pending.count];
        for (size_t i = 0; below && i < below->callers.count; i++) {
            const command *caller = below->callers.items[i];
            if (!guards[caller->index])
                PUSH(pending, caller);
            guards[caller->index] = true;
        }
    }
    return guards;
}

static void lower_findings(image *out) {
    match_list lists[FINDING_COUNT] = {0};
    for (size_t i = RULE_FIRST; i < out->model->rules.count; i++) {
        const rule *subject = out->model->rules.items[i];
        for (size_t k = 0; k < subject->alternatives.count; k++) {
            const alternative *way = subject->alternatives.items[k];
            for (size_t t = 0; !way->command && t < way->when.count; t++)
                PUSH(lists[way->when.items[t].number], (pg_match){.rule = subject->index});
        }
    }
    for (size_t i = 0; i < FINDING_COUNT; i++)
        add_row(out, TABLE_FINDINGS, &(uint32_t){store_matches(out, &lists[i])}, finding_words[i]);
}

void lower_commands(image *out) {
    const bool *guards = find_guarding_commands(out->model);
    for (size_t i = 0; i < out->model->commands.count; i++)
        lower_command(out, out->model->commands.items[i], guards[i]);
    lower_findings(out);
}
