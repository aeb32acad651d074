/* What the lexers in grammar/shell_*.re, the grammar and their helpers share.
 *
 * Lemon reduces late, so every lexical decision rests on the lexer's own state. The first failure
 * leaves through pg_parse_fail and never returns: no caller sees half a word or a NULL block. */
#ifndef PG_PARSER_H
#define PG_PARSER_H

#include "policyguard.h"
#include "syntax/syntax.h"
#include <assert.h>
#include <string.h>

/* The token that ends a list of commands. The others are in the generated shell.h. */
enum { END_OF_SCOPE = 0 };

/* Where the next token stands, which decides how it is read. */
typedef enum {
    /* Reserved words count in these, */
    AT_COMMAND,
    AT_STAGE,        /* after |, where `time` is a program */
    AT_LOOP_BODY,    /* before the do or { of a for */
    AT_PIPELINE,     /* after ! or time, which may stand alone */
    AT_COMPOUND_END, /* after fi, done, ) and their like */
    AT_COPROC,
    /* and assignments in these too. */
    AT_REDIRECTED,    /* after nothing but redirections */
    AT_ASSIGNED,      /* after an assignment */
    AT_LATE_ASSIGNED, /* after an assignment and then a redirection: a[1 + 1]=x is three words */
    AT_DECLARATION,   /* after declare and its kin */
    AT_EVALUATION,    /* after eval or let, which accept a=(b c) */
    AT_ARGUMENT,
    AT_FUNCTION_NAME,
    AT_LOOP_NAME,
    AT_LOOP_IN,
    AT_LOOP_LIST,
    AT_CASE_SUBJECT,
    AT_CASE_IN,
    AT_CASE_ITEM,
    AT_CASE_PATTERN,
    /* The rest lie inside [[ ]]. */
    AT_TEST,
    AT_TEST_OPERATOR,
    AT_TEST_OPERAND,
    AT_TEST_PATTERN,
    AT_TEST_REGEX,
    AT_TEST_END
} sh_position;

typedef struct sh_heredoc sh_heredoc;

/* One list of commands: the whole source, or the inside of a substitution. */
typedef struct {
    sh_heredoc *heredocs; /* those whose bodies begin after the next newline, as a ring */
    sh_position position;
    unsigned depth; /* of nesting, where it began */
    char closer;    /* ), } or NUL */
    bool had_heredoc;
} sh_scope;

typedef struct {
    uint32_t start, end;
} sh_span;

typedef struct {
    const char *start, *end; /* *end is NUL */
    sh_span origin;          /* of a copy, what it stands for in the source; else empty */
} sh_input;

typedef struct {
    const char *cursor;
    const char *token; /* where the last token began */
    arena *memory;
    sh_input input;
    sh_scope scope;
    unsigned depth;
    size_t rescanned; /* bytes that were read as arithmetic in vain */
    size_t rescan_limit;
    unsigned engines; /* borrowed from the arena, one for each open scope */
    struct sh_recovery *recovery;
    sh_script result;
} sh_parser;

typedef union {
    sh_word *word;
    sh_redirect *redirect;
    sh_node *node;
} sh_value;

typedef sh_node *sh_reader(sh_parser *parser);

/* parse.c */

_Noreturn void pg_parse_fail(sh_parser *parser, sh_status status);
_Noreturn void pg_syntax_error(sh_parser *parser, const char *at, const char *cause);
_Noreturn void pg_unexpected_token(sh_parser *parser, int token);

/* Runs `read` on a terminated copy of text that bash reads only at run time, found at `origin`.
 * False if it has a syntax error. */
bool pg_parse_deferred(sh_parser *parser, sh_reader *read, pg_text copy, sh_span origin,
                       sh_node **result);

/* Moves the cursor back to `to`, and frees what was built since `position`. */
void pg_parse_again(sh_parser *parser, const char *to, arena_position position);

/* The commands from the cursor up to `closer`, which is consumed. */
sh_node *pg_parse_commands(sh_parser *parser, char closer);

/* shell.y: what lemon generates, and the size of its engine. */

extern const size_t pg_shell_grammar_size;
void pg_shell_grammarInit(void *engine, sh_parser *parser);
void pg_shell_grammar(void *engine, int token, sh_value value);
void pg_shell_grammarFinalize(void *engine);

/* shell_tokens.re, shell_commands.re and shell_conditions.re: each returns a TOKEN_, or 0 at the
 * end of the scope. */

int pg_lex_token(sh_parser *parser, sh_value *value);
int pg_lex_word_token(sh_parser *parser, sh_value *value);
int pg_lex_condition_token(sh_parser *parser, sh_value *value);

/* heredoc.c */

void pg_queue_heredoc(sh_parser *parser, sh_redirect *redirect, pg_text spelling, bool strips_tabs);

/* Reads the queued bodies. The cursor is at the start of a line. */
void pg_read_heredocs(sh_parser *parser);

static inline void *parser_take(sh_parser *parser, size_t size) {
    void *block = arena_take(parser->memory, size);
    if (!block)
        pg_parse_fail(parser, PARSE_NO_MEMORY);
    return block;
}

static inline void nest(sh_parser *parser) {
    if (++parser->depth > PG_MAX_NESTING)
        pg_parse_fail(parser, PARSE_TOO_DEEP);
}

/* A closer without an opener is left for the grammar to refuse. */
static inline void unnest(sh_parser *parser) {
    parser->depth--;
}

static inline sh_span source_span(const sh_parser *parser, const char *start, const char *end) {
    if (parser->input.origin.end)
        return parser->input.origin;
    const char *source = parser->input.start;
    assert(source <= start && start <= end && end <= parser->input.end);
    return (sh_span){(uint32_t)(start - source), (uint32_t)(end - source)};
}

static inline pg_text text_between(const char *start, const char *end) {
    return (pg_text){start, (size_t)(end - start)};
}

#endif
