/* Finds the plain ways in which editors, debuggers, make and the languages without a reader of
 * their own hand a command to the shell. All else in their code stays text. */
#include "judge/readers/languages.h"
#include "judge/readers/script_library.h"
#include <string.h>

static bool skip(const char **at, const char *word) {
    size_t length = strlen(word);
    bool found = strncmp(*at, word, length) == 0;
    *at += found ? length : 0;
    return found;
}

/* Judges the text up to one of the stops, and returns where it ends. */
static const char *judge_until(judge *j, pg_role role, const char *at, const char *stops) {
    size_t length = strcspn(at, stops);
    pg_judge_argument(j, role, pg_value(at, length));
    return at + length;
}

static bool is_quote(char c) {
    return c == '"' || c == '\'';
}

static const char *string_end(const char *quote) {
    const char *at = quote + 1;
    while (*at && *at != *quote)
        at += at[0] == '\\' && at[1] ? 2 : 1;
    return at;
}

/* `at` follows the call's name. Only a whole, literal first argument counts. */
static void read_call(judge *j, pg_role role, const char *at) {
    at += strspn(at, "( ");
    if (!is_quote(*at))
        return;
    const char *end = string_end(at);
    size_t length = (size_t)(end - at - 1);
    if (!*end || memchr(at, '\\', length + 1) || !strchr("),;\n", end[1]))
        return;
    value text = pg_value(at + 1, length);
    pg_judge_argument(j, role, role == ROLE_SHELL ? text : pg_with_home(j, text));
}

/* A name that the libraries list under "other", or AppleScript's phrase. */
static void read_named_call(judge *j, const char *at) {
    const char *end = at + strspn(at, PG_OTHER_NAME_BYTES);
    pg_meaning meaning;
    if (*end == '(' && pg_library_find(j, TYPE_OTHER, text_between(at, end), &meaning)) {
        assert(meaning.action == DO_USE);
        pg_role role = (pg_role)pg_library_roles(j, meaning.detail)[0];
        if (role != ROLE_TEXT)
            read_call(j, role == ROLE_COMMAND ? ROLE_SHELL : role, end);
    } else if (skip(&at, "do shell script")) {
        read_call(j, ROLE_SHELL, at);
    }
}

void pg_read_other(judge *j, value code) {
    for (const char *at = code.text; *at; at += *at != '\0') {
        if (is_quote(*at)) {
            at = string_end(at);
        } else if (*at == '#' || skip(&at, "//") || skip(&at, "--")) {
            at += strcspn(at, "\n");
        } else if (at == code.text || strchr(" \t\n;({=", at[-1])) {
            read_named_call(j, at);
        }
    }
}

/* An ex command as vim takes it, or gdb's `shell`. */
static void read_ex_line(judge *j, const char *at) {
    at += strspn(at, "+: \t");
    if (skip(&at, "silent!") || skip(&at, "silent"))
        at += strspn(at, " ");
    at += strspn(at, "%.,$0123456789");
    if (skip(&at, "!") || skip(&at, "r !") || skip(&at, "w !") || skip(&at, "shell ") ||
        skip(&at, "terminal "))
        judge_until(j, ROLE_SHELL, at, "\n");
    else if (skip(&at, "call system("))
        read_call(j, ROLE_SHELL, at);
    else if (skip(&at, "w ") || skip(&at, "w! ") || skip(&at, "wq ") || skip(&at, "wq! ")) {
        /* ~ is HOME to the editor, so let the shell read the name. */
        size_t length = strcspn(at, "|\n");
        char *redirection = pg_take(j, length + 1);
        redirection[0] = '>';
        memcpy(redirection + 1, at, length);
        if (strspn(at, " ") < length)
            pg_judge_argument(j, ROLE_SHELL, pg_value(redirection, length + 1));
    }
}

void pg_read_ex(judge *j, value code) {
    for (const char *at = code.text; *at; at += *at != '\0') {
        read_ex_line(j, at);
        at += strcspn(at, "\n");
    }
}

/* $(shell ...), and recipes, after a tab or a semicolon. */
void pg_read_make(judge *j, value code) {
    for (const char *at = code.text; *at; at += *at != '\0') {
        if (skip(&at, "$(shell "))
            at = judge_until(j, ROLE_SHELL, at, ")\n");
        else if (*at == ';' || *at == '\t')
            at = judge_until(j, ROLE_SHELL, at + strspn(at, ";\t @+-"), "\n");
    }
}
