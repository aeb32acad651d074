/* Reads the arguments of psql's and mysql's backslash commands and of sqlite3's dot commands. */
#include "judge/readers/sql.h"

#define LONGEST_DELIMITER 16

static value unquoted(value text) {
    if (text.length >= 2 && (text.text[0] == '\'' || text.text[0] == '"') &&
        text.text[text.length - 1] == text.text[0])
        return (value){text.text + 1, text.length - 2, text.flags};
    return text;
}

/* Takes the first word off `rest`, without its quotes. */
static value take_word(value *rest) {
    assert(rest->length > 0);
    char quote = '\0';
    if (rest->text[0] == '\'' || rest->text[0] == '"')
        quote = rest->text[0];
    uint32_t length = 1;
    while (length < rest->length &&
           (quote ? rest->text[length] != quote : !is_blank(rest->text[length])))
        length++;
    length += quote && length < rest->length;
    value word = {rest->text, length, 0};
    *rest = pg_trim(after(*rest, length));
    return unquoted(word);
}

/* Options and database names may stand beside the file. Taken for files, they do no harm. */
static void judge_files(judge *j, pg_role role, value arguments) {
    value command = unquoted(arguments);
    if (STARTS(command, "|")) {
        pg_judge_argument(j, ROLE_SHELL, pg_as_value(after(command, 1)));
        return;
    }
    while (arguments.length > 0) {
        value word = take_word(&arguments);
        if (STARTS(word, "|"))
            pg_judge_argument(j, ROLE_SHELL, pg_as_value(after(word, 1)));
        else if (!STARTS(word, "-"))
            pg_judge_named_file(j, role, pg_with_home(j, word));
    }
}

/* psql runs `command` in the arguments of any backslash command. */
static void judge_backticks(judge *j, value arguments) {
    const char *opening = NULL;
    bool quoted = false;
    for (const char *at = arguments.text; at < arguments.text + arguments.length; at++) {
        if (*at == '\'' && opening == NULL) {
            quoted = !quoted;
        } else if (*at == '`' && !quoted) {
            if (opening != NULL)
                pg_judge_argument(j, ROLE_SHELL, pg_as_value(text_between(opening + 1, at)));
            opening = opening == NULL ? at : NULL;
        }
    }
}

/* In psql an unquoted backslash starts the next command, and mysql's words end at a semicolon. */
static value take_arguments(sql_lexer *lexer, client_command command) {
    char stop = '\n';
    if (command != CLIENT_SHELL && command != CLIENT_DELIMITER && lexer->dialect != LANGUAGE_SQLITE)
        stop = lexer->dialect == LANGUAGE_POSTGRES ? '\\' : ';';
    const char *start = lexer->cursor, *at = start;
    for (bool quoted = false; *at != '\0' && *at != '\n' && *at != '\r' && (*at != stop || quoted);
         at++)
        quoted ^= *at == '\'';
    lexer->cursor = at;
    return pg_trim(text_between(start, at));
}

void pg_read_sql_client(judge *j, sql_lexer *lexer, client_command command) {
    if (command == CLIENT_SEPARATOR)
        return;
    value arguments = take_arguments(lexer, command);
    if (lexer->dialect == LANGUAGE_POSTGRES && command != CLIENT_SHELL)
        judge_backticks(j, arguments);
    switch (command) {
    case CLIENT_SHELL:
        pg_judge_argument(j, ROLE_SHELL, pg_as_value(unquoted(arguments)));
        break;
    case CLIENT_WRITE:
        judge_files(j, ROLE_WRITE, arguments);
        break;
    case CLIENT_READ:
        judge_files(j, ROLE_READ, arguments);
        break;
    case CLIENT_INCLUDE:
    case CLIENT_INCLUDE_BESIDE:
        judge_files(j, ROLE_READ, arguments);
        pg_include_file(j, lexer->dialect, pg_as_value(pg_with_home(j, unquoted(arguments))),
                        command == CLIENT_INCLUDE_BESIDE);
        break;
    case CLIENT_RESTORE:
        pg_raise(j, FINDING_DATA_TRUNCATE);
        break;
    case CLIENT_DELIMITER:
        lexer->delimiter = arguments.length <= LONGEST_DELIMITER ? arguments : EMPTY_VALUE;
        break;
    default:
        break;
    }
}
