/* Everything that starts a shell, or gives one text to run: pipes, subshells, eval, traps and
 * `sh -c`. */
#include "judge/files/files.h"

static void enter_shell(judge *j, shell *self) {
    *self = (shell){.outer = j->around.shell,
                    .outer_loop = j->around.loop,
                    .outer_function = j->around.function};
    j->around.shell = self;
    j->around.loop = NULL;
}

void pg_leave_shell_at(judge *j, const state *s) {
    if (j->around.shell->traps)
        gather(j, &j->around.shell->exits, s);
}

void pg_may_abort(judge *j) {
    pg_leave_shell_at(j, j->walk.state);
    if (j->around.io.output)
        j->around.io.output->text.value.flags |= VALUE_UNCERTAIN;
}

/* A trap is judged in every state in which the shell could end. */
static void run_traps(judge *j, shell *self, const state *end) {
    trap *traps = self->traps;
    gather(j, &self->exits, end || self->exits.all ? end : self->trapped);
    for (unsigned generation = 0; traps; generation++) {
        if (generation == PG_MAX_NESTING)
            pg_stop_at_limit(j, "The command is nested more than 64 levels deep.");
        self->traps = NULL;
        for (j->around.branches++; traps; traps = traps->next) {
            j->walk.state = self->exits.all;
            gather(
                j, &self->exits,
                afterwards(j, traps->file ? pg_run_file_trap(j, traps) : pg_eval(j, traps->code)));
        }
        j->around.branches--;
        traps = self->traps;
    }
}

static void leave_shell(judge *j, shell *self, outcome o) {
    if (self->traps)
        run_traps(j, self, afterwards(j, o));
    j->around.shell = self->outer;
    j->around.loop = self->outer_loop;
}

static void walk_call(judge *j, const sh_node *commands) {
    const state *start = j->walk.state;
    shell self;
    enter_shell(j, &self);
    outcome o = pg_walk_list(j, commands, start);
    leave_shell(j, &self, o);
    if (j->walk.definitions) {
        const state *end = afterwards(j, o);
        enter_shell(j, &self);
        j->around.deferred++;
        pg_walk_uncalled(j, end ? end : start);
        j->around.deferred--;
        leave_shell(j, &self, (outcome){end ? end : start, NULL});
    }
}

void pg_walk_call(judge *j, const sh_node *commands) {
    pg_change_state(j)->options = SHELL_MAY_BE_ZSH;
    const state *start = j->walk.state;
    j->around.tests = j->call->ignores_errexit;
    walk_call(j, commands);
    unsigned others = j->walk.other_readings;
    for (unsigned reading = AS_USUAL + 1; reading < READINGS; reading++) {
        if (!(others >> reading & 1))
            continue;
        j->walk = (walker){.state = start, .reading = (uint8_t)reading};
        pg_forget_changes(j);
        walk_call(j, commands);
    }
}

outcome pg_walk_subshell(judge *j, const sh_node *list, const state *s) {
    shell self;
    enter_shell(j, &self);
    outcome o = pg_walk_list(j, list, s);
    leave_shell(j, &self, o);
    return o;
}

static outcome walk_forked(judge *j, const sh_node *node, const state *s) {
    shell self;
    enter_shell(j, &self);
    j->around.forks++;
    outcome o = pg_walk_unforked(j, node, s);
    j->around.forks--;
    leave_shell(j, &self, o);
    return o;
}

outcome pg_walk_background(judge *j, const sh_node *node, const state *s) {
    j->around.branches++;
    j->around.deferred++;
    uint32_t pauses = j->walk.pauses;
    walk_forked(j, node, s);
    j->walk.pauses = pauses;
    j->walk.jobs++;
    j->around.deferred--;
    j->around.branches--;
    return (outcome){s, NULL};
}

static bool changes_shell(judge *j, const state *before, outcome o) {
    return merge(j, before, afterwards(j, o)) != before;
}

outcome pg_walk_pipeline(judge *j, const sh_node *node, const state *s) {
    streams outer = j->around.io;
    const sh_node *stage = node->body;
    /* What flows inside the pipe is needed even where the pipe's own output is not. */
    uint32_t unreachable = j->around.unreachable;
    j->around.unreachable = 0;
    for (; stage->next; stage = stage->next) {
        sink pipe = new_sink(j);
        j->around.io.output = &pipe;
        j->around.io.shown = false;
        walk_forked(j, stage, s);
        j->around.io.input = pipe.text.value;
        j->around.io.files = pipe.files;
    }
    j->around.unreachable = unreachable;
    j->around.io.output = outer.output;
    j->around.io.shown = outer.shown;
    outcome last = walk_forked(j, stage, s);
    j->around.io = outer;
    j->walk.state = s;
    if ((s->options & SHELL_LASTPIPE) || (changes_shell(j, s, last) && reads_as_zsh(j)))
        s = merge(j, s, afterwards(j, last));
    /* A nested shell may have been started with pipefail, and a function may exit. */
    bool succeeds = last.ok && !last.failed && stage->kind == NODE_SIMPLE && !stage->redirects &&
                    !s->functions && !j->around.nested && !(s->options & SHELL_PIPEFAIL);
    return (outcome){s, succeeds ? NULL : s};
}

void pg_check_parse_limits(judge *j, sh_status status) {
    if (status == PARSE_TOO_DEEP)
        pg_stop_at_limit(j, "The command is nested more than 64 levels deep.");
    if (status == PARSE_NO_MEMORY)
        pg_stop_at_limit(j, "The command needs more memory than the guard may use.");
}

static outcome walk_code(judge *j, value code) {
    const state *s = j->walk.state;
    spend(j, code.length / 8);
    descend(j);
    sh_script script = pg_parse_shell(pg_terminated(j, code).text, code.length, j->budget.depth,
                                      &j->budget.memory);
    pg_check_parse_limits(j, script.status);
    if (script.status != PARSE_OK)
        pg_hit_opaque(j, code);
    j->around.nested++;
    outcome o = pg_walk_list(j, script.status == PARSE_OK ? script.commands : NULL, s);
    j->around.nested--;
    ascend(j);
    j->walk.state = s;
    return o;
}

outcome pg_eval(judge *j, value code) {
    return pg_refuse_origin(j, code) ? either_way(j) : walk_code(j, code);
}

/* It is given its commands, or else their text. */
static void walk_child(judge *j, const sh_node *commands, value code, const value *arguments,
                       uint32_t count) {
    const state *s = j->walk.state;
    frame *function = j->around.function;
    uint32_t tests = j->around.tests;
    state *child = pg_change_state(j);
    child->shell++;
    child->options = j->around.starts_zsh ? SHELL_MAY_BE_ZSH : 0;
    if (count) {
        pg_set_scalar(j, LITERAL("0"), arguments[0]);
        pg_store(j, pg_bind_values(j, LITERAL("@"), arguments + 1, count - 1), 0);
    }
    shell self;
    j->around.function = NULL;
    j->around.tests = 0;
    enter_shell(j, &self);
    leave_shell(j, &self, commands ? pg_walk_list(j, commands, j->walk.state) : walk_code(j, code));
    j->around.tests = tests;
    j->around.function = function;
    j->walk.state = s;
}

void pg_run_child_shell(judge *j, value code, const value *arguments, uint32_t count) {
    if (!pg_refuse_origin(j, code))
        walk_child(j, NULL, code, arguments, count);
}

void pg_walk_child_shell(judge *j, const sh_node *commands, const value *arguments,
                         uint32_t count) {
    walk_child(j, commands, EMPTY_VALUE, arguments, count);
}
