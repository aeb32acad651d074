/* Judges each PowerShell statement that is made of plain words, as the command that it is. The
 * cmdlets have program tables. One that holds a variable or an expression is passed over. */
#include "judge/readers/code_text.h"
#include "judge/readers/languages.h"
#include <string.h>

enum { MAX_WORDS = 64 };

typedef struct {
    value words[MAX_WORDS];
    size_t count;
    bool is_plain;
} statement;

/* Past the string, here-string or comment that begins at `at`; else `at`. */
static const char *skip_text(const char *at) {
    const char *end = at;
    if (at[0] == '@' && (at[1] == '"' || at[1] == '\''))
        end = strstr(at, at[1] == '"' ? "\n\"@" : "\n'@");
    else if (at[0] == '<' && at[1] == '#')
        end = strstr(at, "#>");
    else if (*at == '"' || *at == '\'')
        for (end = at + 1; *end && *end != *at;)
            end += *at == '"' && end[0] == '`' && end[1] ? 2 : 1;
    if (end == at)
        return *at == '#' ? at + strcspn(at, "\n") : at;
    if (end == NULL || *end == '\0')
        return at + strlen(at);
    return end + (*at == '@' ? strlen("\n\"@") : *at == '<' ? strlen("#>") : 1);
}

/* Backslashes separate folders on every system, and cmdlets expand ~ and wildcards themselves. */
static void add_word(judge *j, statement *s, value word) {
    bool is_quoted = word.length >= 2 && strchr("\"'", word.text[0]);
    if (is_quoted)
        word = slice(word, 1, word.length - 1);
    word = pg_as_value(pg_with_home(j, pg_replace(j, word, LITERAL("\\"), LITERAL("/"))));
    bool is_program = !is_quoted && is_name_byte(byte_at(word, 0)) && !(word.flags & VALUE_UNKNOWN);
    s->is_plain &= s->count < MAX_WORDS && text_find_any(as_text(word), "$`@<>") == word.length &&
                   (s->count ? !is_unknown_byte(byte_at(word, 0)) : is_program);
    if (s->is_plain)
        s->words[s->count++] = with_flags(word, pg_has_wildcard(word) ? VALUE_PATTERN : 0);
}

static const char *read_statement(judge *j, const char *at, statement *s) {
    for (at += strspn(at, " \t\r,"); !strchr(";\n|&{}()", *at); at += strspn(at, " \t\r,")) {
        const char *end = skip_text(at);
        if (end == at)
            end += strcspn(at, " \t\r,;\n|&{}()");
        if (*at != '#')
            add_word(j, s, text_between(at, end));
        at = end;
    }
    s->is_plain &= *at != '(' && *at != '{';
    return at;
}

static void judge_statement(judge *j, const statement *s) {
    if (!IS_AMONG(pg_lower(j, s->words[0]), "cd chdir sl set-location pushd push-location "))
        pg_judge_words(j, s->words, s->count);
    else if (s->count > 1)
        pg_judge_argument(j, ROLE_CHDIR, s->words[s->count - 1]);
}

void pg_read_powershell(judge *j, value code) {
    /* What a file holds in braces may be a function or a branch that does not run. */
    bool skips_blocks = pg_code_path(j, code).length > 0;
    size_t depth = 0;
    for (const char *at = code.text; *at; at += *at != '\0') {
        statement s;
        s.count = 0;
        s.is_plain = !(skips_blocks && depth);
        pg_note_place(j, at);
        at = read_statement(j, at, &s);
        if (s.is_plain && s.count)
            judge_statement(j, &s);
        if (*at == '{')
            depth++;
        else if (*at == '}' && depth)
            depth--;
    }
}
