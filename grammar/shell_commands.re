/* Tokens that begin with a word: reserved words, assignments, names and runs of arguments. */
/*!include:re2c "shell_classes.re" */
#include "shell.h"

/* A reserved word is its TOKEN_, and those are positive. */
enum { KEYWORD_NONE = 0, KEYWORD_DECLARATION = -1, KEYWORD_EVALUATION = -2 };

typedef enum { SHAPE_OTHER, SHAPE_ASSIGNMENT, SHAPE_SUBSCRIPT } word_shape;

/* A word's text is followed by a byte that is in no keyword. */
static int keyword_between(const char *cursor, const char *end) {
    const char *marker = cursor;
    int keyword;
    do {
        /*!local:re2c
            "if"       { keyword = TOKEN_IF; break; }
            "then"     { keyword = TOKEN_THEN; break; }
            "elif"     { keyword = TOKEN_ELIF; break; }
            "else"     { keyword = TOKEN_ELSE; break; }
            "fi"       { keyword = TOKEN_FI; break; }
            "while"    { keyword = TOKEN_WHILE; break; }
            "until"    { keyword = TOKEN_UNTIL; break; }
            "for"      { keyword = TOKEN_FOR; break; }
            "select"   { keyword = TOKEN_SELECT; break; }
            "in"       { keyword = TOKEN_IN; break; }
            "do"       { keyword = TOKEN_DO; break; }
            "done"     { keyword = TOKEN_DONE; break; }
            "case"     { keyword = TOKEN_CASE; break; }
            "esac"     { keyword = TOKEN_ESAC; break; }
            "function" { keyword = TOKEN_FUNCTION; break; }
            "coproc"   { keyword = TOKEN_COPROC; break; }
            "time"     { keyword = TOKEN_TIME; break; }
            "!"        { keyword = TOKEN_BANG; break; }
            "{"        { keyword = TOKEN_LBRACE; break; }
            "}"        { keyword = TOKEN_RBRACE; break; }
            "[["       { keyword = TOKEN_TEST_OPEN; break; }
            "]]"       { keyword = TOKEN_TEST_CLOSE; break; }

            "eval" | "let" { keyword = KEYWORD_EVALUATION; break; }
            "alias" | "declare" | "export" | "local" | "readonly" | "typeset" {
                keyword = KEYWORD_DECLARATION;
                break;
            }
            * { return KEYWORD_NONE; }
        */
    } while (0);
    return cursor == end ? keyword : KEYWORD_NONE;
}

static int keyword_of(const sh_word *word) {
    return is_bare(word) ? keyword_between(word->text, word->text + word->length) : KEYWORD_NONE;
}

/* Sets `end` to just after the [ of a subscript. */
static inline word_shape shape_at(const char *cursor, const char **end) {
    const char *marker = cursor;
    /*!local:re2c
        name equals { return SHAPE_ASSIGNMENT; }
        name j "["  { *end = cursor; return SHAPE_SUBSCRIPT; }
        *           { return SHAPE_OTHER; }
    */
}

/* Skips the options of the reserved word `time`. False if they are those of the program, which a
 * shell without that word would run. */
static bool skip_time_options(sh_parser *parser) {
    const char *cursor = parser->cursor;
    const char *marker = cursor;
    /*!local:re2c
        dash = space "-" j;
        (dash "p" | (dash "p")? dash "-") j / meta { parser->cursor = cursor; return true; }
        dash                                       { return false; }
        *                                          { return true; }
    */
}

static sh_position position_after(sh_parser *parser, int token) {
    switch (token) {
    case TOKEN_LBRACE:
        if (parser->scope.position != AT_LOOP_BODY && parser->scope.position != AT_LOOP_IN)
            nest(parser);
        return AT_COMMAND;
    case TOKEN_IF:
    case TOKEN_WHILE:
    case TOKEN_UNTIL:
        nest(parser);
        return AT_COMMAND;
    case TOKEN_FOR:
    case TOKEN_SELECT:
        nest(parser);
        return AT_LOOP_NAME;
    case TOKEN_CASE:
        nest(parser);
        return AT_CASE_SUBJECT;
    case TOKEN_TEST_OPEN:
        nest(parser);
        return AT_TEST;
    case TOKEN_FI:
    case TOKEN_DONE:
    case TOKEN_ESAC:
    case TOKEN_RBRACE:
        unnest(parser);
        return AT_COMPOUND_END;
    case TOKEN_IN:
        return parser->scope.position == AT_CASE_IN ? AT_CASE_ITEM : AT_LOOP_LIST;
    case TOKEN_FUNCTION:
        return AT_FUNCTION_NAME;
    case TOKEN_COPROC:
        return AT_COPROC;
    case TOKEN_BANG:
    case TOKEN_TIME:
        return AT_PIPELINE;
    default:
        return AT_COMMAND;
    }
}

static int reserved(sh_parser *parser, int token) {
    parser->scope.position = position_after(parser, token);
    return token;
}

static bool is_reserved(sh_parser *parser, int token) {
    sh_position position = parser->scope.position;
    if (token == TOKEN_TIME)
        return (position == AT_COMMAND || position == AT_PIPELINE) && skip_time_options(parser);
    return position <= AT_COPROC;
}

/* Whether a compound command begins at `cursor`, which makes the word before it a coproc's name. */
static bool at_compound(const char *cursor) {
    const char *marker = cursor;
    /*!local:re2c
        opener = "{" | "[[" | "if" | "while" | "until" | "for" | "select" | "case";
        space? ("(" | opener j meta) { return true; }
        *                            { return false; }
    */
}

static bool closes_subscript(const char *text, size_t length) {
    for (size_t i = 1; i < length; i++)
        if (text[i] == '=' &&
            (text[i - 1] == ']' || (i > 1 && text[i - 1] == '+' && text[i - 2] == ']')))
            return true;
    return false;
}

/* Whether a word that begins with a[ goes on to an unquoted ]= or ]+=. */
static bool assigns_element(const sh_word *word) {
    for (const sh_part *part = word->parts; part; part = part->next)
        if (part->kind == PART_TEXT && !part->quoted && closes_subscript(part->text, part->length))
            return true;
    return closes_subscript(word->text, word->length);
}

/* A word that begins with a= or a[. The latter ends at `after`. */
static sh_word *lex_assignment(sh_parser *parser, word_shape shape, const char *after) {
    const char *start = parser->cursor;
    if (shape == SHAPE_SUBSCRIPT && parser->scope.position <= AT_ASSIGNED) {
        parser->cursor = after;
        return pg_lex_subscripted(parser, start, PARENS_ARRAY);
    }
    sh_word *word = pg_lex_word(parser, PARENS_ARRAY);
    if (parser->scope.position != AT_EVALUATION &&
        (shape == SHAPE_ASSIGNMENT || assigns_element(word)))
        word->flags |= WORD_ASSIGNMENT;
    return word;
}

/* A word that may be an assignment. */
static inline sh_word *lex_leading_word(sh_parser *parser) {
    const char *start = parser->cursor;
    const char *end = start;
    word_shape shape = shape_at(start, &end);
    return shape == SHAPE_OTHER ? pg_lex_word(parser, PARENS_NONE) : lex_assignment(parser, shape, end);
}

static int after_name(sh_parser *parser, sh_value *value, int keyword) {
    if (parser->scope.position == AT_COPROC && at_compound(parser->cursor)) {
        parser->scope.position = AT_COMMAND;
        return TOKEN_WORD;
    }
    if (keyword == KEYWORD_DECLARATION) {
        parser->scope.position = AT_DECLARATION;
    } else if (keyword == KEYWORD_EVALUATION) {
        parser->scope.position = AT_EVALUATION;
    } else {
        parser->scope.position = AT_ARGUMENT;
        value->word = pg_lex_arguments(parser, value->word);
    }
    return TOKEN_WORDS;
}

/* The word stands where a command's name may. */
static int name_or_keyword(sh_parser *parser, sh_value *value, int keyword) {
    if (keyword > 0 && is_reserved(parser, keyword))
        return reserved(parser, keyword);
    return after_name(parser, value, keyword);
}

static int lex_leading_token(sh_parser *parser, sh_value *value) {
    value->word = lex_leading_word(parser);
    sh_position *position = &parser->scope.position;
    if (*position >= AT_DECLARATION)
        return TOKEN_WORDS;
    if (value->word->flags & WORD_ASSIGNMENT) {
        if (*position != AT_LATE_ASSIGNED)
            *position = AT_ASSIGNED;
        return TOKEN_WORDS;
    }
    return name_or_keyword(parser, value, keyword_of(value->word));
}

/* One word in the header of a function, a loop, a case or a case item. */
static int lex_header_word(sh_parser *parser, sh_value *value) {
    value->word = pg_lex_word(parser, PARENS_NONE);
    int keyword = keyword_of(value->word);
    sh_position *position = &parser->scope.position;
    switch (*position) {
    case AT_FUNCTION_NAME:
        *position = AT_COMMAND;
        return TOKEN_WORD;
    case AT_LOOP_NAME:
        *position = AT_LOOP_IN;
        return TOKEN_WORD;
    case AT_CASE_SUBJECT:
        *position = AT_CASE_IN;
        return TOKEN_WORD;
    case AT_CASE_ITEM:
        if (keyword == TOKEN_ESAC)
            return reserved(parser, keyword);
        *position = AT_CASE_PATTERN;
        return TOKEN_WORD;
    case AT_CASE_PATTERN:
        return TOKEN_WORD;
    default:
        return keyword > 0 ? reserved(parser, keyword) : TOKEN_WORD;
    }
}

int pg_lex_word_token(sh_parser *parser, sh_value *value) {
    sh_position position = parser->scope.position;
    if (position <= AT_EVALUATION)
        return lex_leading_token(parser, value);
    if (position != AT_ARGUMENT && position != AT_LOOP_LIST)
        return lex_header_word(parser, value);
    value->word = pg_lex_arguments(parser, pg_lex_word(parser, PARENS_NONE));
    return TOKEN_WORDS;
}
