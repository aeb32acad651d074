/* What the shell may know at one point of a script: its folder, variables and functions.
 *
 * A state never changes. Setting a variable makes a new state that shares the rest, so a branch or
 * a subshell costs nothing, and two states are merged by looking only at where they differ. */
#ifndef PG_STATE_H
#define PG_STATE_H

#include "judge/text.h"
#include "syntax/syntax.h"

typedef enum {
    HOLDS_VALUES,    /* a scalar is one value; none means unset */
    HOLDS_INHERITED, /* whatever it was before the command began */
    HOLDS_FUNCTION,
    HOLDS_FILE
} holding;

typedef struct definition {
    struct definition *next;
    const sh_node *body;
    uint32_t nested; /* how deep in strings it was defined */
    bool called;
    bool has_offsets;       /* its words have those of the file */
    struct code_file *file; /* NULL if the call itself defines it */
} definition;

typedef struct {
    union {
        const value *items;
        definition *function;
        struct made_file *file;
    };
    uint32_t count;
    uint8_t kind;
} possibility;

enum {
    NAME_EXPORTED = 1,
    NAME_READONLY = 2,
    NAME_UNTRACKED = 4, /* it can change in ways that we do not follow, as through a nameref */
    NAME_INTEGER = 8,
    NAME_MAY_STAY = 16 /* though marked as exported, a child may not get it */
};

/* A hash trie of bindings. NULL is the empty one. */
typedef struct {
    bool is_branch;
} trie;

typedef struct {
    trie node;
    uint8_t attributes;
    uint16_t shell; /* the shell that set it: a child sees only what is exported */
    uint32_t count;
    uint64_t hash;
    value name;
    possibility each[];
} binding;

enum {
    SHELL_ERREXIT = 1,
    SHELL_EXPORTS_ALL = 2,
    SHELL_DOTGLOB = 4,
    SHELL_LASTPIPE = 8,
    SHELL_NO_BRACES = 16,
    SHELL_PIPEFAIL = 32,
    SHELL_MAY_BE_ZSH = 64
};

typedef struct {
    const binding *folder;
    const binding *previous_folder;
    const trie *variables; /* "@" holds the positional parameters */
    const trie *functions; /* and aliases, which hold values */
    uint16_t shell;
    uint8_t options;
} state;

/* Where a command leaves the shell. NULL means that it cannot end that way. */
typedef struct {
    const state *ok, *failed;
} outcome;

/* Gathers many states. Remembering the last keeps a long && chain linear. */
typedef struct {
    const state *all, *last;
} state_union;

/* A binding with room for `count` possibilities, for the caller to fill. */
binding *pg_new_binding(judge *j, value name, uint32_t count);
binding *pg_bind_values(judge *j, value name, const value *items, uint32_t count);
binding *pg_bind_scalar(judge *j, value name, value item);
binding *pg_bind_inherited(judge *j, value name);

const binding *pg_trie_find(const trie *root, value name);

uint32_t pg_taints_of(const binding *entry);

const trie *pg_trie_put(judge *j, const trie *root, const binding *entry);
bool pg_trie_any(judge *j, const trie *root, bool (*test)(judge *, const binding *, const void *),
                 const void *argument);

/* Replaces the present state with a copy, for the caller to change at once. */
state *pg_change_state(judge *j);

/* Each returns `a` itself when `b` adds nothing. Widening adds "unknown" in place of new values,
 * so that a loop comes to rest. */
const binding *pg_unite(judge *j, const binding *a, const binding *b, bool widen);
const state *pg_merge_states(judge *j, const state *a, const state *b);
const state *pg_widen(judge *j, const state *a, const state *b);
const binding *pg_unite_folders(judge *j, const binding *a, const binding *b, bool widen);
void pg_gather_state(judge *j, state_union *into, const state *s);

static inline const state *merge(judge *j, const state *a, const state *b) {
    if (a == b || !b)
        return a;
    return a ? pg_merge_states(j, a, b) : b;
}

static inline void gather(judge *j, state_union *into, const state *s) {
    if (!into->all)
        into->all = into->last = s;
    else if (s && s != into->last)
        pg_gather_state(j, into, s);
}

#endif
