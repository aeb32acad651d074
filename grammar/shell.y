/* The grammar of bash, from tokens to the tree in runtime/shell/syntax.h.
 *
 * The lexer finds reserved words, drops the newlines that end no command, and hands over a run of
 * words, or a redirection with its target, as one token: a word costs no reduction. A substitution
 * is part of a word, so the lexer comes back here for its commands. Lists are left-recursive rings
 * (see tree.h), so only nesting deepens the stack. */

%name pg_shell_grammar
%token_prefix TOKEN_
%token_type {sh_value}
%default_type {sh_node *}
%extra_context {sh_parser *parser}

/* A level of nesting holds at most 16 symbols, and there are PG_MAX_NESTING below the top one. */
%stack_size 1040

%include {
#ifndef NDEBUG
#define NDEBUG /* lemon's tracing needs globals and stdio */
#endif
#define YYNOERRORRECOVERY
#define pg_shell_grammar_ENGINEALWAYSONSTACK
#pragma GCC diagnostic ignored "-Wunused-parameter" /* in lemon's template */
#pragma GCC diagnostic ignored "-Wunused-variable"

#include "syntax/words.h"

static const char *unexpected(int token);
}

%syntax_error { pg_syntax_error(parser, parser->token, unexpected(yymajor)); }
%stack_overflow { pg_parse_fail(parser, PARSE_TOO_DEEP); }

script ::= .              { parser->result.commands = NULL; }
script ::= open_list(L).  { parser->result.commands = close_nodes(L); }
script ::= ended_list(L). { parser->result.commands = close_nodes(L); }

/* a; b & c */
list(L) ::= open_list(L).
list(L) ::= ended_list(L).
open_list(L) ::= and_or(L).
open_list(L) ::= ended_list(L) and_or(C).  { L = join_nodes(L, C); }
ended_list(L) ::= open_list(L) SEPARATOR.
ended_list(L) ::= open_list(L) AMPERSAND.  { with_flags(L, NODE_BACKGROUND); }

/* a && b || c. Going past `pipeline` saves the usual command a reduction. */
and_or(C) ::= command(C).
and_or(C) ::= piped(C).
and_or(C) ::= chain(L).                    { C = new_node(parser, NODE_AND_OR, L); }
chain(L) ::= pipeline(L) AND pipeline(C).  { L = join_nodes(L, with_flags(C, NODE_AFTER_AND)); }
chain(L) ::= pipeline(L) OR pipeline(C).   { L = join_nodes(L, with_flags(C, NODE_AFTER_OR)); }
chain(L) ::= chain(L) AND pipeline(C).     { L = join_nodes(L, with_flags(C, NODE_AFTER_AND)); }
chain(L) ::= chain(L) OR pipeline(C).      { L = join_nodes(L, with_flags(C, NODE_AFTER_OR)); }

/* time ! a | b |& c */
pipeline(C) ::= command(C).
pipeline(C) ::= piped(C).
piped(C) ::= stages(L).                    { C = new_node(parser, NODE_PIPELINE, L); }
piped(C) ::= prefix(F) stages(L).          { C = with_flags(new_node(parser, NODE_PIPELINE, L), F); }
piped(C) ::= prefix(F) command(A).         { C = with_flags(A, F); }
piped(C) ::= prefix(F) NOTHING.            { C = with_flags(new_node(parser, NODE_SIMPLE, NULL), F); }
stages(L) ::= command(L) PIPE command(C).  { L = join_nodes(L, C); }
stages(L) ::= stages(L) PIPE command(C).   { L = join_nodes(L, C); }

%type prefix {unsigned}
prefix(F) ::= BANG.                        { F = NODE_NEGATED; }
prefix(F) ::= TIME.                        { F = 0; }
prefix(F) ::= prefix(F) BANG.              { F ^= NODE_NEGATED; }
prefix(F) ::= prefix(F) TIME.

command(C) ::= READ(R).                      { C = R.node; } /* see feed_ring */
command(C) ::= simple(C).
command(C) ::= redirected(C).
command(C) ::= function(C) redirected(B).    { with_body(C, B); }
command(C) ::= COPROC simple(B).             { C = new_coproc(parser, NULL, B); }
command(C) ::= COPROC redirected(B).         { C = new_coproc(parser, NULL, B); }
command(C) ::= COPROC WORD(N) redirected(B). { C = new_coproc(parser, N.word, B); }

/* x=1 a b >c d */
simple(C) ::= WORDS(W).                    { C = node_of_words(parser, NODE_SIMPLE, W.word); }
simple(C) ::= mixed(C).                    { close_simple(C); }
mixed(C) ::= REDIRECT(R).                  { C = open_simple(parser, NULL, R.redirect); }
mixed(C) ::= WORDS(W) REDIRECT(R).         { C = open_simple(parser, W.word, R.redirect); }
mixed(C) ::= WORDS(V) WORDS(W).            { C = open_simple(parser, join_words(V.word, W.word), NULL); }
mixed(C) ::= mixed(C) WORDS(W).            { C->words = join_words(C->words, W.word); }
mixed(C) ::= mixed(C) REDIRECT(R).         { C->redirects = join_redirects(C->redirects, R.redirect); }

/* f() ...    function f ... */
function(C) ::= WORDS(N) PARENS.           { C = new_function(parser, N.word); }
function(C) ::= FUNCTION WORD(N).          { C = new_function(parser, N.word); }
function(C) ::= FUNCTION WORD(N) PARENS.   { C = new_function(parser, N.word); }

/* { a; } >b 2>&1 */
%type redirects {sh_redirect *}
redirected(C) ::= compound(C).
redirected(C) ::= compound(C) redirects(R). { C->redirects = close_redirects(R); }
redirects(L) ::= REDIRECT(R).               { L = R.redirect; }
redirects(L) ::= redirects(L) REDIRECT(R).  { L = join_redirects(L, R.redirect); }

/* { a; }    (a)    ((a)) */
compound(C) ::= LBRACE list(B) RBRACE.     { C = new_node(parser, NODE_GROUP, B); }
compound(C) ::= LPAREN list(B) RPAREN.     { C = new_node(parser, NODE_SUBSHELL, B); }
compound(C) ::= ARITHMETIC(W).             { C = node_of_words(parser, NODE_ARITHMETIC, W.word); }

/* if a; then b; elif c; then d; else e; fi */
compound(C) ::= branches(L) FI.              { C = new_node(parser, NODE_IF, L); }
compound(C) ::= branches(L) ELSE list(B) FI. { C = new_node(parser, NODE_IF, join_nodes(L, new_node(parser, NODE_CLAUSE, B))); }
branches(L) ::= IF branch(B).                { L = B; }
branches(L) ::= branches(L) ELIF branch(B).  { L = join_nodes(L, B); }
branch(C) ::= list(T) THEN list(B).          { C = node_with_test(parser, NODE_CLAUSE, T, B); }

/* while a; do b; done */
compound(C) ::= WHILE list(T) DO list(B) DONE. { C = node_with_test(parser, NODE_WHILE, T, B); }
compound(C) ::= UNTIL list(T) DO list(B) DONE. { C = with_flags(node_with_test(parser, NODE_WHILE, T, B), NODE_UNTIL); }

/* for x in a b; do c; done    for ((;;)) { c; }    select x; do c; done */
compound(C) ::= loop(C) DO list(B) DONE.       { with_body(C, B); }
compound(C) ::= loop(C) LBRACE list(B) RBRACE. { with_body(pg_check_braced_loop(parser, C), B); }
loop(C) ::= FOR range(R).                      { C = R; }
loop(C) ::= SELECT range(R).                   { C = with_flags(R, NODE_SELECT); }
loop(C) ::= FOR ARITHMETIC(W) separator.       { C = node_of_words(parser, NODE_FOR_ARITHMETIC, W.word); }
range(C) ::= WORD(N) separator.                { C = with_flags(node_of_words(parser, NODE_FOR, N.word), NODE_NO_LIST); }
range(C) ::= WORD(N) IN SEPARATOR.             { C = node_of_words(parser, NODE_FOR, N.word); }
range(C) ::= WORD(N) IN WORDS(W) SEPARATOR.    { C = node_of_words(parser, NODE_FOR, join_words(N.word, W.word)); }
separator ::= .
separator ::= SEPARATOR.

/* case a in b | c) d ;; (e) f ;& g) esac */
%type patterns {sh_word *}
compound(C) ::= case(C) items(L) ESAC.         { with_body(C, L); }
compound(C) ::= case(C) items(L) item(I) ESAC. { with_body(C, join_nodes(L, I)); }
case(C) ::= CASE WORD(W) IN.                   { C = node_of_words(parser, NODE_CASE, W.word); }
items(L) ::= .                                 { L = NULL; }
items(L) ::= items(L) item(I) BREAK.           { L = join_nodes(L, I); }
items(L) ::= items(L) item(I) FALL_THROUGH.    { L = join_nodes(L, with_flags(I, NODE_FALLS_THROUGH)); }
item(C) ::= label(C).
item(C) ::= label(C) list(B).                  { with_body(C, B); }
label(C) ::= patterns(W) RPAREN.               { C = node_of_words(parser, NODE_CLAUSE, W); }
label(C) ::= LPAREN patterns(W) RPAREN.        { C = node_of_words(parser, NODE_CLAUSE, W); }
patterns(L) ::= WORD(W).                       { L = W.word; }
patterns(L) ::= patterns(L) PIPE WORD(W).      { L = join_words(L, W.word); }

/* [[ ! -f a && (b == c* || d < e) ]]. Only the words are kept, so && and || need no ranks. */
%type tests {sh_word *}
%type test {sh_word *}
%type primary {sh_word *}
compound(C) ::= TEST_OPEN tests(W) TEST_CLOSE. { C = node_of_words(parser, NODE_CONDITION, W); }
tests(L) ::= test(L).
tests(L) ::= tests(L) AND|OR test(W).          { L = join_words(L, W); }
test(L) ::= primary(L).
test(L) ::= negations primary(W).              { L = W; }
negations ::= BANG.
negations ::= negations BANG.
primary(L) ::= WORD(A).                        { L = A.word; }
primary(L) ::= UNARY(O) WORD(A).               { L = join_words(O.word, A.word); }
primary(L) ::= WORD(A) BINARY(O) WORD(B).      { L = join_words(join_words(A.word, O.word), B.word); }
primary(L) ::= WORD(A) ORDER WORD(B).          { L = join_words(A.word, B.word); }
primary(L) ::= LPAREN tests(W) RPAREN.         { L = W; }

%code {
static const char *unexpected(int token) {
    switch (token) {
    case 0:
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

/* What a scope has begun with, which lemon has yet to see. The rings, of which any may be NULL,
 * stand for `list; chain && stages | words >redirects`. */
typedef struct {
    sh_node *list, *chain, *stages;
    sh_word *words;
    sh_redirect *redirects;
    int link; /* the && or || after the chain */
    int next;
    sh_value value;
} opening;

static void feed(sh_parser *parser, int token, sh_value value) {
    yyParser *engine = parser->engine;
    engine->yytos = parser->scope.stack_top;
    pg_shell_grammar(engine, token, value);
    parser->scope.stack_top = engine->yytos;
}

/* The grammar's lists are rings too, so it takes a ring for its first command and goes on. */
static void feed_ring(sh_parser *parser, sh_node *ring, int operator) {
    if (!ring)
        return;
    feed(parser, TOKEN_READ, (sh_value){.node = ring});
    feed(parser, operator, (sh_value){0});
}

/* A stack for each substitution would take 16 KiB a level. They share one instead: an inner scope
 * begins with lemon's start state, just above what the outer one has shifted. */
static sh_node *parse_on_stack(sh_parser *parser, const opening *first) {
    yyStackEntry *bottom = (yyStackEntry *)parser->scope.stack_top + 1;
    if (bottom > ((yyParser *)parser->engine)->yystackEnd)
        pg_parse_fail(parser, PARSE_TOO_DEEP);
    bottom->stateno = 0;
    bottom->major = 0;
    parser->scope.stack_top = bottom;
    feed_ring(parser, first->list, TOKEN_SEPARATOR);
    feed_ring(parser, first->chain, first->link);
    feed_ring(parser, first->stages, TOKEN_PIPE);
    if (first->words)
        feed(parser, TOKEN_WORDS, (sh_value){.word = first->words});
    if (first->redirects)
        feed(parser, TOKEN_REDIRECT, (sh_value){.redirect = first->redirects});
    sh_value value = first->value;
    for (int token = first->next;; token = pg_lex_token(parser, &value)) {
        feed(parser, token, value);
        if (!token)
            return parser->result.commands;
    }
}

__attribute__((noinline)) static sh_node *parse_on_new_stack(sh_parser *parser, const opening *first) {
    yyParser engine;
    pg_shell_grammarInit(&engine, parser);
    parser->engine = &engine;
    parser->scope.stack_top = engine.yytos;
    sh_node *commands = parse_on_stack(parser, first);
    parser->engine = NULL;
    return commands;
}

/* Adds a simple command, and ends whatever else the next token ends. */
static void add_simple(sh_parser *parser, opening *first, sh_node *node) {
    if (first->next == TOKEN_PIPE) {
        first->stages = join_nodes(first->stages, node);
        return;
    }
    if (first->stages)
        node = new_node(parser, NODE_PIPELINE, join_nodes(first->stages, node));
    if (first->chain)
        node = join_nodes(first->chain, with_flags(node, first->link == TOKEN_AND ? NODE_AFTER_AND : NODE_AFTER_OR));
    bool links = first->next == TOKEN_AND || first->next == TOKEN_OR;
    if (!links)
        first->list = join_nodes(first->list, first->chain ? new_node(parser, NODE_AND_OR, node) : node);
    first->stages = NULL;
    first->chain = links ? node : NULL;
    first->link = first->next;
}

/* Reads words and redirections into the rings. Returns the token after them. */
INLINE int read_simple(sh_parser *parser, sh_word **words, sh_redirect **redirects, sh_value *value) {
    for (;;) {
        int token = pg_lex_token(parser, value);
        if (token == TOKEN_WORDS)
            *words = join_words(*words, value->word);
        else if (token == TOKEN_REDIRECT)
            *redirects = join_redirects(*redirects, value->redirect);
        else
            return token;
    }
}

/* Most scopes hold only simple commands and the | && || ; between them. Lemon's stack is set up once
 * a scope proves to be more. */
INLINE sh_node *read_scope(sh_parser *parser, sh_word *words) {
    opening first;
    first.list = first.chain = first.stages = NULL;
    first.link = 0;
    first.value.node = NULL;
    for (bool is_first = true;; is_first = false, words = NULL) {
        sh_redirect *redirects = NULL;
        int token = first.next = read_simple(parser, &words, &redirects, &first.value);
        bool ends = !token || token == TOKEN_SEPARATOR || token == TOKEN_AND || token == TOKEN_OR || token == TOKEN_PIPE;
        if (ends && (words || redirects)) {
            sh_node *node = open_simple(parser, close_words(words), close_redirects(redirects));
            if (!token && is_first)
                return close_nodes(node);
            add_simple(parser, &first, node);
            if (token)
                continue;
        } else if (token || first.chain || first.stages) {
            first.words = words;
            first.redirects = redirects;
            return parser->engine ? parse_on_stack(parser, &first) : parse_on_new_stack(parser, &first);
        }
        return close_nodes(first.list);
    }
}

sh_node *pg_parse_commands(sh_parser *parser, char closer, sh_word *words) {
    sh_scope outer = parser->scope;
    parser->scope = (sh_scope){NULL, outer.stack_top, words ? AT_ARGUMENT : AT_COMMAND, (uint16_t)parser->depth, closer, false};
    sh_node *commands = read_scope(parser, words);
    parser->scope = outer;
    return commands;
}
}
