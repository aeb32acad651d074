/* Judges one command, given its expanded words: finds its table, reads its arguments, applies
 * their roles and matches the command rules. */
#include "judge/disk/disk.h"
#include "judge/programs/program.h"
#include "judge/shell/builtins.h"

static void report_command(judge *j, const value *words, uint32_t count) {
    arena_position taken = taken_so_far(j);
    pg_word *reported = take(j, count * sizeof *reported);
    for (uint32_t i = 0; i < count; i++)
        reported[i] = (pg_word){{words[i].text, words[i].length},
                                !(words[i].flags & (VALUE_UNKNOWN | VALUE_SPREAD))};
    j->call->observer->command(j->call->context, reported, count);
    arena_rewind(&j->budget.memory, taken);
}

/* "$VENV/bin/python" is python, and any file of the project's is a program like any other; but
 * "$CMD" and /bin/r? could be anything. */
static bool is_unknown_program(judge *j, value word) {
    value name = pg_basename(word);
    if (!(name.flags & VALUE_UNKNOWN) && !((word.flags & VALUE_PATTERN) && pg_has_wildcard(name)))
        return false;
    return !has_byte(word, '/') || has_byte(name, PG_UNKNOWN_TEXT) || !pg_is_ours(j, word);
}

void pg_apply_default(judge *j) {
    /* A word that only zsh leaves whole names no program there. */
    if (j->policy->default_decision != PG_ALLOW && j->walk.reading != AS_ZSH)
        pg_hit(j, RULE_DEFAULT, NULL);
}

/* After `cp /bin/rm x`, ./x is rm. */
static uint32_t copied_program(judge *j, value word) {
    bool may_be_saved = word.length <= PG_MAX_PATH && has_byte(word, '/');
    const made_file *file = may_be_saved ? find_made(j, pg_resolve(j, word, false).path) : NULL;
    return file ? file->program : 0;
}

/* It prints nothing, and leaves the shell as it was. */
static void judge_supposed(judge *j, invocation *run) {
    const state *before = j->walk.state;
    surroundings outer = j->around;
    j->around.io.output = NULL;
    j->around.branches++;
    j->around.supposed++;
    scope hits;
    pg_open_scope(j, &hits);
    pg_apply_roles(j, run);
    j->walk.state = before;
    pg_match_rules(j, run);
    pg_close_scope(j, &hits);
    j->around = outer;
}

/* `words` are those of `usual`, in which some were doubtful. */
static void judge_other_readings(judge *j, const invocation *usual, uint32_t row,
                                 const value *words, uint32_t count) {
    uint32_t doubts = usual->doubts;
    for (uint32_t reading = 1; reading < 1u << doubts; reading++) {
        invocation run = {.name = usual->name,
                          .row = row,
                          .command = &j->policy->commands[row],
                          .reading = (uint8_t)reading};
        spend(j, count);
        j->around.supposed++;
        pg_read_arguments(j, &run, words + 1, count - 1);
        j->around.supposed--;
        doubts = run.doubts > doubts ? run.doubts : doubts;
        if (!run.lacks_operands && reading < 1u << run.doubts)
            judge_supposed(j, &run);
    }
}

static outcome run_known(judge *j, const value *words, uint32_t count) {
    invocation run = {.name = words[0], .row = j->disk.made ? copied_program(j, words[0]) : 0};
    if (!run.row)
        run.row = pg_find_program(j, words[0]);
    run.command = &j->policy->commands[run.row];
    const pg_command *program = run.command;
    uint32_t row = run.row;
    outcome o;
    bool matched = false;
    value input = j->around.io.input;
    uint32_t inputs_read = j->walk.inputs_read;
    if (has_style(&run, STYLE_CURL)) {
        word_list all = pg_curl_words(j, words, count);
        words = all.items;
        count = all.count;
    }
    pg_read_arguments(j, &run, words + 1, count - 1);
    if (program->builtin) {
        matched = pg_match_rules(j, &run);
        o = pg_run_builtin(j, (pg_builtin)program->builtin, words, count);
    } else {
        const state *before = j->walk.state;
        j->walk.pauses++;
        if (has_byte(words[0], '/'))
            pg_run_program_file(j, words, count);
        bool may_fail = pg_apply_roles(j, &run);
        j->walk.state = before;
        matched = pg_match_rules(j, &run);
        judge_other_readings(j, &run, row, words, count);
        o = (outcome){before, may_fail ? before : NULL};
    }
    if (inputs_read == j->walk.inputs_read || (run.form && run.form->input == ROLE_SECRET))
        report_value(j, PG_USE_INPUT, input);
    if (!matched)
        pg_apply_default(j);
    return o;
}

outcome pg_run_words(judge *j, const value *words, uint32_t count) {
    if (j->call->observer && j->call->observer->command)
        report_command(j, words, count);
    scope hits;
    outcome o = either_way(j);
    pg_open_scope(j, &hits);
    if ((words[0].flags & (VALUE_UNKNOWN | VALUE_PATTERN)) && is_unknown_program(j, words[0])) {
        if (!pg_refuse_origin(j, words[0]))
            pg_hit_opaque(j, words[0]);
        pg_print(j, UNKNOWN_VALUE);
    } else {
        o = run_known(j, words, count);
    }
    pg_close_scope(j, &hits);
    return o;
}

void pg_judge_words(judge *j, const value *words, size_t count) {
    if (count == 0)
        return;
    const state *before = j->walk.state;
    /* A program of its own cannot break the shell's loop or return from its function. */
    loop *outer_loop = j->around.loop;
    frame *outer_function = j->around.function;
    j->around.loop = NULL;
    j->around.function = NULL;
    spend(j, count);
    descend(j);
    pg_run_words(j, words, (uint32_t)count);
    ascend(j);
    j->around.loop = outer_loop;
    j->around.function = outer_function;
    j->walk.state = before;
}
