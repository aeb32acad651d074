/* The parser's entry point, the loop that feeds tokens to the grammar, and the way out of both when
 * something fails. */
#include "shell.h"
#include "syntax/words.h"
#include <setjmp.h>

/* `((` is read as arithmetic first, and again if it opens two subshells. Nested, that would take
 * exponential time, so all second readings share one allowance. */
enum { RESCANS_PER_BYTE = 4, FREE_RESCANS = 1 << 16 };

struct sh_recovery {
    sigjmp_buf jump; /* setjmp would save the signal mask on macOS, with a system call */
};

static _Noreturn void leave(sh_parser *parser, sh_status status, const char *at) {
    parser->result.status = status;
    parser->result.error_offset = source_span(parser, at, at).start;
    siglongjmp(parser->recovery->jump, 1);
}

void pg_parse_fail(sh_parser *parser, sh_status status) {
    parser->result.error = NULL;
    leave(parser, status, parser->token);
}

void pg_syntax_error(sh_parser *parser, const char *at, const char *cause) {
    /* The lexers stop at any NUL, and whatever they then miss is not the real cause. */
    const char *nul = at + strlen(at);
    bool has_nul = nul < parser->input.end;
    parser->result.error = has_nul ? "The command holds a NUL byte." : cause;
    leave(parser, PARSE_SYNTAX, has_nul ? nul : at);
}

static const char *cause_of_unexpected(int token) {
    switch (token) {
    case END_OF_SCOPE:
        return "The command ends before it is complete.";
    case TOKEN_LPAREN:
    case TOKEN_PARENS:
        return "A ( is out of place: quote it if it is text. Extended globs are not read.";
    case TOKEN_RPAREN:
        return "A ) is out of place: quote it if it is text.";
    case TOKEN_REDIRECT:
        return "A redirection is out of place.";
    case TOKEN_WORD:
    case TOKEN_WORDS:
        return "A word is out of place.";
    case TOKEN_SEPARATOR:
        return "A ; or a line break is out of place.";
    case TOKEN_AMPERSAND:
    case TOKEN_AND:
    case TOKEN_OR:
    case TOKEN_PIPE:
        return "An &, &&, | or || has nothing before it.";
    case TOKEN_BREAK:
    case TOKEN_FALL_THROUGH:
        return "A ;; or ;& ends no case item.";
    default:
        return "A reserved word is out of place.";
    }
}

void pg_unexpected_token(sh_parser *parser, int token) {
    pg_syntax_error(parser, parser->token, cause_of_unexpected(token));
}

void pg_parse_again(sh_parser *parser, const char *to, arena_position position) {
    assert(parser->input.start <= to && to <= parser->cursor);
    parser->rescanned += (size_t)(parser->cursor - to);
    if (parser->rescanned > parser->rescan_limit)
        pg_parse_fail(parser, PARSE_TOO_DEEP);
    parser->cursor = to;
    arena_rewind(parser->memory, position);
}

/* Each open scope has an engine of lemon's. They are large, so they are only borrowed: scopes at
 * one depth use the same memory, and none of it stays with the tree. */
static void *borrow_engine(sh_parser *parser) {
    void *engine = arena_borrow(parser->memory, pg_shell_grammar_size);
    if (!engine)
        pg_parse_fail(parser, PARSE_NO_MEMORY);
    parser->engines++;
    assert(parser->engines <= PG_MAX_NESTING + 1);
    return engine;
}

static void give_back_engine(sh_parser *parser) {
    assert(parser->engines > 0);
    arena_give_back(parser->memory, pg_shell_grammar_size);
    parser->engines--;
}

sh_node *pg_parse_commands(sh_parser *parser, char closer) {
    sh_scope outer = parser->scope;
    parser->scope = (sh_scope){.position = AT_COMMAND, .depth = parser->depth, .closer = closer};
    void *engine = borrow_engine(parser);
    pg_shell_grammarInit(engine, parser);
    sh_value value = {0};
    int token;
    do {
        token = pg_lex_token(parser, &value);
        assert(parser->cursor <= parser->input.end);
        pg_shell_grammar(engine, token, value);
    } while (token != END_OF_SCOPE);
    pg_shell_grammarFinalize(engine);
    give_back_engine(parser);
    assert(parser->depth == parser->scope.depth && !parser->scope.heredocs);
    parser->scope = outer;
    return parser->result.commands;
}

sh_node *pg_read_commands(sh_parser *parser) {
    return pg_parse_commands(parser, '\0');
}

/* False if `read` failed. The engines that it leaves own nothing, and need no finalizing. */
static bool attempt(sh_parser *parser, sh_reader *read, sh_node **result) {
    struct sh_recovery recovery;
    struct sh_recovery *const outer = parser->recovery;
    const unsigned engines = parser->engines;
    parser->recovery = &recovery;
    if (sigsetjmp(recovery.jump, 0)) {
        while (parser->engines > engines)
            give_back_engine(parser);
        parser->recovery = outer;
        return false;
    }
    *result = read(parser);
    parser->recovery = outer;
    return true;
}

bool pg_parse_deferred(sh_parser *parser, sh_reader *read, pg_text copy, sh_span origin,
                       sh_node **result) {
    assert(copy.bytes[copy.length] == '\0' && origin.end > 0);
    const char *cursor = parser->cursor;
    const char *token = parser->token;
    sh_input input = parser->input;
    sh_scope scope = parser->scope;
    unsigned depth = parser->depth;

    parser->cursor = parser->token = copy.bytes;
    parser->input = (sh_input){copy.bytes, copy.bytes + copy.length, origin};
    bool parsed = attempt(parser, read, result);
    if (!parsed && parser->result.status != PARSE_SYNTAX)
        pg_parse_fail(parser, parser->result.status);

    parser->cursor = cursor;
    parser->token = token;
    parser->input = input;
    parser->scope = scope;
    parser->depth = depth;
    return parsed;
}

sh_script pg_parse_shell(const char *source, uint32_t length, unsigned depth, arena *memory) {
    assert(source[length] == '\0');
    if (depth > PG_MAX_NESTING)
        return (sh_script){.status = PARSE_TOO_DEEP};
    sh_parser parser = {.cursor = source,
                        .token = source,
                        .memory = memory,
                        .input = {.start = source, .end = source + length},
                        .depth = depth,
                        .rescan_limit = (size_t)length * RESCANS_PER_BYTE + FREE_RESCANS};
    sh_node *commands;
    if (attempt(&parser, pg_read_commands, &commands))
        return (sh_script){.commands = commands};
    parser.result.commands = NULL;
    return parser.result;
}
