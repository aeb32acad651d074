/* References in a makefile. A variable that nothing sets is empty, as it is to make. */
#include "judge/files/make.h"

uint32_t pg_make_find(value text, const char *bytes) {
    unsigned depth = 0;
    for (uint32_t i = 0; i < text.length; i++) {
        char c = text.text[i];
        if (depth == 0 && strchr(bytes, c))
            return i;
        depth += c == '(' || c == '{';
        depth -= depth && (c == ')' || c == '}');
    }
    return text.length;
}

value pg_make_word(value *rest) {
    uint32_t start = 0;
    while (start < rest->length && is_blank(rest->text[start]))
        start++;
    uint32_t end = start;
    while (end < rest->length && !is_blank(rest->text[end]))
        end++;
    value word = slice(*rest, start, end);
    rest->text += end;
    rest->length -= end;
    return word;
}

static outcome read_shell(judge *j, const void *context) {
    value *text = *(value *const *)context;
    sh_script script = pg_parse_shell(pg_terminated(j, *text).text, text->length, j->budget.depth,
                                      &j->budget.memory);
    *text = UNKNOWN_VALUE;
    j->walk.choices = NULL;
    if (script.commands)
        *text = pg_substitute_command(j, script.commands);
    return either_way(j);
}

value pg_make_shell(makefile *m, value code) {
    judge *j = m->j;
    value text = code, *result = &text;
    j->around.origin->offset = NOT_FOUND;
    pg_read_within(j, (origin){.file = m->file, .offset = m->offset}, read_shell, &result);
    if (text.text == code.text)
        return UNKNOWN_VALUE;
    text.flags &= VALUE_UNKNOWN | TAINTS;
    return pg_replace(j, text, LITERAL("\n"), LITERAL(" "));
}

value pg_make_variable(makefile *m, value name) {
    if (name.flags & VALUE_UNKNOWN)
        return UNKNOWN_VALUE;
    const binding *entry = pg_trie_find(m->variables, name);
    if (entry) {
        value text = entry->each[0].items[0];
        return entry->attributes & MAKE_EXPANDED ? text : pg_make_expand(m, text);
    }
    if (name.length == 2 && strchr("@<^*", name.text[0]) && strchr("DF", name.text[1])) {
        value path = pg_make_variable(m, slice(name, 0, 1));
        return name.text[1] == 'D' ? pg_dirname(path) : pg_basename(path);
    }
    if (name.length && pg_name_length(name) == name.length) {
        variable set = pg_read_variable(m->j, name);
        value text = set.count ? set.items[0] : EMPTY_VALUE;
        text.flags &= VALUE_UNKNOWN | TAINTS;
        if (!set.inherited || (text.flags & TAINTS))
            return text;
    }
    return m->is_partial ? UNKNOWN_VALUE : EMPTY_VALUE;
}

/* What stands between the brackets: a name, name:a=b, or a function and its arguments. */
static value expand_reference(makefile *m, value inner) {
    uint32_t end = pg_make_find(inner, " \t:");
    if (end == inner.length)
        return pg_make_variable(m, pg_make_expand(m, inner));
    if (inner.text[end] != ':')
        return pg_make_function(m, slice(inner, 0, end), after(inner, end + 1));
    value words = pg_make_variable(m, pg_make_expand(m, slice(inner, 0, end)));
    value replacement = pg_make_expand(m, after(inner, end + 1));
    value pattern = pg_next_field(&replacement, '=');
    if (!has_byte(pattern, '%')) {
        pattern = pg_concat(m->j, LITERAL("%"), pattern);
        replacement = pg_concat(m->j, LITERAL("%"), replacement);
    }
    return pg_make_substitute(m->j, pattern, replacement, words);
}

/* Make counts only brackets of the kind that the reference begins with. */
static uint32_t closing_bracket(value text, uint32_t at) {
    char opening = text.text[at], closing = opening == '(' ? ')' : '}';
    for (unsigned depth = 0; at < text.length; at++) {
        depth += text.text[at] == opening;
        if (text.text[at] == closing && --depth == 0)
            break;
    }
    return at;
}

value pg_make_expand(makefile *m, value text) {
    judge *j = m->j;
    spend(j, text.length / BYTES_PER_STEP);
    if (!has_byte(text, '$'))
        return text;
    builder out = {.value = EMPTY_VALUE};
    descend(j);
    for (uint32_t at = 0; at < text.length;) {
        uint32_t dollar = find_byte(text, at, '$');
        pg_append(j, &out, slice(text, at, dollar));
        char next = byte_at(text, dollar + 1);
        bool has_brackets = next == '(' || next == '{';
        uint32_t end = has_brackets ? closing_bracket(text, dollar + 1) : dollar + 1;
        value piece = next == '$' ? LITERAL("$") : EMPTY_VALUE;
        if (has_brackets)
            piece = expand_reference(m, slice(text, dollar + 2, end));
        else if (next && next != '$')
            piece = pg_make_variable(m, slice(text, end, end + 1));
        spend(j, 1 + piece.length / BYTES_PER_STEP);
        pg_append(j, &out, piece);
        at = end + 1;
    }
    ascend(j);
    return out.value;
}
