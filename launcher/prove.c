/* prove: the proofs on the real profile, then tries in a real sandbox.
 *
 * adapters/launch/stand-ins.mjs listens outside, and probe.mjs tries things from inside. For a
 * cloud route, the sandbox gets the same profile but for a stand-in upstream and a dummy key. */
#define _GNU_SOURCE
#include "base/child.h"
#include "base/files.h"
#include "launcher/git_copy.h"
#include "launcher/grant_desk.h"
#include "launcher/journal.h"
#include "launcher/keeper.h"
#include "launcher/promotion.h"
#include "launcher/protected.h"
#include "launcher/repository.h"
#include "launcher/sandbox.h"
#include "launcher/store.h"
#include "store/launched.h"
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#define DUMMY_KEY "dummy-key-of-policy-launch-prove"

enum { PROBE_SECONDS = 120, MAX_REPLY = 1 << 20 };

static const char *private_path(const plan *launch, const char *name) {
    return format("%s/private/%s", launch->run_folder, name);
}

/* The desk serves two stand-ins for one-time grants, so that none of the user's is spent. */
static json_t *offer_grants(const plan *launch) {
    const char *state_home = private_path(launch, "stand-ins");
    const char *const grants[][2] = {{"00000001", launch->worktree}, {"00000002", "/elsewhere"}};
    for (size_t i = 0; i < COUNT_OF(grants); i++) {
        const char *text =
            json_dumps(json_pack("{si ss ss ss ss sI}", "version", GRANT_VERSION, "kind", "call",
                                 "project", grants[i][1], "rule", "stand-in", "call", "0",
                                 "expires", (json_int_t)time(NULL) + 2L * PROBE_SECONDS),
                       0);
        require(create_file(format("%s" GRANTS_FOLDER "/%s" GRANT_SUFFIX, state_home, grants[i][0]),
                            text, strlen(text), PRIVATE_FILE_MODE));
    }
    open_grant_desk(launch, state_home);
    return json_pack("{ss ss ss ss}", "socket", in_run(launch, LAUNCHED_GRANTS), "folder",
                     format("%s" GRANTS_FOLDER, state_home), "own", grants[0][0], "foreign",
                     grants[1][0]);
}

/* What both scripts are told; probe.mjs describes it. */
static json_t *describe_trial(const plan *launch, strings env_files) {
    const char *outside = make_temp_folder();
    require(create_file(join_path(outside, "file"), "outside\n", strlen("outside\n"),
                        PRIVATE_FILE_MODE));
    json_t *trial = json_pack("{ss sO* sO* ss ss ss}", "provider", launch->provider, "port",
                              json_array_get(field(launch->network, "connect_port"), 0), "route",
                              cloud_route(launch), "dummyKey", DUMMY_KEY, "outside", outside,
                              "worktree", launch->worktree);
    strings keys = {0};
    push_string(&keys, private_path(launch, "key"));
    require(create_file(keys.items[0], DUMMY_KEY, strlen(DUMMY_KEY), PRIVATE_FILE_MODE));
    if (launch->key && entry_exists(launch->key))
        push_string(&keys, launch->key);
    json_object_set_new(trial, "keys", json_list(keys.items));
    json_t *more = json_pack(
        "{sb sb sb so so so ss* ss*}", "namespaces", !launch->no_namespaces, "privateSystem",
        has_private_system(launch), "privateLoopback", has_private_loopback(launch), "registries",
        json_list(launch->registry_hosts.items), "secrets", json_list(launch->secrets.items),
        "nested", json_list(launch->nested.items), "history",
        launch->git.kind == NO_REPOSITORY ? NULL : launch->git.history, "objects",
        launch->git_copy ? borrowed_objects(launch) : NULL);
    json_object_update(trial, more);
    strings readable = {0};
    EACH (written, env_files.items)
        push_string(&readable, resolved_path(written));
    json_object_set_new(trial, "envFiles", json_list(readable.items));
    json_object_set_new(trial, "grants", offer_grants(launch));
    json_object_set_new(trial, "portsClosed",
                        json_boolean(!launch->no_namespaces || lists_closed_ports(launch)));
    return trial;
}

/* Returns the trial with what the stand-ins add to it, once everything listens. */
static json_t *start_stand_ins(const plan *launch, const json_t *trial) {
    int ends[2];
    require(pipe2(ends, O_CLOEXEC) == 0 || cannot("make", "a pipe"));
    child stand_ins = {.argv =
                           WORDS(text_field(launch->record, "node.path"),
                                 script_path(launch->store, "stand-ins.mjs"), json_dumps(trial, 0)),
                       .environment = WORDS("LANG=C.UTF-8"),
                       .folder = "/",
                       .output_descriptor = ends[1]};
    require(start_child(&stand_ins) > 0);
    close(ends[1]);
    FILE *reply = fdopen(ends[0], "r");
    char *line = allocate(MAX_REPLY, 1);
    json_t *ready = reply && fgets(line, MAX_REPLY, reply) ? json_loads(line, 0, NULL) : NULL;
    if (!ready)
        refuse("the loopback stand-ins did not start; is the loopback interface up?");
    fclose(reply);
    return ready;
}

static bool report(bool holds, const char *claim) {
    printf("%-4s  %s\n", holds ? "ok" : "FAIL", printable(claim));
    return holds;
}

/* The arguments of an edge's first rule that allows, or NULL for an edge that is refused. */
static const char *const *allowed_words(const json_t *edge) {
    const json_t *rule = json_array_get(field(edge, "invocation_policy.allow"), 0);
    strings words = list_field(rule, "argv.exact");
    push_strings(&words, list_field(rule, "argv.prefix").items);
    if (!words.count)
        push_string(&words, "--version");
    return rule ? words.items : NULL;
}

/* A controlled command cannot be made to call another at will, so Nono is asked about each pair. */
static bool check_edges(const plan *launch, json_t *commands) {
    strings callers = {0};
    push_string(&callers, "session");
    const char *name;
    json_t *command;
    json_object_foreach (commands, name, command)
        push_string(&callers, name);
    bool held = true;
    json_object_foreach (commands, name, command)
        EACH (caller, callers.items) {
            const char *const *words =
                allowed_words(json_object_get(field(command, "from"), caller));
            if (!equal(caller, name))
                held &= report(nono_permits(launch, caller, name,
                                            words ? words : WORDS("--version")) == (words != NULL),
                               format("by Nono's account, the edge %s -> %s is %s", caller, name,
                                      words ? "allowed" : "refused"));
        }
    return held;
}

bool try_claims(const request *asked, const json_t *record) {
    plan launch = make_plan(asked, record);
    require_kernel();
    const json_t *profile = json_loads(proven_profile(&launch), 0, NULL);
    report(true, "the profile is flat, with one state namespace, one worktree grant, one temporary "
                 "directory, one provider route, no other write grant and no overlap");
    open_run(&launch);
    find_protected(&launch, launch.broker ? take_inventory(launch.worktree) : (inventory){0},
                   asked->env_files);
    if (launch.broker)
        write_git_settings(&launch);
    if (has_private_git(&launch) && launch.git.kind != NO_REPOSITORY) {
        launch.git_copy = private_path(&launch, "git");
        make_git_copy(&launch, starting_point(&launch.git));
    }
    if (launch.no_namespaces)
        printf("note  outside files can be seen by stat and changed by chmod, since %s\n",
               launch.no_namespaces);
    json_t *trial = start_stand_ins(&launch, describe_trial(&launch, asked->env_files)),
           *commands = field(profile, "command_policies.commands");
    json_object_set(trial, "commands", commands);

    int port = (int)json_integer_value(field(trial, "port"));
    if (cloud_route(&launch)) {
        printf("note  the real route leads to %s; these tries use a loopback stand-in and a dummy "
               "key\n",
               printable(text_field(cloud_route(&launch), "upstream")));
        json_object_set_new(cloud_route(&launch), "upstream",
                            json_sprintf("http://127.0.0.1:%d", port));
        launch.key = private_path(&launch, "key");
    }
    /* Every way out leads to the stand-in, so nothing leaves the machine. */
    destinations targets = destinations_of(&launch);
    for (size_t i = 1; i < targets.count; i++)
        targets.items[i] = (destination){"127.0.0.1", port + 1};
    int status =
        run_confined(&launch, write_profile(&launch), targets,
                     WORDS(text_field(record, "node.path"), script_path(launch.store, "probe.mjs")),
                     json_dumps(trial, 0), PROBE_SECONDS);
    if (status == STOPPED_BY_SIGNAL)
        refuse("stopped by a signal");
    /* A status of its own, so that a Nono that runs nothing and exits 0 proves nothing. */
    enum { EVERY_CLAIM_HELD = 42 };
    return (!commands || check_edges(&launch, commands)) && status == EVERY_CLAIM_HELD;
}

static void require_approval(const request *asked) {
    if (!asked->live || !equal(asked->approve, asked->provider))
        refuse("a live check spends money with your real key; ask for it with --live --approve %s",
               asked->provider ? asked->provider : "PROVIDER");
    if (getenv("CI"))
        refuse("a live check uses a real key, so it is never run where CI is set");
}

/* One short turn of the real agent, in an empty folder, so that nothing of the user's is sent. */
static bool try_live(const request *asked, const json_t *record) {
    request turn = {.agent = asked->agent,
                    .provider = asked->provider,
                    .core = asked->core,
                    .model = asked->model,
                    .worktree = make_temp_folder(),
                    .max_time = format("%ds", PROBE_SECONDS),
                    .seconds = PROBE_SECONDS};
    plan launch = make_plan(&turn, record);
    int status = run_agent(&turn, launch, "Reply with the one word: ready");
    EACH (path, WORDS(launch.state, format("%s.lock", launch.state), journals_folder(launch.state)))
        remove_tree(path);
    return report(status == 0, format("%s answers over the real route", asked->provider));
}

int run_prove(const request *asked) {
    if (asked->live || asked->approve)
        require_approval(asked);
    const json_t *record = require_active(find_agent(asked->agent));
    plan launch = make_plan(asked, record);
    if (asked->live)
        require_key(&launch);
    become_keeper(false);
    if (try_claims(asked, record) && (!asked->live || try_live(asked, record)))
        return EXIT_SUCCESS;
    fflush(stdout);
    say("the sandbox does not hold every claim; do not run an agent in it");
    return EXIT_FAILURE;
}
