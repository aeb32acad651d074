/* The syntax tree of a bash command: what grammar/ builds and the walker reads.
 *
 * It keeps what decides which commands run with which words, and drops the rest. Texts point into
 * the source or the arena and are not terminated. Lists of any length are chained through `next`,
 * so the tree is never deeper than the nesting in the source. */
#ifndef PG_SYNTAX_H
#define PG_SYNTAX_H

#include "core/arena.h"
#include <stdbool.h>
#include <stdint.h>

typedef struct sh_node sh_node;
typedef struct sh_word sh_word;
typedef struct sh_part sh_part;

typedef enum {
    PART_TEXT,       /* text, with quotes and escapes removed and $'..' decoded; "" is a part too */
    PART_PARAMETER,  /* $name, ${name[subscript] op operand}: text is the name, "1", "@", "?"... */
    PART_COMMAND,    /* $(body), `body`, ${ body; }; body is NULL if empty */
    PART_ARITHMETIC, /* $((operand)), $[operand] */
    PART_PROCESS_IN, /* <(body) */
    PART_PROCESS_OUT, /* >(body) */
    PART_ARRAY,       /* the (a b c) of an assignment: operand is the list of elements */
    PART_UNPARSED     /* code that bash reads only at run time, and that does not parse */
} sh_part_kind;

typedef enum {
    OP_NONE,
    OP_DEFAULT,         /* ${x-a}; this and the next three may have `colon` */
    OP_ASSIGN,          /* ${x=a} */
    OP_ALTERNATIVE,     /* ${x+a} */
    OP_REQUIRE,         /* ${x?a} */
    OP_SHORTEST_PREFIX, /* ${x#a} */
    OP_LONGEST_PREFIX,
    OP_SHORTEST_SUFFIX, /* ${x%a} */
    OP_LONGEST_SUFFIX,
    OP_REPLACE_FIRST, /* ${x/a/b}: operand is a, and its `next`, if any, is b; either may be "" */
    OP_REPLACE_ALL,
    OP_REPLACE_PREFIX, /* ${x/#a/b} */
    OP_REPLACE_SUFFIX,
    OP_SLICE,    /* ${x:a:b}: operand is the arithmetic text "a:b" */
    OP_LENGTH,   /* ${#x} */
    OP_INDIRECT, /* ${!x...}: operand is that of the operator that follows, if any */
    OP_PROMPT,   /* ${x@P}, which runs substitutions in the value */
    OP_OTHER     /* ${x^}, ${x@Q}, bad substitutions: operand is the rest */
} sh_operator;

struct sh_part {
    sh_part *next;
    const char *text;
    uint32_t length;
    uint8_t kind;
    uint8_t op;
    bool colon;
    bool quoted; /* by quotes, a backslash or a heredoc: no splitting, globs, braces or tilde */
    union {
        sh_node *body;
        sh_word
            *operand; /* NULL if absent or empty. Parts in it are `quoted` as bash treats them */
    };
    sh_word *subscript; /* PART_PARAMETER; NULL if absent */
};

enum {
    WORD_GLOB = 1,    /* has an unquoted *, ? or [ */
    WORD_BRACE = 2,   /* has an unquoted { */
    WORD_TILDE = 4,   /* has an unquoted ~ */
    WORD_UNKNOWN = 8, /* its text holds PG_UNKNOWN_TEXT or PG_UNKNOWN_NAME, ordinary word bytes */
    WORD_QUOTED = 16, /* has no parts because all of it is one quoted text, as 'a b' is */
    /* NAME=, NAME+=, NAME[...]= or NAME[...]+= begins it, where bash takes that as an assignment:
     * before the command's name, or after declare and its kin. The name stays in the word, at the
     * start of its first text. Also set on [key]=value in an array. A subscript there is
     * just more of the word: unquoted brackets, with its parts between them. */
    WORD_ASSIGNMENT = 32,
    WORD_PARTS = 64,  /* has parts */
    WORD_DOLLAR = 128 /* and among them an unquoted $ that begins no expansion */
};

/* In [[ ]], on the first word of a test. */
enum {
    LOGIC_AND = 1, /* it follows && */
    LOGIC_OR = 2,
    LOGIC_NEGATED = 4,
    LOGIC_INTRICATE = 8 /* parentheses, < or > are not kept, so the words do not tell the test */
};

struct sh_word {
    sh_word *next;
    sh_part *parts;   /* NULL if the word is just `text` */
    const char *text; /* "" if there are parts */
    uint32_t length;
    uint32_t start, end; /* offsets in the source; in backquotes or a heredoc, those of all of it */
    uint8_t flags;
    uint8_t logic;
};

typedef enum {
    REDIRECT_READ,       /* < */
    REDIRECT_WRITE,      /* > >| */
    REDIRECT_APPEND,     /* >> */
    REDIRECT_READ_WRITE, /* <> */
    REDIRECT_WRITE_BOTH, /* &> &>> */
    REDIRECT_DUP_IN,     /* <& */
    REDIRECT_DUP_OUT,    /* >&, whose target may also be a file */
    REDIRECT_HEREDOC,    /* << <<-: target is the body, all quoted, less the tabs that <<- strips */
    REDIRECT_HERESTRING  /* <<< */
} sh_redirect_kind;

enum { FD_NAMED = -1 }; /* {name}> */

typedef struct sh_redirect {
    struct sh_redirect *next;
    sh_word *target;
    int fd; /* as written, or the operator's default */
    uint8_t kind;
} sh_redirect;

typedef enum {
    NODE_SIMPLE,   /* words, leading assignments first; NULL if there are none, as in >a or ! */
    NODE_PIPELINE, /* body: two or more stages; |& is read as | */
    NODE_AND_OR,   /* body: two or more members, each but the first with NODE_AFTER_AND or _OR */
    NODE_GROUP,    /* { body; } */
    NODE_SUBSHELL, /* ( body ), and a coproc, whose name is a NODE_CONDITION before its command */
    NODE_IF,       /* body: a NODE_CLAUSE for the if, each elif and the else */
    NODE_CASE,     /* words: the subject; body: a NODE_CLAUSE for each item */
    NODE_CLAUSE,   /* of an if: test (NULL for else), body; of a case: words, body (may be NULL) */
    NODE_WHILE,    /* test, body; until has NODE_UNTIL */
    NODE_FOR,      /* for and select. words: the name, then the list; body */
    NODE_FOR_ARITHMETIC, /* words: one word for all between (( and )); body */
    NODE_ARITHMETIC,     /* (( words )), one word */
    NODE_CONDITION,      /* [[ words ]]: operands and word operators such as -eq and =~, in order */
    NODE_FUNCTION        /* words: the name; body: one compound command with its redirections */
} sh_node_kind;

enum {
    NODE_BACKGROUND = 1, /* followed by &, or a coproc */
    NODE_NEGATED = 2,    /* ! */
    NODE_AFTER_AND = 4,
    NODE_AFTER_OR = 8,
    NODE_UNTIL = 16,
    NODE_NO_LIST = 32,       /* for without `in`: over "$@" */
    NODE_FALLS_THROUGH = 64, /* a case item that ends with ;& or ;;& */
    NODE_SELECT = 128
};

/* `body` and `test` are lists: commands that run one after the other. */
struct sh_node {
    sh_node *next;
    sh_node *body;
    union {
        sh_word *words;
        sh_node *test;
    };
    sh_redirect *redirects;
    uint8_t kind;
    uint8_t flags;
};

typedef enum { PARSE_OK, PARSE_SYNTAX, PARSE_TOO_DEEP, PARSE_NO_MEMORY } sh_status;

typedef struct {
    sh_node *commands; /* NULL if there are none */
    sh_status status;
    uint32_t error_offset;
    const char *error; /* for PARSE_SYNTAX: a constant sentence that names the cause */
} sh_script;

/* source[length] must be NUL; an earlier NUL is a syntax error. `depth` levels of nesting are in
 * use already, out of PG_MAX_NESTING. Only the tree stays in `memory`, but parsing needs 17 KiB
 * more for the source and for each level of substitution. */
sh_script pg_parse_shell(const char *source, uint32_t length, unsigned depth, arena *memory);

#endif
