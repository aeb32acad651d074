/* Tokens inside [[ ]], where < and > compare, and a word's place says whether it is an operator. */
/*!include:re2c "shell_classes.re" */
#include "shell.h"

enum { LONGEST_OPERATOR = sizeof "-eq" - 1 };

typedef struct {
    int token;
    sh_position next;
} test_step;

/* The operator that the word spells, wherever it may stand. */
static test_step operator_of(const sh_word *word) {
    char text[LONGEST_OPERATOR + 1] = {0};
    if (is_bare(word) && word->length <= LONGEST_OPERATOR)
        memcpy(text, word->text, word->length);
    const char *cursor = text;
    const char *marker = cursor;
    /*!local:re2c
        comparison = "eq" | "ne" | "lt" | "le" | "gt" | "ge" | "nt" | "ot" | "ef";

        "]]" nul                      { return (test_step){TOKEN_TEST_CLOSE, AT_COMPOUND_END}; }
        "!" nul                       { return (test_step){TOKEN_BANG, AT_TEST}; }
        "-" [a-hknopr-xzGLNORS] nul   { return (test_step){TOKEN_UNARY, AT_TEST_OPERAND}; }
        "-" comparison nul            { return (test_step){TOKEN_BINARY, AT_TEST_OPERAND}; }
        ("=" | "==" | "!=") nul       { return (test_step){TOKEN_BINARY, AT_TEST_PATTERN}; }
        "=~" nul                      { return (test_step){TOKEN_BINARY, AT_TEST_REGEX}; }
        *                             { return (test_step){TOKEN_WORD, AT_TEST_END}; }
    */
}

static int take(sh_parser *parser, const char *cursor, int token, sh_position next) {
    parser->cursor = cursor;
    parser->scope.position = next;
    return token;
}

static int lex_test_word(sh_parser *parser, sh_value *value) {
    sh_position position = parser->scope.position;
    value->word = pg_lex_word(parser, position == AT_TEST_REGEX     ? PARENS_REGEX
                                      : position == AT_TEST_PATTERN ? PARENS_EXTGLOB
                                                                    : PARENS_NONE);
    if (!value->word)
        pg_syntax_error(parser, parser->token, "A [[ is not closed by ]].");
    test_step step = operator_of(value->word);
    if (step.token == TOKEN_TEST_CLOSE)
        unnest(parser);
    else if (step.token == TOKEN_WORD ||
             position != (step.token == TOKEN_BINARY ? AT_TEST_OPERATOR : AT_TEST))
        step = (test_step){TOKEN_WORD, position == AT_TEST ? AT_TEST_OPERATOR : AT_TEST_END};
    return take(parser, parser->cursor, step.token, step.next);
}

int pg_lex_condition_token(sh_parser *parser, sh_value *value) {
    sh_position position = parser->scope.position;
    for (;;) {
        const char *cursor = parser->token = parser->cursor;
        const char *marker = cursor;
        if (position == AT_TEST_REGEX && (*cursor == '(' || *cursor == '|'))
            return lex_test_word(parser, value);
        /*!local:re2c
            blank+ | join | comment { parser->cursor = cursor; continue; }
            "\n" {
                if (position != AT_TEST && position != AT_TEST_END)
                    return TOKEN_SEPARATOR;
                parser->cursor = cursor;
                pg_read_heredocs(parser);
                continue;
            }
            "&" j "&"           { return take(parser, cursor, TOKEN_AND, AT_TEST); }
            "|" j "|"           { return take(parser, cursor, TOKEN_OR, AT_TEST); }
            "("                 { nest(parser); return take(parser, cursor, TOKEN_LPAREN, AT_TEST); }
            ")"                 { unnest(parser); return take(parser, cursor, TOKEN_RPAREN, AT_TEST_END); }
            [<>]                { return take(parser, cursor, TOKEN_ORDER, AT_TEST_OPERAND); }
            descriptor [<>]     { return TOKEN_REDIRECT; }
            descriptor? process { return lex_test_word(parser, value); }
            *                   { return lex_test_word(parser, value); }
        */
    }
}
