/* profile and run. */
#include "base/files.h"
#include "core/utf8.h"
#include "launcher/commits.h"
#include "launcher/git_copy.h"
#include "launcher/grant_desk.h"
#include "launcher/invocation.h"
#include "launcher/journal.h"
#include "launcher/keeper.h"
#include "launcher/policy.h"
#include "launcher/promotion.h"
#include "launcher/protected.h"
#include "launcher/repository.h"
#include "launcher/sandbox.h"
#include "launcher/snapshot.h"
#include "launcher/transcript.h"
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

enum { MAX_PROMPT = 16 << 20, PROMPT_PATIENCE_MS = 3000 };

int run_profile(const request *asked) {
    plan launch = make_plan(asked, require_active(find_agent(asked->agent)));
    fputs(proven_profile(&launch), stdout);
    return EXIT_SUCCESS;
}

static void out_of_time(int signal_number) {
    static const char message[] = "policy-launch: --max-time passed before the prompt ended\n";
    (void)signal_number;
    _exit(write(STDERR_FILENO, message, sizeof message - 1) < 0 ? EXIT_REFUSED : EXIT_FAILURE);
}

/* An agent takes an empty prompt for a finished job. */
static const char *read_prompt(long seconds) {
    signal(SIGALRM, out_of_time);
    alarm((unsigned)seconds);
    if (poll(&(struct pollfd){STDIN_FILENO, POLLIN, 0}, 1, PROMPT_PATIENCE_MS) == 0)
        say("waiting for the prompt on standard input");
    static char bytes[MAX_PROMPT + 2]; /* only the pages in use are touched, or copied by a fork */
    char *prompt = bytes;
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
}

static void name_limits(const plan *launch, bool signals_confined) {
    if (launch->no_namespaces)
        say("tests cannot listen on a port or use /tmp, git is limited, and scripts can chmod your "
            "other files, since %s",
            launch->no_namespaces);
    else if (!has_private_loopback(launch))
        say("tests cannot listen on a port or a Unix socket; that needs Nono 0.81");
    if (!launch->registry_hosts.count)
        say("the only network is the route to %s; to install packages, add --registry npm or pypi",
            launch->provider);
    if (launch->secrets.count)
        say("the run sees these as empty, unless --env-file names them: %s",
            joined(launch->secrets.items, ", "));
    if (launch->git.kind == NO_REPOSITORY)
        say("the worktree is not the top of a repository, so the agent cannot commit to one");
    if (controls_commands(launch) && json_is_true(field(launch->record, "nono.rate_limited")))
        say("Nono %s fails controlled calls such as git past a burst of five (ten a second after "
            "that), so bash calls are spaced; Nono 0.81 has no such limit",
            text_field(launch->record, "nono.version"));
    if (!signals_confined)
        say("before Linux 6.12, programs in the sandbox can signal your other processes");
}

static void prepare_git(plan *launch, const journal *run) {
    remember_repository(launch);
    bool named = write_git_settings(launch);
    if (!named && launch->git.kind == LINKED_WORKTREE)
        say("git has no user.name or user.email, so commits will fail; set them with `git config`");
    if (launch->git.kind == NO_REPOSITORY)
        return;
    note_starting_point(run, &launch->git);
    if (has_private_git(launch)) {
        launch->git_copy = join_path(run->folder, "git");
        make_git_copy(launch, field(run->facts, "git"));
    }
}

static const char *outcome_of(int status) {
    return status == 0                   ? "finished"
           : status == STOPPED_BY_CLOCK  ? "out-of-time"
           : status == STOPPED_BY_SIGNAL ? "stopped"
                                         : "failed";
}

static void name_outcome(const plan *launch, const request *asked, const journal *run, int status) {
    EACH (held, launch->git_copy ? list_field(run->facts, "refused.git").items : WORDS(NULL))
        say("git: held back %s", held);
    if (!link_intact(launch))
        say("the run changed %s/.git. Run no git there until it again says \"gitdir: %s\"",
            launch->worktree, launch->git.git_folder);
    if (status == STOPPED_BY_CLOCK)
        say("stopped after --max-time %s; --continue resumes the run", asked->max_time);
    else if (status == STOPPED_BY_SIGNAL)
        say("stopped by a signal; --continue resumes the run");
    else if (status != 0)
        say("the run failed (status %d)", status);
    say("`policy-launch report` tells what the run did, and `policy-launch undo` takes it back");
}

int run_agent(const request *asked, plan launch, const char *prompt) {
    bool signals_confined = require_kernel();
    lock_sessions(&launch, asked->resume);
    require(close_killed_runs(launch.state));
    request turn = *asked;
    turn.resume = asked->resume && files_below(sessions_folder(&launch)).count;
    if (asked->resume && !turn.resume)
        say("there is no earlier run in this worktree, so this one starts afresh");

    open_run(&launch);
    written_profile profile = write_profile(&launch);
    const char *policy = name_policy(&launch);
    inventory files = take_inventory(launch.worktree);
    journal run = begin_journal(&launch);
    pending_snapshot snapshot = begin_snapshot(&run, files);
    find_protected(&launch, files, asked->env_files);
    name_granted_roots(&launch);
    open_grant_desk(&launch, xdg_folder(PG_XDG_STATE));
    if (launch.broker) {
        name_limits(&launch, signals_confined);
        prepare_git(&launch, &run);
    }
    strings command = prepare_agent(&launch, &turn, !prompt);
    finish_snapshot(&run, snapshot);
    json_object_set_new(run.facts, "policy", json_string(policy));
    json_object_set_new(run.facts, "model", json_string(asked->model));
    save_journal(&run);
    if (prompt)
        show_progress(&run);

    int status = run_confined(&launch, profile, destinations_of(&launch), command.items, prompt,
                              asked->seconds);

    json_object_set_new(run.facts, "ended", json_string(time_now()));
    bool returned = close_journal(&run, outcome_of(status));
    name_outcome(&launch, asked, &run, status);
    return status == 0 && returned ? EXIT_SUCCESS : EXIT_FAILURE;
}

int run_run(const request *asked) {
    /* The refusals that are quick to find come before the wait for the prompt. */
    plan launch = make_plan(asked, require_active(find_agent(asked->agent)));
    require_kernel();
    require_key(&launch);
    proven_profile(&launch);
    instructions_for(&launch, asked);

    bool interactive = json_is_true(field(launch.agent->file, "terminal")) && !asked->json &&
                       isatty(STDIN_FILENO) && isatty(STDOUT_FILENO) && isatty(STDERR_FILENO);
    const char *prompt = interactive ? NULL : read_prompt(asked->seconds);
    become_keeper(interactive);
    return run_agent(asked, launch, prompt);
}
