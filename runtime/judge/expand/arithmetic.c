/* Arithmetic is not evaluated. What matters is which variables it assigns, and that bash runs a
 * substitution hidden in a value: x='a[$(cmd)]'; ((x)) */
#include "judge/expand/expand.h"

enum { MAX_REFERRALS = 8 };

static bool is_assigned(value expression, uint32_t start, uint32_t end) {
    while (start && is_blank(expression.text[start - 1]))
        start--;
    char before = byte_at(expression, start - 1);
    if ((before == '+' || before == '-') && byte_at(expression, start - 2) == before)
        return true;
    if (byte_at(expression, end) == '[')
        for (uint32_t limit = end + PG_MAX_NAME; end < limit && byte_at(expression, end++) != ']';)
            ;
    while (is_blank(byte_at(expression, end)))
        end++;
    char first = byte_at(expression, end), second = byte_at(expression, end + 1);
    if (first == '=')
        return second != '=';
    if (first == '<' || first == '>')
        return second == first && byte_at(expression, end + 2) == '=';
    return first && strchr("+-*/%&|^", first) &&
           (second == '=' || (second == first && (first == '+' || first == '-')));
}

static void judge_expression(judge *j, value expression, unsigned referrals);

static void judge_variable(judge *j, value name, unsigned referrals) {
    const binding *entry = pg_trie_find(j->walk.state->variables, name);
    for (uint32_t i = 0; entry && i < entry->count; i++)
        for (uint32_t k = 0; entry->each[i].kind == HOLDS_VALUES && k < entry->each[i].count; k++)
            if (!same_text(entry->each[i].items[k], name))
                judge_expression(j, entry->each[i].items[k], referrals + 1);
}

static void judge_expression(judge *j, value expression, unsigned referrals) {
    spend(j, 1 + expression.length / 8);
    if (referrals > MAX_REFERRALS || pg_may_substitute(expression)) {
        pg_hit_opaque(j, expression);
        return;
    }
    for (uint32_t at = 0, end; at < expression.length; at = end + 1) {
        for (end = at; is_name_byte(byte_at(expression, end));)
            end++;
        if (end == at || is_digit(expression.text[at]))
            continue;
        value name = {expression.text + at, end - at, 0};
        judge_variable(j, name, referrals);
        if (!is_assigned(expression, at, end))
            continue;
        const state *before = j->walk.state;
        pg_set_scalar(j, name,
                      with_flags(UNKNOWN_NAME, byte_at(expression, end) == '[' ? VALUE_SPREAD : 0));
        /* a && (x = 1) may leave x as it was, and a[1] = 1 leaves the other elements. */
        if (has_byte(expression, '?') || has_byte(expression, '&') || has_byte(expression, '|') ||
            has_byte(expression, '['))
            j->walk.state = merge(j, before, j->walk.state);
        spend(j, expression.length / 16);
    }
}

void pg_judge_arithmetic(judge *j, value expression) {
    judge_expression(j, expression, 0);
}
