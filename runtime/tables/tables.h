/* The layout of a compiled policy: policyc writes it, and the library only looks things up.
 *
 * Rows refer to each other by index. A list is the index of its first row and runs to a row that
 * is all zero; row 0 of every list array is such a row, so 0 is the empty list, and equal lists
 * can be stored once. Globs and path names are stored in lower case. */
#ifndef PG_TABLES_H
#define PG_TABLES_H

#include "policyguard.h"
#include "tables/vocabulary.h"
#include <stdint.h>

/* Up to 255 bytes of `names`: offset << 8 | length. Never 0, as names[0] is unused. */
typedef uint32_t pg_name;
#define PG_NAME(offset, length) ((uint32_t)(offset) << 8 | (length))
#define PG_MAX_NAME 255

/* One perfect hash (hash.h) maps (kind, owner, name) to a target. */
typedef enum {
    KEY_PROGRAM = 1, /* owner 0; a lower-case name -> command */
    KEY_SUBCOMMAND,  /* owner is a command -> command */
    KEY_OPTION,      /* owner is a command; "-f", "--force" or "--" -> PG_OPTION */
    KEY_WORD,      /* owner is a command; a rule's first remaining word, in lower case -> matches */
    KEY_VARIABLE,  /* owner 0; an exact name -> role */
    KEY_PATH_NAME, /* owner is a path node; `name` -> path node */
    KEY_PATH_PREFIX, /* `name*`, keyed by the 2 to 31 bytes before the star */
    KEY_PATH_SUFFIX, /* `*name`, likewise */
    KEY_MEMBER       /* owner is a pg_script_type; a name in a script -> PG_MEANING (library.h) */
} pg_key_kind;
#define PG_SCOPE(kind, owner) ((uint32_t)(owner) << 4 | (kind))

typedef struct {
    pg_name name; /* 0 in a free slot */
    uint32_t scope;
    uint32_t target;
} pg_key;

/* `role` and `second` are the roles of the option's values, ROLE_FLAG where it has none. `bit`,
 * 1 to 63, is what conditions know it by, and 0 if none tests it. All spellings of an option share
 * a bit, and no two options on the way from a program to one of its subcommands do. Under
 * STYLE_SINGLE_DASH every spelling is keyed with one dash. */
#define PG_OPTION(role, second, bit, flags) ((role) | (second) << 8 | (bit) << 16 | (flags) << 24)
enum {
    OPTION_ATTACHED = 1, /* "role?": it has a value only as -i.bak or --color=auto */
    OPTION_GLOBAL = 2    /* subcommands accept it too */
};

typedef enum {
    TERM_END,
    TERM_OPTION,       /* number: the option's bit */
    TERM_OPTION_VALUE, /* number: its bit; glob: its value */
    TERM_OPERAND,      /* number: the glob's end; glob: any operand after the command's own words */
    TERM_WORD,     /* likewise, the next remaining word of a rule's "command"; these come first */
    TERM_FINDING,  /* number: a pg_finding */
    TERM_AT_LEAST, /* number: operands */
    TERM_AT_MOST,
    TERM_VARIABLE /* glob: NAME=value; a bare NAME is stored as NAME=* */
} pg_term_kind;

/* A text has two of 64 bits, for its first and its last byte, in any letter case. A glob's end is
 * the bit for whichever of these is plain, or else PG_ANY_END, which every text has. */
#define PG_FIRST_END(byte) ((unsigned)(byte) % 32)
#define PG_LAST_END(byte) (32 + (unsigned)(byte) % 32)
enum { PG_ANY_END = 0 };

/* Most conditions need one of a few options or operands, and most calls have none of them. So a
 * call's options and ends are folded into 32 traits, and a condition is read only if the call has
 * one of its `needs`. Bit 0 is no option's, and every call has it. */
enum { PG_ANY_TRAIT = 1, PG_VARIABLE_TRAIT = 1 << 15 };
static inline uint32_t pg_traits(uint64_t options, uint64_t ends) {
    uint32_t folded = (uint32_t)(ends | ends >> 32);
    return (uint32_t)(options | options >> 32) | (folded << 16) | (folded & 0xffff0000);
}

/* A condition is a list of terms. It holds if each group holds, and a group if any term does. */
typedef struct {
    uint8_t kind;
    uint8_t number;
    bool negated;
    bool or_next; /* the next term is in the same group */
    pg_name glob;
} pg_term;

typedef struct {
    uint32_t terms, needs;
} pg_condition;

/* One way to read a command's operands. A command's forms end with one that has no condition. */
typedef struct {
    uint32_t roles; /* the first of role_count in `roles` */
    pg_condition when;
    uint8_t role_count;
    uint8_t repeated; /* which role has "..."; role_count if none */
    uint8_t input;    /* the role of standard input; ROLE_FLAG if the table does not say */
    uint8_t output;   /* pg_output */
} pg_form;

/* A row of a list: `rule` applies if the condition holds. */
typedef struct {
    uint32_t rule;
    pg_condition when;
} pg_match;

/* A row of a list: a KEY=VALUE argument or a variable whose name fits the glob has this role. */
typedef struct {
    pg_name glob;
    uint8_t role;
    uint8_t end; /* of the glob */
} pg_setting;

enum {
    COMMAND_DESCRIBED = 1,           /* by a program table, not just named in a rule */
    COMMAND_HAS_SUBCOMMANDS = 2,     /* it owns KEY_SUBCOMMAND keys */
    COMMAND_HAS_WORDS = 4,           /* KEY_WORD keys */
    COMMAND_HAS_OPTIONS = 8,         /* KEY_OPTION keys */
    COMMAND_INHERITS_OPTIONS = 16,   /* a command above it has some that are OPTION_GLOBAL */
    COMMAND_GUARDS_SUBCOMMANDS = 32, /* some subcommand below it has a rule that asks or denies */
    COMMAND_TAKES_REST = 64,         /* some form ends with a role that takes all that follows */
    COMMAND_HAS_DASH_WORDS = 128     /* it or a parent has an option like -name */
};

/* A program or subcommand. Row 0 stands for every program that has no row of its own. A
 * subcommand's row already holds the styles, language and settings that it inherits. */
typedef struct {
    uint32_t parent;       /* 0 for a program */
    uint32_t forms;        /* index of the first */
    uint32_t matches;      /* those not reached through KEY_WORD */
    uint32_t long_options; /* list in `spellings`, under STYLE_ABBREVIATIONS */
    uint32_t settings;
    uint8_t flags;
    uint8_t styles; /* 1 << pg_style */
    uint8_t language;
    uint8_t builtin;
} pg_command;

/* A row of a list: a path, host or tool is (or, with `except`, is not) subject to the rule. */
typedef struct {
    uint32_t rule;
    uint8_t effects;
    bool except;
    uint8_t objects; /* the effects of this and the later rows that are no exceptions */
} pg_mark;

/* A row of a list: a child of a path node, under its whole component glob. */
typedef struct {
    pg_name glob;
    uint32_t node;
} pg_edge;

/* The trie's first rows. A glob that begins with `**` hangs from PATH_ANYWHERE. */
enum { PATH_NONE, PATH_ROOT, PATH_HOME, PATH_WORKTREE, PATH_SCRATCH, PATH_ANYWHERE, PATH_ANCHORS };

/* Most names fit no child of a node, and a hint says so without hashing the name. A child sets the
 * bit for its length, modulo 32, in the row that pg_hint_row (hash.h) gives for its last two
 * bytes, which may include the slash before it, or, if it is a prefix, its first two. A prefix or
 * suffix sets it again among the `names` for the two bytes beside its star. A wild child sets
 * HINT_WILD by whichever end is plain. */
typedef struct {
    uint32_t names, affixes;
} pg_hint;
typedef enum { HINT_HEAD, HINT_TAIL, HINT_INNER } pg_hint_end;
enum { HINT_WILD = 1, PG_SHORTEST_AFFIX = 2, PG_LONGEST_AFFIX = 31 };

typedef struct {
    uint32_t edges; /* every child but `deep` */
    uint32_t wild;  /* edges that no key reaches: `*`, `a*b`, `?`, classes, long affixes */
    uint32_t deep;  /* the node after a `**` that is not last: zero or more components */
    uint32_t here;  /* marks of globs that end at this node */
    uint32_t under; /* marks of globs that end with `**` after it: one or more components */
    uint32_t below; /* `under` and every descendant's marks, less exceptions and rules that allow:
                       one for each rule, strictest first */
    uint32_t initials; /* the PG_FIRST_END of each name that a child could fit */
    uint8_t effects;   /* of all marks at and below this node, exceptions too */
    uint8_t under_effects;
    uint8_t root_effects; /* of the root's `under` marks that this node's do not except */
    bool unhinted;        /* some wild child has no plain end */
} pg_path_node;

/* A row of a list: a host or tool name that fits the glob has this mark. */
typedef struct {
    pg_name glob;
    pg_mark mark;
} pg_name_mark;

/* The rule table's first rows. RULE_DEFAULT, "policy.default", has the policy's default verdict. */
enum { RULE_NONE, RULE_SYNTAX, RULE_OPAQUE, RULE_LIMIT, RULE_MALFORMED, RULE_DEFAULT, RULE_FIRST };

typedef struct {
    uint32_t id, reason, instead, file; /* offsets of terminated strings in `prose`; 0 is "" */
    uint32_t line;
    uint32_t overrides; /* list in `overridden` */
    uint8_t decision;   /* after regrading */
    bool is_overridden; /* by some rule */
} pg_rule;

/* Every table: its id, its row and its name in pg_policy, in the order in which they are laid out,
 * the most used first. compiler/lower/image.c names each row's fields. */
#define PG_TABLES(X)                                                                               \
    X(TABLE_NAMES, char, names)                                                                    \
    X(TABLE_DISPLACEMENTS, uint16_t, displacements)                                                \
    X(TABLE_FINDINGS, uint32_t, findings) /* by pg_finding: matches of rules with no command */    \
    X(TABLE_PATH_NODES, pg_path_node, path_nodes)                                                  \
    X(TABLE_HINTS, pg_hint, hints)                                                                 \
    X(TABLE_EDGES, pg_edge, edges)                                                                 \
    X(TABLE_MARKS, pg_mark, marks)                                                                 \
    X(TABLE_NAME_MARKS, pg_name_mark, name_marks)                                                  \
    X(TABLE_SETTINGS, pg_setting, settings)                                                        \
    X(TABLE_ROLES, uint8_t, roles)                                                                 \
    X(TABLE_FORMS, pg_form, forms)                                                                 \
    X(TABLE_TERMS, pg_term, terms)                                                                 \
    X(TABLE_MATCHES, pg_match, matches)                                                            \
    X(TABLE_COMMANDS, pg_command, commands)                                                        \
    X(TABLE_KEYS, pg_key, keys)                                                                    \
    X(TABLE_SPELLINGS, pg_name, spellings)                                                         \
    X(TABLE_LISTS, uint32_t, lists) /* by pg_list_id (lists.h): a list in `spellings` */           \
    X(TABLE_OVERRIDDEN, uint32_t, overridden)                                                      \
    X(TABLE_RULES, pg_rule, rules)                                                                 \
    X(TABLE_PROSE, char, prose)

/* Every number that stands alone: its type, its name in pg_policy, and how generated C shows it. */
#define PG_NUMBERS(X)                                                                              \
    X(uint64_t, multiplier, BITS)                                                                  \
    X(uint64_t, bucket_count, NUMBER)                                                              \
    X(uint64_t, key_count, NUMBER)                                                                 \
    X(uint64_t, hint_mask, BITS)          /* the rows of `hints`, a power of two, less one */      \
    X(uint32_t, variable_globs, NUMBER)   /* settings that KEY_VARIABLE does not reach */          \
    X(uint64_t, variable_ends, BITS)      /* of those globs */                                     \
    X(uint32_t, endless_variable, NUMBER) /* the shortest fit of one without a plain end */        \
    X(uint32_t, hosts, NUMBER)            /* name_marks */                                         \
    X(uint32_t, tools, NUMBER)            /* name_marks */                                         \
    X(uint32_t, digest, NUMBER)           /* in `prose` */                                         \
    X(uint8_t, path_effects, BITS)        /* of all path rules */                                  \
    X(uint8_t, default_decision, DECISION)                                                         \
    X(uint8_t, audit, NUMBER)

#define PG_TABLE_ID(id, row, name) id,
typedef enum { PG_TABLES(PG_TABLE_ID) TABLE_COUNT } pg_table_id;

#define PG_TABLE_MEMBER(id, row, name) const row *name;
#define PG_NUMBER_MEMBER(type, name, shown) type name;
struct pg_policy {
    PG_TABLES(PG_TABLE_MEMBER)
    PG_NUMBERS(PG_NUMBER_MEMBER)
};

#endif
