/* A run's folders, and the calls to Nono. See sandbox.h.
 *
 * In the run folder the agent may write tmp/ and read bin/, and a controlled git may read
 * settings/. Nono has n/ for its sockets, and private/ holds the profile and Nono's state. */
#include "launcher/sandbox.h"
#include "base/child.h"
#include "base/files.h"
#include "launcher/inside.h"
#include "launcher/keeper.h"
#include "launcher/namespaces.h"
#include "launcher/places.h"
#include "store/audit_log.h"
#include "store/launched.h"
#include <assert.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Not $TMPDIR: Nono's socket paths leave room for only 28 bytes, and the caller's environment
 * must not choose a grant. Not /tmp: all below that is the agent's. */
char *temp_template(void) {
    return format("%s/" RUN_FOLDER_PREFIX "XXXXXX", resolved_path("/var/tmp"));
}

void name_run(plan *launch, const char *run_folder) {
    const char *random_part = strrchr(run_folder, '-');
    assert(random_part);
    launch->run_folder = run_folder;
    launch->temp = has_private_system(launch) ? "/tmp" : join_path(run_folder, "tmp");
    launch->run_state = format("%s/run%s", launch->state, random_part);
}

static strings leftovers;
static pid_t keeper;

static void remove_leftovers(void) {
    if (getpid() != keeper) /* a child that could not start */
        return;
    end_descendants();
    EACH (path, leftovers.items)
        remove_tree(path);
}

static void remove_at_exit(const char *path) {
    if (!leftovers.count)
        atexit(remove_leftovers);
    keeper = getpid();
    push_string(&leftovers, path);
}

const char *make_temp_folder(void) {
    char *folder = temp_template();
    require(mkdtemp(folder) || cannot("make", folder));
    remove_at_exit(folder);
    return folder;
}

/* So that a call has the same id in every run, and outside. */
static void share_audit_key(const plan *launch) {
    const char *folder = join_path(launch->run_state, GUARD_STATE);
    pg_audit_key key;
    if (pg_audit_make_key(&key))
        require(make_folders(folder, PRIVATE_FOLDER_MODE) &&
                create_file(join_path(folder, PG_AUDIT_KEY_FILE), key.bytes, sizeof key.bytes,
                            PRIVATE_FILE_MODE));
}

void open_run(plan *launch) {
    if (access(launch->guard, X_OK) != 0)
        refuse("%s is missing; policy-guard must lie beside policy-launch, as `policyc build` "
               "leaves it",
               launch->guard);
    name_run(launch, make_temp_folder());
    EACH (name, WORDS("tmp", "n", "settings", "private/config", "private/state"))
        require(make_folders(in_run(launch, name), PRIVATE_FOLDER_MODE));
    /* A copy, so that a rebuild during the night changes nothing under the run. */
    require(copy_file(launch->guard, in_run(launch, LAUNCHED_GUARD), 0500));
    require(!launch->tables || copy_file(launch->tables, in_run(launch, LAUNCHED_TABLES), 0400));
    if (has_private_loopback(launch))
        require(copy_file(own_executable(), in_run(launch, INSIDE_LAUNCHER), 0500));

    /* Earlier runs could write here, so nothing in it is opened, and its mode is put right. */
    require(make_folders(launch->state, PRIVATE_FOLDER_MODE));
    chmod(launch->state, PRIVATE_FOLDER_MODE);
    require(mkdir(launch->run_state, PRIVATE_FOLDER_MODE) == 0 ||
            cannot("make", launch->run_state));
    remove_at_exit(launch->run_state);
    share_audit_key(launch);
}

static const char *terminal_name(void) {
    const char *name = getenv("TERM");
    bool plain = name && *name && !name[strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789+-.")];
    return plain ? name : "dumb";
}

/* Built from nothing: one inherited NONO_ALLOW_NET would open the network. HOME is the real one,
 * so that Nono's own deny list covers the real ~/.ssh. */
static child nono_command(const plan *launch, const char *const *words) {
    strings argv = {0}, environment = {0};
    push_string(&argv, text_field(launch->record, "nono.path"));
    push_strings(&argv, words);
    push_strings(&environment,
                 WORDS(format("PATH=%s", joined(search_path(launch).items, ":")), "LANG=C.UTF-8",
                       format("TERM=%s", terminal_name()), format("HOME=%s", home_for_nono(launch)),
                       format("TMPDIR=%s", in_run(launch, "n")),
                       format("XDG_RUNTIME_DIR=%s", in_run(launch, "n")),
                       format("XDG_CONFIG_HOME=%s", in_run(launch, "private/config")),
                       format("XDG_STATE_HOME=%s", in_run(launch, "private/state")),
                       "NONO_NO_UPDATE_CHECK=1", "NONO_NO_SAVE_PROMPT=1"));
    return (child){.argv = argv.items, .environment = environment.items, .folder = "/"};
}

static const char *profile_path(const plan *launch) {
    return in_run(launch, "private/profile.json");
}

static const char *verdict_path(const plan *launch) {
    return in_run(launch, "private/verdict.json");
}

written_profile write_profile(const plan *launch) {
    const char *path = profile_path(launch), *profile = materialize(launch);
    require(create_file(path, profile, strlen(profile), 0400));
    const char *written = read_regular_file(path, NULL),
               *fault = disprove(written ? written : "", launch);
    if (fault)
        refuse("%s", fault);

    child nono = nono_command(launch, WORDS("profile", "validate", "--strict", "--json", path));
    nono.output_descriptor =
        open(verdict_path(launch), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, PRIVATE_FILE_MODE);
    require(nono.output_descriptor >= 0 || cannot("make", verdict_path(launch)));
    pid_t validator = start_child(&nono);
    require(validator > 0);
    close(nono.output_descriptor);
    return (written_profile){json_loads(written, 0, NULL), validator};
}

static void require_valid(const plan *launch, pid_t validator) {
    bool accepted = has_succeeded(validator);
    const json_t *verdict = json_load_file(verdict_path(launch), 0, NULL);
    strings remarks = list_field(verdict, "errors");
    push_strings(&remarks, list_field(verdict, "warnings").items);
    if (!accepted || !json_is_true(field(verdict, "valid")) || remarks.count)
        refuse("Nono does not accept the profile: %s; `policy-launch profile` shows it",
               remarks.count ? joined(remarks.items, "; ") : "it gave no reason");
}

bool nono_knows_isolation(const json_t *record) {
    buffer schema = {0};
    run_child(&(child){.argv = WORDS(text_field(record, "nono.path"), "profile", "schema"),
                       .environment = WORDS("PATH=/usr/bin:/bin", "NONO_NO_UPDATE_CHECK=1",
                                            format("HOME=%s", make_temp_folder())),
                       .folder = "/",
                       .output = &schema});
    return strstr(schema.bytes, "\"isolate\"");
}

int run_confined(const plan *launch, written_profile profile, destinations targets,
                 const char *const *command, const char *input, long seconds) {
    require_valid(launch, profile.validator);
    strings words = {0};
    /* Without --trust-override, a trust-policy.json in the worktree could add grants. */
    push_strings(&words, WORDS("run", "--silent", "--trust-override", "--profile",
                               profile_path(launch), "--workdir", launch->worktree, "--"));
    if (has_private_loopback(launch))
        push_strings(&words, WORDS(in_run(launch, INSIDE_LAUNCHER), "--inside"));
    push_strings(&words, command);
    child nono = nono_command(launch, words.items);
    nono.folder = launch->worktree;
    buffer text = {0};
    if (input) {
        append_text(&text, input);
        nono.input = &text;
    }
    pid_t process = launch->no_namespaces ? start_child(&nono)
                                          : start_confined(launch, profile.contents, targets, nono);
    require(process > 0);
    int status = supervise(process, seconds);
    end_descendants();
    return status;
}

bool nono_permits(const plan *launch, const char *caller, const char *name,
                  const char *const *words) {
    strings query = {0};
    push_strings(&query, WORDS("why", "--json", "--profile", profile_path(launch), "--command",
                               name, "--caller", caller, "--"));
    push_strings(&query, words);
    buffer said = {0};
    child nono = nono_command(launch, query.items);
    nono.output = &said;
    run_child(&nono);
    const char *answer = text_field(json_loads(said.bytes, 0, NULL), "status");
    if (!answer)
        refuse("Nono did not say whether %s may run %s", caller, name);
    return equal(answer, "allowed");
}
