/* Tests the conditions of forms and command rules against a call's arguments. */
#include "builtins.h"
#include "paths.h"
#include "program.h"

/* A call as one of its commands sees it: to git, "stash" and "drop" are operands. */
typedef struct {
    judge *j;
    const invocation *call;
    uint32_t first, operands;
} view;

static bool any_argument(view *v, const pg_term *term) {
    const invocation *call = v->call;
    bool of_option = term->kind == TERM_OPTION_VALUE;
    if (of_option && !(call->options >> term->number & 1))
        return false;
    spend(v->j, call->count / 8);
    for (uint32_t i = of_option ? 0 : v->first; i < call->count; i++) {
        const argument *a = &call->arguments[i];
        if ((of_option ? a->bit == term->number : a->kind != ARGUMENT_OPTION) &&
            pg_fits(v->j->policy, term->glob, a->value))
            return true;
    }
    return false;
}

static bool is_setting(judge *j, const binding *entry, const void *term) {
    value glob = name_text(j->policy, ((const pg_term *)term)->glob);
    uint32_t equals = find_byte(glob, 0, '=');
    if (!(entry->attributes & NAME_EXPORTED) || !pg_glob(slice(glob, 0, equals), entry->name, true))
        return false;
    for (uint32_t i = 0; i < entry->count; i++)
        if (entry->each[i].kind == HOLDS_VALUES && entry->each[i].count &&
            pg_glob(after(glob, equals + 1), entry->each[i].items[0], true))
            return true;
    return false;
}

/* Whether its `path` arguments, and its folder unless an operand is one, all lie in scratch. */
static __attribute__((noinline)) bool works_in_scratch(judge *j, const invocation *call) {
    const state *before = j->state;
    bool inside = true, has_operand = false;
    for (uint32_t i = 0; i < call->count; i++) {
        const argument *a = &call->arguments[i];
        if (a->role == ROLE_CHDIR)
            pg_enter_folder(j, a->value.length > PG_MAX_PATH ? UNKNOWN_VALUE : a->value);
        if (a->role == ROLE_PATH)
            inside = inside && pg_is_throwaway(j, a->value);
        has_operand |= a->role == ROLE_PATH && a->kind == ARGUMENT_OPERAND;
    }
    inside = inside && (has_operand || pg_is_throwaway(j, LITERAL(".")));
    j->state = before;
    return inside;
}

/* Few rules ask for these two, so they are worked out only when one does. */
static bool is_found(const view *v, unsigned finding) {
    if (finding == FINDING_IN_SCRATCH)
        return works_in_scratch(v->j, v->call);
    if (finding == FINDING_ENVIRONMENT_INPUT)
        return (v->j->io.input.flags & VALUE_VARIABLES) && v->j->io.shown;
    return v->j->scope->findings >> finding & 1;
}

static bool term_holds(view *v, const pg_term *term) {
    switch (term->kind) {
    case TERM_OPTION:
        return v->call->options >> term->number & 1;
    case TERM_FINDING:
        return is_found(v, term->number);
    case TERM_AT_LEAST:
        return v->operands >= term->number;
    case TERM_AT_MOST:
        return v->operands <= term->number;
    case TERM_VARIABLE:
        return pg_trie_any(v->j, v->j->state->variables, is_setting, term);
    default:
        return any_argument(v, term);
    }
}

/* Returns the term after the words, or NULL if they are not there. */
static const pg_term *match_words(view *v, const pg_term *term, bool leading) {
    const invocation *call = v->call;
    spend(v->j, call->count / 8);
    for (uint32_t i = v->first; term->kind == TERM_WORD && i < call->count; i++) {
        const argument *a = &call->arguments[i];
        if (a->kind == ARGUMENT_OPTION)
            continue;
        if (pg_fits(v->j->policy, term->glob, a->value))
            term++;
        else if (leading)
            return NULL;
    }
    return term->kind == TERM_WORD ? NULL : term;
}

static bool terms_hold(view *v, const pg_term *term, bool leading) {
    if (term->kind == TERM_WORD && !(term = match_words(v, term, leading)))
        return false;
    for (bool group = false; term->kind != TERM_END; term++) {
        group = group || term_holds(v, term) != term->negated;
        if (term->or_next)
            continue;
        if (!group)
            return false;
        group = false;
    }
    return true;
}

static inline bool holds(view *v, uint32_t condition, bool leading) {
    const pg_term *term = &v->j->policy->terms[condition];
    if (term->kind != TERM_NEEDS)
        return terms_hold(v, term, leading);
    return (term->glob & PG_FOLD_OPTIONS(v->call->options)) && terms_hold(v, term + 1, leading);
}

const pg_form *pg_choose_form(judge *j, const invocation *call) {
    const pg_form *form = &j->policy->forms[call->command->forms];
    view v = {j, call, call->first, call->operands};
    while (form->condition && !holds(&v, form->condition, false))
        form++;
    return form;
}

static bool match_list(view *v, uint32_t list) {
    const pg_policy *policy = v->j->policy;
    bool only_help = v->call->asks_help && (v->call->command->flags & COMMAND_DESCRIBED);
    bool matched = false;
    for (const pg_match *row = &policy->matches[list]; row->rule; row++) {
        bool allows = policy->rules[row->rule].decision == PG_ALLOW;
        if ((allows || !only_help) && holds(v, row->condition, allows)) {
            pg_hit(v->j, row->rule, NULL);
            matched = true;
        }
    }
    return matched;
}

static bool match_by_word(view *v, uint32_t row) {
    bool matched = false;
    for (uint32_t i = v->first; i < v->call->count; i++) {
        const argument *a = &v->call->arguments[i];
        if (a->kind == ARGUMENT_OPTION || a->value.length > PG_MAX_NAME)
            continue;
        const pg_key *key =
            pg_lookup(v->j->policy, PG_SCOPE(KEY_WORD, row), pg_lower(v->j, a->value));
        matched |= key && match_list(v, key->target);
    }
    return matched;
}

bool pg_match_rules(judge *j, const invocation *call) {
    view v = {j, call, call->first, call->operands};
    bool matched = false;
    for (uint32_t row = call->row; row; row = j->policy->commands[row].parent) {
        const pg_command *command = &j->policy->commands[row];
        if (command->matches)
            matched |= match_list(&v, command->matches);
        if (command->flags & COMMAND_HAS_WORDS)
            matched |= match_by_word(&v, row);
        while (v.first && call->arguments[--v.first].kind != ARGUMENT_SUBCOMMAND)
            ;
        v.operands++;
    }
    return matched;
}
