/* The operators that rewrite a parameter's text: trimming, replacing and changing case. */
#include "judge/expand/expand.h"

enum { MAX_TRIMMED = 1024, MAX_TRIM_PATTERN = 128 }; /* longer ones give an unknown result */

/* The text with `replacement` in place of the start or the end that fits the pattern. */
static value replace_end(judge *j, value text, value pattern, value replacement, sh_operator op) {
    bool prefix = op == OP_SHORTEST_PREFIX || op == OP_LONGEST_PREFIX || op == OP_REPLACE_PREFIX;
    bool longest = op != OP_SHORTEST_PREFIX && op != OP_SHORTEST_SUFFIX;
    for (uint32_t i = 0; i <= text.length; i++) {
        uint32_t length = longest ? text.length - i : i;
        uint32_t start = prefix ? 0 : text.length - length;
        if (pg_glob(pattern, (value){text.text + start, length, 0}, false))
            return prefix ? pg_concat(j, replacement, after(text, length))
                          : pg_concat(j, slice(text, 0, start), replacement);
    }
    return text;
}

static value substitute(judge *j, value text, value pattern, value replacement, bool all) {
    builder result = {.value = {"", 0, text.flags & ~VALUE_UNKNOWN}};
    if (text.length == 0 && pattern.length && pg_glob(pattern, text, false))
        return replacement;
    uint32_t at = 0;
    while (at < text.length) {
        uint32_t end = text.length;
        spend(j, 1 + (size_t)(end - at) * pattern.length / 8);
        while (end > at && !pg_glob(pattern, (value){text.text + at, end - at, 0}, false))
            end--;
        pg_append(j, &result, end > at ? replacement : slice(text, at, at + 1));
        bool replaced = end > at;
        at = replaced ? end : at + 1;
        if (replaced && !all)
            break;
    }
    pg_append(j, &result, after(text, at));
    return result.value;
}

bool pg_is_ascii(value text) {
    for (uint32_t i = 0; i < text.length; i++)
        if ((unsigned char)text.text[i] > 127 && !is_unknown_byte(text.text[i]))
            return false;
    return true;
}

/* One file's name without its .c is some name, and not the pattern *. */
static value derived_from(judge *j, value text, value result) {
    if (!same_text(result, text))
        result.flags &= ~(uint32_t)VALUE_LISTED;
    if ((text.flags & VALUE_PATTERN) && !same_text(result, text)) {
        result = pg_replace(j, result, LITERAL("*"), UNKNOWN_NAME);
        result.flags &= ~VALUE_DEEP;
    }
    return with_flags(result, text.flags & (VALUE_UNKNOWN | VALUE_PATTERN) ? VALUE_SPREAD : 0);
}

value pg_edit(judge *j, value text, sh_operator op, value pattern, value replacement) {
    bool anchored = op == OP_REPLACE_FIRST && (STARTS(pattern, "#") || STARTS(pattern, "%"));
    bool counts = has_byte(pattern, '?') || has_byte(pattern, '[');
    if (anchored || (pattern.flags & (VALUE_UNKNOWN | VALUE_PATTERN | VALUE_SPREAD)) ||
        pattern.length > MAX_TRIM_PATTERN || text.length > MAX_TRIMMED ||
        has_byte(replacement, '&') || (counts && !pg_is_ascii(text)))
        return unknown_like(text);
    if (op == OP_LONGEST_PREFIX && IS(pattern, "*/") && last_byte(text) == PG_UNKNOWN_TEXT)
        return with_flags(UNKNOWN_NAME, text.flags & TAINTS);
    spend(j, (size_t)text.length * pattern.length / 8);
    value result = op == OP_REPLACE_FIRST || op == OP_REPLACE_ALL
                       ? substitute(j, text, pattern, replacement, op == OP_REPLACE_ALL)
                       : replace_end(j, text, pattern, replacement, op);
    result = derived_from(j, text, result);
    if (has_byte(text, PG_UNKNOWN_TEXT) && !has_byte(result, PG_UNKNOWN_TEXT))
        result = pg_concat(j, result, UNKNOWN_VALUE);
    /* An unknown name, or what a * matched, is longer than the one byte that ? takes of it. */
    if (counts && (text.flags & (VALUE_UNKNOWN | VALUE_PATTERN)) && !(result.flags & VALUE_UNKNOWN))
        result = pg_concat(j, result, UNKNOWN_NAME);
    return result;
}

value pg_change_case(judge *j, value text, value marks) {
    if (text.flags & VALUE_PATTERN)
        text = derived_from(j, text, pg_replace(j, text, LITERAL("*"), UNKNOWN_NAME));
    value result = pg_terminated(j, text);
    char *bytes = (char *)result.text;
    spend(j, text.length / 8);
    for (uint32_t i = 0; i < text.length && (i == 0 || marks.length == 2); i++)
        if (is_upper((char)(bytes[i] & ~32)))
            bytes[i] = (char)(marks.text[0] == ',' ? bytes[i] | 32 : bytes[i] & ~32);
    return result;
}
