/* The grammar of bash, from tokens to the tree in runtime/syntax/syntax.h.
 *
 * The lexer finds reserved words, drops the newlines that end no command, and hands over a run of
 * words, or a redirection with its target, as one token: a word costs no reduction. A substitution
 * is part of a word, so the lexer has another engine parse its commands. Lists are left-recursive
 * rings (see tree.h), so only nesting deepens the stack. runtime/syntax/parse.c is the driver. */

%name pg_shell_grammar
%token_prefix TOKEN_
%token_type {sh_value}
%default_type {sh_node *}
%extra_context {sh_parser *parser}

/* A level of nesting holds at most 16 symbols, and there are PG_MAX_NESTING below the top one. */
%stack_size 1040

%include {
#define YYNOERRORRECOVERY
#pragma GCC diagnostic ignored "-Wunused-parameter" /* in lemon's template */
#pragma GCC diagnostic ignored "-Wunused-variable"

#include "syntax/words.h"
}

%code { const size_t pg_shell_grammar_size = sizeof(yyParser); }

%syntax_error { pg_unexpected_token(parser, yymajor); }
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

command(C) ::= simple(C).
command(C) ::= redirected(C).
command(C) ::= function(C) redirected(B).    { with_body(C, B); }
command(C) ::= COPROC simple(B).             { C = new_coproc(parser, NULL, B); }
command(C) ::= COPROC redirected(B).         { C = new_coproc(parser, NULL, B); }
command(C) ::= COPROC WORD(N) redirected(B). { C = new_coproc(parser, N.word, B); }

/* x=1 a b >c d */
%type words {sh_word *}
simple(C) ::= words(W).                    { C = node_of_words(parser, NODE_SIMPLE, W); }
simple(C) ::= mixed(C).                    { close_simple(C); }
words(L) ::= WORDS(W).                     { L = W.word; }
words(L) ::= words(L) WORDS(W).            { L = join_words(L, W.word); }
mixed(C) ::= REDIRECT(R).                  { C = open_simple(parser, NULL, R.redirect); }
mixed(C) ::= words(W) REDIRECT(R).         { C = open_simple(parser, W, R.redirect); }
mixed(C) ::= mixed(C) WORDS(W).            { C->words = join_words(C->words, W.word); }
mixed(C) ::= mixed(C) REDIRECT(R).         { C->redirects = join_redirects(C->redirects, R.redirect); }

/* f() ...    function f ... */
function(C) ::= words(N) PARENS.           { C = new_function(parser, N); }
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

/* [[ ! -f a && (b == c* || d < e) ]]. The tests stay one flat list, so && and || need no ranks. */
%type tests {sh_word *}
%type test {sh_word *}
%type primary {sh_word *}
%type negations {unsigned}
compound(C) ::= TEST_OPEN tests(W) TEST_CLOSE. { C = node_of_words(parser, NODE_CONDITION, W); }
tests(L) ::= test(L).
tests(L) ::= tests(L) AND test(W).             { L = join_words(L, with_logic(W, LOGIC_AND)); }
tests(L) ::= tests(L) OR test(W).              { L = join_words(L, with_logic(W, LOGIC_OR)); }
test(L) ::= primary(L).
test(L) ::= negations(N) primary(W).           { L = with_logic(W, N); }
negations(N) ::= BANG.                         { N = LOGIC_NEGATED; }
negations(N) ::= negations(N) BANG.            { N ^= LOGIC_NEGATED; }
primary(L) ::= WORD(A).                        { L = A.word; }
primary(L) ::= UNARY(O) WORD(A).               { L = join_words(O.word, A.word); }
primary(L) ::= WORD(A) BINARY(O) WORD(B).      { L = join_words(join_words(A.word, O.word), B.word); }
primary(L) ::= WORD(A) ORDER WORD(B).          { L = with_logic(join_words(A.word, B.word), LOGIC_INTRICATE); }
primary(L) ::= LPAREN tests(W) RPAREN.         { L = with_logic(W, LOGIC_INTRICATE); }
