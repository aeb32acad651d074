/* Tokens between words: operators, redirections and newlines. Each sets the position of the next. */
/*!include:re2c "shell_classes.re" */
#include "shell.h"
#include <limits.h>

static int moving_to(sh_parser *parser, sh_position position, int token) {
    parser->scope.position = position;
    return token;
}

/* Whether a newline here is only space, because there is no command for it to end. */
static bool ignores_newline(sh_position position) {
    const unsigned positions = 1U << AT_COMMAND | 1U << AT_STAGE | 1U << AT_LOOP_BODY |
                               1U << AT_LOOP_IN | 1U << AT_CASE_IN | 1U << AT_CASE_ITEM;
    return positions >> position & 1;
}

static int separator(sh_parser *parser) {
    bool ends_range = parser->scope.position == AT_LOOP_IN || parser->scope.position == AT_LOOP_LIST;
    return moving_to(parser, ends_range ? AT_LOOP_BODY : AT_COMMAND, TOKEN_SEPARATOR);
}

static int end_of_scope(sh_parser *parser) {
    if (parser->scope.heredocs)
        pg_syntax_error(parser, parser->token, "A heredoc has no line that ends it.");
    return END_OF_SCOPE;
}

static int end_of_input(sh_parser *parser) {
    if (parser->scope.closer || parser->token != parser->input.end)
        pg_syntax_error(parser, parser->token, "A substitution is not closed.");
    return end_of_scope(parser);
}

static bool closes_scope(const sh_parser *parser, char closer) {
    return parser->scope.closer == closer && parser->depth == parser->scope.depth;
}

static int open_paren(sh_parser *parser) {
    if (parser->scope.position == AT_CASE_ITEM)
        return moving_to(parser, AT_CASE_PATTERN, TOKEN_LPAREN);
    nest(parser);
    return moving_to(parser, AT_COMMAND, TOKEN_LPAREN);
}

static int close_paren(sh_parser *parser) {
    if (parser->scope.position == AT_CASE_PATTERN)
        return moving_to(parser, AT_COMMAND, TOKEN_RPAREN);
    if (closes_scope(parser, ')'))
        return end_of_scope(parser);
    unnest(parser);
    return moving_to(parser, AT_COMPOUND_END, TOKEN_RPAREN);
}

static size_t count_semicolons(pg_text text) {
    size_t count = 0;
    for (size_t i = 0; i < text.length; i++)
        count += text.bytes[i] == ';';
    return count;
}

static int loop_arithmetic(sh_parser *parser, sh_value *value) {
    /* The loop's own level of nesting covers its header. */
    unnest(parser);
    const sh_word *word = value->word = pg_lex_arithmetic(parser);
    nest(parser);
    size_t semicolons = word ? count_semicolons((pg_text){word->text, word->length}) : 0;
    for (const sh_part *part = word ? word->parts : NULL; part; part = part->next)
        semicolons += count_semicolons((pg_text){part->text, part->length});
    if (semicolons != 2)
        pg_syntax_error(parser, parser->token, "A for (( )) needs three expressions.");
    return moving_to(parser, AT_LOOP_IN, TOKEN_ARITHMETIC);
}

static int double_paren(sh_parser *parser, sh_value *value) {
    const char *start = parser->token;
    if (parser->scope.position == AT_LOOP_NAME)
        return loop_arithmetic(parser, value);
    if (parser->scope.position <= AT_COPROC && (value->word = pg_lex_arithmetic(parser)))
        return moving_to(parser, AT_COMPOUND_END, TOKEN_ARITHMETIC);
    parser->token = start;
    parser->cursor = start + 1;
    return open_paren(parser);
}

static sh_word *lex_target(sh_parser *parser, bool duplicates, pg_text *spelling) {
    const char *cursor = parser->cursor;
    while (*cursor == ' ' || *cursor == '\t' || (cursor[0] == '\\' && cursor[1] == '\n'))
        cursor += *cursor == '\\' ? 2 : 1;
    parser->cursor = cursor;
    sh_word *target = NULL;
    if (duplicates && *cursor == '-') /* a token by itself, so >&-a runs a */
        target = new_word(parser, cursor, ++parser->cursor, (pg_text){cursor, 1}, 0);
    else if (*cursor != '#')
        target = pg_lex_word(parser, PARENS_NONE);
    if (!target)
        pg_syntax_error(parser, cursor, "A redirection has no target.");
    *spelling = text_between(cursor, parser->cursor);
    return close_words(target);
}

/* The number or {name} from `start` to `end`. False for a number that bash takes for a word. */
static bool read_descriptor(const char *start, const char *end, int *fd) {
    long long number = 0;
    for (const char *at = start; *start != '{' && at < end && number <= INT_MAX; at++)
        if (*at >= '0' && *at <= '9')
            number = number * 10 + (*at - '0');
    *fd = *start == '{' ? FD_NAMED : (int)(number & INT_MAX);
    return number <= INT_MAX;
}

/* The cursor is at the operator, after any descriptor. */
static int lex_redirect(sh_parser *parser, sh_value *value) {
    const char *cursor = parser->cursor;
    const char *marker = cursor;
    int fd = *cursor != '<';
    if (cursor != parser->token && !read_descriptor(parser->token, cursor, &fd)) {
        parser->cursor = parser->token;
        value->word = pg_lex_word(parser, PARENS_NONE);
        return moving_to(parser, AT_ARGUMENT, TOKEN_WORDS);
    }
    sh_redirect_kind kind;
    bool strips_tabs = false;
    do {
        /*!local:re2c
            ">" (j "|")?       { kind = REDIRECT_WRITE; break; }
            ">" j ">"          { kind = REDIRECT_APPEND; break; }
            ">" j "&"          { kind = REDIRECT_DUP_OUT; break; }
            "&" j ">" (j ">")? { kind = REDIRECT_WRITE_BOTH; break; }
            "<" j ">"          { kind = REDIRECT_READ_WRITE; break; }
            "<" j "&"          { kind = REDIRECT_DUP_IN; break; }
            "<" j "<"          { kind = REDIRECT_HEREDOC; break; }
            "<" j "<" j "-"    { kind = REDIRECT_HEREDOC; strips_tabs = true; break; }
            "<" j "<" j "<"    { kind = REDIRECT_HERESTRING; break; }
            *                  { kind = REDIRECT_READ; break; }
        */
    } while (0);
    parser->cursor = cursor;

    pg_text spelling;
    bool duplicates = kind == REDIRECT_DUP_IN || kind == REDIRECT_DUP_OUT;
    sh_word *target = lex_target(parser, duplicates, &spelling);
    sh_redirect *redirect = value->redirect = parser_take(parser, sizeof *redirect);
    *redirect = (sh_redirect){redirect, target, fd, (uint8_t)kind};
    if (kind == REDIRECT_HEREDOC)
        pg_queue_heredoc(parser, redirect, spelling, strips_tabs);

    if (parser->scope.position <= AT_COPROC)
        parser->scope.position = AT_REDIRECTED;
    else if (parser->scope.position == AT_ASSIGNED)
        parser->scope.position = AT_LATE_ASSIGNED;
    return TOKEN_REDIRECT;
}

/* Whether the command ends at `cursor`. */
static bool at_command_end(const char *cursor) {
    const char *marker = cursor;
    /*!local:re2c
        space? [\x00\n;#)] { return true; }
        *                  { return false; }
    */
}

int pg_lex_token(sh_parser *parser, sh_value *value) {
    sh_position position = parser->scope.position;
    if (position >= AT_TEST)
        return pg_lex_condition_token(parser, value);
    if (position == AT_PIPELINE && at_command_end(parser->cursor))
        return moving_to(parser, AT_COMPOUND_END, TOKEN_NOTHING);
    for (;;) {
        const char *cursor = parser->token = parser->cursor;
        const char *marker = cursor;
        /*!local:re2c
            blank+ | join | comment { parser->cursor = cursor; continue; }
            nul { return end_of_input(parser); }
            "\n" {
                parser->cursor = cursor;
                if (parser->scope.heredocs)
                    pg_read_heredocs(parser);
                if (ignores_newline(position))
                    continue;
                return separator(parser);
            }

            ";" {
                parser->cursor = cursor;
                if (parser->scope.had_heredoc && parser->scope.closer)
                    pg_check_semicolon(parser);
                return separator(parser);
            }
            "&"              { parser->cursor = cursor; return moving_to(parser, AT_COMMAND, TOKEN_AMPERSAND); }
            "&" j "&"        { parser->cursor = cursor; return moving_to(parser, AT_COMMAND, TOKEN_AND); }
            "|" j "|"        { parser->cursor = cursor; return moving_to(parser, AT_COMMAND, TOKEN_OR); }
            ";" j ";"        { parser->cursor = cursor; return moving_to(parser, AT_CASE_ITEM, TOKEN_BREAK); }
            (";" j){1,2} "&" { parser->cursor = cursor; return moving_to(parser, AT_CASE_ITEM, TOKEN_FALL_THROUGH); }
            "|" (j "&")? {
                parser->cursor = cursor;
                return moving_to(parser, position == AT_CASE_PATTERN ? position : AT_STAGE, TOKEN_PIPE);
            }

            "(" space? ")" { parser->cursor = cursor; return moving_to(parser, AT_COMMAND, TOKEN_PARENS); }
            "(" j "("      { parser->cursor = cursor; return double_paren(parser, value); }
            "("            { parser->cursor = cursor; return open_paren(parser); }
            ")"            { parser->cursor = cursor; return close_paren(parser); }
            "}" {
                if (position > AT_COPROC || !closes_scope(parser, '}'))
                    return pg_lex_word_token(parser, value);
                parser->cursor = cursor;
                return end_of_scope(parser);
            }

            "&" j ">"           { return lex_redirect(parser, value); }
            descriptor? [<>]    { parser->cursor = cursor - 1; return lex_redirect(parser, value); }
            descriptor? process { return pg_lex_word_token(parser, value); }
            *                   { return pg_lex_word_token(parser, value); }
        */
    }
}
