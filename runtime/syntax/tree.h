/* The grammar's actions.
 *
 * A list under construction is a ring, held by its last member, whose `next` is the first. That
 * appends in constant time with one pointer on lemon's stack. Closing a ring gives the plain list.
 * A new node, word or redirection is a ring of one. */
#ifndef PG_TREE_H
#define PG_TREE_H

#include "syntax/parser.h"

#define DEFINE_RING(type, join, close)                                                             \
    static inline type *join(type *front, type *back) {                                            \
        if (front) {                                                                               \
            type *first = front->next;                                                             \
            front->next = back->next;                                                              \
            back->next = first;                                                                    \
        }                                                                                          \
        return back;                                                                               \
    }                                                                                              \
    static inline type *close(type *ring) {                                                        \
        if (!ring)                                                                                 \
            return NULL;                                                                           \
        type *first = ring->next;                                                                  \
        ring->next = NULL;                                                                         \
        return first;                                                                              \
    }

DEFINE_RING(sh_word, join_words, close_words)
DEFINE_RING(sh_redirect, join_redirects, close_redirects)
DEFINE_RING(sh_node, join_nodes, close_nodes)

static inline sh_node *with_flags(sh_node *node, unsigned flags) {
    node->flags |= (uint8_t)flags;
    return node;
}

static inline sh_word *with_logic(sh_word *ring, unsigned logic) {
    ring->next->logic |= (uint8_t)logic;
    return ring;
}

/* A node whose body is the ring `body`. */
static inline sh_node *new_node(sh_parser *parser, sh_node_kind kind, sh_node *body) {
    sh_node *node = parser_take(parser, sizeof *node);
    *node = (sh_node){.next = node, .kind = (uint8_t)kind, .body = close_nodes(body)};
    return node;
}

static inline sh_node *node_of_words(sh_parser *parser, sh_node_kind kind, sh_word *words) {
    sh_node *node = new_node(parser, kind, NULL);
    node->words = close_words(words);
    return node;
}

static inline sh_node *with_body(sh_node *node, sh_node *body) {
    node->body = close_nodes(body);
    return node;
}

static inline sh_node *node_with_test(sh_parser *parser, sh_node_kind kind, sh_node *test,
                                      sh_node *body) {
    sh_node *node = new_node(parser, kind, body);
    node->test = close_nodes(test);
    return node;
}

/* A simple command whose words and redirections are still rings. */
static inline sh_node *open_simple(sh_parser *parser, sh_word *words, sh_redirect *redirects) {
    sh_node *node = new_node(parser, NODE_SIMPLE, NULL);
    node->words = words;
    node->redirects = redirects;
    return node;
}

static inline void close_simple(sh_node *node) {
    node->words = close_words(node->words);
    node->redirects = close_redirects(node->redirects);
}

static inline sh_node *new_function(sh_parser *parser, sh_word *name) {
    if (name->next != name || name->flags & WORD_ASSIGNMENT)
        pg_syntax_error(parser, parser->token, "Only a function's name can stand before ().");
    return node_of_words(parser, NODE_FUNCTION, name);
}

/* Bash expands a coproc's name, so it is kept as a test of that one word. */
static inline sh_node *new_coproc(sh_parser *parser, sh_word *name, sh_node *command) {
    sh_node *body = name ? node_of_words(parser, NODE_CONDITION, name) : NULL;
    return with_flags(new_node(parser, NODE_SUBSHELL, join_nodes(body, command)), NODE_BACKGROUND);
}

#endif
