/* $name and ${name...}. An operator on known text gives known text; on anything else, a value that
 * is no better known than before. */
#include "judge/programs/program.h"
#include "judge/shell/walk.h"

static bool is_all(value text) {
    return IS(text, "@") || IS(text, "*");
}

static variable one_value(judge *j, value item, bool inherited) {
    value *copy = take(j, sizeof *copy);
    *copy = item;
    return (variable){copy, item.text != NULL, inherited};
}

static uint32_t subscript_index(judge *j, value subscript) {
    pg_judge_arithmetic(j, subscript);
    if (subscript.length && pg_name_length(subscript) == subscript.length)
        subscript = pg_variable(j, subscript);
    return pg_number(subscript);
}

/* `spread` becomes '@' or '*' if the parameter is a whole list. */
static variable look_up(judge *j, const sh_part *part, char *spread) {
    value name = {part->text, part->length, 0};
    uint32_t index = pg_number(name);
    *spread = '\0';
    if (is_all(name)) {
        *spread = name.text[0];
        return pg_read_variable(j, LITERAL("@"));
    }
    if (j->around.origin && IS(name, "#"))
        return one_value(j, pg_count_arguments(j), false);
    if (index != NOT_FOUND && index > 0) {
        name = LITERAL("@");
        index--;
    } else if (part->subscript) {
        descend(j);
        value subscript = pg_expand_scalar(j, part->subscript, EXPAND_SCALAR);
        ascend(j);
        if (is_all(subscript)) {
            *spread = subscript.text[0];
            variable list = pg_read_variable(j, name);
            return list.inherited ? one_value(j, with_flags(list.items[0], VALUE_SPREAD), true)
                                  : list;
        }
        index = subscript_index(j, subscript);
        /* zsh counts from 1. */
        if (index != NOT_FOUND && pg_trie_find(j->walk.state->variables, name) && reads_as_zsh(j) &&
            index-- == 0)
            return one_value(j, UNLIKELY_EMPTY, false);
    } else {
        index = 0;
    }
    variable list = pg_read_variable(j, name);
    /* And there, an array's name stands for all of it. */
    if (list.count > 1 && !part->subscript && !IS(name, "@") && reads_as_zsh(j)) {
        *spread = '*';
        return list;
    }
    if (index == 0 && list.count == 1)
        return list;
    return one_value(j, pg_element(j, list, index), list.inherited);
}

/* zsh does not split an unquoted parameter. */
static bool stays_whole(judge *j, value item) {
    return !(item.flags & (VALUE_UNKNOWN | VALUE_SPREAD | VALUE_PATTERN)) &&
           text_find_any(as_text(item), " \t\n") < item.length && reads_as_zsh(j);
}

static void add_list(expansion *e, variable list, char spread, bool quoted) {
    if (e->mode != EXPAND_FIELDS || (quoted && spread != '@')) {
        value separator = list.count > 1 ? pg_field_separators(e->j) : LITERAL(" ");
        /* Where one word is needed, bash joins "@" by a space in some places and by IFS in others.
         */
        if (spread != '*' && byte_at(separator, 0) != ' ' && pg_choose(e->j, 2) == 0)
            separator = LITERAL(" ");
        separator.length = separator.length != 0;
        value joined =
            list.count == 1 ? list.items[0] : pg_join(e->j, list.items, list.count, separator);
        if (spread && (joined.flags & VALUE_PATTERN))
            joined.flags |= VALUE_SPREAD;
        pg_add_result(e, joined, quoted);
        return;
    }
    e->vanishes |= quoted && list.count == 0;
    for (uint32_t i = 0; i < list.count; i++) {
        if (i)
            pg_end_field(e);
        pg_add_result(e, list.items[i], quoted || stays_whole(e->j, list.items[i]));
    }
}

static value expand_operand(judge *j, const sh_word *operand, expansion_mode mode) {
    descend(j);
    value text = pg_expand_scalar(j, operand, mode);
    ascend(j);
    return text;
}

/* An operand that is not used is still judged, as the code in an untaken branch is. */
static void judge_unused(judge *j, const sh_word *operand) {
    const state *before = j->walk.state;
    if (operand && operand->parts)
        expand_operand(j, operand, EXPAND_SCALAR);
    j->walk.state = before;
}

static bool is_missing(judge *j, variable list, bool colon) {
    if (list.count != 1)
        return list.count == 0;
    value item = list.items[0];
    if (list.inherited || (is_plain_unknown(item) && colon) || (item.flags & VALUE_SPREAD))
        return pg_choose(j, 2) == 1;
    return colon && item.length == 0;
}

/* Whatever the user's environment has for ${CC:-cc} or ${PYTHON:-python3} is taken to be that
 * program, in some folder. */
static variable as_named_program(judge *j, variable list, const sh_part *part) {
    const sh_word *usual = part->operand;
    if (!list.inherited || part->op > OP_ASSIGN || !usual || (usual->flags & ~WORD_QUOTED) ||
        !is_upper(part->text[0]))
        return list;
    value program = {usual->text, usual->length, 0};
    uint32_t row = pg_find_program(j, (value){part->text, part->length, 0});
    if (!row || row != pg_find_program(j, program))
        return list;
    return one_value(j, pg_path_below(j, list.items[0], pg_basename(program)), false);
}

static void add_conditional(expansion *e, const sh_part *part, variable list, char spread) {
    judge *j = e->j;
    bool uses_operand =
        part->op != OP_REQUIRE && is_missing(j, list, part->colon) == (part->op != OP_ALTERNATIVE);
    if (part->op == OP_REQUIRE && (list.count == 0 || (part->colon && !list.items[0].length)))
        pg_may_abort(j);
    /* ${dir:?} is how a script makes sure that it never goes on with nothing. The reading goes on
     * with a path below which no file can lie. */
    if (part->op == OP_REQUIRE && list.count == 1 && list.items[0].length == 0 &&
        (list.items[0].flags & VALUE_UNLIKELY))
        list = one_value(j, with_flags(LITERAL("/dev/null/aborted"), VALUE_UNLIKELY), false);
    e->present |= part->quoted && (uses_operand || spread != '@');
    if (!uses_operand) {
        judge_unused(j, part->operand);
        if (part->op != OP_ALTERNATIVE)
            add_list(e, as_named_program(j, list, part), spread, part->quoted);
    } else if (part->op == OP_ASSIGN) {
        value text = expand_operand(j, part->operand, EXPAND_SCALAR);
        pg_set_scalar(j, (value){part->text, part->length, 0}, text);
        pg_add_result(e, text, part->quoted);
    } else {
        pg_add_operand(e, part->operand);
    }
}

static bool quotes_a_list(const sh_word *word) {
    for (const sh_part *part = word ? word->parts : NULL; part; part = part->next) {
        const sh_word *index = part->kind == PART_PARAMETER ? part->subscript : NULL;
        value name = {index ? index->text : part->text, index ? index->length : part->length, 0};
        if (part->kind == PART_PARAMETER && part->quoted && IS(name, "@"))
            return true;
    }
    return false;
}

static variable edit_each(judge *j, variable list, const sh_part *part) {
    value pattern = expand_operand(j, part->operand, EXPAND_PATTERN);
    value replacement = EMPTY_VALUE;
    if (part->op >= OP_REPLACE_FIRST && part->operand) {
        replacement = expand_operand(j, part->operand->next, EXPAND_SCALAR);
        /* Here bash writes an empty item of "$@" as a control byte. */
        if (quotes_a_list(part->operand->next) && pg_choose(j, 2) == 1)
            replacement = pg_concat(j, replacement, UNKNOWN_VALUE);
    }
    word_list edited = {0};
    for (uint32_t i = 0; i < list.count; i++)
        pg_push(j, &edited, pg_edit(j, list.items[i], (sh_operator)part->op, pattern, replacement));
    return (variable){edited.items, edited.count, false};
}

/* How far a bound such as -2 counts back from the end; NOT_FOUND for any other. */
static uint32_t backwards(value bound) {
    uint32_t back = byte_at(bound, 0) == '-' ? pg_number(after(bound, 1)) : 0;
    return back ? back : NOT_FOUND;
}

static uint32_t count_characters(value text) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < text.length; i++)
        count += (text.text[i] & 0xc0) != 0x80;
    return count;
}

static variable take_slice(judge *j, variable list, const sh_part *part, char spread) {
    value bounds = expand_operand(j, part->operand, EXPAND_SCALAR);
    pg_judge_arithmetic(j, bounds);
    uint32_t colon = find_byte(bounds, 0, ':');
    value offset = pg_trim(slice(bounds, 0, colon));
    value extent = colon < bounds.length ? pg_trim(after(bounds, colon + 1)) : LITERAL("999999999");
    uint32_t from = pg_number(offset), most = pg_number(extent);
    value whole = pg_join(j, list.items, list.count, EMPTY_VALUE);
    bool known = !(whole.flags & (VALUE_PATTERN | VALUE_SPREAD | (spread ? 0 : VALUE_UNKNOWN)));
    if (spread && !part->subscript)
        from = from == NOT_FOUND ? from : from - 1;
    if (!spread && known && whole.length) {
        uint32_t end = count_characters(whole), back = backwards(extent);
        from = backwards(offset) <= end ? end - backwards(offset) : from;
        /* To end before it begins is an error, at which bash drops the rest of the line. */
        if (from <= end && back <= end - from)
            most = end - from - back;
        else if (from <= end && back != NOT_FOUND)
            pg_hit_opaque(j, whole);
    }
    if (from == NOT_FOUND || most == NOT_FOUND || !known || !pg_is_ascii(whole)) {
        /* The first few bytes of a token are how people check for one without printing it. */
        whole.flags &=
            most <= 12 && !(whole.flags & TAINT_SECRET_FILE) ? ~(uint32_t)TAINT_SECRET : ~0u;
        return one_value(j, with_flags(unknown_like(whole), spread ? VALUE_SPREAD : 0), false);
    }
    uint32_t length = spread ? list.count : whole.length;
    from = from < length ? from : length;
    most = most < length - from ? most : length - from;
    if (spread)
        return (variable){most ? list.items + from : NULL, most, false};
    return one_value(j, slice(whole, from, from + most), false);
}

/* ${!x} evaluates a subscript in x's value, and ${x@P} its substitutions. */
static variable transform(judge *j, variable list, const sh_part *part, char spread) {
    value whole = pg_join(j, list.items, list.count, EMPTY_VALUE);
    bool runs = has_byte(whole, '$') || has_byte(whole, '`');
    if ((part->op == OP_INDIRECT && runs) ||
        (part->op == OP_PROMPT && (runs || has_byte(whole, '\\') || (whole.flags & VALUE_UNKNOWN))))
        pg_hit_opaque(j, whole);
    for (const sh_word *operand = part->operand; operand; operand = operand->next)
        expand_operand(j, operand, EXPAND_SCALAR);
    if (part->op == OP_OTHER && !spread && part->operand && !part->operand->flags) {
        value marks = {part->operand->text, part->operand->length, 0};
        if (IS_AMONG(marks, "^ ^^ , ,, ") && pg_is_ascii(whole))
            return one_value(j, pg_change_case(j, whole, marks), false);
    }
    if (part->op == OP_INDIRECT && !spread && !part->operand && whole.length &&
        pg_name_length(whole) == whole.length)
        return one_value(j, with_flags(pg_variable(j, whole), VALUE_SPREAD), false);
    return one_value(j, with_flags(unknown_like(whole), spread ? VALUE_SPREAD : 0), false);
}

/* Where the items of a list may not simply be one field each. */
static variable as_fields(expansion *e, variable list, const sh_part *part) {
    judge *j = e->j;
    /* With no blank at the head of IFS, bash may join unquoted items before it splits them. */
    value separators = part->quoted ? LITERAL(" ") : pg_field_separators(j);
    bool may_join = separators.length ? !is_blank(separators.text[0]) : part->op != OP_NONE;
    if (may_join && pg_choose(j, 2) == 1) {
        /* Without separators it joins by a space, and leaves its own quoting bytes in the word. */
        if (separators.length == 0 && pg_choose(j, 2) == 1)
            return one_value(j, with_flags(UNKNOWN_VALUE, VALUE_SPREAD), false);
        value glue = separators.length ? slice(separators, 0, 1) : LITERAL(" ");
        return one_value(j, pg_join(j, list.items, list.count, glue), false);
    }
    /* If an item at either end is absent, the text beside the list joins another. It joins only
     * the first or the last of a pattern's matches. */
    const uint32_t many = VALUE_SPREAD | VALUE_PATTERN;
    if (!(e->field.value.length && (list.items[0].flags & many)) &&
        !(part->next && (list.items[list.count - 1].flags & many)))
        return list;
    word_list unsure = {0};
    for (uint32_t i = 0; i < list.count; i++)
        for (int copies = list.items[i].flags & VALUE_PATTERN ? 3 : 1; copies; copies--)
            pg_push(j, &unsure, with_flags(list.items[i], VALUE_SPREAD));
    return (variable){unsure.items, unsure.count, false};
}

void pg_add_parameter(expansion *e, const sh_part *part) {
    judge *j = e->j;
    char spread;
    variable list = look_up(j, part, &spread);
    if (part->op >= OP_DEFAULT && part->op <= OP_REQUIRE) {
        add_conditional(e, part, list, spread);
        return;
    }
    if (part->op == OP_LENGTH) {
        pg_add_result(e, UNKNOWN_NAME, true);
        return;
    }
    if (part->op == OP_SLICE)
        list = take_slice(j, list, part, spread);
    else if (part->op > OP_LENGTH)
        list = transform(j, list, part, spread);
    else if (part->op != OP_NONE)
        list = edit_each(j, list, part);
    if (e->mode == EXPAND_FIELDS &&
        (list.count > 1 || (spread && list.count && (list.items[0].flags & VALUE_PATTERN))))
        list = as_fields(e, list, part);
    add_list(e, list, spread, part->quoted);
}
