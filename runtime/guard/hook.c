/* `hook`: a host's payload in, a copy of what the call would destroy, its reply out, and a refusal
 * in the log. After a tool, the reply is its output without the secrets.
 *
 * Whatever goes wrong ends with text on stderr and exit status 2, the one failure that every host
 * takes as a refusal. */
#include <unistd.h>

#include "guard/audit.h"
#include "guard/guard.h"
#include "guard/input.h"
#include "guard/scopes.h"
#include "hosts/redact/redact.h"

/* Some hosts let a call run when its hook times out. They are registered with at least 10 s. */
enum { DEADLINE_SECONDS = 5, REPLY_BUFFER = 512 };

static int refuse_on_stderr(request *r) {
    char bytes[REPLY_BUFFER];
    writer out = WRITER(STDERR_FILENO, bytes);
    put_text(&out, refusal_message(r, false));
    put(&out, "\n");
    flush(&out);
    return EXIT_DENY;
}

/* Nothing is asked of the guard again once a person approves an ask. */
static bool may_run(const hook_call *hook, const guard_options *options) {
    bool can_ask = options->attended && hook->event && hook->event->replies->ask;
    return hook->request.verdict.decision == PG_ALLOW || (can_ask && !is_denied(&hook->request));
}

/* Whether the call may be saved for, logged or granted, which must happen once. */
static bool leaves_a_trace(const hook_call *hook) {
    const request *r = &hook->request;
    return r->verdict.decision != PG_ALLOW || has_heard_saves() || hook->event->output ||
           pg_policy_audit(r->policy) == PG_AUDIT_ALL;
}

/* A dry run could not spend a grant, so it is given none. */
static void judge_and_save(hook_call *hook, saving *saves, granting *grants, pg_text payload,
                           const guard_options *options) {
    request *r = &hook->request;
    begin_saving(r, saves, options->dry_run ? REHEARSES_SAVES : MAKES_SAVES);
    judge_payload(hook, payload, options->host);
    if (!leaves_a_trace(hook))
        return;
    turn own = take_turn(r, options, payload);
    hook->is_answered = own.order != FIRST_TO_ANSWER;
    if (own.order == OTHER_ALLOWED)
        forget_verdict(r);
    if (hook->is_answered)
        return;
    if (r->verdict.decision != PG_ALLOW && !options->dry_run && hook->located.cwd.length) {
        name_hook_call(hook, grants);
        if (find_grants(r, grants, &hook->located))
            judge_again(hook);
    }
    finish_saving(r, saves, hook->tool_name, may_run(hook, options));
    spend_grants(r, grants, may_run(hook, options));
    end_turn(&own, r->verdict.decision == PG_ALLOW);
}

static int answer_output(hook_call *hook, granting *grants, const guard_options *options,
                         writer *out) {
    if (!options->lines)
        reply_on_fatal_signals(hook->event->replies->deny);
    known_secrets *known = inspect_output(hook);
    if (*hook->request.verdict.rule && !options->dry_run)
        record(hook, grants, options);
    put_output_reply(out, hook, known);
    return 0;
}

/* Returns the exit status, were this the only payload. */
static int answer(hook_call *hook, const saving *saves, granting *grants,
                  const guard_options *options, writer *out) {
    request *r = &hook->request;
    if (hook->event && hook->event->output)
        return answer_output(hook, grants, options, out);
    if (options->dry_run) {
        put_answer(out, text_of(""), &r->verdict);
        if (r->verdict.decision != PG_ALLOW)
            put_call_members(out, hook);
        put_saving_members(out, saves);
        put(out, "}\n");
        return 0;
    }
    /* Before the reply: a host that has it may end the guard at once. */
    record(hook, grants, options);
    if (!hook->host && !options->lines)
        return refuse_on_stderr(r);
    assert(hook->host || options->host);
    const host_event *event = hook->host ? hook->event : tool_event(options->host);
    put_reply(out, r, event->replies, options->attended, saving_note(r, saves));
    return 0;
}

static int answer_one(const request_setting *setting, const guard_options *options) {
    alarm(DEADLINE_SECONDS);
    pg_text payload = read_whole_input(setting->memory);
    char bytes[REPLY_BUFFER];
    writer out = WRITER(STDOUT_FILENO, bytes);
    hook_call hook;
    saving saves;
    granting grants = {.program = options->program};
    begin_request(&hook.request, setting);
    judge_and_save(&hook, &saves, &grants, payload, options);
    if (!hook.host)
        hook.event = guess_output_event(payload, options->host);
    int status = finish(&out, answer(&hook, &saves, &grants, options, &out));
    keep_exit_status(status);
    tidy_after_saving(&hook.request, &saves, &out);
    return status;
}

static int answer_lines(const request_setting *setting, const guard_options *options) {
    line_reader lines = open_lines(setting->memory);
    writer out = open_output(setting->memory);
    pg_text line;
    while (next_line(&lines, &out, &line)) {
        hook_call hook;
        saving saves;
        granting grants = {.program = options->program};
        begin_request(&hook.request, setting);
        judge_and_save(&hook, &saves, &grants, line, options);
        answer(&hook, &saves, &grants, options, &out);
        tidy_after_saving(&hook.request, &saves, &out);
        end_request(&hook.request);
    }
    return close_lines(&lines, &out);
}

int run_hook(const request_setting *setting, const guard_options *options) {
    if (options->lines && !options->host && !options->dry_run)
        return complain(EXIT_DENY, "--lines needs a host", NULL);
    return options->lines ? answer_lines(setting, options) : answer_one(setting, options);
}
