/* A checked policy: what the passes hand to each other.
 *
 *     read_sources -> check_policy -> lower_policy -> emit_tables
 *
 * Names are resolved to pointers here, and every part keeps the node that it came from. */
#ifndef POLICYC_POLICY_H
#define POLICYC_POLICY_H

#include "base/map.h"
#include "compiler/diagnostics.h"
#include "compiler/read/read.h"
#include "tables/library.h"
#include "tables/lists.h"
#include "tables/tables.h"

#define POLICY_FILE "unattended-policy.json"

/* A file's depth says whose it is. The bases of a policy follow it, one deeper each. */
enum { PROJECT_DEPTH, OWN_DEPTH, SHIPPED_DEPTH = 1 << 30 };

typedef struct {
    const char *name;  /* "git" */
    const char *label; /* "packs/git.json": what the tables call it */
    const node *root;  /* NULL if it is not JSON */
    bool shipped;
    unsigned depth;
} policy_file;

typedef VECTOR(policy_file) policy_files;

/* The policy's own files come first. A shipped pack that it replaces is left out. */
typedef struct {
    const char *folder;
    policy_file main;
    policy_files bases;     /* what it extends, the nearest first */
    policy_file project;    /* the chosen entry of "projects"; like the next, it may have no root */
    policy_file protection; /* the rule for these very files */
    policy_files packs, programs, libraries;
    policy_files lists; /* the shipped ones first, and none replaced */
} policy_sources;

typedef struct command command;
typedef struct rule rule;

typedef struct {
    uint8_t role, second, flags;
    bool from_rule;        /* no table lists it */
    const node *tested_at; /* the first condition that tests it */
    uint8_t bit;
} command_option;

typedef struct {
    const char *name;
    command_option *option;
} spelling;

typedef struct {
    pg_term_kind kind;
    const command_option *option;
    uint8_t number;
    bool negated, or_next;
    const char *glob; /* or NULL */
} term;

typedef VECTOR(term) condition;

typedef struct {
    condition when;
    VECTOR(uint8_t) roles;
    size_t repeated;
    uint8_t input, output;
    uint16_t repository;
} form;

typedef struct {
    const char *name;
    pg_role role;
} setting;

typedef VECTOR(setting) settings;

/* One spelling of a program or subcommand. */
typedef struct {
    const char *name;
    command *owner, *target;
    const node *place;
    const node *alias; /* until it is resolved */
    bool resolving;
} command_name;

/* One way for a command rule to match. */
typedef struct {
    rule *rule;
    command *command; /* NULL if it has only findings */
    condition when;
} alternative;

typedef enum {
    FROM_TABLE,
    FROM_RULE,    /* a program that has no table, or a builtin without one */
    BELOW_A_TABLE /* a subcommand that only rules name */
} command_origin;

struct command {
    uint32_t index;
    const char *name; /* "git push" */
    command *parent;
    command_origin origin;
    bool is_shipped; /* its table */
    uint16_t styles;
    uint8_t language, builtin;
    VECTOR(spelling) spellings;
    VECTOR(form) forms; /* the last has no condition */
    settings settings;
    VECTOR(command_name *) subcommands;
    VECTOR(command *) callers; /* its parent, and the owners of its aliases */
    VECTOR(alternative *) alternatives;
};

/* Whether its words from some operand on belong to a command or expression, dashes and all. */
bool wraps_words(const command *subject);

/* Components are globs in lower case, or "**". */
typedef struct {
    unsigned anchor;
    strings components;
} path_glob;

typedef struct {
    bool except;
    const char *name; /* under hosts and tools */
    path_glob path;   /* under paths */
} pattern;

typedef enum { COMMAND_RULE, PATH_RULE, HOST_RULE, TOOL_RULE, BUILT_IN_RULE } rule_kind;

struct rule {
    uint32_t index;
    rule_kind kind;
    const char *id, *reason, *instead;
    pg_decision decision, written_decision; /* after and before regrading */
    const policy_file *file;                /* NULL, like the next, if it is built in */
    const node *place;
    VECTOR(rule *) overrides;
    bool overridden, overridden_by_command, yields, matches_unknown;
    const policy_file *lock; /* the deepest layer that locks it, or NULL */
    uint8_t holds;           /* pg_secret_kind */
    VECTOR(alternative *) alternatives;
    VECTOR(pattern) patterns;
    uint8_t effects;
};

/* Why no grant reaches the rule, as a clause; or NULL. */
const char *why_never_granted(const rule *subject);

/* A locked rule that makes an exception for this path anchor, or NULL. */
struct checked_policy;
const rule *locked_rule_that_spares(const struct checked_policy *model, unsigned anchor);

/* One name in a script library. */
typedef struct {
    pg_script_type owner;
    const char *name, *note;
    pg_meaning meaning;
    VECTOR(uint8_t) roles; /* of a DO_USE or DO_USE_REPEATED, with ROLE_FLAG after the last */
} library_member;

typedef struct checked_policy {
    policy_sources sources;
    pg_decision default_decision;
    pg_audit audit;
    uint32_t saved_limit_mib;
    VECTOR(command *) commands; /* the first stands for unknown programs, and owns all programs */
    map command_names;          /* scoped by the owner's index, like the next */
    map options;
    settings variables;
    VECTOR(rule *) rules; /* indexed as in tables.h */
    map rule_ids;
    VECTOR(library_member) members;
    strings lists[LIST_COUNT];
    map listed; /* their entries as written, scoped by the list */
} policy;

/* The keys of the lists, each with a comma after it. */
#define LIST_KEY(constant, key) #key,
#define LIST_KEYS PG_LISTS(LIST_KEY)

/* `path` is a folder, a policy file, or NULL for the shipped policy. False if there is none. */
bool read_sources(const char *path, diagnostics *found, policy_sources *sources);
const char *digest_sources(const policy_sources *sources);

/* The digest of each layer, the deepest last. Empty unless it is someone's own installed policy. */
const char *lineage_of(const policy_sources *sources);

/* Puts that key of "projects" on top of the policy. NULL is none. */
void choose_project(policy_sources *sources, const char *key);

/* read/layers.c */
void read_bases(policy_sources *sources, diagnostics *found);
void protect_sources(policy_sources *sources, diagnostics *found);
const char *folder_of(const policy_file *layer);
const char *from_home(const char *path); /* with a leading ~/ expanded */

/* Reports every error and warning. The result may be lowered only if there was no error. */
policy *check_policy(const policy_sources *sources);

/* Both steps, with the diagnostics printed; NULL after an error. */
policy *load_policy(const char *path);

#endif
