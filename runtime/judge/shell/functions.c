/* Functions and aliases. A body is walked at each call, with that call's arguments. */
#include "judge/files/files.h"

static void put_function(judge *j, binding *entry) {
    entry->shell = j->walk.state->shell;
    const trie *functions = pg_trie_put(j, j->walk.state->functions, entry);
    pg_change_state(j)->functions = functions;
}

void pg_define_function(judge *j, const sh_node *node) {
    definition *function = take(j, sizeof *function);
    const origin *from = j->around.origin;
    *function = (definition){.next = j->walk.definitions,
                             .body = node->body,
                             .nested = j->around.nested,
                             .has_offsets = from && from->nested == j->around.nested,
                             .file = from ? from->file : NULL};
    /* A file's functions are judged only where they are called. */
    if (!from)
        j->walk.definitions = function;
    binding *entry = pg_new_binding(j, pg_expand_scalar(j, node->words, EXPAND_SCALAR), 1);
    entry->each[0] = (possibility){.function = function, .kind = HOLDS_FUNCTION};
    put_function(j, entry);
}

/* Whether aliases are expanded depends on the host's shell, so the name keeps its old meaning too.
 */
void pg_define_alias(judge *j, value name, value code) {
    const binding *old = pg_trie_find(j->walk.state->functions, name);
    const binding *both = pg_unite(j, old, pg_bind_scalar(j, name, code), false);
    const trie *functions = pg_trie_put(j, j->walk.state->functions, both);
    pg_change_state(j)->functions = functions;
}

void pg_forget_function(judge *j, value name) {
    if (pg_trie_find(j->walk.state->functions, name))
        put_function(j, pg_bind_inherited(j, name));
}

const trie *pg_save_variable(judge *j, const trie *saved, value name) {
    if (pg_trie_find(saved, name))
        return saved;
    const binding *entry = pg_trie_find(j->walk.state->variables, name);
    return pg_trie_put(j, saved, entry ? entry : pg_bind_inherited(j, name));
}

static bool restore_one(judge *j, const binding *entry, const void *unused) {
    (void)unused;
    pg_restore_variable(j, entry->name, entry);
    return false;
}

static const state *restored(judge *j, const state *s, const trie *saved) {
    j->walk.state = s;
    if (s)
        pg_trie_any(j, saved, restore_one, NULL);
    return j->walk.state;
}

outcome pg_restore_all(judge *j, outcome o, const trie *saved) {
    const state *before = j->walk.state, *ok = restored(j, o.ok, saved);
    o = (outcome){ok, o.failed == o.ok ? ok : restored(j, o.failed, saved)};
    j->walk.state = before;
    return o;
}

void pg_make_local(judge *j, value name) {
    frame *call = j->around.function;
    if (!call)
        return;
    /* If it is local already, it keeps its value. */
    const state *kept = pg_trie_find(call->perhaps_shadowed, name) ? j->walk.state : NULL;
    /* The caller's values, all of them: this reading may have narrowed them to one. */
    const binding *callers = pg_trie_find(call->entry->variables, name);
    const binding *present = pg_trie_find(j->walk.state->variables, name);
    /* It also keeps the value of `name=value function`, which is known here only as exported. */
    if (present && (present->attributes & NAME_EXPORTED))
        kept = j->walk.state;
    if (call == j->around.shell->outer_function) {
        /* A subshell's locals are not recorded, as nothing has to be put back. */
        kept = present != callers ? j->walk.state : kept;
    } else {
        if (pg_trie_find(call->shadowed, name))
            return;
        const trie **saved =
            j->around.branches > call->branches ? &call->perhaps_shadowed : &call->shadowed;
        const binding *earlier = pg_trie_find(call->perhaps_shadowed, name);
        const binding *hidden =
            callers || present ? pg_unite(j, callers, present, false) : pg_bind_inherited(j, name);
        *saved = pg_trie_put(j, *saved, earlier ? pg_unite(j, earlier, hidden, false) : hidden);
    }
    binding *unset = pg_bind_values(j, name, NULL, 0);
    unset->shell = j->walk.state->shell;
    pg_restore_variable(j, name, unset);
    j->walk.state = merge(j, j->walk.state, kept);
}

static bool unite_hidden(judge *j, const trie **hidden, const binding *entry) {
    const binding *old = pg_trie_find(*hidden, entry->name);
    if (old)
        *hidden = pg_trie_put(j, *hidden, pg_unite(j, old, entry, false));
    return old != NULL;
}

/* `declare -g` sets what a `local` or `name=value function` hides, and leaves that as it is. */
void pg_assign_global(judge *j, value assignment, unsigned attributes) {
    value name = {assignment.text, pg_name_length(assignment), 0};
    const state *before = j->walk.state;
    const binding *old = pg_trie_find(before->variables, name);
    pg_assign(j, assignment, attributes);
    const binding *entry = pg_trie_find(j->walk.state->variables, name);
    /* A subshell's locals are not recorded. */
    bool hidden = old && ((old->attributes & NAME_EXPORTED) || j->around.shell->outer_function);
    for (frame *call = j->around.function; call && entry; call = call->outer) {
        hidden |= unite_hidden(j, &call->shadowed, entry);
        hidden |= unite_hidden(j, &call->perhaps_shadowed, entry);
    }
    if (hidden)
        j->walk.state = merge(j, j->walk.state, before);
}

/* How many calls of this body are under way. One that forks itself is a bomb. */
static unsigned recursions(judge *j, const sh_node *body) {
    unsigned count = 0;
    for (const frame *call = j->around.function; call; call = call->outer) {
        if (call->body != body)
            continue;
        if (j->around.forks > call->forks)
            pg_raise(j, FINDING_FORK_BOMB);
        count++;
    }
    return count;
}

static outcome walk_function(judge *j, definition *function, const value *arguments,
                             uint32_t count) {
    static const value any = {"\xff", 1, VALUE_UNKNOWN | VALUE_SPREAD};
    enum { EXACT_CALLS = 2 }; /* one more follows with unknown arguments, standing for the rest */
    unsigned active = recursions(j, function->body);
    if (active > EXACT_CALLS)
        return either_way(j);
    frame call = {.outer = j->around.function,
                  .body = function->body,
                  .entry = j->walk.state,
                  .shadowed = pg_save_variable(j, NULL, LITERAL("@")),
                  .branches = j->around.branches,
                  .forks = j->around.forks};
    loop *outer_loop = j->around.loop;
    bool exact = arguments && active < EXACT_CALLS;
    pg_store(j, pg_bind_values(j, LITERAL("@"), exact ? arguments : &any, exact ? count : 1), 0);
    function->called = true;
    j->around.function = &call;
    j->around.loop = NULL;
    j->around.nested += function->nested;
    outcome o = pg_walk_command(j, function->body, j->walk.state);
    j->around.nested -= function->nested;
    j->around.loop = outer_loop;
    j->around.function = call.outer;
    j->walk.state = call.entry;
    o = (outcome){merge(j, o.ok, call.returns.all), merge(j, o.failed, call.returns.all)};
    if (call.perhaps_shadowed)
        o = merge_outcomes(j, o, pg_restore_all(j, o, call.perhaps_shadowed));
    return pg_restore_all(j, o, call.shadowed);
}

typedef struct {
    definition *function;
    const value *arguments;
    uint32_t count;
} function_call;

static outcome walk_file_function(judge *j, const void *context) {
    const function_call *call = context;
    origin *from = j->around.origin;
    uint32_t nested = from->nested;
    from->nested =
        call->function->has_offsets ? j->around.nested + call->function->nested : NOT_FOUND;
    outcome o = walk_function(j, call->function, call->arguments, call->count);
    from->nested = nested;
    return o;
}

static outcome call_function(judge *j, function_call call) {
    code_file *file = call.function->file;
    if (file && (!j->around.origin || j->around.origin->file != file))
        return pg_read_within(j, (origin){.file = file}, walk_file_function, &call);
    return j->around.origin ? walk_file_function(j, &call)
                            : walk_function(j, call.function, call.arguments, call.count);
}

static outcome expand_alias(judge *j, value code, const value *words, uint32_t count) {
    const trie *saved = pg_save_variable(j, NULL, LITERAL("@"));
    const state *before = j->walk.state;
    pg_forget_function(j, words[0]);
    pg_store(j, pg_bind_values(j, LITERAL("@"), words + 1, count - 1), 0);
    outcome o = pg_eval(j, count > 1 ? pg_concat(j, code, LITERAL(" \"$@\"")) : code);
    o = pg_restore_all(j, o, saved);
    return (outcome){merge(j, o.ok, before), merge(j, o.failed, before)};
}

bool pg_call_function(judge *j, const value *words, uint32_t count, outcome *result) {
    const binding *entry = pg_trie_find(j->walk.state->functions, words[0]);
    if (!entry)
        return false;
    /* A child shell has the function only if it was exported. */
    uint32_t chosen = pg_choose(j, entry->count + (entry->shell != j->walk.state->shell));
    if (chosen == entry->count || entry->each[chosen].kind == HOLDS_INHERITED)
        return false;
    const possibility *one = &entry->each[chosen];
    *result = one->kind == HOLDS_FUNCTION
                  ? call_function(j, (function_call){one->function, words + 1, count - 1})
                  : expand_alias(j, one->items[0], words, count);
    return true;
}

/* Some hosts keep one shell for many calls, and the call that uses a function would show nothing.
 */
void pg_walk_uncalled(judge *j, const state *s) {
    while (j->walk.definitions) {
        definition *function = j->walk.definitions;
        j->walk.definitions = function->next;
        j->walk.state = s;
        if (!function->called)
            walk_function(j, function, NULL, 0);
    }
}
