/* One set of tokens for Python, JavaScript, Ruby and Perl, so that one parser serves all four.
 *
 * A lexer stops at the opening of a string and says how it is quoted. The parser reads the body,
 * because it may hold code. Words that only declare, such as const, my and await, are skipped. */
#ifndef PG_SCRIPT_TOKEN_H
#define PG_SCRIPT_TOKEN_H

#include "judge/readers/code.h"

typedef enum {
    TOKEN_END,
    /* An operand begins with one of these, and has ended after any but the last three. */
    TOKEN_NAME,
    TOKEN_VARIABLE, /* a name after a sigil */
    TOKEN_WORD,     /* stands for its own text: a number or a symbol */
    TOKEN_UNKNOWN,  /* a regular expression, or a special variable */
    TOKEN_INPUT,    /* Perl's <STDIN> */
    TOKEN_QUOTE,
    TOKEN_PARENTHESIS,
    TOKEN_BRACKET,
    TOKEN_BRACE,
    /* Binary operators. */
    TOKEN_CONCATENATE,
    TOKEN_SLASH,
    TOKEN_PERCENT,
    TOKEN_OR,
    TOKEN_BAR,
    TOKEN_STAR,
    TOKEN_OPERATOR,
    /* Punctuation. */
    TOKEN_CLOSE, /* any closing bracket */
    TOKEN_COMMA,
    TOKEN_SEMICOLON,
    TOKEN_DOT,   /* also ::, -> and ?. */
    TOKEN_COLON, /* also the => of a hash */
    TOKEN_ASSIGN,
    TOKEN_APPEND,
    TOKEN_ARROW,
    /* Keywords. */
    TOKEN_AS,
    TOKEN_DO,
    TOKEN_FOR,
    TOKEN_FROM,
    TOKEN_FUNCTION,
    TOKEN_IMPORT,
    TOKEN_IN,
    TOKEN_LAMBDA,
    TOKEN_OF,
    TOKEN_IF, /* also the ? of JavaScript */
    TOKEN_ELSE,
    TOKEN_KEYWORD
} script_token;

typedef enum { ESCAPES_KEPT, ESCAPES_OF_QUOTES, ESCAPES_ALL } escapes;

/* How code is put into a string, by the byte that announces it. */
typedef enum {
    HOLES_NONE = 0,
    HOLES_PYTHON = '{',
    HOLES_RUBY = '#',
    HOLES_DOLLAR = '$' /* JavaScript's ${...}, and Perl's variables */
} holes;

typedef enum {
    QUOTED_TEXT,
    QUOTED_LINE,   /* text that cannot span lines */
    QUOTED_TRIPLE, /* text that three quotes close */
    QUOTED_HEREDOC,
    QUOTED_COMMAND,
    QUOTED_WORDS,
    QUOTED_GLOB,
    QUOTED_REGEX,
    QUOTED_SUBSTITUTION /* Perl's s, tr and y, which have two parts */
} quoted;

typedef struct {
    char opening; /* the delimiter; a bracket is closed by its mate */
    uint8_t quoted, escapes, holes;
} quoting;

typedef struct {
    const char *start, *cursor; /* around the present token */
    script_token token;
    bool starts_line, spaced;   /* what lies between it and the one before */
    quoting quoting;            /* of TOKEN_QUOTE */
    value terminator;           /* of a heredoc */
    const char *after_heredocs; /* if the present line has any: where the next line begins */
} script_lexer;

/* Each returns the token after lexer->token, and is in grammar/ under its language's name. */
script_token pg_lex_python(script_lexer *lexer);
script_token pg_lex_javascript(script_lexer *lexer);
script_token pg_lex_ruby(script_lexer *lexer);
script_token pg_lex_perl(script_lexer *lexer);

/* The rest serves those four. */

static inline script_token token_until(script_lexer *lexer, const char *end, script_token token) {
    lexer->cursor = end;
    return token;
}

static inline script_token opening_quote(script_lexer *lexer, const char *body, quoted kind,
                                         escapes escaping, holes code) {
    lexer->quoting = (quoting){body[-1], (uint8_t)kind, (uint8_t)escaping, (uint8_t)code};
    return token_until(lexer, body, TOKEN_QUOTE);
}

/* <<~"END": the token ends at `end`. */
static inline script_token opening_heredoc(script_lexer *lexer, const char *end, holes code) {
    const char *name = lexer->start + strspn(lexer->start, "<~-");
    bool has_quotes = *name == '"' || *name == '\'';
    lexer->terminator = text_between(name + has_quotes, end - has_quotes);
    if (*name == '\'')
        return opening_quote(lexer, end, QUOTED_HEREDOC, ESCAPES_KEPT, HOLES_NONE);
    return opening_quote(lexer, end, QUOTED_HEREDOC, ESCAPES_ALL, code);
}

/* `at` is just past a newline. */
static inline const char *next_line(script_lexer *lexer, const char *at) {
    if (lexer->after_heredocs != NULL && lexer->after_heredocs > at)
        at = lexer->after_heredocs;
    lexer->after_heredocs = NULL;
    lexer->starts_line = lexer->spaced = true;
    return at;
}

static inline bool follows_operand(const script_lexer *lexer) {
    return (lexer->token >= TOKEN_NAME && lexer->token <= TOKEN_QUOTE) ||
           lexer->token == TOKEN_CLOSE;
}

/* After a dot, a keyword is only a member's name: Buffer.from, File.new. */
static inline script_token keyword(script_lexer *lexer, const char *end, script_token token) {
    return token_until(lexer, end, lexer->token == TOKEN_DOT ? TOKEN_NAME : token);
}

#endif
