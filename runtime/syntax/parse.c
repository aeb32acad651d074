/* The parser's entry point, and the way out of it when something fails. */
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

void pg_parse_again(sh_parser *parser, const char *to, arena memory) {
    parser->rescanned += (size_t)(parser->cursor - to);
    if (parser->rescanned > parser->rescan_limit)
        pg_parse_fail(parser, PARSE_TOO_DEEP);
    parser->cursor = to;
    parser->memory = memory;
}

/* False if `read` failed. */
static bool attempt(sh_parser *parser, sh_reader *read, sh_node **result) {
    struct sh_recovery recovery;
    struct sh_recovery *outer = parser->recovery;
    parser->recovery = &recovery;
    if (sigsetjmp(recovery.jump, 0)) {
        parser->recovery = outer;
        return false;
    }
    *result = read(parser);
    parser->recovery = outer;
    return true;
}

bool pg_parse_deferred(sh_parser *parser, sh_reader *read, pg_text copy, sh_span origin,
                       sh_node **result) {
    const char *cursor = parser->cursor;
    const char *token = parser->token;
    sh_input input = parser->input;
    sh_scope scope = parser->scope;
    unsigned depth = parser->depth;
    void *engine = parser->engine;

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
    parser->engine = engine;
    return parsed;
}

sh_node *pg_read_commands(sh_parser *parser) {
    return pg_parse_commands(parser, '\0', NULL);
}

/* The rest of the source after `words`, which may be NULL. False if it fails. */
static bool read_source(sh_parser *parser, sh_word *words) {
    if (sigsetjmp(parser->recovery->jump, 0))
        return false;
    sh_node *commands = pg_parse_commands(parser, '\0', words);
    parser->result.commands = commands;
    return true;
}

sh_script pg_parse_shell(const char *source, uint32_t length, unsigned depth, arena *memory) {
    if (depth > PG_MAX_NESTING)
        return (sh_script){.status = PARSE_TOO_DEEP};
    /* Member by member: clearing all of it would cost as much as reading a word. */
    sh_parser parser;
    struct sh_recovery recovery;
    parser.cursor = parser.input.start = source;
    parser.memory = *memory;
    sh_word *words = pg_lex_plain_command(&parser);
    sh_node *commands;
    if (words && parser.cursor == source + length && arena_room(&parser.memory) >= sizeof *commands) {
        commands = arena_take(&parser.memory, sizeof *commands);
        *commands = (sh_node){.kind = NODE_SIMPLE, .words = close_words(words)};
    } else {
        parser.token = source;
        parser.input = (sh_input){source, source + length, {0, 0}};
        parser.depth = depth;
        parser.rescanned = 0;
        parser.engine = NULL;
        parser.recovery = &recovery;
        parser.scope = (sh_scope){0};
        parser.rescan_limit = (size_t)length * RESCANS_PER_BYTE + FREE_RESCANS;
        if (!read_source(&parser, words)) {
            parser.result.commands = NULL;
            return parser.result;
        }
        commands = parser.result.commands;
    }
    memory->next = parser.memory.next;
    return (sh_script){.commands = commands};
}
