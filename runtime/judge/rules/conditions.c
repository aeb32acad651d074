/* Tests the conditions of forms and command rules against a run's arguments. */
#include "judge/disk/disk.h"
#include "judge/programs/program.h"
#include "judge/shell/builtins.h"
#include "tables/lists.h"

/* A run as one of its commands sees it: to git, "stash" and "drop" are operands. */
typedef struct {
    judge *j;
    const invocation *run;
    uint32_t first, operands;
    bool fails_closed; /* what is unknown fits, except under "unless" */
} view;

/* By the text before the first unknown part, and before the first wildcard. */
static bool could_fit(judge *j, value glob, value word) {
    uint32_t known = smaller((uint32_t)text_find_any(as_text(word), "\xfe\xff"),
                             (uint32_t)text_find_any(as_text(glob), "*?[\\"));
    return (word.flags & VALUE_UNKNOWN) && begins_with(glob, pg_lower(j, slice(word, 0, known)));
}

static bool fits(const view *v, const pg_term *term, value word) {
    const pg_policy *policy = v->j->policy;
    return pg_fits(policy, term->glob, word) ||
           (v->fails_closed && !term->negated &&
            could_fit(v->j, name_value(policy, term->glob), word));
}

/* An unknown word may be any option, and if it is unquoted, any number of words. */
static bool may_hide(const view *v, const pg_term *term) {
    bool is_option = term->kind == TERM_OPTION || term->kind == TERM_OPTION_VALUE;
    for (uint32_t i = 0; v->fails_closed && !term->negated && i < v->run->count; i++) {
        const argument *a = &v->run->arguments[i];
        if ((a->value.flags & VALUE_UNKNOWN) &&
            ((a->value.flags & VALUE_SPREAD) ||
             (is_option && a->kind == ARGUMENT_OPERAND && is_unknown_byte(a->value.text[0]))))
            return true;
    }
    return false;
}

static bool any_argument(const view *v, const pg_term *term) {
    const invocation *run = v->run;
    bool of_option = term->kind == TERM_OPTION_VALUE;
    spend(v->j, run->count / 8);
    for (uint32_t i = of_option ? 0 : v->first; i < run->count; i++) {
        const argument *a = &run->arguments[i];
        if ((of_option ? a->bit == term->number : a->kind != ARGUMENT_OPTION) &&
            fits(v, term, a->value))
            return true;
    }
    return false;
}

static bool any_code(const view *v, pg_name glob) {
    word_list code = pg_arguments_in(v->j, v->run, ROLE_CODE);
    pg_push(v->j, &code, v->j->around.io.input);
    for (uint32_t i = 0; i < code.count; i++) {
        spend(v->j, code.items[i].length / BYTES_PER_STEP);
        if (pg_fits(v->j->policy, glob, code.items[i]))
            return true;
    }
    return false;
}

static bool is_setting(judge *j, const binding *entry, const void *term) {
    value glob = name_value(j->policy, ((const pg_term *)term)->glob);
    uint32_t equals = find_byte(glob, 0, '=');
    if (!(entry->attributes & NAME_EXPORTED) || !pg_glob(slice(glob, 0, equals), entry->name, true))
        return false;
    for (uint32_t i = 0; i < entry->count; i++)
        if (entry->each[i].kind == HOLDS_VALUES && entry->each[i].count &&
            pg_glob(after(glob, equals + 1), entry->each[i].items[0], true))
            return true;
    return false;
}

static bool is_set_unknown(judge *j, const binding *entry, const void *term) {
    value glob = name_value(j->policy, ((const pg_term *)term)->glob);
    uint32_t equals = find_byte(glob, 0, '=');
    if (!(entry->attributes & NAME_EXPORTED) || !pg_glob(slice(glob, 0, equals), entry->name, true))
        return false;
    for (uint32_t i = 0; i < entry->count; i++)
        if (entry->each[i].kind == HOLDS_VALUES && entry->each[i].count &&
            could_fit(j, after(glob, equals + 1), entry->each[i].items[0]))
            return true;
    return false;
}

/* Whether its `path` arguments, and its folder unless an operand is one, all lie in scratch. */
static bool works_in_scratch(judge *j, const invocation *run) {
    const state *before = j->walk.state;
    bool inside = true, has_operand = false;
    for (uint32_t i = 0; i < run->count; i++) {
        const argument *a = &run->arguments[i];
        if (a->role == ROLE_CHDIR)
            pg_enter_folder(j, a->value.length > PG_MAX_PATH ? UNKNOWN_VALUE : a->value);
        if (a->role == ROLE_PATH)
            inside = inside && pg_is_throwaway(j, a->value);
        has_operand |= a->role == ROLE_PATH && a->kind == ARGUMENT_OPERAND;
    }
    inside = inside && (has_operand || pg_is_throwaway(j, LITERAL(".")));
    j->walk.state = before;
    return inside;
}

/* Laravel and its like fall back to .env where the chosen environment has no file of its own. */
static bool lacks_environment_file(judge *j, const invocation *run) {
    value name = pg_variable(j, LITERAL("APP_ENV"));
    for (uint32_t i = 0; i < run->word_count; i++) {
        if (STARTS(run->words[i], "--env="))
            name = after(run->words[i], sizeof "--env=" - 1);
        else if (i && IS(run->words[i - 1], "--env"))
            name = run->words[i];
    }
    if (name.length == 0 || name.length > PG_MAX_NAME || run->name.length > PG_MAX_PATH ||
        !pg_can_look(j))
        return false;
    value file = pg_path_below(j, pg_dirname(run->name), pg_concat(j, LITERAL(".env."), name));
    value path = pg_resolve(j, file, true).path;
    return !is_vague_path(path) && pg_inspect(j, path).kind == PG_FILE_MISSING &&
           !pg_may_have_changed(j, path);
}

/* Few rules ask for these, so they are worked out only when one does. */
static bool is_found(const view *v, unsigned finding) {
    if (finding == FINDING_IN_SCRATCH)
        return works_in_scratch(v->j, v->run);
    if (finding == FINDING_MISSING_ENVIRONMENT)
        return lacks_environment_file(v->j, v->run);
    if (finding == FINDING_LOCAL_ENDPOINT)
        return pg_has_local_endpoint(v->j, v->run);
    if (finding == FINDING_SHARED_PROCESS)
        return pg_picks_shared_processes(v->j, v->run);
    if (finding == FINDING_PUSHES_DEFAULT_BRANCH)
        return pg_pushes_to_default(v->j, v->run);
    if (finding == FINDING_ENVIRONMENT_INPUT)
        return (v->j->around.io.input.flags & VALUE_VARIABLES) && v->j->around.io.shown;
    return v->j->ruling.scope->findings >> finding & 1;
}

static bool term_holds(const view *v, const pg_term *term) {
    switch (term->kind) {
    case TERM_OPTION:
        return (v->run->options >> term->number & 1) || may_hide(v, term);
    case TERM_OPTION_VALUE:
        return ((v->run->options >> term->number & 1) && any_argument(v, term)) ||
               may_hide(v, term);
    case TERM_OPERAND:
        return any_argument(v, term) || may_hide(v, term);
    case TERM_CODE:
        return any_code(v, term->glob);
    case TERM_FINDING:
        return is_found(v, term->number);
    case TERM_AT_LEAST:
        return v->operands >= term->number;
    case TERM_AT_MOST:
        return v->operands <= term->number;
    default:
        assert(term->kind == TERM_VARIABLE);
        return pg_trie_any(v->j, v->j->walk.state->variables, is_setting, term) ||
               (v->fails_closed && !term->negated &&
                pg_trie_any(v->j, v->j->walk.state->variables, is_set_unknown, term));
    }
}

/* Returns the term after the words, or NULL if they are not there. */
static const pg_term *match_words(const view *v, const pg_term *term, bool leading) {
    const invocation *run = v->run;
    spend(v->j, run->count / 8);
    for (uint32_t i = v->first; term->kind == TERM_WORD && i < run->count; i++) {
        const argument *a = &run->arguments[i];
        if (a->kind == ARGUMENT_OPTION)
            continue;
        if (fits(v, term, a->value))
            term++;
        else if (leading)
            return NULL;
    }
    while (term->kind == TERM_WORD && may_hide(v, term))
        term++;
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

const pg_form *pg_choose_form(judge *j, const invocation *run) {
    view v = {j, run, run->first, run->operands, false};
    const pg_form *form = &j->policy->forms[run->command->forms];
    while (!terms_hold(&v, form->when, false))
        form++;
    return form;
}

/* A script of the user's may ignore --help, and to many programs -h is a host. */
static bool only_prints_help(judge *j, const invocation *run) {
    if (run->asks_help && (run->command->flags & COMMAND_DESCRIBED))
        return true;
    if (!run->asks_help && !run->may_ask_help)
        return false;
    uint32_t program = pg_find_program(j, run->name);
    for (const pg_name *name = pg_list(j->policy, LIST_HELP_PROGRAMS); program && *name; name++) {
        spend(j, 1);
        if (pg_find_program(j, name_value(j->policy, *name)) == program)
            return true;
    }
    return false;
}

/* Only a lone star names what is unknown, or a path that climbs out with "..". */
static bool names_operand(const view *v, const pg_term *term, value word) {
    value glob = name_value(v->j->policy, term->glob);
    bool climbs = STARTS(word, "../") || IS(pg_basename(word), "..") ||
                  pg_search(word, LITERAL("/../"), 0) != NOT_FOUND;
    return IS(glob, "*") || (!(word.flags & VALUE_UNKNOWN) && !(climbs && pg_has_wildcard(glob)) &&
                             pg_fits(v->j->policy, term->glob, word));
}

/* Whether the condition names every operand, or none. Its words stand for the first ones. */
static bool covers_operands(const view *v, const pg_term *first) {
    const pg_term *word = first;
    for (uint32_t i = v->first; i < v->run->count; i++) {
        const argument *a = &v->run->arguments[i];
        if (a->kind == ARGUMENT_OPTION)
            continue;
        bool names_any = first->kind == TERM_WORD;
        bool is_named = word->kind == TERM_WORD && names_operand(v, word++, a->value);
        for (const pg_term *term = first; !is_named && term->kind != TERM_END; term++) {
            if (term->kind == TERM_OPERAND && !term->negated) {
                names_any = true;
                is_named = names_operand(v, term, a->value);
            }
        }
        if (!is_named)
            return !names_any;
    }
    return true;
}

static bool match_row(const view *usual, const pg_match *row) {
    const pg_rule *rule = &usual->j->policy->rules[row->rule];
    view own = *usual, *v = &own;
    own.fails_closed = rule->matches_unknown;
    bool allows = rule->decision == PG_ALLOW;
    if (!terms_hold(v, row->when, allows) ||
        (allows ? !covers_operands(v, &v->j->policy->terms[row->when])
                : only_prints_help(v->j, v->run)))
        return false;
    pg_hit(v->j, row->rule, NULL);
    return true;
}

static bool match_list(const view *v, uint32_t list) {
    bool matched = false;
    for (const pg_match *row = &v->j->policy->matches[list]; row->rule; row++)

        matched |= match_row(v, row);
    return matched;
}

static bool match_by_word(const view *v, uint32_t row) {
    bool matched = false;
    for (uint32_t i = v->first; i < v->run->count; i++) {
        const argument *a = &v->run->arguments[i];
        if (a->kind == ARGUMENT_OPTION || a->value.length > PG_MAX_NAME)
            continue;
        const pg_key *key = pg_lookup(v->j->policy, KEY_WORD, row, pg_lower(v->j, a->value));
        matched |= key && match_list(v, key->target);
    }
    return matched;
}

bool pg_match_rules(judge *j, const invocation *run) {
    view v = {j, run, run->first, run->operands, false};

    bool matched = false;
    const pg_command *command = run->command;
    for (uint32_t row = run->row; row; command = &j->policy->commands[row]) {
        matched |= match_list(&v, command->matches);
        if (command->flags & COMMAND_HAS_WORDS)
            matched |= match_by_word(&v, row);
        if (!(row = command->parent))
            break;
        while (v.first && run->arguments[--v.first].kind != ARGUMENT_SUBCOMMAND)
            ;
        v.operands++;
    }
    return matched;
}
