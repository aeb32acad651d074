/* A run's folders, and the calls to Nono. See sandbox.h.
 *
 * In the run folder the agent may write tmp/ and read bin/, and a controlled git may read
 * settings/. Nono has n/ for its sockets, and private/ holds the profile and Nono's state. */
#include "launcher/sandbox.h"
#include "launcher/files.h"
#include "launcher/places.h"
#include "launcher/process.h"
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Not $TMPDIR: Nono's socket paths leave room for only 28 bytes, and the caller's environment
 * must not choose a grant. */
char *temp_template(void) {
    return format("%s/policy-launch-XXXXXX", resolved("/tmp"));
}

void name_run(plan *launch, const char *run_folder) {
    launch->run_folder = run_folder;
    launch->temp = join(run_folder, "tmp");
    launch->run_state = format("%s/run%s", launch->state, strrchr(run_folder, '-'));
}

static list doomed;

static void remove_doomed(void) {
    end_descendants();
    EACH (path, doomed.items)
        if (!remove_tree(path))
            say("cannot remove %s: %s", path, strerror(errno));
}

static void remove_at_exit(const char *path) {
    if (!doomed.count)
        atexit(remove_doomed);
    push(&doomed, path);
}

const char *make_temp_folder(void) {
    char *folder = temp_template();
    if (!mkdtemp(folder))
        refuse("cannot make %s: %s", folder, strerror(errno));
    remove_at_exit(folder);
    return folder;
}

static const char *in_run(const plan *launch, const char *name) {
    return join(launch->run_folder, name);
}

void open_run(plan *launch) {
    if (access(guard_path(), X_OK) != 0)
        refuse("%s is missing; policy-guard must lie beside policy-launch, as `policyc build` "
               "leaves it",
               guard_path());
    name_run(launch, make_temp_folder());
    EACH (name, WORDS("tmp", "n", "settings", "private/config", "private/state"))
        make_folders(in_run(launch, name));
    /* A copy, so that a rebuild during the night changes nothing under the run. */
    copy_file(guard_path(), in_run(launch, "bin/policy-guard"), 0500);

    /* Earlier runs could write here, so nothing in it is opened, and its mode is put right. */
    make_folders(launch->state);
    chmod(launch->state, 0700);
    if (mkdir(launch->run_state, 0700) != 0)
        refuse("cannot make %s: %s", launch->run_state, strerror(errno));
    remove_at_exit(launch->run_state);
}

static const char *terminal_name(void) {
    const char *name = getenv("TERM");
    bool plain = name && *name && !name[strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789+-.")];
    return plain ? name : "dumb";
}

/* Built from nothing: one inherited NONO_ALLOW_NET would open the network. HOME is the real one,
 * so that Nono's own deny list covers the real ~/.ssh. */
static command nono_command(const plan *launch, const char *const *words) {
    list argv = {0}, environment = {0};
    push(&argv, text_field(launch->record, "nono.path"));
    push_all(&argv, words);
    push_all(&environment,
             WORDS(format("PATH=%s", joined(search_path(launch).items, ":")), "LANG=C.UTF-8",
                   format("TERM=%s", terminal_name()), format("HOME=%s", launch->home),
                   format("TMPDIR=%s", in_run(launch, "n")),
                   format("XDG_CONFIG_HOME=%s", in_run(launch, "private/config")),
                   format("XDG_STATE_HOME=%s", in_run(launch, "private/state")),
                   "NONO_NO_UPDATE_CHECK=1", "NONO_NO_SAVE_PROMPT=1"));
    return (command){.argv = argv.items, .environment = environment.items, .folder = "/"};
}

static const char *profile_path(const plan *launch) {
    return in_run(launch, "private/profile.json");
}

static void write_profile(const plan *launch) {
    const char *path = profile_path(launch), *profile = materialize(launch);
    write_file(path, profile, strlen(profile), 0400);
    const char *written = read_file(path, NULL), *fault = disprove(written ? written : "", launch);
    if (fault)
        refuse("%s", fault);

    output said =
        capture(nono_command(launch, WORDS("profile", "validate", "--strict", "--json", path)));
    const json_t *verdict = json_loads(said.bytes, 0, NULL);
    list remarks = list_field(verdict, "errors");
    push_all(&remarks, list_field(verdict, "warnings").items);
    if (said.status != 0 || !json_is_true(field(verdict, "valid")) || remarks.count)
        refuse("Nono does not accept the profile: %s; `policy-launch profile` shows it",
               remarks.count ? joined(remarks.items, "; ") : "it gave no reason");
}

int run_node(const plan *launch, const char *const *arguments, int input, long seconds) {
    write_profile(launch);
    list words = {0};
    /* Without --trust-override, a trust-policy.json in the worktree could add grants. */
    push_all(&words,
             WORDS("run", "--silent", "--trust-override", "--profile", profile_path(launch),
                   "--workdir", launch->worktree, "--", text_field(launch->record, "node.path")));
    push_all(&words, arguments);
    command nono = nono_command(launch, words.items);
    nono.folder = launch->worktree;
    nono.input = input;
    int status = supervise(start(nono), seconds);
    end_descendants();
    return status;
}

bool nono_permits(const plan *launch, const char *caller, const char *name,
                  const char *const *words) {
    list query = {0};
    push_all(&query, WORDS("why", "--json", "--profile", profile_path(launch), "--command", name,
                           "--caller", caller, "--"));
    push_all(&query, words);
    output said = capture(nono_command(launch, query.items));
    const char *status = text_field(json_loads(said.bytes, 0, NULL), "status");
    if (!status)
        refuse("Nono did not say whether %s may run %s", caller, name);
    return equal(status, "allowed");
}
