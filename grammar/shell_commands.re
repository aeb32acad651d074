/* Tokens that begin with a word: reserved words, assignments, names and runs of arguments. */
/*!include:re2c "shell_classes.re" */
#include "shell.h"

/* What a word is by its spelling alone. A reserved word is its TOKEN_, and those are positive. */
enum {
    SPELLED_PLAIN = 0,
    SPELLED_OTHER = -1,
    SPELLED_ASSIGNMENT = -2,
    SPELLED_SUBSCRIPT = -3, /* a[ */
    SPELLED_DECLARATION = -4,
    SPELLED_EVALUATION = -5
};

enum { LONGEST_KEYWORD = sizeof "function" - 1 };

static inline int spelling_at(const char *cursor, const char **end) {
    const char *marker = cursor;
    int spelling;
    do {
        /*!local:re2c
            "if" / boundary       { spelling = TOKEN_IF; break; }
            "then" / boundary     { spelling = TOKEN_THEN; break; }
            "elif" / boundary     { spelling = TOKEN_ELIF; break; }
            "else" / boundary     { spelling = TOKEN_ELSE; break; }
            "fi" / boundary       { spelling = TOKEN_FI; break; }
            "while" / boundary    { spelling = TOKEN_WHILE; break; }
            "until" / boundary    { spelling = TOKEN_UNTIL; break; }
            "for" / boundary      { spelling = TOKEN_FOR; break; }
            "select" / boundary   { spelling = TOKEN_SELECT; break; }
            "in" / boundary       { spelling = TOKEN_IN; break; }
            "do" / boundary       { spelling = TOKEN_DO; break; }
            "done" / boundary     { spelling = TOKEN_DONE; break; }
            "case" / boundary     { spelling = TOKEN_CASE; break; }
            "esac" / boundary     { spelling = TOKEN_ESAC; break; }
            "function" / boundary { spelling = TOKEN_FUNCTION; break; }
            "coproc" / boundary   { spelling = TOKEN_COPROC; break; }
            "time" / boundary     { spelling = TOKEN_TIME; break; }
            "!" / boundary        { spelling = TOKEN_BANG; break; }
            "{" / boundary        { spelling = TOKEN_LBRACE; break; }
            "}" / boundary        { spelling = TOKEN_RBRACE; break; }
            "[[" / boundary       { spelling = TOKEN_TEST_OPEN; break; }
            "]]" / boundary       { spelling = TOKEN_TEST_CLOSE; break; }

            ("alias" | "declare" | "export" | "local" | "readonly" | "typeset") / boundary {
                spelling = SPELLED_DECLARATION;
                break;
            }
            ("eval" | "let") / boundary { spelling = SPELLED_EVALUATION; break; }

            name equals                 { spelling = SPELLED_ASSIGNMENT; break; }
            name j "["                  { spelling = SPELLED_SUBSCRIPT; break; }
            (plain \ [=])+ / boundary   { spelling = SPELLED_PLAIN; break; }
            *                           { spelling = SPELLED_OTHER; break; }
        */
    } while (0);
    *end = cursor;
    return spelling;
}

/* Finds the keyword in done<a, or in one that a backslash-newline splits. */
static int spelling_of(const sh_word *word) {
    char text[LONGEST_KEYWORD + 1] = {0};
    const char *end;
    if (!is_bare(word) || word->length > LONGEST_KEYWORD)
        return SPELLED_OTHER;
    memcpy(text, word->text, word->length);
    return spelling_at(text, &end);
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
static sh_word *lex_assignment(sh_parser *parser, int spelling, const char *after) {
    const char *start = parser->cursor;
    if (spelling == SPELLED_SUBSCRIPT && parser->scope.position <= AT_ASSIGNED) {
        parser->cursor = after;
        return pg_lex_subscripted(parser, start, PARENS_ARRAY);
    }
    sh_word *word = pg_lex_word(parser, PARENS_ARRAY);
    if (parser->scope.position != AT_EVALUATION &&
        (spelling == SPELLED_ASSIGNMENT || assigns_element(word)))
        word->flags |= WORD_ASSIGNMENT;
    return word;
}

static int after_name(sh_parser *parser, sh_value *value, int spelling) {
    if (parser->scope.position == AT_COPROC && at_compound(parser->cursor)) {
        parser->scope.position = AT_COMMAND;
        return TOKEN_WORD;
    }
    if (spelling == SPELLED_DECLARATION) {
        parser->scope.position = AT_DECLARATION;
    } else if (spelling == SPELLED_EVALUATION) {
        parser->scope.position = AT_EVALUATION;
    } else {
        parser->scope.position = AT_ARGUMENT;
        value->word = pg_lex_arguments(parser, value->word);
    }
    return TOKEN_WORDS;
}

static inline int lex_command_start(sh_parser *parser, sh_value *value) {
    const char *start = parser->cursor;
    const char *end;
    int spelling = spelling_at(start, &end);
    if (spelling == SPELLED_ASSIGNMENT || spelling == SPELLED_SUBSCRIPT) {
        value->word = lex_assignment(parser, spelling, end);
        if (value->word->flags & WORD_ASSIGNMENT) {
            if (parser->scope.position != AT_LATE_ASSIGNED)
                parser->scope.position = AT_ASSIGNED;
            return TOKEN_WORDS;
        }
    } else if (spelling == SPELLED_OTHER) {
        value->word = pg_lex_word(parser, PARENS_NONE);
        spelling = spelling_of(value->word);
    } else {
        value->word = new_word(parser, start, end, text_between(start, end), 0);
        parser->cursor = end;
    }
    if (spelling > 0 && is_reserved(parser, spelling))
        return reserved(parser, spelling);
    return after_name(parser, value, spelling);
}

static int lex_declared(sh_parser *parser, sh_value *value) {
    const char *end;
    int spelling = spelling_at(parser->cursor, &end);
    value->word = spelling == SPELLED_ASSIGNMENT || spelling == SPELLED_SUBSCRIPT
                      ? lex_assignment(parser, spelling, end)
                      : pg_lex_word(parser, PARENS_NONE);
    return TOKEN_WORDS;
}

/* One word in the header of a function, a loop, a case or a case item. */
static int lex_header_word(sh_parser *parser, sh_value *value) {
    value->word = pg_lex_word(parser, PARENS_NONE);
    int spelling = spelling_of(value->word);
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
        if (spelling == TOKEN_ESAC)
            return reserved(parser, spelling);
        *position = AT_CASE_PATTERN;
        return TOKEN_WORD;
    case AT_CASE_PATTERN:
        return TOKEN_WORD;
    default:
        return spelling > 0 ? reserved(parser, spelling) : TOKEN_WORD;
    }
}

int pg_lex_word_token(sh_parser *parser, sh_value *value) {
    sh_position position = parser->scope.position;
    if (position <= AT_LATE_ASSIGNED)
        return lex_command_start(parser, value);
    if (position <= AT_EVALUATION)
        return lex_declared(parser, value);
    if (position != AT_ARGUMENT && position != AT_LOOP_LIST)
        return lex_header_word(parser, value);
    value->word = pg_lex_arguments(parser, pg_lex_word(parser, PARENS_NONE));
    return TOKEN_WORDS;
}
