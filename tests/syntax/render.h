/* A syntax tree as one line of text.
 *
 * A node is (kind words {test} {body} redirections), after its flags. In a word, quoted text is
 * in '', an expansion is in <>, with a " first if it is quoted, and an assignment begins with =. */
#ifndef PG_TESTS_RENDER_H
#define PG_TESTS_RENDER_H

#include "syntax/syntax.h"
#include <stdio.h>

static void render_nodes(FILE *out, const sh_node *node);
static void render_words(FILE *out, const sh_word *word);

static void render_text(FILE *out, const char *text, uint32_t length, bool quoted) {
    fprintf(out, quoted ? "'%.*s'" : "%.*s", (int)length, text);
}

static void render_parameter(FILE *out, const sh_part *part) {
    static const char *const operators[] = {"",   "-", "=",    "+",    "?",  "#",
                                            "##", "%", "%%",   "/",    "//", "/#",
                                            "/%", ":", " len", " ref", "@P", " other "};
    render_text(out, part->text, part->length, false);
    if (part->subscript) {
        fputc('[', out);
        render_words(out, part->subscript);
        fputc(']', out);
    }
    fprintf(out, "%s%s", part->colon ? ":" : "", operators[part->op]);
}

static void render_part(FILE *out, const sh_part *part) {
    static const char *const kinds[] = {"",    "$",    "run ",   "sum ",
                                        "in ", "out ", "array ", "unparsed"};
    if (part->kind == PART_TEXT) {
        render_text(out, part->text, part->length, part->quoted);
        return;
    }
    fprintf(out, "<%s%s", part->quoted ? "\"" : "", kinds[part->kind]);
    if (part->kind == PART_PARAMETER)
        render_parameter(out, part);
    if (part->kind == PART_PARAMETER || part->kind == PART_ARITHMETIC || part->kind == PART_ARRAY)
        render_words(out, part->operand);
    else
        render_nodes(out, part->body);
    fputc('>', out);
}

static void render_words(FILE *out, const sh_word *word) {
    for (; word; word = word->next) {
        fputs(word->flags & WORD_ASSIGNMENT ? "=" : "", out);
        if (!word->parts)
            render_text(out, word->text, word->length, word->flags & WORD_QUOTED);
        for (const sh_part *part = word->parts; part; part = part->next)
            render_part(out, part);
        fputs(word->next ? "," : "", out);
    }
}

static void render_block(FILE *out, const sh_node *node) {
    if (!node)
        return;
    fputs(" {", out);
    render_nodes(out, node);
    fputc('}', out);
}

static void render_node(FILE *out, const sh_node *node, bool in_if) {
    static const char *const kinds[] = {"",      "pipe", "chain",  "group",   "subshell",
                                        "if",    "case", "clause", "while",   "for",
                                        "for((", "((",   "test",   "function"};
    static const char *const flags[] = {"&", "!", "&&", "||", "until", "args", "falls", "select"};
    static const char *const redirects[] = {"<", ">", ">>", "<>", "&>", "<&", ">&", "<<", "<<<"};
    for (unsigned bit = 0; bit < 8; bit++)
        fputs(node->flags >> bit & 1 ? flags[bit] : "", out);
    fprintf(out, "(%s", kinds[node->kind]);
    if (in_if || node->kind == NODE_WHILE) {
        render_block(out, node->test);
    } else if (node->words) {
        fputs(node->kind == NODE_SIMPLE ? "" : " ", out);
        render_words(out, node->words);
    }
    if (node->kind == NODE_IF)
        for (const sh_node *clause = node->body; clause; clause = clause->next)
            render_node(out, clause, true);
    else
        render_block(out, node->body);
    for (const sh_redirect *redirect = node->redirects; redirect; redirect = redirect->next) {
        fprintf(out, " %d%s", redirect->fd, redirects[redirect->kind]);
        render_words(out, redirect->target);
    }
    fputc(')', out);
}

static void render_nodes(FILE *out, const sh_node *node) {
    for (; node; node = node->next)
        render_node(out, node, false);
}

#endif
