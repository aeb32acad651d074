/* Reads a sed script for the files that it reads and writes and the commands that it runs. */
#include "judge/readers/sed.h"
#include "judge/readers/languages.h"

/* Each returns the place of the closing delimiter, or of the end of the script. */
static const char *end_of_regex(const char *at, char delimiter) {
    while (*at != delimiter && *at != '\0')
        at = *at == '[' || *at == '\\' ? pg_lex_regex_element(at) : at + 1;
    return at;
}

static const char *end_of_replacement(const char *at, char delimiter) {
    while (*at != delimiter && *at != '\0')
        at += at[0] == '\\' && at[1] != '\0' ? 2 : 1;
    return at;
}

static const char *past(const char *delimiter) {
    return delimiter + (*delimiter != '\0');
}

/* s/.+/gzip &/e: the line is unknown, and so is each piece of it that the replacement uses. */
static void run_replacement(judge *j, value replacement) {
    builder command = {.value = EMPTY_VALUE};
    const char *end = replacement.text + replacement.length;
    for (const char *at = replacement.text; at < end; at++) {
        bool escaped = *at == '\\' && at + 1 < end;
        at += escaped;
        if (escaped ? *at >= '0' && *at <= '9' : *at == '&')
            pg_append(j, &command, UNKNOWN_VALUE);
        else
            pg_append(j, &command, escaped && *at == 'n' ? LITERAL("\n") : (value){at, 1, 0});
    }
    value text = command.value.length > 0 ? command.value : pg_standard_input(j);
    pg_judge_argument(j, ROLE_SHELL, pg_as_value(text));
}

static const char *read_substitution(judge *j, const char *at) {
    char delimiter = *at;
    const char *replacement = past(end_of_regex(past(at), delimiter));
    const char *end = end_of_replacement(replacement, delimiter);
    at = past(end);
    if (pg_lex_sed_flags(&at))
        run_replacement(j, text_between(replacement, end));
    return at;
}

void pg_read_sed(judge *j, value code) {
    const char *at = code.text;
    value argument;
    for (;;) {
        switch (pg_lex_sed(&at, &argument)) {
        case SED_END:
            return;
        case SED_SUBSTITUTE:
            at = read_substitution(j, at);
            break;
        case SED_TRANSLATE:
            at = past(end_of_replacement(past(end_of_replacement(past(at), *at)), *at));
            break;
        case SED_ADDRESS:
            at = past(end_of_regex(past(at), *at));
            break;
        case SED_READ:
            pg_judge_named_file(j, ROLE_READ, pg_trim(argument));
            break;
        case SED_WRITE:
            pg_judge_named_file(j, ROLE_WRITE, pg_trim(argument));
            break;
        case SED_EXECUTE:
            /* Without a command, it runs each line of its input. */
            argument = pg_trim(argument);
            pg_judge_argument(j, ROLE_SHELL,
                              argument.length > 0 ? pg_as_value(argument) : pg_standard_input(j));
            break;
        }
    }
}
