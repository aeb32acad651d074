/* promote, rollback and status. promotion.h explains why each can be killed at any point. */
#include "base/child.h"
#include "base/files.h"
#include "launcher/git.h"
#include "launcher/keeper.h"
#include "launcher/namespaces.h"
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
    bool isolates; /* it has linux.isolate */
} nono_release;

static const nono_release tested_releases[] = {{"0.74.", "off", true, false},
                                               {"0.81.", "pathname", false, true}};

#define GET_NODE                                                                                   \
    "install Node 22 with `micromamba install -c conda-forge nodejs=22`, or from nodejs.org"
#define GET_NONO "install 0.81 with `cargo install nono-cli --version 0.81.0`"

/* As complain(), for a function that returns a record. */
#define LACKING(...) (complain(__VA_ARGS__), NULL)

/* Node is asked for its own path, since what PATH has may be a version manager's shim. */
static json_t *record_node(void) {
    const char *found = find_on_path("node");
    if (!found)
        return LACKING("node is not on PATH; " GET_NODE);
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
        return LACKING("%s does not answer as Node does; " GET_NODE, found);
    char *rest;
    long major = strtol(version, &rest, 10), minor = *rest ? strtol(rest + 1, NULL, 10) : 0;
    if (major < NODE_MAJOR || (major == NODE_MAJOR && minor < NODE_MINOR))
        return LACKING("%s is Node %s, and %d.%d or later is needed; " GET_NODE, found, version,
                       NODE_MAJOR, NODE_MINOR);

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
    json_object_set_new(nono, "isolates", json_boolean(release.isolates));
}

static json_t *record_nono(bool accept_untested) {
    const char *found = find_on_path("nono");
    if (!found)
        return LACKING("nono is not on PATH; " GET_NONO);
    buffer said = {0};
    int status =
        run_child(&(child){.argv = WORDS(found, "--version"),
                           .environment = WORDS("PATH=/usr/bin:/bin", "NONO_NO_UPDATE_CHECK=1"),
                           .folder = "/",
                           .output = &said});
    char version[32];
    if (status != 0 || sscanf(said.bytes, "nono %31[0-9A-Za-z.+-]", version) != 1)
        return LACKING("%s does not answer as Nono does; " GET_NONO, found);
    json_t *nono = program_record(resolved_path(found));
    json_object_set_new(nono, "version", json_string(version));
    for (size_t i = 0; i < COUNT_OF(tested_releases); i++)
        if (starts_with(version, tested_releases[i].series)) {
            set_behaviour(nono, tested_releases[i]);
            return nono;
        }
    if (!accept_untested)
        return LACKING("%s is Nono %s, and only 0.74 and 0.81 are tested; " GET_NONO
                       ", or promote with "
                       "--untested-nono to accept it if the sandbox proofs pass",
                       found, version);
    return nono;
}

static bool proves(const agent *chosen, const char *provider, const char *broker,
                   const json_t *record) {
    return try_claims(&(request){.agent = chosen->name,
                                 .provider = provider,
                                 .broker = broker,
                                 .worktree = make_temp_folder()},
                      record);
}

/* The safe mediation for a proxy route has differed between releases, so both are tried. */
static void try_untested_nono(const agent *chosen, const json_t *record) {
    json_t *nono = field(record, "nono");
    strings providers = list_field(chosen->file, "providers");
    if (!providers.count)
        push_strings(&providers, WORDS("anthropic", "lmstudio"));
    become_keeper(false);
    EACH (mediation, WORDS("pathname", "off")) {
        say("trying Nono %s with af_unix_mediation \"%s\" for cloud routes",
            text_field(nono, "version"), mediation);
        /* Both came with 0.81. */
        bool isolates = equal(mediation, "pathname") && nono_knows_isolation(record), held = true;
        set_behaviour(nono, (nono_release){NULL, mediation, true, isolates});
        EACH (provider, providers.items)
            held = held && proves(chosen, provider, NULL, record);
        if (held && (!isolates || proves(chosen, providers.items[0], "dev", record)))
            return;
    }
    refuse("the sandbox proofs fail on Nono %s, so it was not promoted; install 0.74 or 0.81",
           text_field(nono, "version"));
}

/* Takes a cloud provider's key from its usual variable, unless it has a key file. */
static bool provide_key(const char *provider, bool write) {
    const json_t *network = field(reviewed("provider", provider), "network");
    const char *variable =
        text_field(json_object_get(field(network, "custom_credentials"), provider), "env_var");
    const char *path = join_path(keys_folder(), provider), *key = variable ? getenv(variable) : "";
    if (!variable || entry_exists(path))
        return true;
    if (!key || !*key)
        return complain("there is no key for %s; give it with `read -rs %s; export %s`", provider,
                        variable, variable);
    if (!write)
        return true;
    say("saving %s as %s", variable, path);
    return make_folders(keys_folder(), PRIVATE_FOLDER_MODE) &&
           write_file(path, key, strlen(key), PRIVATE_FILE_MODE);
}

/* Names everything that is missing before it refuses. Returns the record of Node and Nono. */
static json_t *survey(const agent *chosen, const request *asked) {
    json_t *nono = record_nono(asked->untested_nono), *node = record_node();
    bool ready = sources_reviewed(chosen) && nono && node;
    if (!asked->from && !find_on_path("npm") && store_fault(chosen, NULL))
        ready = complain("npm is not on PATH; " GET_NODE ", or give --from a folder with %s's "
                         "node_modules",
                         chosen->title);
    if (kernel_fault())
        ready = complain("%s", kernel_fault());
    if (asked->provider)
        ready &= provide_key(asked->provider, false);

    /* An agent with a broker of its own cannot do without these. */
    bool needed = field(chosen->file, "broker");
    const char *no_namespaces = namespace_fault();
    strings lacks = {0};
    if (no_namespaces)
        push_string(&lacks, no_namespaces);
    if (!path_exists(SYSTEM_GIT))
        push_string(&lacks, SYSTEM_GIT " is missing; install it with `sudo apt install git`");
    if (json_is_false(field(nono, "isolates")))
        push_string(&lacks, "Nono 0.74 has no private loopback and no registries; " GET_NONO);
    EACH (lack, lacks.items)
        say("%s%s", needed ? "" : "for all of --broker: ", lack);
    if (!ready || (needed && lacks.count))
        refuse("nothing was promoted or moved");
    return json_pack("{sisoso}", "version", 1, "nono", nono, "node", node);
}

static strings stores_in(const json_t *record) {
    strings names = {0};
    const char *name;
    json_t *installed;
    json_object_foreach (field(record, "agents"), name, installed)
        push_strings(&names, WORDS(text_field(installed, "store")));
    return names;
}

static const char *first_run(const agent *chosen, const request *asked) {
    if (field(chosen->file, "broker"))
        return format("--agent %s", chosen->name);
    return format("--provider %s --broker dev", asked->provider ? asked->provider : "lmstudio");
}

int run_promote(const request *asked) {
    const agent *chosen = find_agent(asked->agent);
    json_t *record = survey(chosen, asked), *agents = json_object();

    lock_promotion();
    const json_t *earlier = read_record();
    strings spared = stores_in(earlier);
    push_string(&spared, store_name(chosen));
    sweep_stores(spared.items);
    install_store(chosen, asked->from);
    json_object_update(agents, field(earlier, "agents"));
    json_object_set_new(
        agents, chosen->name,
        json_pack("{ssss}", "store", store_name(chosen), "seal", store_seal(chosen)));
    json_object_set_new(record, "agents", agents);
    if (!field(record, "nono.proxy_mediation"))
        try_untested_nono(chosen, record);

    if (!sources_reviewed(chosen)) /* again, as the download may have taken minutes */
        refuse("nothing was promoted or moved");
    require(!asked->provider || provide_key(asked->provider, true));
    json_object_set(record, "sources", known_sources(chosen, earlier));
    write_record(record);
    size_t i;
    json_t *source;
    json_array_foreach (known_sources(chosen, NULL), i, source)
        quarantine_source(source);

    require_active(chosen);
    sweep_stores(stores_in(record).items);
    say("%s is active, with Nono %s and Node %s. Next: echo \"fix the tests\" | policy-launch run "
        "%s",
        chosen->title, text_field(record, "nono.version"), text_field(record, "node.version"),
        first_run(chosen, asked));
    return EXIT_SUCCESS;
}

int run_rollback(const request *asked) {
    (void)asked;
    lock_promotion();
    bool restored = true;
    size_t i;
    json_t *source;
    json_array_foreach (known_sources(find_agent(NULL), read_record()), i, source)
        restored &= restore_source(source);
    if (!restored)
        refuse("the rollback is not finished; run it again afterwards");
    remove_record();
    say("not active; `policy-launch promote` activates it again");
    return EXIT_SUCCESS;
}

static void print_status_json(const agent *chosen, const json_t *record, json_t *blockers) {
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
        json_object_set_new(status, "store", json_string(store_path(chosen)));
    puts(json_dumps(status, JSON_INDENT(2)));
}

int run_status(const request *asked) {
    const agent *chosen = find_agent(asked->agent);
    json_t *record = read_record(), *blockers = find_blockers(chosen, record), *blocker;
    if (asked->json) {
        print_status_json(chosen, record, blockers);
        return EXIT_SUCCESS;
    }
    puts(json_array_size(blockers) ? "not active" : "active");
    size_t i;
    json_array_foreach (blockers, i, blocker)
        printf("  %s: %s\n", text_field(blocker, "id"), text_field(blocker, "detail"));
    if (record)
        printf("  store: %s\n  node:  %s\n  nono:  %s (%s)\n", printable(store_path(chosen)),
               printable(text_field(record, "node.path")),
               printable(text_field(record, "nono.path")),
               printable(text_field(record, "nono.version")));
    return EXIT_SUCCESS;
}
