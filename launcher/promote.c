/* promote, rollback and status. promotion.h explains why each can be killed at any point. */
#include "base/child.h"
#include "base/files.h"
#include "launcher/keeper.h"
#include "launcher/places.h"
#include "launcher/promotion.h"
#include "launcher/sandbox.h"
#include "launcher/store.h"
#include "launcher/subcommands.h"
#include "launcher/unmanaged.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { NODE_MAJOR = 22, NODE_MINOR = 19 };

typedef struct {
    const char *series;
    const char *proxy_mediation; /* the af_unix_mediation that closes both sockets and addresses */
    bool rate_limited;
} nono_release;

static const nono_release tested_releases[] = {{"0.74.", "off", true},
                                               {"0.81.", "pathname", false}};

/* Node is asked for its own path, since what PATH has may be a version manager's shim. */
static json_t *record_node(void) {
    const char *found = find_on_path("node");
    if (!found)
        refuse("node is not on PATH; install Node %d.%d or later", NODE_MAJOR, NODE_MINOR);
    buffer said = {0};
    run_child(&(child){
        .argv = WORDS(found, "-p",
                      "JSON.stringify({path: process.execPath, version: process.versions.node, "
                      "objects: process.report.getReport().sharedObjects})"),
        .folder = "/",
        .output = &said});
    const json_t *facts = json_loads(said.bytes, 0, NULL);
    const char *version = text_field(facts, "version"), *path = text_field(facts, "path");
    if (!version || !path)
        refuse("%s does not answer as Node does; install Node %d", found, NODE_MAJOR);
    char *rest;
    long major = strtol(version, &rest, 10), minor = *rest ? strtol(rest + 1, NULL, 10) : 0;
    if (major < NODE_MAJOR || (major == NODE_MAJOR && minor < NODE_MINOR))
        refuse("%s is Node %s, and Pi needs %d.%d or later; put a newer one first on PATH", found,
               version, NODE_MAJOR, NODE_MINOR);

    strings libraries = {0};
    EACH (object, list_field(facts, "objects").items)
        if (object[0] == '/' && !is_inside(resolved_path(object), "/usr/lib"))
            push_string(&libraries, resolved_path(object));
    json_t *node = program_record(resolved_path(path));
    json_object_set_new(node, "version", json_string(version));
    json_object_set_new(node, "libraries", json_list(libraries.items));
    return node;
}

static void set_behaviour(json_t *nono, nono_release release) {
    json_object_set_new(nono, "proxy_mediation", json_string(release.proxy_mediation));
    json_object_set_new(nono, "rate_limited", json_boolean(release.rate_limited));
}

static json_t *record_nono(bool accept_untested) {
    const char *found = find_on_path("nono");
    const char *cure = "install 0.81 with `cargo install nono-cli --version 0.81.0`";
    if (!found)
        refuse("nono is not on PATH; %s", cure);
    buffer said = {0};
    int status =
        run_child(&(child){.argv = WORDS(found, "--version"),
                           .environment = WORDS("PATH=/usr/bin:/bin", "NONO_NO_UPDATE_CHECK=1"),
                           .folder = "/",
                           .output = &said});
    char version[32];
    if (status != 0 || sscanf(said.bytes, "nono %31[0-9A-Za-z.+-]", version) != 1)
        refuse("%s does not answer as Nono does; %s", found, cure);
    json_t *nono = program_record(resolved_path(found));
    json_object_set_new(nono, "version", json_string(version));
    for (size_t i = 0; i < COUNT_OF(tested_releases); i++)
        if (starts_with(version, tested_releases[i].series)) {
            set_behaviour(nono, tested_releases[i]);
            return nono;
        }
    if (!accept_untested)
        refuse("%s is Nono %s, and only 0.74 and 0.81 are tested; %s, or promote with "
               "--untested-nono to accept it if the sandbox proofs pass",
               found, version, cure);
    return nono;
}

static bool proves(const char *provider, const json_t *record) {
    const char *worktree = make_temp_folder();
    return try_claims(&(request){.provider = provider, .worktree = worktree}, record);
}

/* The safe mediation for a proxy route has differed between releases, so both are tried. */
static void try_untested_nono(const json_t *record) {
    json_t *nono = field(record, "nono");
    become_keeper(false);
    EACH (mediation, WORDS("pathname", "off")) {
        say("trying Nono %s with af_unix_mediation \"%s\" for cloud routes",
            text_field(nono, "version"), mediation);
        set_behaviour(nono, (nono_release){NULL, mediation, true});
        if (proves("anthropic", record) && proves("lmstudio", record))
            return;
    }
    refuse("the sandbox proofs fail on Nono %s, so it was not promoted; install 0.74 or 0.81",
           text_field(nono, "version"));
}

int run_promote(const request *asked) {
    require_reviewed_sources();
    json_t *record = json_pack("{siss}", "version", 1, "store", store_name());
    json_object_set_new(record, "nono", record_nono(asked->untested_nono));
    json_object_set_new(record, "node", record_node());

    lock_promotion();
    const json_t *earlier = read_record();
    sweep_stores(text_field(earlier, "store"));
    install_store(asked->from);
    if (!field(record, "nono.proxy_mediation"))
        try_untested_nono(record);

    require_reviewed_sources(); /* again, as the download may have taken minutes */
    json_t *sources = known_sources(earlier), *source;
    json_object_set(record, "sources", sources);
    write_record(record);
    size_t i;
    json_array_foreach (known_sources(NULL), i, source)
        quarantine_source(source);

    require_active();
    sweep_stores(NULL);
    say("active, with Nono %s and Node %s. Next: echo \"fix the tests\" | policy-launch run "
        "--provider lmstudio",
        text_field(record, "nono.version"), text_field(record, "node.version"));
    return EXIT_SUCCESS;
}

int run_rollback(const request *asked) {
    (void)asked;
    lock_promotion();
    bool restored = true;
    size_t i;
    json_t *source;
    json_array_foreach (known_sources(read_record()), i, source)
        restored &= restore_source(source);
    if (!restored)
        refuse("the rollback is not finished; run it again afterwards");
    remove_record();
    say("not active; `policy-launch promote` activates it again");
    return EXIT_SUCCESS;
}

static void print_status_json(const json_t *record, json_t *blockers) {
    strings ids = {0};
    size_t i;
    json_t *blocker;
    json_array_foreach (blockers, i, blocker)
        if (!is_among(text_field(blocker, "id"), ids.items))
            push_string(&ids, text_field(blocker, "id"));
    json_t *status = json_pack("{sisbsososO*sO*}", "version", 1, "active", ids.count == 0,
                               "blockers", json_list(ids.items), "details", blockers, "node",
                               field(record, "node"), "nono", field(record, "nono"));
    if (record)
        json_object_set_new(status, "store", json_string(store_path()));
    puts(json_dumps(status, JSON_INDENT(2)));
}

int run_status(const request *asked) {
    json_t *record = read_record(), *blockers = find_blockers(record), *blocker;
    if (asked->json) {
        print_status_json(record, blockers);
        return EXIT_SUCCESS;
    }
    puts(json_array_size(blockers) ? "not active" : "active");
    size_t i;
    json_array_foreach (blockers, i, blocker)
        printf("  %s: %s\n", text_field(blocker, "id"), text_field(blocker, "detail"));
    if (record)
        printf("  store: %s\n  node:  %s\n  nono:  %s (%s)\n", printable(store_path()),
               printable(text_field(record, "node.path")),
               printable(text_field(record, "nono.path")),
               printable(text_field(record, "nono.version")));
    return EXIT_SUCCESS;
}
