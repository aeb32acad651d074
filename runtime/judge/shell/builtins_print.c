/* echo and printf, whose output can become a command, a path or a file's text. */
#include "judge/shell/builtins.h"

static int digit_value(char c) {
    if (is_digit(c))
        return c - '0';
    return to_lower(c) >= 'a' && to_lower(c) <= 'f' ? to_lower(c) - 'a' + 10 : 16;
}

/* Decodes the escape whose letter is at *at. A NUL separates names, and so becomes a newline. */
static char escaped_byte(value text, uint32_t *at, bool zero_leads) {
    static const char letters[] = "abefnrtvE\\", bytes[] = "\a\b\033\f\n\r\t\v\033\\";
    char c = byte_at(text, *at);
    const char *letter = c ? strchr(letters, c) : NULL;
    if (letter) {
        ++*at;
        return bytes[letter - letters];
    }
    int base = c == 'x' ? 16 : 8, number = 0;
    uint32_t start = *at + (c == 'x' || (c == '0' && zero_leads)), end = start;
    while (end < start + (base == 16 ? 2u : 3u) && digit_value(byte_at(text, end)) < base)
        number = number * base + digit_value(text.text[end++]);
    if (c == 'c' || c == 'u' || c == 'U' || c == '"' || c == '\'' || c == '?' ||
        (zero_leads && c > '0' && c < '8'))
        return PG_UNKNOWN_TEXT; /* shells and their builtins differ on these */
    if (end == start && c != '0')
        return '\\';
    *at = end;
    return number % 256 ? (char)number : '\n';
}

static value unescape(judge *j, value text, bool zero_leads) {
    if (!has_byte(text, '\\'))
        return text;
    char *out = take(j, text.length);
    uint32_t length = 0;
    for (uint32_t at = 0; at < text.length;) {
        char c = text.text[at++];
        out[length++] = c == '\\' ? escaped_byte(text, &at, zero_leads) : c;
    }
    return with_flags(pg_value(out, length), text.flags);
}

static bool is_echo_option(value word) {
    uint32_t i = 1;
    while (i < word.length && (word.text[i] == 'n' || to_lower(word.text[i]) == 'e'))
        i++;
    return word.length > 1 && word.text[0] == '-' && i == word.length;
}

static bool is_heard(const judge *j, const value *words, uint32_t count) {
    uint32_t flags = 0;
    for (uint32_t i = 1; i < count; i++)
        flags |= words[i].flags;
    return j->around.io.output || (flags & TAINT_SECRET);
}

outcome pg_builtin_echo(judge *j, const value *words, uint32_t count) {
    if (!is_heard(j, words, count))
        return succeeds(j);
    bool newline = true, escapes = false;
    uint32_t first = 1;
    for (; first < count && is_echo_option(words[first]); first++)
        for (uint32_t i = 1; i < words[first].length; i++) {
            char letter = words[first].text[i];
            newline &= letter != 'n';
            escapes = letter == 'n' ? escapes : letter == 'e';
        }
    value text = pg_join(j, words + first, count - first, LITERAL(" "));
    text = escapes ? unescape(j, text, true) : text;
    pg_print(j, newline ? pg_concat(j, text, LITERAL("\n")) : text);
    return succeeds(j);
}

static value convert(judge *j, value specification, value argument) {
    char conversion = last_byte(specification);
    if (specification.length == 1 && conversion == 's')
        return argument;
    if (specification.length == 1 && conversion == 'b')
        return unescape(j, argument, true);
    if (conversion == 'd' && specification.length == 1 && pg_number(argument) != NOT_FOUND &&
        argument.text[0] != '0')
        return argument;
    return conversion && strchr("diuoxX", conversion) ? UNKNOWN_NAME : unknown_like(argument);
}

/* One pass over the format. Returns how many arguments it used. */
static uint32_t format_once(judge *j, value format, const value *arguments, uint32_t count,
                            builder *out) {
    uint32_t used = 0;
    spend(j, 1 + format.length / 16);
    for (uint32_t at = 0; at < format.length;) {
        uint32_t percent = find_byte(format, at, '%'), end = percent + 1;
        pg_append(j, out, unescape(j, slice(format, at, percent), false));
        while (end < format.length && strchr("-+ #.*0123456789", format.text[end]))
            end++;
        if (end >= format.length)
            break;
        at = end + 1;
        if (format.text[end] == '%') {
            pg_append(j, out, LITERAL("%"));
            continue;
        }
        value specification = slice(format, percent + 1, at);
        used += has_byte(specification, '*');
        pg_append(j, out, convert(j, specification, used < count ? arguments[used] : EMPTY_VALUE));
        used++;
    }
    return used;
}

outcome pg_builtin_printf(judge *j, const value *words, uint32_t count) {
    value name = EMPTY_VALUE;
    builtin_arguments a = pg_builtin_options(words, count, "v", 'v', &name);
    if (a.count == 0 || (name.length == 0 && !is_heard(j, words, count)))
        return either_way(j);
    builder out = {.value = EMPTY_VALUE};
    uint32_t next = 1, used;
    do
        next += used = format_once(j, a.words[0], a.words + next, a.count - next, &out);
    while (used && next < a.count);
    for (uint32_t i = 0; i < a.count; i++)
        out.value.flags |= a.words[i].flags & VALUE_SPREAD;
    if (name.length && (out.value.flags & VALUE_PATTERN))
        out.value.flags |= VALUE_SPREAD;
    if (name.length)
        pg_set_named(j, name, out.value);
    else
        pg_print(j, out.value);
    return either_way(j);
}
