/* `check` and `explain`: one command from the command line, and the verdict as the exit status. */
#include <unistd.h>

#include "guard/granting.h"
#include "guard/guard.h"
#include "guard/scopes.h"
#include "hosts/paths.h"
#include "hosts/skills.h"

static void put_shell_word(writer *out, const char *word) {
    const char *quote = pg_is_shell_word(word) ? "" : "'";
    put(out, quote);
    put_escaped(out, text_of(word), pg_escape_shell);
    put(out, quote);
}

/* One word is a command line. Several are a program and its arguments, already split by a shell. */
static pg_text command_text(request *r, char **words) {
    if (!words[1])
        return text_of(*words);
    writer out = {NO_DESCRIPTOR, take(r, MAX_PAYLOAD), MAX_PAYLOAD, 0, false};
    for (; *words; words++) {
        put_shell_word(&out, *words);
        put(&out, words[1] ? " " : "");
    }
    return written(&out);
}

static pg_text own_folder(request *r) {
    return r->world->own_folder(r->memory);
}

static pg_text absolute(request *r, const char *folder) {
    return *folder == '/' ? text_of(folder) : resolve_lexically(r, own_folder(r), text_of(folder));
}

static bool wants_colour(const request *r) {
    return !r->world->variable("NO_COLOR").length &&
           !text_equals(r->world->variable("TERM"), text_of("dumb")) && isatty(STDOUT_FILENO);
}

static saving_mode saving_mode_of(const guard_options *options) {
    if (options->save)
        return MAKES_SAVES;
    return options->grants ? REHEARSES_SAVES : LISTS_SAVES;
}

static void judge_command(request *r, pg_text command) {
    judge_input(r, PG_TOOL_SHELL, command);
    judge_skill_in_command(r, command);
}

/* As the hook would, but nothing is spent. `heard` is NULL unless the call is explained. */
static void judge_with_grants(request *r, pg_text command, granting *grants, explanation *heard) {
    name_call(r, grants, text_of(""), command);
    if (!find_grants(r, grants, &r->call))
        return;
    if (heard)
        forget_explanation(heard);
    forget_verdict(r);
    judge_command(r, command);
}

static int run(const request_setting *setting, const guard_options *options, bool explains) {
    static const int statuses[] = {[PG_DENY] = EXIT_DENY, [PG_ASK] = EXIT_ASK, [PG_ALLOW] = 0};
    writer out = open_output(setting->memory);
    request r;
    begin_request(&r, setting);
    r.call.cwd = options->cwd ? absolute(&r, options->cwd) : own_folder(&r);
    if (options->worktree)
        r.call.worktree = absolute(&r, options->worktree);
    explanation heard;
    if (explains)
        observe_for_explanation(&r, &heard, options->json);
    pg_text roots[COUNT_OF(options->roots)];
    r.call.roots = roots;
    for (; r.call.root_count < options->root_count; r.call.root_count++)
        roots[r.call.root_count] = absolute(&r, options->roots[r.call.root_count]);
    saving saves;
    begin_saving(&r, &saves, saving_mode_of(options));
    pg_text command = command_text(&r, options->command);
    granting grants = {.program = options->program};
    if (r.choose_policy)
        r.choose_policy(&r);
    judge_command(&r, command);
    if (options->grants && r.verdict.decision != PG_ALLOW)
        judge_with_grants(&r, command, &grants, explains ? &heard : NULL);
    if (!options->grants && !is_installed_guard(options->program))
        mention_installed_policy(&r);
    finish_saving(&r, &saves, text_of("bash"), !is_denied(&r));

    if (options->json) {
        put_answer(&out, text_of(""), &r.verdict);
        if (explains)
            put_explanation_members(&out, &r, &heard);
        put_grants_member(&out, &grants);
        put_saving_members(&out, &saves);
        put(&out, "}\n");
    } else {
        put_verdict(&out, &r.verdict, wants_colour(&r));
        put_grant_lines(&out, &grants);
        put_saving_line(&out, &r, &saves);
        if (explains)
            put_explanation(&out, &r, &heard, wants_colour(&r));
    }
    tidy_after_saving(&r, &saves, &out);
    return finish(&out, statuses[r.verdict.decision]);
}

int run_check(const request_setting *setting, const guard_options *options) {
    return run(setting, options, false);
}

int run_explain(const request_setting *setting, const guard_options *options) {
    return run(setting, options, true);
}
