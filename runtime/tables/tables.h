/* The layout of a compiled policy: policyc writes it, and the library only looks things up.
 *
 * Rows refer to each other by index. A list is the index of its first row and runs to a row that
 * is all zero; row 0 of every list array is such a row, so 0 is the empty list, and equal lists
 * can be stored once. Globs and path names are stored in lower case. */
#ifndef PG_TABLES_H
#define PG_TABLES_H

#include "core/text.h"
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
    KEY_PATH_PREFIX, /* `name*`, keyed by the 1 to 31 bytes before the star */
    KEY_PATH_SUFFIX, /* `*name`, likewise */
    KEY_MEMBER       /* owner is a pg_script_type; a name in a script -> PG_MEANING (library.h) */
} pg_key_kind;

/* The names of one kind and owner. */
#define PG_SPACE(kind, owner) ((uint32_t)(owner) << 4 | (kind))

typedef struct {
    pg_name name; /* 0 in a free slot */
    uint32_t space;
    uint32_t target;
} pg_key;

/* `role` and `second` are the roles of the option's values, ROLE_FLAG where it has none. `bit`,
 * 1 to 63, is what conditions know it by, and 0 if none tests it. All spellings of an option share
 * a bit, and no two options on the way from a program to one of its subcommands do. Under
 * STYLE_SINGLE_DASH every spelling is keyed with one dash. */
#define PG_OPTION(role, second, bit, flags) ((role) | (second) << 8 | (bit) << 16 | (flags) << 24)
enum {
    OPTION_ATTACHED = 1, /* "role?": it has a value only as -i.bak or --color=auto */
    OPTION_GLOBAL = 2,   /* subcommands accept it too */
    OPTION_LIST = 4      /* "role...": its values go on to the next option */
};

typedef struct {
    pg_role role, second;
    unsigned bit, flags;
} pg_option;

static inline pg_option pg_option_of(const pg_key *key) {
    uint32_t packed = key->target;
    return (pg_option){(pg_role)(packed & 0xff), (pg_role)(packed >> 8 & 0xff), packed >> 16 & 0xff,
                       packed >> 24};
}

typedef enum {
    TERM_END,
    TERM_OPTION,       /* number: the option's bit */
    TERM_OPTION_VALUE, /* number: its bit; glob: its value */
    TERM_OPERAND,      /* glob: any operand after the command's own words */
    TERM_WORD,         /* glob: the next remaining word of a rule's "command"; these come first */
    TERM_FINDING,      /* number: a pg_finding */
    TERM_AT_LEAST,     /* number: operands */
    TERM_AT_MOST,
    TERM_VARIABLE, /* glob: NAME=value; a bare NAME is stored as NAME=* */
    TERM_CODE      /* glob: a `code` argument, or the input */
} pg_term_kind;

/* A condition is a list of terms. It holds if each group holds, and a group if any term does. */
typedef struct {
    uint8_t kind;
    uint8_t number;
    bool negated;
    bool or_next; /* the next term is in the same group */
    pg_name glob;
} pg_term;

/* One way to read a command's operands. A command's forms end with one that has no condition. */
typedef struct {
    uint32_t roles; /* the first of role_count in `roles` */
    uint32_t when;  /* list in `terms` */
    uint8_t role_count;
    uint8_t repeated;    /* which role has "..."; role_count if none */
    uint8_t input;       /* the role of standard input; ROLE_FLAG if the table does not say */
    uint8_t output;      /* pg_output */
    uint16_t repository; /* 1 << pg_repository_action */
} pg_form;

/* A row of a list: `rule` applies if the condition holds. */
typedef struct {
    uint32_t rule;
    uint32_t when; /* list in `terms` */
} pg_match;

/* A row of a list: a KEY=VALUE argument or a variable whose name fits the glob has this role. */
typedef struct {
    pg_name glob;
    uint8_t role;

} pg_setting;

enum {
    COMMAND_DESCRIBED = 1,          /* by a program table, not just named in a rule */
    COMMAND_HAS_SUBCOMMANDS = 2,    /* it owns KEY_SUBCOMMAND keys */
    COMMAND_HAS_WORDS = 4,          /* KEY_WORD keys */
    COMMAND_GUARDS_SUBCOMMANDS = 8, /* some subcommand below it has a rule that asks or denies */
    COMMAND_TAKES_REST = 16,        /* some form ends with a role that takes all that follows */
    COMMAND_COUNTS_OPERANDS = 32    /* some form gives a role that matters to a fixed position */
};

/* A program or subcommand. Row 0 stands for every program that has no row of its own. A
 * subcommand's row already holds the styles, language and settings that it inherits. */
typedef struct {
    uint32_t parent;       /* 0 for a program */
    uint32_t forms;        /* index of the first */
    uint32_t matches;      /* those not reached through KEY_WORD */
    uint32_t long_options; /* list in `spellings`, under STYLE_ABBREVIATIONS */
    uint32_t settings;
    uint16_t styles; /* 1 << pg_style */
    uint8_t flags;
    uint8_t language;
    uint8_t builtin;
} pg_command;

/* A row of a list: a path, host or tool is (or, with `except`, is not) subject to the rule. */
typedef struct {
    uint32_t rule;
    uint8_t effects;
    bool except;

} pg_mark;

/* A row of a list: a child of a path node, under its whole component glob. */
typedef struct {
    pg_name glob;
    uint32_t node;
} pg_edge;

/* The trie's first rows. A glob that begins with `**` hangs from PATH_ANYWHERE. */
enum { PATH_NONE, PATH_ROOT, PATH_HOME, PATH_WORKTREE, PATH_SCRATCH, PATH_ANYWHERE, PATH_ANCHORS };

enum { PG_LONGEST_AFFIX = 31 };

typedef struct {
    uint32_t edges; /* every child but `deep` */
    uint32_t wild;  /* edges that no key reaches: `*`, `a*b`, `?`, classes, long affixes */
    uint32_t deep;  /* the node after a `**` that is not last: zero or more components */
    uint32_t here;  /* marks of globs that end at this node */
    uint32_t under; /* marks of globs that end with `**` after it: one or more components */
    uint32_t below; /* `under` and every descendant's marks, less exceptions and rules that allow:
                       one for each rule, strictest first */
    uint32_t prefixes, suffixes; /* 1 << length, for each such key that the node owns */
    /* So that most names need no look-up: the bytes that its names and prefixes begin with, and
     * those that its suffixes end with. */
    uint64_t openers, closers;
    uint8_t effects; /* of all marks at and below this node, exceptions too */
} pg_path_node;

static inline uint64_t pg_byte_bit(char byte) {
    return (uint64_t)1 << (unsigned char)byte % 64;
}

/* A row of a list: a host or tool name that fits the glob has this mark. */
typedef struct {
    pg_name glob;
    pg_mark mark;
} pg_name_mark;

/* The rule table's first rows. RULE_DEFAULT, "policy.default", has the policy's default verdict. */
enum { RULE_NONE, RULE_SYNTAX, RULE_OPAQUE, RULE_LIMIT, RULE_MALFORMED, RULE_DEFAULT, RULE_FIRST };

/* What the files of a path rule hold. Such a rule lets a read pass that shows none of it. */
typedef enum { SECRET_NONE, SECRET_VARIABLES, SECRET_CREDENTIALS } pg_secret_kind;

typedef struct {
    uint32_t id, reason, instead, file; /* offsets of terminated strings in `prose`; 0 is "" */
    uint32_t line;
    uint32_t overrides; /* list in `overridden` */
    uint8_t decision;   /* after regrading */
    bool is_overridden; /* by some command rule; marks settle that among themselves */
    bool yields;        /* to a run that loses nothing, or only what is saved */
    bool matches_unknown;
    bool is_grantable;
    uint8_t holds; /* pg_secret_kind */
} pg_rule;

/* Every table: its id, its row and its name in pg_policy, in the order in which they are laid out,
 * the most used first. compiler/lower/image.c names each row's fields. */
#define PG_TABLES(X)                                                                               \
    X(TABLE_NAMES, char, names)                                                                    \
    X(TABLE_DISPLACEMENTS, uint16_t, displacements)                                                \
    X(TABLE_FINDINGS, uint32_t, findings) /* by pg_finding: matches of rules with no command */    \
    X(TABLE_PATH_NODES, pg_path_node, path_nodes)                                                  \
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
    X(uint64_t, seed, NUMBER)                                                                      \
    X(uint64_t, bucket_count, NUMBER)                                                              \
    X(uint64_t, key_count, NUMBER)                                                                 \
    X(uint32_t, variable_globs, NUMBER) /* settings that KEY_VARIABLE does not reach */            \
    X(uint32_t, hosts, NUMBER)          /* name_marks */                                           \
    X(uint32_t, tools, NUMBER)          /* name_marks */                                           \
    X(uint32_t, digest, NUMBER)         /* in `prose` */                                           \
    X(uint32_t, lineage, NUMBER)        /* in `prose`; see pg_builds_on */                         \
    X(uint32_t, rule_count, NUMBER)                                                                \
    X(uint32_t, saved_limit_mib, NUMBER)                                                           \
    X(uint8_t, default_decision, DECISION)                                                         \
    X(uint8_t, locks_roots, NUMBER) /* a further root would loosen a locked rule */                \
    X(uint8_t, audit, NUMBER)

#define PG_TABLE_ID(id, row, name) id,
typedef enum { PG_TABLES(PG_TABLE_ID) TABLE_COUNT } pg_table_id;

#define PG_TABLE_MEMBER(id, row, name) const row *name;
#define PG_NUMBER_MEMBER(type, name, shown) type name;
struct pg_policy {
    PG_TABLES(PG_TABLE_MEMBER)
    PG_NUMBERS(PG_NUMBER_MEMBER)
};

static inline pg_text pg_name_text(const pg_policy *policy, pg_name name) {
    return (pg_text){policy->names + (name >> 8), name & PG_MAX_NAME};
}

/* Whether one installed policy is the other or extends it. Each builds on the shipped one. */
static inline bool pg_builds_on(const pg_policy *policy, const pg_policy *base) {
    return text_ends(text_of(policy->prose + policy->lineage),
                     text_of(base->prose + base->lineage));
}

/* NULL if the owner has no such name. */
const pg_key *pg_find_key(const pg_policy *policy, pg_key_kind kind, uint32_t owner, pg_text name);

#endif
