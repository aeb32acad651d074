/* Words: the lexers that read them, and the draft in which they collect the parts.
 *
 * Each pg_lex_ function begins at the parser's cursor and leaves it after what it has read. */
#ifndef PG_WORDS_H
#define PG_WORDS_H

#include "syntax/tree.h"

typedef struct {
    const char *start;
    sh_part *first, *last;
    sh_part *misleads_braces; /* NULL, or one whose inner quotes hold a ', a comma or a } */
    unsigned flags;
} sh_draft;

/* Which parentheses belong to a word rather than ending it. */
typedef enum {
    PARENS_NONE,
    PARENS_ARRAY,   /* a=(b c) */
    PARENS_EXTGLOB, /* [[ a == @(b|c) ]] */
    PARENS_REGEX    /* [[ a =~ (b c)|d ]] */
} sh_parens;

/* Text that runs to a closing bracket, in which blanks and operators are ordinary. */
typedef enum {
    IN_ARITHMETIC,          /* (( here )) */
    IN_OLD_ARITHMETIC,      /* $[ here ] */
    IN_GROUP,               /* [[ a =~ (here) ]] */
    IN_SUBSCRIPT,           /* a[here]=b */
    IN_PARAMETER_SUBSCRIPT, /* ${a[here]} */
    IN_OPERAND,             /* ${a:-here} "${a#here}" */
    IN_QUOTED_OPERAND,      /* "${a:-here}" ${a:here} */
    IN_SEARCH               /* ${a/here/b} */
} sh_enclosure;

/* shell_words.re */

/* Appends to `ring` the words up to the next operator. */
sh_word *pg_lex_arguments(sh_parser *parser, sh_word *ring);

/* NULL if no word begins at the cursor. */
sh_word *pg_lex_word(sh_parser *parser, sh_parens parens);

/* The cursor is after the [ of a word that begins at `start`, such as a[1 + 1]=b. */
sh_word *pg_lex_subscripted(sh_parser *parser, const char *start, sh_parens parens);

/* shell_quotes.re: the cursor is after the opening quote or bracket. */

void pg_lex_double_quoted(sh_parser *parser, sh_draft *draft);
void pg_lex_backquoted(sh_parser *parser, sh_draft *draft, bool quoted, bool in_double_quotes);
pg_text pg_lex_single_quoted(sh_parser *parser);
pg_text pg_lex_ansi_quoted(sh_parser *parser);

/* All of the input, read as an unquoted heredoc is: one NODE_ARITHMETIC. */
sh_reader pg_read_expansions;

/* shell_expansions.re */

/* The cursor is after a $ that opens no quotes. */
void pg_lex_dollar(sh_parser *parser, sh_draft *draft, bool quoted);

/* The cursor is after $(, <( or >(. */
void pg_lex_substitution(sh_parser *parser, sh_draft *draft, sh_part_kind kind, bool quoted);

/* Returns the closer, which is consumed but not added. */
char pg_lex_enclosed(sh_parser *parser, sh_draft *draft, sh_enclosure enclosure);

/* The cursor is after ((. NULL, with the cursor unmoved, if that does not close with )). */
sh_word *pg_lex_arithmetic(sh_parser *parser);

/* shell_quirks.re */

/* Bash finds the end of arithmetic or a regex group by counting the brackets outside quotes, even
 * those inside a ${ } or after a case pattern. */
void pg_check_brackets(sh_parser *parser, pg_text text, char opener, char closer);

/* Bash 5.2 takes the backslash in $(a=(b\ c)) for no escape. */
void pg_check_substituted_element(sh_parser *parser, pg_text text);

/* A comment can turn $(( )) into commands, and a heredoc in ((a) ) has its body run. */
void pg_check_double_paren(sh_parser *parser, pg_text text, bool is_arithmetic);

/* Bash removes the inner quotes of "${a:-"$"(b)}" before it expands it, and so runs b. */
void pg_check_quoted_operand(sh_part *part, pg_text text);

/* Brace expansion takes the inner quotes of "`a "{b,c}"`" and "${a:-"{b,c}"}" to close the outer.
 */
void pg_check_inner_quotes(sh_draft *draft, pg_text text);

/* Braces are expanded before names are read, so $a{b,c} is $ab $ac. That pass knows no nested
 * quotes, and loses its place in {"${a:-"'"}",b}. The draft is complete. */
void pg_check_braces(sh_parser *parser, sh_draft *draft);

/* Bash 5.2 drops the ; in a $( ) that has had a heredoc, so that `rm a; ls ~` is `rm a ls ~`. The
 * cursor is after it. */
void pg_check_semicolon(sh_parser *parser);

/* After `for a; { b; }` bash 5.2 still waits for an `in`, and fails at a later word of that
 * spelling. Returns the loop. */
sh_node *pg_check_braced_loop(sh_parser *parser, sh_node *loop);

/* parse.c */

/* All of the input, as commands. */
sh_reader pg_read_commands;

/* words.c */

/* A terminated copy, less each backslash-newline and the backslash before any of `escapable`. */
pg_text pg_unescape(sh_parser *parser, pg_text text, const char *escapable);

/* The WORD_ flags that unquoted text calls for. */
unsigned pg_flags_of_bare(pg_text text);

/* Adds unquoted text of any bytes, with the flags that they call for. */
void pg_add_bare(sh_parser *parser, sh_draft *draft, pg_text text);

/* Adds quoted text of any bytes. */
void pg_add_quoted(sh_parser *parser, sh_draft *draft, pg_text text);

/* Adds text in which bash finds expansions only at run time. It stands at `origin`. */
void pg_add_deferred(sh_parser *parser, sh_draft *draft, pg_text text, sh_span origin);

static inline bool holds(pg_text text, char byte) {
    return memchr(text.bytes, byte, text.length) != NULL;
}

static inline bool holds_unknown(pg_text text) {
    return holds(text, PG_UNKNOWN_TEXT) || holds(text, PG_UNKNOWN_NAME);
}

static inline sh_part *add_part(sh_parser *parser, sh_draft *draft, sh_part_kind kind,
                                bool quoted) {
    sh_part *part = parser_take(parser, sizeof *part);
    *part = (sh_part){.text = "", .kind = (uint8_t)kind, .quoted = quoted};
    *(draft->last ? &draft->last->next : &draft->first) = part;
    draft->last = part;
    return part;
}

static inline void make_unparsed(sh_part *part) {
    *part = (sh_part){.next = part->next, .text = "", .kind = PART_UNPARSED, .quoted = true};
}

/* The caller sets the flags that the text calls for. */
static inline void add_text(sh_parser *parser, sh_draft *draft, pg_text text, bool quoted) {
    sh_part *part = draft->last;
    if (!part || part->text + part->length != text.bytes || part->kind != PART_TEXT ||
        part->quoted != quoted) {
        part = add_part(parser, draft, PART_TEXT, quoted);
        part->text = text.bytes;
    }
    part->length += (uint32_t)text.length;
}

/* A word without parts, spelled from `start` to `end`, as a ring of one. */
static inline sh_word *new_word(sh_parser *parser, const char *start, const char *end, pg_text text,
                                unsigned flags) {
    sh_span span = source_span(parser, start, end);
    sh_word *word = parser_take(parser, sizeof *word);
    *word = (sh_word){.next = word,
                      .text = text.bytes,
                      .length = (uint32_t)text.length,
                      .start = span.start,
                      .end = span.end,
                      .flags = (uint8_t)flags};
    return word;
}

static inline sh_word *finish_word(sh_parser *parser, const sh_draft *draft, const char *end) {
    sh_part *part = draft->first;
    if (part && !part->next && part->kind == PART_TEXT)
        return new_word(parser, draft->start, end, (pg_text){part->text, part->length},
                        (draft->flags & ~(unsigned)WORD_DOLLAR) | (part->quoted ? WORD_QUOTED : 0));
    sh_word *word = new_word(parser, draft->start, end, (pg_text){"", 0},
                             draft->flags | (part ? WORD_PARTS : 0));
    word->parts = part;
    return word;
}

/* Whether it is one unquoted text, as a reserved word must be. */
static inline bool is_bare(const sh_word *word) {
    return !word->parts && !(word->flags & WORD_QUOTED);
}

static inline bool is_spelled(const sh_word *word, const char *text) {
    return is_bare(word) && word->length == strlen(text) && !memcmp(word->text, text, word->length);
}

#endif
