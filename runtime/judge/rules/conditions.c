/* Tests the conditions of forms and command rules against a call's arguments. */
#include "judge/disk/paths.h"
#include "judge/programs/program.h"
#include "judge/shell/builtins.h"

/* A call as one of its commands sees it: to git, "stash" and "drop" are operands. */
typedef struct {
    judge *j;
    const invocation *call;
    uint32_t first, operands;
} view;

APART bool any_argument(const view *v, const pg_term *term) {
    const invocation *call = v->call;
    bool of_option = term->kind == TERM_OPTION_VALUE;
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
APART bool paths_lie_in_scratch(judge *j, const invocation *call) {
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

static bool works_in_scratch(judge *j, const invocation *call) {
    if (has_role(call, ROLE_PATH) || has_role(call, ROLE_CHDIR))
        return paths_lie_in_scratch(j, call);
    return pg_is_throwaway(j, LITERAL("."));
}

/* Few rules ask for these two, so they are worked out only when one does. */
static bool is_found(const view *v, unsigned finding) {
    if (finding == FINDING_IN_SCRATCH)
        return works_in_scratch(v->j, v->call);
    if (finding == FINDING_ENVIRONMENT_INPUT)
        return (v->j->io.input.flags & VALUE_VARIABLES) && v->j->io.shown;
    return v->j->scope->findings >> finding & 1;
}

APART bool rare_term_holds(const view *v, const pg_term *term) {
    switch (term->kind) {
    case TERM_FINDING:
        return is_found(v, term->number);
    case TERM_AT_LEAST:
        return v->operands >= term->number;
    case TERM_AT_MOST:
        return v->operands <= term->number;
    default:
        return pg_trie_any(v->j, v->j->state->variables, is_setting, term);
    }
}

INLINE bool term_holds(const view *v, const pg_term *term) {
    if (term->kind < TERM_OPERAND)
        return (v->call->options >> term->number & 1) &&
               (term->kind == TERM_OPTION || any_argument(v, term));
    if (term->kind == TERM_OPERAND)
        return (v->call->ends >> term->number & 1) && any_argument(v, term);
    return rare_term_holds(v, term);
}

/* Returns the term after the words, or NULL if they are not there. */
APART const pg_term *match_words(const view *v, const pg_term *term, bool leading) {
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

static bool terms_hold(const view *v, uint32_t list, bool leading) {
    const pg_term *term = &v->j->policy->terms[list];
    if (term->kind == TERM_WORD && !(term = match_words(v, term, leading)))
        return false;
    for (; term->kind != TERM_END; term++) {
        for (; term_holds(v, term) == term->negated; term++)
            if (!term->or_next)
                return false;
        while (term->or_next)
            term++;
    }
    return true;
}

INLINE uint32_t traits_of(const judge *j, const invocation *call) {
    return pg_traits(call->options, call->ends) | PG_ANY_TRAIT |
           (j->state->variables ? PG_VARIABLE_TRAIT : 0);
}

const pg_form *pg_try_forms(judge *j, const invocation *call, const pg_form *form) {
    view v = {j, call, call->first, call->operands};
    uint32_t traits = traits_of(j, call);
    while (form->when.terms &&
           !((form->when.needs & traits) && terms_hold(&v, form->when.terms, false)))
        form++;
    return form;
}

APART bool match_row(const view *v, const pg_match *row) {
    bool allows = v->j->policy->rules[row->rule].decision == PG_ALLOW;
    bool only_help = v->call->asks_help && (v->call->command->flags & COMMAND_DESCRIBED);
    if ((only_help && !allows) || !terms_hold(v, row->when.terms, allows))
        return false;
    pg_hit(v->j, row->rule, NULL);
    return true;
}

INLINE bool match_list(const view *v, uint32_t list, uint32_t traits) {
    bool matched = false;
    for (const pg_match *row = &v->j->policy->matches[list]; row->rule; row++)
        if (row->when.needs & traits)
            matched |= match_row(v, row);
    return matched;
}

APART bool match_by_word(const view *v, uint32_t row, uint32_t traits) {
    bool matched = false;
    for (uint32_t i = v->first; i < v->call->count; i++) {
        const argument *a = &v->call->arguments[i];
        if (a->kind == ARGUMENT_OPTION || a->value.length > PG_MAX_NAME)
            continue;
        const pg_key *key =
            pg_lookup(v->j->policy, PG_SCOPE(KEY_WORD, row), pg_lower(v->j, a->value));
        matched |= key && match_list(v, key->target, traits);
    }
    return matched;
}

bool pg_try_rules(judge *j, const invocation *call) {
    view v = {j, call, call->first, call->operands};
    uint32_t traits = traits_of(j, call);
    bool matched = false;
    const pg_command *command = call->command;
    for (uint32_t row = call->row; row; command = &j->policy->commands[row]) {
        matched |= match_list(&v, command->matches, traits);
        if (command->flags & COMMAND_HAS_WORDS)
            matched |= match_by_word(&v, row, traits);
        if (!(row = command->parent))
            break;
        while (v.first && call->arguments[--v.first].kind != ARGUMENT_SUBCOMMAND)
            ;
        v.operands++;
    }
    return matched;
}
