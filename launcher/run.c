/* profile and run. */
#include "base/child.h"
#include "base/files.h"
#include "core/utf8.h"
#include "launcher/keeper.h"
#include "launcher/promotion.h"
#include "launcher/repository.h"
#include "launcher/sandbox.h"
#include "launcher/store.h"
#include "store/audit_log.h"
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

enum { MAX_PROMPT = 16 << 20, PROMPT_PATIENCE_MS = 3000 };

int run_profile(const request *asked) {
    plan launch = make_plan(asked, require_active());
    fputs(proven_profile(&launch), stdout);
    return EXIT_SUCCESS;
}

static void out_of_time(int signal_number) {
    static const char message[] = "policy-launch: --max-time passed before the prompt ended\n";
    (void)signal_number;
    _exit(write(STDERR_FILENO, message, sizeof message - 1) < 0 ? EXIT_REFUSED : EXIT_FAILURE);
}

/* Pi takes an empty prompt for a finished job. */
static const char *read_prompt(long seconds) {
    signal(SIGALRM, out_of_time);
    alarm((unsigned)seconds);
    if (poll(&(struct pollfd){STDIN_FILENO, POLLIN, 0}, 1, PROMPT_PATIENCE_MS) == 0)
        say("waiting for the prompt on standard input");
    char *prompt = allocate(MAX_PROMPT + 2, 1);
    size_t length = fread(prompt, 1, MAX_PROMPT + 1, stdin);
    alarm(0);
    if (length > MAX_PROMPT || strlen(prompt) != length)
        refuse("the prompt must be text of at most %d MiB, without NUL bytes (is it UTF-16?)",
               MAX_PROMPT >> 20);
    prompt += utf8_bom_length(prompt, length);
    if (!prompt[strspn(prompt, " \t\r\n")])
        refuse(
            "the prompt is empty; send one, as in: echo \"fix the tests\" | policy-launch run ...");
    return prompt;
}

/* Runs share a worktree's sessions, so resuming beside a live one would write into its file. */
static void lock_sessions(const plan *launch, bool resume) {
    const char *path = format("%s.lock", launch->state);
    require(make_folders(parent_folder(path), PRIVATE_FOLDER_MODE));
    int lock = lock_path(path, resume ? LOCK_EX | LOCK_NB : LOCK_SH);
    if (lock < 0 && resume)
        refuse("another run is at work in %s; wait for it, or leave out --continue",
               launch->worktree);
    flock(lock, LOCK_SH);
    if (resume && !folder_names(join_path(launch->state, "sessions")).count)
        say("there is no earlier run in this worktree, so this one starts afresh");
}

static void prepare_broker(const plan *launch, bool signals_confined) {
    say("the only network is the route to %s: install dependencies beforehand, and note that tests "
        "cannot listen on a port",
        launch->provider);
    if (launch->git.kind == PLAIN_CHECKOUT)
        say("this is a plain checkout, so only the guard protects .git; for the kernel's "
            "protection, run in a linked worktree: git worktree add ../night -b night");
    if (launch->git.kind == NO_REPOSITORY)
        say("the worktree is not the top of a repository, so git will not work");
    if (json_is_true(field(launch->record, "nono.rate_limited")))
        say("Nono %s fails controlled calls such as git past a burst of five (ten a second after "
            "that), so bash calls are spaced; Nono 0.81 has no such limit",
            text_field(launch->record, "nono.version"));
    if (!signals_confined)
        say("before Linux 6.12, programs in the sandbox can signal your other processes");
    remember_repository(launch);
    if (!write_git_settings(launch) && launch->git.kind == LINKED_WORKTREE)
        say("git has no user.name or user.email, so commits will fail; set them with `git config`");
}

static strings pi_arguments(const request *asked, const plan *launch, bool interactive) {
    strings words = {0};
    /* A fixed flag comes first, where Pi would look for a subcommand. */
    push_strings(&words,
                 WORDS(pi_entrypoint(), "--offline", "--no-approve", "--no-extensions", "--no-mcp",
                       "--no-skills", "--no-prompt-templates", "--no-themes", "--no-context-files",
                       "--tools", launch->broker ? "read,edit,write,bash" : "read,edit,write",
                       "--session-dir", join_path(launch->state, "sessions"), "--extension",
                       extension_path("launch/managed.mjs")));
    if (asked->model)
        push_strings(&words, WORDS("--model", format("%s/%s", launch->provider, asked->model)));
    if (asked->resume)
        push_string(&words, "--continue");
    if (asked->json)
        push_strings(&words, WORDS("--mode", "json"));
    else if (!interactive)
        push_string(&words, "--print");
    return words;
}

/* The guard inside cannot reach the user's log. What it wrote may have been tampered with, so only
 * whole records are passed on. */
static void collect_records(const char *path, const char *log, const char *needed_key) {
    char *rest = read_regular_file(path, NULL);
    for (const char *line; (line = strsep(&rest, "\n"));) {
        if (strlen(line) >= PG_AUDIT_MAX_RECORD)
            continue;
        json_t *record = json_loads(line, JSON_REJECT_DUPLICATES | JSON_ALLOW_NUL, NULL);
        if (json_integer_value(field(record, "version")) == PG_AUDIT_VERSION &&
            text_field(record, needed_key))
            pg_audit_append(log, format("%s\n", line), strlen(line) + 1);
    }
}

static void collect_refusals(const plan *launch) {
    const char *folder = join_path(launch->run_state, "policy-guard");
    for (unsigned age = PG_AUDIT_OLDEST; age > 0; age--)
        collect_records(format("%s/" PG_AUDIT_CALLS ".%u.jsonl", folder, age), PG_AUDIT_CALLS,
                        "decision");
    collect_records(join_path(folder, PG_AUDIT_CALLS ".jsonl"), PG_AUDIT_CALLS, "decision");
    collect_records(join_path(folder, PG_AUDIT_RUNS ".jsonl"), PG_AUDIT_RUNS, "session");
}

int run_agent(const request *asked, const json_t *record, const char *prompt) {
    plan launch = make_plan(asked, record);
    bool signals_confined = require_kernel();
    lock_sessions(&launch, asked->resume);
    open_run(&launch);
    if (launch.broker)
        prepare_broker(&launch, signals_confined);

    int status =
        run_node(&launch, pi_arguments(asked, &launch, !prompt).items, prompt, asked->seconds);

    collect_refusals(&launch);
    if (!link_intact(&launch))
        say("the run changed %s/.git. Run no git there until it again says \"gitdir: %s\"",
            launch.worktree, launch.git.git_folder);
    if (status == STOPPED_BY_CLOCK)
        say("stopped after --max-time %s; --continue resumes the run", asked->max_time);
    else if (status == STOPPED_BY_SIGNAL)
        say("stopped by a signal; --continue resumes the run");
    else if (status != 0)
        say("the run failed (status %d)", status);
    return status == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}

int run_run(const request *asked) {
    /* Every refusal that can be known comes before the wait for the prompt. */
    const json_t *record = require_active();
    plan launch = make_plan(asked, record);
    require_kernel();
    require_key(&launch);
    proven_profile(&launch);

    bool interactive =
        !asked->json && isatty(STDIN_FILENO) && isatty(STDOUT_FILENO) && isatty(STDERR_FILENO);
    const char *prompt = interactive ? NULL : read_prompt(asked->seconds);
    become_keeper(interactive);
    return run_agent(asked, record, prompt);
}
