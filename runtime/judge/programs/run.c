/* Judges one command, given its expanded words: finds its table, reads its arguments, applies
 * their roles and matches the command rules. */
#include "judge/disk/paths.h"
#include "judge/programs/program.h"
#include "judge/shell/builtins.h"

APART void report_command(judge *j, const value *words, uint32_t count) {
    char *mark = j->memory.next;
    pg_word *reported = take(j, count * sizeof *reported);
    for (uint32_t i = 0; i < count; i++)
        reported[i] = (pg_word){{words[i].text, words[i].length},
                                !(words[i].flags & (VALUE_UNKNOWN | VALUE_SPREAD))};
    j->call->observer->command(j->call->context, reported, count);
    j->memory.next = mark;
}

/* "$VENV/bin/python" is python, and any file of the project's is a program like any other; but
 * "$CMD" and /bin/r? could be anything. */
APART bool is_unknown_program(judge *j, value word) {
    value name = pg_basename(word);
    if (!(name.flags & VALUE_UNKNOWN) && !((word.flags & VALUE_PATTERN) && pg_has_wildcard(name)))
        return false;
    return !has_byte(word, '/') || has_byte(name, PG_UNKNOWN_TEXT) || !pg_is_ours(j, word);
}

void pg_apply_default(judge *j) {
    if (j->policy->default_decision != PG_ALLOW)
        pg_hit(j, RULE_DEFAULT, NULL);
}

static void judge_program_file(judge *j, const value *words, uint32_t count) {
    if ((j->files || (j->policy->path_effects & PG_EFFECT_EXEC) || j->call->observer) &&
        has_byte(words[0], '/'))
        pg_run_saved_program(j, words, count);
}

/* After `cp /bin/rm x`, ./x is rm. */
APART uint32_t saved_row(judge *j, value word) {
    bool may_be_saved = word.length <= PG_MAX_PATH && has_byte(word, '/');
    const saved_file *file = may_be_saved ? find_saved(j, pg_resolve(j, word, false).path) : NULL;
    return file ? file->program : 0;
}

/* pg_find_program, with no call for a short name that has a row. */
INLINE uint32_t find_row(judge *j, value name) {
    if (name.length == 0 || name.length > PG_SHORT_NAME)
        return pg_find_program(j, name);
    const pg_key *key = find_short_key(j->policy, KEY_PROGRAM, load_eight(name.text), name.length);
    return key ? key->target : pg_find_respelled_program(j, name);
}

static outcome run_known(judge *j, const value *words, uint32_t count) {
    invocation call;
    clear(&call, sizeof call);
    call.name = words[0];
    call.row = j->files ? saved_row(j, words[0]) : 0;
    if (!call.row)
        call.row = find_row(j, words[0]);
    call.command = &j->policy->commands[call.row];
    const pg_command *program = call.command;
    outcome o;
    bool matched = false;
    if (!program->builtin || program->matches || (program->flags & ~COMMAND_DESCRIBED))
        pg_read_arguments(j, &call, words + 1, count - 1);
    if (program->builtin) {
        matched = call.form && match_rules(j, &call);
        o = pg_run_builtin(j, (pg_builtin)program->builtin, words, count);
    } else {
        const state *before = j->state;
        judge_program_file(j, words, count);
        bool may_fail = pg_apply_roles(j, &call);
        j->state = before;
        matched = match_rules(j, &call);
        o = (outcome){before, may_fail ? before : NULL};
    }
    if (!matched)
        pg_apply_default(j);
    return o;
}

outcome pg_run_words(judge *j, const value *words, uint32_t count) {
    if (j->call->observer && j->call->observer->command)
        report_command(j, words, count);
    scope hits;
    outcome o = either_way(j);
    open_scope(j, &hits);
    if ((words[0].flags & (VALUE_UNKNOWN | VALUE_PATTERN)) && is_unknown_program(j, words[0])) {
        if (!pg_refuse_origin(j, words[0]))
            pg_hit_opaque(j, words[0]);
        pg_print(j, UNKNOWN_VALUE);
    } else {
        o = run_known(j, words, count);
    }
    close_scope(j, &hits);
    return o;
}

void pg_judge_words(judge *j, const value *words, size_t count) {
    if (count == 0)
        return;
    const state *before = j->state;
    /* A program of its own cannot break the shell's loop or return from its function. */
    loop *outer_loop = j->loop;
    function_call *outer_function = j->function;
    j->loop = NULL;
    j->function = NULL;
    spend(j, count);
    descend(j);
    pg_run_words(j, words, (uint32_t)count);
    ascend(j);
    j->loop = outer_loop;
    j->function = outer_function;
    j->state = before;
}
