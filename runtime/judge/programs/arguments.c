/* Reads a program's words as the program would: options, their values, subcommands and operands.
 * docs/programs.md describes the styles. Where the table leaves a word in doubt, run->reading says
 * which way to take it. */
#include "judge/programs/program.h"

typedef struct {
    judge *j;
    invocation *run;
    const value *next, *end; /* the words still to read */
    bool options_ended;      /* by -- or by the first operand */
    bool saw_dashes;         /* -- */
    bool after_unlisted;
    bool after_switch; /* that option was a short one, or --no-something */
    bool took_value;   /* for such an option */
    bool choosing;     /* the next operand may be a subcommand */
} option_parser;

static void add_argument(invocation *run, value text, argument_kind kind, unsigned role,
                         unsigned bit) {
    run->arguments[run->count++] = (argument){text, (uint8_t)kind, (uint8_t)role, (uint16_t)bit};
}

static const pg_key *find_abbreviated(const pg_policy *policy, uint32_t row, value spelling) {
    for (const pg_name *name = &policy->spellings[policy->commands[row].long_options]; *name;
         name++) {
        value full = name_value(policy, *name);
        if (full.length > spelling.length && begins_with(full, spelling))
            return pg_lookup(policy, KEY_OPTION, row, full);
    }
    return NULL;
}

/* The command's own option, or a global one of a command above it. */
static const pg_key *find_spelled(const option_parser *p, value spelling, bool abbreviated) {
    const pg_policy *policy = p->j->policy;
    for (uint32_t row = p->run->row; row; row = policy->commands[row].parent) {
        const pg_key *key = abbreviated ? find_abbreviated(policy, row, spelling)
                                        : pg_lookup(policy, KEY_OPTION, row, spelling);
        if (key && (row == p->run->row || (pg_option_of(key).flags & OPTION_GLOBAL)))
            return key;
    }
    return NULL;
}

static const pg_key *find_option(const option_parser *p, value spelling) {
    return find_spelled(p, spelling, false);
}

static const pg_key *find_long_option(const option_parser *p, value spelling) {
    const pg_key *key =
        find_option(p, has_style(p->run, STYLE_SINGLE_DASH) ? after(spelling, 1) : spelling);
    if (!key && spelling.length > 2 && has_style(p->run, STYLE_ABBREVIATIONS))
        key = find_spelled(p, spelling, true);
    return key;
}

/* 0 if no condition tests the option. */
static uint64_t option_bit(const pg_key *key) {
    unsigned bit = pg_option_of(key).bit;
    return bit ? (uint64_t)1 << bit : 0;
}

/* Notes a doubt, and returns whether this reading takes the less likely way. */
static bool takes_other_way(option_parser *p) {
    p->run->doubts += p->run->doubts < MAX_DOUBTS;
    return p->run->reading >> (p->run->doubts - 1) & 1;
}

static bool is_dashed(value word) {
    return byte_at(word, 0) == '-';
}

/* To some programs these turn an option off, and to others they are values: --unified=0. */
static bool may_mean_off(judge *j, value text) {
    return (text.flags & VALUE_UNKNOWN) ||
           (text.length <= 5 && IS_AMONG(pg_lower(j, text), "false f no n off none 0 "));
}

/* `first` takes the place of the word that was read last. */
static void take_rest(option_parser *p, pg_role role, value first) {
    invocation *run = p->run;
    const value *rest = p->next - 1;
    uint32_t count = (uint32_t)(p->end - rest);
    if (first.text != rest->text) {
        value *copy = memcpy(take(p->j, count * sizeof *copy), rest, count * sizeof *copy);
        copy[0] = first;
        rest = copy;
    }
    run->rest = rest;
    run->rest_count = count;
    run->rest_role = (uint8_t)role;
    p->next = p->end;
}

/* `attached` has no text if nothing is attached. */
static void take_values(option_parser *p, const pg_key *key, value attached) {
    invocation *run = p->run;
    pg_option option = pg_option_of(key);
    pg_role role = option.role;
    unsigned bit = option.bit;
    if (!attached.text && (option.flags & OPTION_ATTACHED)) {
        if (role == ROLE_PLACEHOLDER || role == ROLE_TEMP_FOLDER || role == ROLE_WORKSPACE)
            add_argument(run, EMPTY_VALUE, ARGUMENT_OPTION, role, bit);
        return;
    }
    if (!attached.text && p->next == p->end)
        return;
    if ((option.flags & OPTION_ATTACHED) && bit && may_mean_off(p->j, attached) &&
        takes_other_way(p))
        run->options &= ~option_bit(key);
    value text = attached.text ? attached : *p->next++;
    add_argument(run, text, ARGUMENT_OPTION, ROLE_TAKES_REST(role) ? ROLE_FLAG : role, bit);
    if (ROLE_TAKES_REST(role))
        take_rest(p, role, text);
    else if (option.second != ROLE_FLAG && p->next < p->end)
        add_argument(run, *p->next++, ARGUMENT_OPTION, option.second, bit);
    while ((option.flags & OPTION_LIST) && p->next < p->end && !is_dashed(*p->next))
        add_argument(run, *p->next++, ARGUMENT_OPTION, role, bit);
}

/* --dry-run=false, and to npm and yargs also --dry-run false. */
static void take_flag_value(option_parser *p, const pg_key *key, value attached) {
    uint64_t bit = option_bit(key);
    if (attached.text) {
        add_argument(p->run, attached, ARGUMENT_OPTION, ROLE_TEXT, pg_option_of(key).bit);
        if (IS(attached, "false") || (bit && may_mean_off(p->j, attached) && takes_other_way(p)))
            p->run->options &= ~bit;
    } else if (bit && p->next < p->end && IS(*p->next, "false") && takes_other_way(p)) {
        p->run->options &= ~bit;
        p->next++;
    }
}

/* Returns whether the option takes a value. */
static bool note_option(option_parser *p, const pg_key *key) {
    p->run->options |= option_bit(key);
    return pg_option_of(key).role != ROLE_FLAG;
}

static bool take_path_option(option_parser *p, value name, value attached) {
    value path = attached.text || p->next == p->end ? attached : *p->next;
    if (!path.text || path.length == 0 || path.text[0] == '-' || !has_byte(path, '.') ||
        !pg_is_path_option(p->j->policy, name))
        return false;
    p->next += !attached.text;
    p->after_unlisted = false;
    add_argument(p->run, path, ARGUMENT_OPTION, ROLE_PATH, 0);
    return true;
}

/* A table's "--*" says that, after a service and a verb, every option takes a value. */
static void take_any_value(option_parser *p) {
    if (p->next == p->end || is_dashed(*p->next))
        return;
    const pg_key *key = find_option(p, LITERAL("--*"));
    if (key && note_option(p, key)) {
        take_values(p, key, (value){NULL, 0, 0});
        p->after_unlisted = false;
    }
}

static void read_unlisted(option_parser *p, value name, value attached) {
    p->run->asks_help |= !attached.text && (IS(name, "--help") || IS(name, "-help"));
    p->run->asks_version |= IS(name, "--version") || IS(name, "-version");
    p->after_unlisted = !attached.text;
    p->after_switch = STARTS(name, "--no-");
    if (!(p->run->command->flags & COMMAND_DESCRIBED) && take_path_option(p, name, attached))
        return;
    if (attached.text)
        add_argument(p->run, attached, ARGUMENT_OPTION, ROLE_GUESS, 0);
    else if (p->run->operands >= 2 && !p->run->asks_help)
        take_any_value(p);
    if (STARTS(name, "--no-") && p->run->options) {
        value undone = pg_concat(p->j, LITERAL("--"), after(name, 5));
        const pg_key *key = find_long_option(p, undone);
        p->run->options &= key ? ~option_bit(key) : UINT64_MAX;
    }
}

/* --name, --name=value, or a listed -name. False if the word may yet be a cluster. */
static bool read_named_option(option_parser *p, value word, bool is_long) {
    uint32_t equals = find_byte(word, 0, '=');
    value name = {word.text, equals, 0};
    value attached = equals < word.length ? after(word, equals + 1) : (value){NULL, 0, 0};
    if (word.flags & VALUE_UNKNOWN)
        name.length = find_byte(name, 0, PG_UNKNOWN_TEXT);
    bool single = has_style(p->run, STYLE_SINGLE_DASH);
    if (!is_long && !single && name.length <= 2)
        return false;
    if (!is_long && byte_at(word, 2) == '/') /* cc -o/tmp/a */
        return false;
    const pg_key *key = is_long ? find_long_option(p, name) : find_option(p, name);
    if (!key) {
        if (is_long || single)
            read_unlisted(p, name, attached);
        return is_long || single;
    }
    p->run->asks_help |= IS(word, "--help");
    if (note_option(p, key))
        take_values(p, key, attached);
    else
        take_flag_value(p, key, attached);
    return true;
}

/* In a bundle, values are the words that follow. In a cluster, the first is the rest of the word,
 * less an equals sign: many programs read -o=yaml as -o yaml, and it means little to the others. */
static void read_letters(option_parser *p, value word, bool is_bundle) {
    p->after_switch = true;
    for (uint32_t i = is_bundle ? 0 : 1; i < word.length; i++) {
        const pg_key *key = find_option(p, (value){(const char[]){'-', word.text[i]}, 2, 0});
        bool attaches = !is_bundle && i + 1 < word.length;
        bool equals = attaches && word.text[i + 1] == '=' && i + 2 < word.length;
        bool has_value = key && note_option(p, key);
        value attached =
            attaches && (has_value || equals) ? after(word, i + 1 + equals) : (value){NULL, 0, 0};
        p->after_unlisted = !key && !equals;
        if (has_value)
            take_values(p, key, attached);
        else if (key && (equals || !attaches))
            take_flag_value(p, key, attached);
        if (equals || (has_value && !is_bundle) || p->run->rest)
            return;
    }
}

static bool read_subcommand(option_parser *p, value word) {
    invocation *run = p->run;
    const pg_policy *policy = p->j->policy;
    const pg_key *key = pg_lookup(policy, KEY_SUBCOMMAND, run->row, word);
    if (key) {
        add_argument(run, word, ARGUMENT_SUBCOMMAND, ROLE_TEXT, 0);
        run->first = run->count;
        run->operands = 0;
        p->options_ended = p->saw_dashes = false;
        run->row = key->target;
        run->command = &policy->commands[key->target];
        p->choosing = (run->command->flags & COMMAND_HAS_SUBCOMMANDS) != 0;
        return true;
    }
    /* A toolchain (+nightly) or an unlisted option's value may stand before the subcommand. */
    p->choosing = p->after_unlisted || byte_at(word, 0) == '+';
    if (!p->choosing && run->first == 0) {
        run->unknown_subcommand = p->next - 1;
        run->unknown_count = (uint32_t)(p->end - run->unknown_subcommand);
    }
    bool vague = (word.flags & VALUE_PATTERN) ||
                 ((word.flags & VALUE_UNKNOWN) && has_byte(word, PG_UNKNOWN_TEXT));
    if (vague && !p->choosing && !has_byte(word, '/') &&
        (run->command->flags & COMMAND_GUARDS_SUBCOMMANDS))
        pg_hit_opaque(p->j, word);
    return false;
}

static bool may_take_rest(const invocation *run) {
    return (run->command->flags & COMMAND_TAKES_REST) != 0;
}

/* Whether the operand at `index` begins the words of the form's last role. */
static bool begins_rest(const option_parser *p, const pg_form *form, value word, uint32_t index) {
    const pg_policy *policy = p->j->policy;
    if (!ROLE_TAKES_REST(last_role(policy, form)))
        return false;
    if (form->repeated + 1u >= form->role_count)
        return index + 1 >= form->role_count;
    if (policy->roles[form->roles + form->repeated] != ROLE_ASSIGN)
        return p->saw_dashes;
    return index >= form->repeated && !IS(word, "-") && find_byte(word, 1, '=') == word.length;
}

static void consider_rest(option_parser *p, value word) {
    invocation *run = p->run;
    const pg_form *form = pg_choose_form(p->j, run);
    /* In `uv --x value run`, the subcommand is still to come. */
    bool deferred = p->choosing && p->next < p->end &&
                    pg_lookup(p->j->policy, KEY_SUBCOMMAND, run->row, *p->next);
    if (!deferred && begins_rest(p, form, word, run->operands - 1)) {
        run->count--;
        run->operands--;
        run->form = form;
        take_rest(p, last_role(p->j->policy, form), word);
    }
}

/* Whether it matters, and is plausible, that the word is the value of the unlisted option before
 * it. Programs gain long options, but hardly short ones; of the many wrappers, tables list few. */
static bool may_be_value(const option_parser *p, value word) {
    const invocation *run = p->run;
    if (!(run->command->flags & COMMAND_COUNTS_OPERANDS) || is_dashed(word))
        return false;
    if (!may_take_rest(run))
        return !p->after_switch && !has_style(run, STYLE_SINGLE_DASH);
    if (!begins_rest(p, pg_choose_form(p->j, run), word, run->operands))
        return true;
    if (p->next == p->end || pg_find_program(p->j, word))
        return false;
    return pg_find_program(p->j, *p->next) || !(pg_looks_like_file(word) || has_byte(word, '/'));
}

static void read_operand(option_parser *p, value word) {
    invocation *run = p->run;
    if (p->choosing && read_subcommand(p, word))
        return;
    if (p->after_unlisted && may_be_value(p, word) && takes_other_way(p)) {
        add_argument(run, word, ARGUMENT_OPTION, ROLE_TEXT, 0);
        p->took_value = true;
        return;
    }
    if (has_style(run, STYLE_OPTIONS_FIRST) && !p->choosing)
        p->options_ended = true;
    add_argument(run, word, ARGUMENT_OPERAND, ROLE_GUESS, 0);
    run->operands++;
    if (may_take_rest(run))
        consider_rest(p, word);
}

/* False if it is an operand after all. */
static bool read_dashed_word(option_parser *p, value word) {
    bool is_long = word.text[1] == '-';
    if (is_long && word.length == 2 && word.text[0] == '-' && !p->saw_dashes &&
        (!p->options_ended || may_take_rest(p->run))) {
        const pg_key *key = find_option(p, word);
        p->run->options |= key ? option_bit(key) : 0;
        p->options_ended = p->saw_dashes = true;
        p->run->dashes = p->run->operands;
        p->after_unlisted = false;
        return true;
    }
    if (p->options_ended)
        return false;
    p->after_unlisted = false;
    if (IS(word, "-h")) {
        const pg_key *key = find_option(p, word);
        p->run->may_ask_help |= !key || pg_option_of(key).role == ROLE_FLAG;
    }
    if (!read_named_option(p, word, is_long))
        read_letters(p, word, false);
    return true;
}

static void read_word(option_parser *p, value word) {
    bool dashed =
        word.length > 1 &&
        (word.text[0] == '-' || (word.text[0] == '+' && has_style(p->run, STYLE_PLUS_OPTIONS)));
    if (dashed && read_dashed_word(p, word))
        return;
    read_operand(p, word);
    p->after_unlisted = false;
}

static pg_role role_at(const pg_form *form, const uint8_t *roles, uint32_t index, uint32_t total) {
    uint32_t count = form->role_count;
    count -= count && ROLE_TAKES_REST(roles[count - 1]);
    if (form->repeated >= count || index < form->repeated)
        return index < count ? (pg_role)roles[index] : ROLE_GUESS;
    bool is_late = total - index < count - form->repeated;
    return (pg_role)roles[is_late ? count - (total - index) : form->repeated];
}

static void assign_roles(const pg_policy *policy, invocation *run) {
    const pg_form *form = run->form;
    const uint8_t *roles = &policy->roles[form->roles];
    argument *a = run->arguments + run->first;
    for (uint32_t index = 0; index < run->operands; a++) {
        if (a->kind != ARGUMENT_OPERAND)
            continue;
        a->role = (uint8_t)role_at(form, roles, index, run->operands);

        index++;
    }
}

/* Up to the last that matters. Of a repeated role, only sources must be there. */
static uint32_t operands_needed(const pg_policy *policy, const pg_form *form) {
    uint32_t needed = 0, fixed = 0;
    for (uint32_t i = 0; i < form->role_count; i++) {
        pg_role role = (pg_role)policy->roles[form->roles + i];
        if (i == form->repeated && role != ROLE_COPY_FROM && role != ROLE_MOVE_FROM &&
            role != ROLE_LINK_FROM)
            continue;
        fixed++;
        needed = role == ROLE_TEXT ? needed : fixed;
    }
    return needed;
}

/* Rules see the wrapped words as operands too: "uv run pytest". */
static void add_rest(invocation *run) {
    for (uint32_t i = 0; i < run->rest_count; i++)
        add_argument(run, run->rest[i], ARGUMENT_OPERAND, ROLE_FLAG, 0);
    run->operands += run->rest_count;
}

void pg_read_arguments(judge *j, invocation *run, const value *words, uint32_t count) {
    const pg_policy *policy = j->policy;
    option_parser p = {.j = j, .run = run, .next = words, .end = words + count};
    p.choosing = (run->command->flags & COMMAND_HAS_SUBCOMMANDS) != 0;

    run->words = words;
    run->word_count = count;
    run->dashes = NOT_FOUND;
    run->arguments = take(j, ((size_t)count + 1) * sizeof *run->arguments);
    if (count && may_take_rest(run) &&
        last_role(policy, &policy->forms[run->command->forms]) == ROLE_FIND_EXPRESSION) {
        p.next++;
        take_rest(&p, ROLE_FIND_EXPRESSION, words[0]);
    } else if (count && has_style(run, STYLE_BUNDLED) && byte_at(words[0], 0) != '-') {
        read_letters(&p, *p.next++, true);
    }
    while (p.next < p.end)
        read_word(&p, *p.next++);
    if (!run->form)
        run->form = pg_choose_form(j, run);
    if (run->operands)
        assign_roles(policy, run);
    if (run->rest)
        add_rest(run);
    run->lacks_operands = p.took_value && run->operands < operands_needed(policy, run->form);
}

word_list pg_arguments_in(judge *j, const invocation *run, pg_role role) {
    word_list found = {0};
    for (uint32_t i = 0; i < run->count; i++)
        if (run->arguments[i].role == role)
            pg_push(j, &found, run->arguments[i].value);
    return found;
}
