/* What becomes of a secret text that a program is given. A filter passes on what is left of it.
 * Any other program may do anything with it, so a secret file's rule holds. */
#include "judge/secrets/secrets.h"

/* As much of a variable as people print to tell one key from another. */
enum { MOST_OF_A_PREVIEW = 12 };

static bool is_editor(const invocation *run) {
    return run->command->language == LANGUAGE_SED || run->command->language == LANGUAGE_AWK;
}

/* xargs without a command. */
static bool joins_lines(const judge *j, const invocation *run) {
    return !run->rest && run->form->role_count == 1 &&
           j->policy->roles[run->form->roles] == ROLE_COMMAND_PER_INPUT;
}

static bool keeps_lines(pg_output kind) {
    return kind == OUTPUT_CONTENTS || kind == OUTPUT_SOME_LINES || kind == OUTPUT_MOST_LINES ||
           kind == OUTPUT_EXCERPT;
}

bool pg_is_filter(const invocation *run) {
    if (!run->form)
        return false;
    pg_output kind = (pg_output)run->form->output;
    return keeps_lines(kind) || kind == OUTPUT_RESPELLED || is_editor(run) ||
           has_style(run, STYLE_GREP) || has_style(run, STYLE_RIPGREP) || has_style(run, STYLE_CUT);
}

void pg_judge_secret_input(judge *j, const invocation *run) {
    if (!j->ruling.exposed || run->rest_role == ROLE_COMMAND)
        return;
    for (uint32_t i = 0; i < run->word_count; i++)
        pg_hit_exposure(j, run->words[i]);
    if (pg_is_filter(run) || joins_lines(j, run) || run->form->output == OUTPUT_NAME)
        return;
    pg_hit_exposure(j, j->around.io.input);
    pg_hit_exposure(j, run->contents.value);
}

/* A text that has a secret in it, but no record. */
static secret_text *guess_input(judge *j, value input) {
    secret_text *guess = pg_new_secret_text(j, NULL);
    guess->is_guessed = true;
    if (input.flags & (TAINT_SECRET_FILE | TAINT_ENVIRONMENT))
        guess->fidelity = GARBLED;
    guess->rule = input.flags & TAINT_SECRET_FILE ? j->ruling.exposed : 0;
    pg_add_masked(j, guess, pg_guess_text(j, input.flags & VALUE_UNKNOWN ? input : UNKNOWN_VALUE));
    return guess;
}

static secret_text *copy_as(judge *j, const secret_text *in, fidelity at_best) {
    secret_text *out = pg_new_secret_text(j, in);
    out->texts = (word_list){in->texts.items, in->texts.count, in->texts.count};
    out->masks = (word_list){in->masks.items, in->masks.count, in->masks.count};
    out->fidelity = in->fidelity > at_best ? in->fidelity : at_best;
    return out;
}

static secret_text *pass_through(judge *j, const invocation *run, const secret_text *in) {
    pg_output kind = (pg_output)run->form->output;
    const grep_search *search = pg_read_grep(j, run);
    secret_text *out = NULL;
    spend(j, in->texts.count);
    if (search)
        out = pg_through_grep(j, search, in, EMPTY_VALUE);
    else if (is_editor(run))
        out =
            (run->command->language == LANGUAGE_SED ? pg_through_sed : pg_through_awk)(j, run, in);
    else if (has_style(run, STYLE_CUT))
        out = pg_through_cut(j, run, in);
    else if (kind == OUTPUT_EXCERPT && (out = pg_through_excerpt(j, run, in)))
        return out;
    else if (keeps_lines(kind))
        return copy_as(j, in, kind == OUTPUT_CONTENTS ? IN_ORDER : REORDERED);
    else if (joins_lines(j, run))
        return copy_as(j, in, JOINED);
    /* A script that was not followed may write a file, or run a command. */
    if (!out && is_editor(run) && in->rule && pg_secret_bytes(in))
        pg_hit_path_rule(j, in->rule, j->ruling.exposed_word);
    if (out && !in->rule && in->is_guessed && pg_secret_bytes(out) <= MOST_OF_A_PREVIEW)
        return pg_new_secret_text(j, NULL);
    return out && (in->fidelity < JOINED || !out->texts.count) ? out : copy_as(j, in, GARBLED);
}

value pg_filter_secrets(judge *j, const invocation *run, value output) {
    value input = run->has_files ? run->contents.value : j->around.io.input;
    const secret_text *in = pg_text_behind(j, input);
    bool rewrites = run->form->output == OUTPUT_TEXT;
    if (!(in || run->secrets || ((input.flags & TAINT_SECRET) && rewrites)) ||
        !(pg_is_filter(run) || joins_lines(j, run)))
        return output;
    if (!in && (input.flags & TAINT_SECRET))
        in = guess_input(j, input);
    secret_text *all = pg_new_secret_text(j, NULL);
    if (in)
        pg_add_lines(j, all, pass_through(j, run, in));
    if (run->secrets) {
        /* Other files may come before them, and a grep has been through each already. */
        bool is_alone = run->files_read == 1;
        const secret_text *files = copy_as(j, run->secrets, is_alone ? IN_ORDER : REORDERED);
        pg_add_lines(j, all, run->grep ? files : pass_through(j, run, files));
    }
    /* The names that a search lists are still of use. */
    if (!is_plain_unknown(output) && !pg_secret_bytes(all) && !(output.flags & TAINT_SECRET))
        return output;
    return pg_stand_in(j, all, output.flags);
}
