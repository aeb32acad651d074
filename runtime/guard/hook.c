/* `hook`: a host's payload in, its reply out, and a refusal in the log.
 *
 * Whatever goes wrong ends with text on stderr and exit status 2, the one failure that every host
 * takes as a refusal. */
#include <unistd.h>

#include "core/block.h"
#include "guard/audit.h"
#include "guard/guard.h"
#include "guard/input.h"
#include "hosts/paths.h"

/* Some hosts let a call run when its hook times out. They are registered with at least 10 s. */
enum { DEADLINE_SECONDS = 5, REPLY_BUFFER = 512 };

typedef struct {
    const host *registered;
    bool attended, lines, dry_run;
} hook_options;

static bool read_options(char **words, hook_options *options) {
    for (; *words; words++) {
        if (strcmp(*words, "--attended") == 0)
            options->attended = true;
        else if (strcmp(*words, "--lines") == 0)
            options->lines = true;
        else if (strcmp(*words, "--dry-run") == 0)
            options->dry_run = true;
        else if (options->registered || **words == '-')
            return !complain(EXIT_DENY, "unexpected argument", *words);
        else if (!(options->registered = host_named(*words)))
            return !complain(EXIT_DENY, "unknown host", *words);
    }
    return true;
}

static int refuse_on_stderr(request *r) {
    char bytes[REPLY_BUFFER];
    writer out = WRITER(STDERR_FILENO, bytes);
    put_text(&out, refusal_message(r, false));
    put(&out, "\n");
    flush(&out);
    return EXIT_DENY;
}

/* Returns the exit status, were this the only payload. */
static int answer(hook_call *hook, const hook_options *options, writer *out) {
    request *r = &hook->request;
    if (options->dry_run) {
        put_answer(out, text_of(""), &r->verdict);
        if (r->verdict.decision != PG_ALLOW)
            put_call_members(out, hook);
        put(out, "}\n");
        return 0;
    }
    if (!hook->host && !options->lines)
        return refuse_on_stderr(r);
    put_reply(out, r, hook->host ? hook->host : options->registered, options->attended);
    return 0;
}

/* Apart, so that the judge's frames do not lie below the buffer, on a fresh page of stack. */
APART int send_answer(hook_call *hook, const hook_options *options) {
    char bytes[REPLY_BUFFER];
    writer out = WRITER(STDOUT_FILENO, bytes);
    return finish(&out, answer(hook, options, &out));
}

static int answer_one(const hook_options *options) {
    pg_call common = surroundings();
    own_path own = {0};
    common.probe = probe_past_own_folder;
    common.context = &own;
    arena memory = workspace();
    hook_call hook;
    alarm(DEADLINE_SECONDS);
    pg_text payload = read_whole_input(&memory);
    begin_request(&hook.request, memory, &common);
    judge_payload(&hook, payload, options->registered);
    int status = send_answer(&hook, options);
    if (!options->dry_run && wants_record(&hook.request.verdict)) {
        settle(status);
        record_call(&hook, options->registered);
    }
    return status;
}

/* The record goes first here: a host that has its reply may end the guard at once. */
static int answer_lines(const hook_options *options) {
    pg_call common = surroundings();
    arena memory = workspace();
    line_reader lines = open_lines(&memory);
    writer out = {STDOUT_FILENO, arena_take(&memory, OUTPUT_BUFFER), OUTPUT_BUFFER, 0, false};
    hook_call hook;
    for (pg_text line; next_line(&lines, &out, &line);) {
        begin_request(&hook.request, memory, &common);
        judge_payload(&hook, line, options->registered);
        answer(&hook, options, &out);
        if (!options->dry_run && wants_record(&hook.request.verdict))
            record_call(&hook, options->registered);
    }
    return close_lines(&lines, &out);
}

int run_hook(char **words) {
    hook_options options = {0};
    if (!read_options(words, &options))
        return EXIT_DENY;
    if (options.lines && !options.registered && !options.dry_run)
        return complain(EXIT_DENY, "--lines needs a host", NULL);
    return options.lines ? answer_lines(&options) : answer_one(&options);
}
