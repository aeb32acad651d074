/* The walker: visits every command that could run, in every state that it could run in.
 * Code that the shell would never reach is judged too, but changes nothing. */
#ifndef PG_WALK_H
#define PG_WALK_H

#include "judge/expand/expand.h"

typedef struct trap {
    struct trap *next;
    value code;
    code_file *file; /* that set it, or NULL */
    uint32_t offset;
} trap;

/* One shell process: the call's own, a subshell or a child. */
typedef struct shell {
    struct shell *outer;
    trap *traps;
    const state *trapped; /* when the last trap was set */
    state_union exits;    /* gathered only once there are traps */
    struct loop *outer_loop;
    struct frame *outer_function;
} shell;

typedef struct loop {
    struct loop *outer;
    state_union broken, continued;
} loop;

/* One call of a shell function. */
typedef struct frame {
    struct frame *outer;
    const sh_node *body;
    const state *entry;
    const trie *shadowed;         /* what `local` has hidden */
    const trie *perhaps_shadowed; /* the same, under a condition */
    uint32_t branches;
    state_union returns;
    uint32_t forks;
} frame;

typedef outcome way_walker(judge *j, const sh_node *node);

static inline outcome either_way(const judge *j) {
    return (outcome){j->walk.state, j->walk.state};
}

static inline outcome succeeds(const judge *j) {
    return (outcome){j->walk.state, NULL};
}

static inline const state *afterwards(judge *j, outcome o) {
    return merge(j, o.ok, o.failed);
}

static inline outcome merge_outcomes(judge *j, outcome a, outcome b) {
    return (outcome){merge(j, a.ok, b.ok), merge(j, a.failed, b.failed)};
}

/* walk.c */
outcome pg_walk_list(judge *j, const sh_node *list, const state *s);
outcome pg_walk_command(judge *j, const sh_node *node, const state *s);
outcome pg_walk_unforked(judge *j, const sh_node *node, const state *s);

/* Walks `list` under a condition, from `s`; if that is NULL, as unreachable code from `last`. */
outcome pg_walk_branch(judge *j, const sh_node *list, const state *s, const state *last);
outcome pg_walk_test(judge *j, const sh_node *list, const state *s, const state *last);

/* choices.c. Calls `walk` from the state `s`, once for each combination of the values that it
 * reads. */
outcome pg_each_way(judge *j, const sh_node *node, const state *s, way_walker *walk);

/* loops.c */
outcome pg_walk_while(judge *j, const sh_node *node);
outcome pg_walk_for(judge *j, const sh_node *node);

/* shells.c */
void pg_walk_call(judge *j, const sh_node *commands);
outcome pg_walk_subshell(judge *j, const sh_node *list, const state *s);
outcome pg_walk_background(judge *j, const sh_node *node, const state *s);
outcome pg_walk_pipeline(judge *j, const sh_node *node, const state *s);
void pg_leave_shell_at(judge *j, const state *s);
void pg_may_abort(judge *j); /* the shell may end here, with the rest of its output unprinted */
void pg_check_parse_limits(judge *j, sh_status status);

/* Runs text as code: in this shell, or in a new one with $0, $1... as given. */
outcome pg_eval(judge *j, value code);
void pg_run_child_shell(judge *j, value code, const value *arguments, uint32_t count);
void pg_walk_child_shell(judge *j, const sh_node *commands, const value *arguments, uint32_t count);

/* tests.c, for files. Each leaves out the way that the test cannot end. */
outcome pg_decide_command(judge *j, const word_list *fields, outcome o);
outcome pg_decide_condition(judge *j, const sh_node *node);
outcome pg_decide_clause(judge *j, value subject, const sh_node *clause);
bool pg_is_question(const sh_node *node); /* it is run for its answer, which may well be no */
value pg_count_arguments(judge *j);

static inline bool is_undecided(outcome o) {
    return o.ok && o.failed;
}

/* Under `set -e`, a failure that nothing tests ends the shell. */
static inline outcome unless_fatal(judge *j, outcome o) {
    if (j->around.main_path_only && o.ok && !j->around.tests)
        return (outcome){o.ok, NULL};
    if (!o.failed || !(o.failed->options & SHELL_ERREXIT) || j->around.tests)
        return o;
    pg_leave_shell_at(j, o.failed);
    return (outcome){o.ok, NULL};
}

/* substitutions.c */
value pg_substitute_command(judge *j, const sh_node *body);
value pg_substitute_process(judge *j, const sh_node *body, bool is_read);
void pg_walk_reader(judge *j, const sh_node *body, value input);

/* streams.c */
typedef struct {
    streams outer;
    sink file;
    value path;
} redirection;

void pg_open_redirects(judge *j, const sh_redirect *list, redirection *r);
void pg_close_redirects(judge *j, const redirection *r);
void pg_print(judge *j, value text);
void pg_print_files(judge *j, value text, value files); /* which hold that text, if any */

static inline sink new_sink(const judge *j) {
    return (sink){.text.value = EMPTY_VALUE, .branches = j->around.branches};
}

/* simple.c */
outcome pg_walk_simple(judge *j, const sh_node *node, const state *s);

/* functions.c. pg_call_function is false if the name is no function or alias in this reading. */
void pg_define_function(judge *j, const sh_node *node);
void pg_define_alias(judge *j, value name, value code);
void pg_forget_function(judge *j, value name);
bool pg_call_function(judge *j, const value *words, uint32_t count, outcome *result);
void pg_make_local(judge *j, value name);
void pg_assign_global(judge *j, value assignment, unsigned attributes);
void pg_walk_uncalled(judge *j, const state *s);

/* Puts back, in both of the outcome's states, each variable of `saved`. */
outcome pg_restore_all(judge *j, outcome o, const trie *saved);
const trie *pg_save_variable(judge *j, const trie *saved, value name);

#endif
