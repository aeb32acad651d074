/* One set of tokens for Python, JavaScript, Ruby and Perl, so that one parser serves all four.
 *
 * A lexer stops at the opening of a string and says how it is quoted. The parser reads the body,
 * because it may hold code. Words that only declare, such as const, my and await, are skipped. */
#ifndef PG_SCRIPT_TOKEN_H
#define PG_SCRIPT_TOKEN_H

#include "judge/readers/code_text.h"

typedef enum {
    CLASS_WHOLE_OPERAND,
    CLASS_OPENING, /* a bracket, which begins an operand */
    CLASS_OPERATOR,
    CLASS_PUNCTUATION,
    CLASS_KEYWORD
} token_class;

#define SCRIPT_TOKENS(X)                                                                           \
    X(TOKEN_END, CLASS_PUNCTUATION)                                                                \
    X(TOKEN_NAME, CLASS_WHOLE_OPERAND)                                                             \
    X(TOKEN_VARIABLE, CLASS_WHOLE_OPERAND) /* a name after a sigil */                              \
    X(TOKEN_WORD, CLASS_WHOLE_OPERAND)     /* stands for its own text: a number or a symbol */     \
    X(TOKEN_UNKNOWN, CLASS_WHOLE_OPERAND)  /* a regular expression, or a special variable */       \
    X(TOKEN_INPUT, CLASS_WHOLE_OPERAND)    /* Perl's <STDIN> */                                    \
    X(TOKEN_QUOTE, CLASS_WHOLE_OPERAND)                                                            \
    X(TOKEN_PARENTHESIS, CLASS_OPENING)                                                            \
    X(TOKEN_BRACKET, CLASS_OPENING)                                                                \
    X(TOKEN_BRACE, CLASS_OPENING)                                                                  \
    X(TOKEN_CONCATENATE, CLASS_OPERATOR)                                                           \
    X(TOKEN_SLASH, CLASS_OPERATOR)                                                                 \
    X(TOKEN_PERCENT, CLASS_OPERATOR)                                                               \
    X(TOKEN_OR, CLASS_OPERATOR)                                                                    \
    X(TOKEN_BAR, CLASS_OPERATOR)                                                                   \
    X(TOKEN_STAR, CLASS_OPERATOR)                                                                  \
    X(TOKEN_OPERATOR, CLASS_OPERATOR)                                                              \
    X(TOKEN_CLOSE, CLASS_PUNCTUATION) /* any closing bracket */                                    \
    X(TOKEN_COMMA, CLASS_PUNCTUATION)                                                              \
    X(TOKEN_SEMICOLON, CLASS_PUNCTUATION)                                                          \
    X(TOKEN_DOT, CLASS_PUNCTUATION)   /* also ::, -> and ?. */                                     \
    X(TOKEN_COLON, CLASS_PUNCTUATION) /* also the => of a hash */                                  \
    X(TOKEN_ASSIGN, CLASS_PUNCTUATION)                                                             \
    X(TOKEN_APPEND, CLASS_PUNCTUATION)                                                             \
    X(TOKEN_ARROW, CLASS_PUNCTUATION)                                                              \
    X(TOKEN_AS, CLASS_KEYWORD)                                                                     \
    X(TOKEN_DO, CLASS_KEYWORD)                                                                     \
    X(TOKEN_FOR, CLASS_KEYWORD)                                                                    \
    X(TOKEN_FROM, CLASS_KEYWORD)                                                                   \
    X(TOKEN_FUNCTION, CLASS_KEYWORD)                                                               \
    X(TOKEN_IMPORT, CLASS_KEYWORD)                                                                 \
    X(TOKEN_IN, CLASS_KEYWORD)                                                                     \
    X(TOKEN_LAMBDA, CLASS_KEYWORD)                                                                 \
    X(TOKEN_OF, CLASS_KEYWORD)                                                                     \
    X(TOKEN_IF, CLASS_KEYWORD) /* also the ? of JavaScript */                                      \
    X(TOKEN_ELSE, CLASS_KEYWORD)                                                                   \
    X(TOKEN_KEYWORD, CLASS_KEYWORD)

#define TOKEN_CONSTANT(constant, class) constant,
typedef enum { SCRIPT_TOKENS(TOKEN_CONSTANT) } script_token;

static inline token_class class_of(script_token token) {
#define TOKEN_CLASS(constant, class) class,
    static const uint8_t classes[] = {SCRIPT_TOKENS(TOKEN_CLASS)};
    return (token_class)classes[token];
}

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
    return class_of(lexer->token) == CLASS_WHOLE_OPERAND || lexer->token == TOKEN_CLOSE;
}

/* After a dot, a keyword is only a member's name: Buffer.from, File.new. */
static inline script_token keyword(script_lexer *lexer, const char *end, script_token token) {
    return token_until(lexer, end, lexer->token == TOKEN_DOT ? TOKEN_NAME : token);
}

#endif
