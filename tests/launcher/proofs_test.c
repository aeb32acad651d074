/* Each proof holds on the profile that the launcher writes, and fails on one that is changed. */
#include "base/files.h"
#include "launcher/inputs.h"
#include "launcher/plan.h"
#include "support/unit.h"
#include <string.h>

const launch_input *own_inputs(void) {
    static const launch_input none[] = {{0}};
    return none;
}

static json_t *shipped(const char *name) {
    return json_load_file(format("policy-src/profiles/%s.json", name), 0, NULL);
}

static plan plan_for(const char *provider) {
    static agent plain = {.name = "plain"};
    plain.pin = json_pack("{ss}", "entrypoint", "plain/start");
    return (plan){.agent = &plain,
                  .provider = provider,
                  .core = shipped("cores/agent-core"),
                  .network = field(shipped(format("providers/%s", provider)), "network"),
                  .record = json_pack("{s{ss}s{ss}}", "node", "path", "/x/node/bin/node", "nono",
                                      "proxy_mediation", "off"),
                  .key = "/x/keys/key",
                  .worktree = "/x/home/project",
                  .state = "/x/state/one",
                  .run_state = "/x/state/one/run",
                  .run_folder = "/x/run",
                  .temp = "/x/run/tmp",
                  .git = {LINKED_WORKTREE, "/x/main/.git/worktrees/project", "/x/main/.git"},
                  .home = "/x/home",
                  .store = "/x/data/store",
                  .data_root = "/x/data",
                  .state_root = "/x/state",
                  .keys = "/x/keys"};
}

typedef struct {
    const char *object, *key; /* the object is a dotted path, or NULL for the profile */
    const char *value;        /* JSON, with ' for "; NULL removes the key */
    const char *fault;
} change;

static void assert_fault(const char *profile, const plan *launch, const char *expected) {
    const char *fault = disprove(profile, launch);
    if (!fault || !strstr(fault, expected))
        fail_msg("expected \"%s\", got \"%s\"", expected, fault ? fault : "no fault");
}

static void assert_each_fails(const plan *launch, const change *changes) {
    const char *fault = disprove(materialize(launch), launch);
    assert_string_equal(fault ? fault : "", "");
    for (const change *row = changes; row->key; row++) {
        json_t *profile = json_loads(materialize(launch), 0, NULL);
        json_t *object = row->object ? field(profile, row->object) : profile;
        char *value = format("%s", row->value ? row->value : "");
        for (char *quote; (quote = strchr(value, '\''));)
            *quote = '"';
        assert_int_equal(0, row->value ? json_object_set(object, row->key,
                                                         json_loads(value, JSON_DECODE_ANY, NULL))
                                       : json_object_del(object, row->key));
        assert_fault(json_dumps(profile, 0), launch, row->fault);
    }
}

#define GRANTS "'/x/home/project', '/x/state/one', '/x/run/tmp'"

static void grants(void **state) {
    (void)state;
    plan launch = plan_for("lmstudio");
    assert_fault("{\"meta\": 1, \"meta\": 2}", &launch, "strict JSON");
    assert_each_fails(
        &launch,
        (const change[]){
            {NULL, "extends", "'default'", "one flat profile"},
            {NULL, "command_policies", "{}", "one flat profile"},
            {"environment", "allow_vars", NULL, "one flat profile"},
            {"filesystem", "read", "['/x/a*']", "one flat profile"},
            {"filesystem", "read", "['/x/a/../keys']", "one flat profile"},
            {"filesystem", "read", "[{'path': '/x/a'}]", "one flat profile"},
            {"filesystem", "allow", "['/x/home/project', '/x/run/tmp']", "one state namespace"},
            {"environment.set_vars", "HOME", "'/x/home'", "one state namespace"},
            {"filesystem", "allow", "[" GRANTS ", '/x/home/project']", "one worktree grant"},
            {"workdir", "access", "'readwrite'", "one worktree grant"},
            {"filesystem", "allow", "['/x/home/project', '/x/state/one']",
             "one temporary directory"},
            {"environment.set_vars", "TMPDIR", "'/tmp'", "one temporary directory"},
            {"network", "block", "false", "one provider route"},
            {"network", "connect_port", "[1234, 443]", "one provider route"},
            {"network", "open_port", "[1234]", "one provider route"},
            {"linux", "af_unix_mediation", "'off'", "one provider route"},
            {"filesystem", "allow", "[" GRANTS ", '/x/state/two']", "no other write"},
            {"filesystem", "write", "['/x/other']", "no other write"},
            {"filesystem", "allow_file", "['/dev/null', '/dev/tty']", "no other write"},
            {"groups", "exclude", "[]", "no other write"},
            {"groups", "include", "['user_caches_linux']", "no other write"},
            {"filesystem", "read_file", "['/x/keys/key']", "no overlap"},
            {"filesystem", "read", "['/x/run']", "no overlap"},
            {"filesystem", "read", "['/x/state']", "no overlap"},
            {"filesystem", "read", "['/x/home/.ssh']", "no overlap"},
            {0}});
}

static void overlaps(void **state) {
    (void)state;
    EACH (worktree, WORDS("/x/data/store/a", "/x/state/two", "/x/run/tmp/a", "/x/keys", "/x")) {
        plan launch = plan_for("lmstudio");
        launch.worktree = worktree;
        assert_fault(materialize(&launch), &launch, "no overlap");
    }
    plan launch = plan_for("lmstudio");
    launch.worktree = "/x/keys-and-more";
    assert_null(disprove(materialize(&launch), &launch));
}

#define ROUTE "network.custom_credentials.openai"

static void cloud_routes(void **state) {
    (void)state;
    plan launch = plan_for("openai");
    assert_each_fails(
        &launch,
        (const change[]){
            {"network", "allow_domain", "[]", "allow_domain"},
            {"network", "allow_domain", "['api.openai.com', 'example.invalid']", "allow_domain"},
            {"network", "credentials", "['openai', 'github']", "credential routes"},
            {"network.custom_credentials", "second", "{}", "credential routes"},
            {"network", "connect_port", "[443]", "connect_port"},
            {ROUTE, "credential_key", "'env://KEY'", "another key"},
            {ROUTE, "upstream", "'https://example.invalid'", "not the reviewed one"},
            {ROUTE, "endpoint_policy", NULL, "not the reviewed one"},
            {"linux", "af_unix_mediation", "'pathname'", "af_unix_mediation"},
            {0}});
}

#define GIT "command_policies.commands.system-git"

static void controlled_commands(void **state) {
    (void)state;
    plan launch = plan_for("lmstudio");
    launch.broker = shipped("brokers/dev");
    launch.no_namespaces = "they are off";
    assert_each_fails(
        &launch,
        (const change[]){
            {GIT, "executable", "'/x/absent'", "uncontrolled"},
            {GIT, "executable", NULL, "uncontrolled"},
            {GIT ".from.git.invocation_policy", "default", "'allow'", "not deny"},
            {GIT ".from.git.sandbox", "fs_write", "['/x/home/project/.git']", "with a link"},
            {GIT ".from.git.sandbox", "fs_write", "['/x/data']", "own folders"},
            {GIT ".from.git.sandbox", "fs_read", "['/x/keys']", "stay out"},
            {"command_policies", "executable_dirs", "['/x/home/project/bin']", "in the worktree"},
            {"command_policies", "executable_dirs", "['/tmp']", "others can write"},
            {0}});
    launch.worktree = "/usr/bin";
    assert_fault(materialize(&launch), &launch, "writable by the agent");
}

static void private_loopback_and_registries(void **state) {
    (void)state;
    plan launch = plan_for("lmstudio");
    launch.broker = json_object();
    json_object_set_new(field(launch.record, "nono"), "isolates", json_true());
    assert_each_fails(
        &launch,
        (const change[]){{"linux", "isolate", NULL, "loopback is shared"},
                         {"network", "block", "false", "not blocked"},
                         {"filesystem", "unix_socket", "['/run/docker.sock']", "is open"},
                         {"filesystem", "unix_socket_subtree_bind", "['/run']", "are open"},
                         {0}});
    push_string(&launch.registry_hosts, "pypi.org");
    assert_each_fails(
        &launch,
        (const change[]){{"network", "allow_domain", "[]", "allow_domain"},
                         {"network", "allow_domain", "['pypi.org']", "GET alone"},
                         {"network", "allow_domain",
                          "[{'domain': 'pypi.org', 'endpoints': [{'method': '*', 'path': '/**'}]}]",
                          "GET alone"},
                         {0}});
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(grants), cmocka_unit_test(overlaps), cmocka_unit_test(cloud_routes),
        cmocka_unit_test(controlled_commands), cmocka_unit_test(private_loopback_and_registries)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
