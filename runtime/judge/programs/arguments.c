/* Reads a program's words as the program would: options, their values, subcommands and operands.
 * docs/programs.md describes the styles. */
#include "judge/programs/program.h"

typedef struct {
    judge *j;
    invocation *call;
    const value *next, *end; /* the words still to read */
    bool options_ended;      /* by -- or by the first operand */
    bool saw_dashes;         /* -- */
    bool after_unlisted;
    bool choosing; /* the next operand may be a subcommand */
} reader;

INLINE void add_argument(invocation *call, value text, argument_kind kind, unsigned role,
                         unsigned bit) {
    call->arguments[call->count++] = (argument){text, (uint8_t)kind, (uint8_t)role, (uint16_t)bit};
    if (kind == ARGUMENT_OPTION)
        call->option_roles |= ROLE_BIT(role);
    else
        call->ends |= ends_of(text);
}

static const pg_key *find_abbreviated(const pg_policy *policy, uint32_t row, value spelling) {
    for (const pg_name *name = &policy->spellings[policy->commands[row].long_options]; *name;
         name++) {
        value full = name_text(policy, *name);
        if (full.length > spelling.length && same_bytes(full.text, spelling.text, spelling.length))
            return pg_lookup(policy, PG_SCOPE(KEY_OPTION, row), full);
    }
    return NULL;
}

APART const pg_key *find_inherited(const reader *r, value spelling, bool abbreviated) {
    const pg_policy *policy = r->j->policy;
    for (const pg_command *at = r->call->command; at->flags & COMMAND_INHERITS_OPTIONS;) {
        uint32_t row = at->parent;
        at = &policy->commands[row];
        const pg_key *key = abbreviated ? find_abbreviated(policy, row, spelling)
                                        : pg_lookup(policy, PG_SCOPE(KEY_OPTION, row), spelling);
        if (key && (key->target >> 24 & OPTION_GLOBAL))
            return key;
    }
    return NULL;
}

INLINE const pg_key *find_option(const reader *r, value spelling) {
    unsigned flags = r->call->command->flags;
    const pg_key *key = NULL;
    if (flags & COMMAND_HAS_OPTIONS)
        key = pg_lookup(r->j->policy, PG_SCOPE(KEY_OPTION, r->call->row), spelling);
    return !key && (flags & COMMAND_INHERITS_OPTIONS) ? find_inherited(r, spelling, false) : key;
}

INLINE const pg_key *find_letter(const reader *r, char letter) {
    const pg_key *key = find_short_key(r->j->policy, PG_SCOPE(KEY_OPTION, r->call->row),
                                       '-' | (unsigned)(unsigned char)letter << 8, 2);
    if (key || !(r->call->command->flags & COMMAND_INHERITS_OPTIONS))
        return key;
    return find_inherited(r, (value){(char[BLOCK]){'-', letter}, 2, 0}, false);
}

APART const pg_key *find_rare_option(const reader *r, value spelling) {
    return find_option(r, spelling);
}

static const pg_key *find_longer_option(const reader *r, value spelling) {
    const pg_key *key = find_abbreviated(r->j->policy, r->call->row, spelling);
    bool inherits = r->call->command->flags & COMMAND_INHERITS_OPTIONS;
    return !key && inherits ? find_inherited(r, spelling, true) : key;
}

static uint64_t option_bit(const pg_key *key) {
    return (uint64_t)1 << (key->target >> 16 & 63) & ~(uint64_t)1;
}

/* `first` takes the place of the word that was read last. */
APART void take_rest(reader *r, pg_role role, value first) {
    invocation *call = r->call;
    const value *rest = r->next - 1;
    uint32_t count = (uint32_t)(r->end - rest);
    if (first.text != rest->text) {
        value *copy = memcpy(take(r->j, count * sizeof *copy), rest, count * sizeof *copy);
        copy[0] = first;
        rest = copy;
    }
    call->rest = rest;
    call->rest_count = count;
    call->rest_role = (uint8_t)role;
    r->next = r->end;
}

/* `attached` has no text if nothing is attached. */
static void take_values(reader *r, const pg_key *key, value attached) {
    invocation *call = r->call;
    pg_role role = (pg_role)(key->target & 0xff), second = (pg_role)(key->target >> 8 & 0xff);
    unsigned bit = key->target >> 16 & 63;
    if (!attached.text && (key->target >> 24 & OPTION_ATTACHED)) {
        if (role == ROLE_PLACEHOLDER || role == ROLE_TEMP_FOLDER)
            add_argument(call, EMPTY_VALUE, ARGUMENT_OPTION, role, bit);
        return;
    }
    if (!attached.text && r->next == r->end)
        return;
    value text = attached.text ? attached : *r->next++;
    add_argument(call, text, ARGUMENT_OPTION, ROLE_TAKES_REST(role) ? ROLE_FLAG : role, bit);
    if (ROLE_TAKES_REST(role))
        take_rest(r, role, text);
    else if (second != ROLE_FLAG && r->next < r->end)
        add_argument(call, *r->next++, ARGUMENT_OPTION, second, bit);
}

/* Returns whether the option takes a value. */
INLINE bool note_option(reader *r, const pg_key *key) {
    r->call->options |= option_bit(key);
    return (key->target & 0xff) != ROLE_FLAG;
}

APART bool take_path_option(reader *r, value name, value attached) {
    value path = attached.text || r->next == r->end ? attached : *r->next;
    if (!path.text || path.length == 0 || path.text[0] == '-' || !has_byte(path, '.') ||
        !pg_is_path_option(r->j->policy, name))
        return false;
    r->next += !attached.text;
    r->after_unlisted = false;
    add_argument(r->call, path, ARGUMENT_OPTION, ROLE_PATH, 0);
    return true;
}

/* A table's "--*" says that, after a service and a verb, every option takes a value. */
APART void take_any_value(reader *r) {
    if (r->next == r->end || byte_at(*r->next, 0) == '-')
        return;
    const pg_key *key = find_rare_option(r, LITERAL("--*"));
    if (key && note_option(r, key))
        take_values(r, key, (value){NULL, 0, 0});
}

static void read_unlisted(reader *r, value name, value attached) {
    r->call->asks_help |= IS(name, "--help") || IS(name, "-help");
    r->call->asks_version |= IS(name, "--version") || IS(name, "-version");
    r->after_unlisted = !attached.text;
    if (!(r->call->command->flags & COMMAND_DESCRIBED) && take_path_option(r, name, attached))
        return;
    if (attached.text)
        add_argument(r->call, attached, ARGUMENT_OPTION, ROLE_GUESS, 0);
    else if (r->call->operands >= 2 && !r->call->asks_help)
        take_any_value(r);
    if (STARTS(name, "--no-") && r->call->options) {
        value undone = pg_concat(r->j, LITERAL("--"), after(name, 5));
        const pg_key *key = find_rare_option(r, undone);
        r->call->options &= key ? ~option_bit(key) : UINT64_MAX;
    }
}

/* --name, --name=value, or a listed -name. False if the word may yet be a cluster. */
static bool read_named_option(reader *r, value word, bool is_long) {
    uint32_t equals = scan_for(word.text, word.length, 0, '=');
    value name = {word.text, equals, 0};
    value attached = equals < word.length ? after(word, equals + 1) : (value){NULL, 0, 0};
    if (word.flags & VALUE_UNKNOWN)
        name.length = find_byte(name, 0, PG_UNKNOWN_TEXT);
    bool single = has_style(r->call, STYLE_SINGLE_DASH);
    if (!is_long && !single && name.length <= 2)
        return false;
    const pg_key *key = find_option(r, single && is_long ? after(name, 1) : name);
    if (!key && is_long && name.length > 2 && has_style(r->call, STYLE_ABBREVIATIONS))
        key = find_longer_option(r, name);
    if (!key) {
        if (is_long || single)
            read_unlisted(r, name, attached);
        return is_long || single;
    }
    r->call->asks_help |= IS(name, "--help");
    if (note_option(r, key)) {
        take_values(r, key, attached);
    } else if (attached.text) {
        add_argument(r->call, attached, ARGUMENT_OPTION, ROLE_TEXT, key->target >> 16 & 63);
        if (IS(attached, "false"))
            r->call->options &= ~option_bit(key);
    }
    return true;
}

/* In a bundle, values are the words that follow; in a cluster, the first is the rest of the word.
 */
INLINE void read_letters(reader *r, value word, bool is_bundle) {
    for (uint32_t i = is_bundle ? 0 : 1; i < word.length; i++) {
        const pg_key *key = find_letter(r, word.text[i]);
        r->after_unlisted = !key;
        if (!key || !note_option(r, key))
            continue;
        bool attaches = !is_bundle && i + 1 < word.length;
        take_values(r, key, attaches ? after(word, i + 1) : (value){NULL, 0, 0});
        if (!is_bundle || r->call->rest)
            return;
    }
}

APART void read_bundle(reader *r) {
    read_letters(r, *r->next++, true);
}

INLINE void read_cluster(reader *r, value word) {
    if (r->call->command->flags & (COMMAND_HAS_OPTIONS | COMMAND_INHERITS_OPTIONS))
        read_letters(r, word, false);
    else
        r->after_unlisted = true;
}

static bool read_subcommand(reader *r, value word) {
    invocation *call = r->call;
    const pg_policy *policy = r->j->policy;
    const pg_key *key = pg_lookup(policy, PG_SCOPE(KEY_SUBCOMMAND, call->row), word);
    if (key) {
        add_argument(call, word, ARGUMENT_SUBCOMMAND, ROLE_TEXT, 0);
        call->first = call->count;
        call->operands = 0;
        call->doubtful = r->options_ended = r->saw_dashes = false;
        call->row = key->target;
        call->command = &policy->commands[key->target];
        r->choosing = (call->command->flags & COMMAND_HAS_SUBCOMMANDS) != 0;
        return true;
    }
    /* A toolchain (+nightly) or an unlisted option's value may stand before the subcommand. */
    r->choosing = r->after_unlisted || byte_at(word, 0) == '+';
    bool vague = (word.flags & VALUE_PATTERN) ||
                 ((word.flags & VALUE_UNKNOWN) && has_byte(word, PG_UNKNOWN_TEXT));
    if (vague && !r->choosing && !has_byte(word, '/') &&
        (call->command->flags & COMMAND_GUARDS_SUBCOMMANDS))
        pg_hit_opaque(r->j, word);
    return false;
}

static pg_role last_role(const pg_policy *policy, const pg_form *form) {
    return form->role_count ? (pg_role)policy->roles[form->roles + form->role_count - 1]
                            : ROLE_FLAG;
}

static bool may_take_rest(const invocation *call) {
    return (call->command->flags & COMMAND_TAKES_REST) != 0;
}

/* Whether the operand that was just added begins the words of the form's last role. */
static bool begins_rest(const reader *r, const pg_form *form, value word) {
    const pg_policy *policy = r->j->policy;
    uint32_t index = r->call->operands - 1;
    if (!ROLE_TAKES_REST(last_role(policy, form)))
        return false;
    if (form->repeated + 1u >= form->role_count)
        return index + 1 >= form->role_count;
    if (policy->roles[form->roles + form->repeated] != ROLE_ASSIGN)
        return r->saw_dashes;
    return index >= form->repeated && !IS(word, "-") && find_byte(word, 1, '=') == word.length;
}

APART void consider_rest(reader *r, value word) {
    invocation *call = r->call;
    const pg_form *form = choose_form(r->j, call);
    /* In `uv --x value run`, the subcommand is still to come. */
    bool deferred = r->choosing && r->next < r->end &&
                    pg_lookup(r->j->policy, PG_SCOPE(KEY_SUBCOMMAND, call->row), *r->next);
    if (!deferred && begins_rest(r, form, word)) {
        call->count--;
        call->operands--;
        call->form = form;
        take_rest(r, last_role(r->j->policy, form), word);
    }
}

static void read_operand(reader *r, value word) {
    invocation *call = r->call;
    if (r->choosing && read_subcommand(r, word))
        return;
    call->doubtful |= r->after_unlisted;
    if (has_style(call, STYLE_OPTIONS_FIRST) && !r->choosing)
        r->options_ended = true;
    add_argument(call, word, ARGUMENT_OPERAND, ROLE_GUESS, 0);
    call->operands++;
    if (may_take_rest(call))
        consider_rest(r, word);
}

/* False if it is an operand after all. */
static bool read_dashed_word(reader *r, value word) {
    bool is_long = word.text[1] == '-';
    if (is_long && word.length == 2 && word.text[0] == '-' && !r->saw_dashes &&
        (!r->options_ended || may_take_rest(r->call))) {
        const pg_key *key = find_rare_option(r, word);
        r->call->options |= key ? option_bit(key) : 0;
        r->options_ended = r->saw_dashes = true;
        r->after_unlisted = false;
        return true;
    }
    if (r->options_ended)
        return false;
    r->after_unlisted = false;
    bool may_be_named = is_long || has_style(r->call, STYLE_SINGLE_DASH) ||
                        (word.length > 2 && (r->call->command->flags & COMMAND_HAS_DASH_WORDS));
    if (!may_be_named || !read_named_option(r, word, is_long))
        read_cluster(r, word);
    return true;
}

static void read_word(reader *r, value word) {
    bool dashed =
        word.length > 1 &&
        (word.text[0] == '-' || (word.text[0] == '+' && has_style(r->call, STYLE_PLUS_OPTIONS)));
    if (dashed && read_dashed_word(r, word))
        return;
    read_operand(r, word);
    r->after_unlisted = false;
}

INLINE pg_role role_at(const pg_form *form, const uint8_t *roles, uint32_t index, uint32_t total) {
    uint32_t count = form->role_count;
    count -= count && ROLE_TAKES_REST(roles[count - 1]);
    if (form->repeated >= count || index < form->repeated)
        return index < count ? (pg_role)roles[index] : ROLE_GUESS;
    bool is_late = total - index < count - form->repeated;
    return (pg_role)roles[is_late ? count - (total - index) : form->repeated];
}

static void assign_roles(const pg_policy *policy, invocation *call) {
    const pg_form *form = call->form;
    const uint8_t *roles = &policy->roles[form->roles];
    bool alike = form->role_count == 1 && form->repeated == 0 && !ROLE_TAKES_REST(roles[0]);
    argument *a = call->arguments + call->first;
    for (uint32_t index = 0; index < call->operands; a++) {
        if (a->kind != ARGUMENT_OPERAND)
            continue;
        a->role = alike ? roles[0] : (uint8_t)role_at(form, roles, index, call->operands);
        call->operand_roles |= ROLE_BIT(a->role);
        index++;
    }
}

/* Rules see the wrapped words as operands too: "uv run pytest". */
static void add_rest(invocation *call) {
    argument *a = call->arguments + call->count;
    const value *end = call->rest + call->rest_count;
    call->count += call->rest_count;
    call->operands += call->rest_count;
    for (const value *word = call->rest; word < end; word++, a++) {
        *a = (argument){.kind = ARGUMENT_OPERAND, .role = ROLE_FLAG};
        memcpy(&a->value, word, sizeof *word);
    }
    for (const value *word = call->rest; has_rules(call->command) && word < end; word++)
        call->ends |= ends_of(*word);
}

void pg_read_arguments(judge *j, invocation *call, const value *words, uint32_t count) {
    const pg_policy *policy = j->policy;
    reader r = {.j = j, .call = call, .next = words, .end = words + count};
    r.choosing = (call->command->flags & COMMAND_HAS_SUBCOMMANDS) != 0;
    call->ends = 1 << PG_ANY_END;
    call->arguments = take(j, ((size_t)count + 1) * sizeof *call->arguments);
    if (count && may_take_rest(call) &&
        last_role(policy, &policy->forms[call->command->forms]) == ROLE_FIND_EXPRESSION) {
        r.next++;
        take_rest(&r, ROLE_FIND_EXPRESSION, words[0]);
    } else if (count && has_style(call, STYLE_BUNDLED) && byte_at(words[0], 0) != '-') {
        read_bundle(&r);
    }
    while (r.next < r.end)
        read_word(&r, *r.next++);
    if (!call->form)
        call->form = choose_form(j, call);
    if (call->operands)
        assign_roles(policy, call);
    if (call->rest)
        add_rest(call);
}

word_list pg_arguments_in(judge *j, const invocation *call, pg_role role) {
    word_list found = {0};
    for (uint32_t i = 0; i < call->count; i++)
        if (call->arguments[i].role == role)
            pg_push(j, &found, call->arguments[i].value);
    return found;
}
