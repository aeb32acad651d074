/* Reads env files; see secrets.h. */
#include "core/secrets.h"
#include "core/text.h"

static bool is_space(char c) {
    return c == ' ' || c == '\t';
}

static bool is_name_byte(char c) {
    return is_letter(c) || is_digit(c) || c == '_' || c == '.' || c == '-';
}

static size_t past_spaces(pg_text text, size_t at) {
    while (is_space(text_at(text, at)))
        at++;
    return at;
}

static size_t line_end(pg_text text, size_t at) {
    return at + text_find_any(text_from(text, at), "\r\n");
}

static size_t name_start(pg_text text, size_t at) {
    static const char *const declarers[] = {"export", "set", "readonly", "declare -x"};
    for (size_t i = 0; i < COUNT_OF(declarers); i++) {
        size_t end = at + strlen(declarers[i]);
        if (text_begins(text_from(text, at), declarers[i]) && is_space(text_at(text, end)))
            return past_spaces(text, end);
    }
    return at;
}

/* The offset of the quote that closes the one at `open`, or else the text's length. */
static size_t closing_quote(pg_text text, size_t open) {
    char quote = text.bytes[open];
    for (size_t at = open + 1; at < text.length; at++) {
        if (text.bytes[at] == quote)
            return at;
        at += quote == '"' && text.bytes[at] == '\\';
    }
    return text.length;
}

/* Each returns the end of the entry's last line. */
static size_t read_bare(pg_text text, size_t start, pg_env_entry *entry) {
    size_t last = start;
    if (text_begins(text_from(text, start), "-----BEGIN"))
        last += text_search(text_from(text, start), text_of("-----END"));
    size_t stop = line_end(text, last);
    size_t end = start;
    while (end < stop && !(text.bytes[end] == '#' && is_space(text.bytes[end - 1])))
        end++;
    while (end > start && is_space(text.bytes[end - 1]))
        end--;
    entry->value = text_slice(text, start, end);
    return stop;
}

static size_t read_value(pg_text text, size_t start, pg_env_entry *entry) {
    char quote = text_at(text, start);
    if (quote != '"' && quote != '\'' && quote != '`')
        return read_bare(text, start, entry);
    size_t close = closing_quote(text, start);
    /* A quote left open must not swallow the next entry, up to where that one's quote opens. */
    if (close == text.length || !strchr(" \t\r\n#;,", text_at(text, close + 1)))
        return read_bare(text, start + 1, entry);
    entry->value = text_slice(text, start + 1, close);
    entry->quote = quote;
    return line_end(text, close);
}

/* Whether `text` begins with an entry. */
static bool read_entry(pg_text text, pg_env_entry *entry) {
    size_t at = past_spaces(text, text_begins(text, "\xEF\xBB\xBF") ? 3 : 0);
    if (text_at(text, at) == '#')
        text = text_slice(text, 0, line_end(text, at));
    while (text_at(text, at) == '#')
        at++;
    if (text_begins(text_from(text, at), "//")) /* npm's //registry/:_authToken= */
        at = text_name_offset(text_slice(text, 0, text_find_any(text, "=\r\n")));
    at += text_at(text, at) == ':';
    size_t start = name_start(text, past_spaces(text, at));
    bool is_quoted = text_at(text, start) == '"';
    start += is_quoted;
    for (at = start; is_name_byte(text_at(text, at));)
        at++;
    size_t sign = past_spaces(text, at + (is_quoted && text_at(text, at) == '"'));
    bool assigns = text_at(text, sign) == '=' ||
                   (text_at(text, sign) == ':' && is_space(text_at(text, sign + 1)));
    if (at == start || !assigns)
        return false;
    *entry = (pg_env_entry){.name = text_slice(text, start, at)};
    entry->lines = text_slice(text, 0, read_value(text, past_spaces(text, sign + 1), entry));
    return true;
}

bool pg_env_next(pg_text *rest, pg_env_entry *entry) {
    bool found = false;
    while (rest->length && !found) {
        found = read_entry(*rest, entry);
        size_t end = found ? entry->lines.length : line_end(*rest, 0);
        *rest = text_from(*rest, end + (end < rest->length));
    }
    return found;
}

pg_text pg_env_value(const pg_env_entry *entry, char *out) {
    static const char escapes[] = "nrt\"\\$`";
    static const char meanings[] = "\n\r\t\"\\$`";
    size_t length = 0;
    for (size_t at = 0; at < entry->value.length; at++) {
        char c = entry->value.bytes[at];
        char next = text_at(entry->value, at + 1);
        const char *escape =
            c == '\\' && next && entry->quote == '"' ? strchr(escapes, next) : NULL;
        if (escape) {
            out[length++] = meanings[escape - escapes];
            at++;
        } else if (c != '\r' || next != '\n') {
            out[length++] = c;
        }
    }
    return (pg_text){out, length};
}
