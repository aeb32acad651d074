/* Expands one word: braces, tilde, parameters and substitutions, then splitting. File names are
 * never listed: a word with live wildcards stays a pattern. */
#include "judge/expand/expand.h"
#include "judge/shell/walk.h"

void pg_end_field(expansion *e) {
    value field = e->field.value;
    if (field.length || e->present) {
        bool live = e->globbing || (field.flags & VALUE_PATTERN);
        /* Where nothing matches, its own brackets stay beside the other pattern's match. */
        e->dead_bracket |= e->has_bracket && (field.flags & VALUE_PATTERN);
        field.flags &= ~(VALUE_PATTERN | VALUE_DEEP);
        if (live && pg_has_wildcard(field))
            field.flags |= VALUE_PATTERN | (e->field.value.flags & VALUE_DEEP);
        if ((e->vanishes && (field.length == 0 || is_unknown_byte(field.text[0]))) ||
            (e->dead_bracket && (field.flags & VALUE_PATTERN)))
            field.flags |= VALUE_SPREAD;
        pg_push(e->j, e->fields, field);
    }
    e->field = (builder){.value = EMPTY_VALUE};
    e->present = e->vanishes = e->globbing = e->has_bracket = e->dead_bracket = false;
}

static void add_escaped(expansion *e, value text) {
    for (uint32_t i = 0; i < text.length; i++) {
        if (strchr("*?[]\\", text.text[i]))
            pg_append(e->j, &e->field, LITERAL("\\"));
        pg_append(e->j, &e->field, slice(text, i, i + 1));
    }
}

static void note_wildcards(expansion *e, value text, bool quoted) {
    bool bracket = has_byte(text, '['), own = bracket && !(text.flags & VALUE_PATTERN);
    e->has_bracket |= own;
    e->dead_bracket |= own && quoted;
    e->globbing |= !quoted && (bracket || pg_has_wildcard(text));
}

static void add_text(expansion *e, value text, bool quoted) {
    e->present |= quoted;
    e->setup = (text.flags & VALUE_SETUP) != 0;
    if (e->mode == EXPAND_FIELDS)
        note_wildcards(e, text, quoted);
    if (quoted && e->mode == EXPAND_PATTERN)
        add_escaped(e, text);
    else
        pg_append(e->j, &e->field, text);
}

value pg_field_separators(judge *j) {
    if (!pg_trie_find(j->walk.state->variables, LITERAL("IFS")))
        return LITERAL(" \t\n");
    variable separators = pg_read_variable(j, LITERAL("IFS"));
    return separators.count ? separators.items[0] : LITERAL(" \t\n");
}

static uint32_t skip_blank_separators(value text, uint32_t at, value separators) {
    while (at < text.length && is_blank(text.text[at]) && has_byte(separators, text.text[at]))
        at++;
    return at;
}

static void add_split(expansion *e, value text, value separators) {
    if (separators.flags & VALUE_UNKNOWN)
        text = unknown_like(text);
    spend(e->j, (size_t)text.length * separators.length / BYTES_PER_STEP);
    e->field.value.flags |= text.flags & VALUE_UNLIKELY;
    for (uint32_t at = 0; at < text.length;) {
        uint32_t end = at;
        while (end < text.length &&
               (is_unknown_byte(text.text[end]) || !has_byte(separators, text.text[end])))
            end++;
        value piece = slice(text, at, end);
        add_text(e, with_flags(piece, has_byte(piece, PG_UNKNOWN_TEXT) ? VALUE_SPREAD : 0), false);
        if (end == text.length)
            return;
        /* Blanks only end a field; any other separator makes one, even an empty one. */
        at = skip_blank_separators(text, end, separators);
        if (at < text.length && has_byte(separators, text.text[at])) {
            e->present = true;
            at = skip_blank_separators(text, at + 1, separators);
        }
        pg_end_field(e);
    }
}

void pg_split(judge *j, value text, value separators, word_list *fields) {
    expansion e = {.j = j, .mode = EXPAND_SCALAR, .fields = fields, .field.value = EMPTY_VALUE};
    add_split(&e, text, separators);
    pg_end_field(&e);
}

void pg_add_result(expansion *e, value result, bool quoted) {
    spend(e->j, result.length / BYTES_PER_STEP);
    if (quoted || e->mode != EXPAND_FIELDS || e->unsplit)
        add_text(e, result, quoted);
    else
        add_split(e, result, pg_field_separators(e->j));
}

/* Empty if the shell would leave it alone. */
static value tilde_folder(judge *j, value user) {
    if (IS(user, "+"))
        return pg_folder(j);
    if (IS(user, "-"))
        return pg_variable(j, LITERAL("OLDPWD"));
    value home = pg_variable(j, LITERAL("HOME"));
    if (user.length == 0)
        return home.length ? home : UNKNOWN_VALUE;
    const binding *named = pg_trie_find(j->walk.state->variables, user);
    if (named && reads_as_zsh(j))
        return pg_variable(j, user);
    if (IS(user, "root"))
        return LITERAL("/root");
    if (pg_search(user, LITERAL("=~"), 0) != NOT_FOUND) /* bash may begin again at that ~ */
        return UNKNOWN_VALUE;
    if (pg_name_length(user) == 0)
        return is_digit(last_byte(user)) ? UNKNOWN_VALUE : EMPTY_VALUE;
    if (pg_choose(j, 2) == 1) /* there is no such user */
        return EMPTY_VALUE;
    return with_flags(pg_path_below(j, pg_dirname(home), user), VALUE_SPREAD);
}

/* Bash also expands ~ in any argument that looks like an assignment, as in dd's of=~/x. */
static bool looks_assigned(const expansion *e, value text) {
    uint32_t name = e->never_assigns || e->mode == EXPAND_VALUE ? 0 : pg_name_length(text);
    return name && byte_at(text, name + (byte_at(text, name) == '+')) == '=';
}

static bool tilde_may_start(const expansion *e, value text, uint32_t at, bool first) {
    if (at == 0)
        return first;
    if (text.text[at - 1] != '=' && text.text[at - 1] != ':')
        return false;
    if (text.text[at - 1] == '=')
        return (e->assigns || e->mode == EXPAND_ASSIGNMENT) && find_byte(text, 0, '=') == at - 1 &&
               (first || !has_byte(e->field.value, '='));
    return e->assigns || e->mode == EXPAND_ASSIGNMENT || e->mode == EXPAND_VALUE;
}

static void add_unquoted(expansion *e, value text, bool in_operand) {
    if (in_operand)
        pg_add_result(e, text, false);
    else
        add_text(e, text, false);
}

static void add_with_tildes(expansion *e, value text, bool first, bool last, bool in_operand) {
    uint32_t done = 0;
    if (first && !in_operand)
        e->assigns = looks_assigned(e, text);
    for (uint32_t at = find_byte(text, 0, '~'); at < text.length;
         at = find_byte(text, at + 1, '~')) {
        if (at > PG_MAX_PATH || !tilde_may_start(e, text, at, first))
            continue;
        uint32_t end = at + 1;
        while (end < text.length && text.text[end] != '/' && text.text[end] != ':')
            end++;
        value folder =
            end < text.length || last ? tilde_folder(e->j, slice(text, at + 1, end)) : EMPTY_VALUE;
        if (folder.length == 0)
            continue;
        if (at > done)
            add_unquoted(e, slice(text, done, at), in_operand);
        add_text(e, folder, true);
        done = end;
        at = end - 1;
    }
    add_unquoted(e, after(text, done), in_operand);
}

static void add_substitution(expansion *e, const sh_part *part) {
    judge *j = e->j;
    switch (part->kind) {
    case PART_COMMAND:
        pg_add_result(e, pg_substitute_command(j, part->body), part->quoted);
        break;
    case PART_ARITHMETIC:
        descend(j);
        pg_judge_arithmetic(j, pg_expand_scalar(j, part->operand, EXPAND_SCALAR));
        ascend(j);
        add_text(e, UNKNOWN_NAME, true);
        break;
    case PART_PROCESS_IN:
    case PART_PROCESS_OUT:
        add_text(e, pg_substitute_process(j, part->body, part->kind == PART_PROCESS_IN), true);
        break;
    case PART_ARRAY:
        add_text(e, UNKNOWN_VALUE, true);
        break;
    default:
        pg_hit_opaque(j, EMPTY_VALUE);
        add_text(e, UNKNOWN_VALUE, true);
    }
}

static value value_in(const sh_word *word, const char *text, uint32_t length) {
    return word->flags & WORD_UNKNOWN ? pg_value(text, length) : (value){text, length, 0};
}

/* zsh's $=name, $~name and $^name, which bash takes for plain text. */
static bool has_zsh_expansion(value text) {
    for (uint32_t at = 0; (at = find_byte(text, at, '$')) + 2 < text.length; at++)
        if (strchr("=~^", text.text[at + 1]) && is_name_byte(text.text[at + 2]))
            return true;
    return false;
}

/* In zsh, $dir:h is the folder above. Returns the text that is left. */
static value apply_modifiers(expansion *e, value text) {
    while (STARTS(text, ":h") && has_byte(e->field.value, '/') && reads_as_zsh(e->j)) {
        e->field = (builder){.value = pg_dirname(e->field.value)};
        text = after(text, 2);
    }
    return text;
}

static void add_parts(expansion *e, const sh_word *word, const sh_part *first, bool in_operand) {
    for (const sh_part *part = first, *previous = NULL; part; previous = part, part = part->next) {
        if (part->kind == PART_PARAMETER) {
            pg_add_parameter(e, part);
        } else if (part->kind != PART_TEXT) {
            add_substitution(e, part);
        } else {
            value text = value_in(word, part->text, part->length);
            if (previous && previous->kind == PART_PARAMETER)
                text = apply_modifiers(e, text);
            if (!part->quoted && has_zsh_expansion(text) && reads_as_zsh(e->j))
                add_text(e, with_flags(UNKNOWN_VALUE, VALUE_SPREAD), false);
            else if (!part->quoted && (word->flags & WORD_TILDE))
                add_with_tildes(e, text, part == first, !part->next, in_operand);
            else if (!part->quoted && in_operand)
                pg_add_result(e, text, false);
            else
                add_text(e, text, part->quoted);
        }
    }
}

/* A word without parts is one piece of text. */
static void add_word(expansion *e, const sh_word *word, bool in_operand) {
    sh_part only = {
        .text = word->text, .length = word->length, .quoted = word->flags & WORD_QUOTED};
    add_parts(e, word, word->parts ? word->parts : &only, in_operand);
}

void pg_add_operand(expansion *e, const sh_word *operand) {
    if (!operand)
        return;
    descend(e->j);
    add_word(e, operand, true);
    ascend(e->j);
}

static bool has_stray_dollar(const sh_word *word) {
    for (const sh_part *part = word->parts; part && (part = part->next);)
        if (part->kind == PART_TEXT && !part->quoted &&
            has_byte((value){part->text, part->length, 0}, '$'))
            return true;
    return false;
}

static void expand_fields(expansion *e, const sh_word *word) {
    judge *j = e->j;
    const sh_word *copies = word->flags & WORD_BRACE ? pg_brace_words(j, word) : NULL;
    if (copies && (j->walk.state->options & SHELL_NO_BRACES) && pg_choose(j, 2) == 1)
        copies = NULL;
    e->never_assigns |= copies != NULL;
    for (const sh_word *one = copies ? copies : word; one; one = copies ? one->next : NULL) {
        e->unsplit = has_stray_dollar(one) && pg_choose(j, 2) == 1;
        add_word(e, one, false);
        pg_end_field(e);
    }
}

void pg_expand_fields(judge *j, const sh_word *word, word_list *fields) {
    if (!(word->flags & ~WORD_QUOTED) &&
        !has_byte((value){word->text, word->length, 0}, '$')) { /* nothing in it expands */
        pg_push(j, fields, (value){word->text, word->length, 0});
        return;
    }
    expansion e = {.j = j, .mode = EXPAND_FIELDS, .fields = fields, .field.value = EMPTY_VALUE};
    expand_fields(&e, word);
}

void pg_expand_element(judge *j, const sh_word *word, word_list *fields) {
    expansion e = {.j = j, .mode = EXPAND_FIELDS, .fields = fields, .field.value = EMPTY_VALUE};
    e.never_assigns = true;
    expand_fields(&e, word);
}

value pg_expand_scalar(judge *j, const sh_word *word, expansion_mode mode) {
    if (!word)
        return EMPTY_VALUE;
    if (!word->parts && !(word->flags & WORD_TILDE) && mode != EXPAND_PATTERN)
        return value_in(word, word->text, word->length);
    expansion e = {.j = j, .mode = mode, .field.value = EMPTY_VALUE};
    add_word(&e, word, false);
    value text = e.field.value;
    bool only_setup = e.setup && find_byte(text, 0, '=') + 2 == text.length;
    return with_flags(text, only_setup ? VALUE_SETUP : 0);
}
