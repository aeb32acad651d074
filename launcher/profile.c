/* Writes one core, one provider's route, one agent, at most one broker and any registries as one
 * flat Nono profile. Nothing here is trusted: proofs.c reads the bytes again. */
#include "base/files.h"
#include "launcher/git_copy.h"
#include "launcher/invocation.h"
#include "launcher/places.h"
#include "launcher/plan.h"
#include "launcher/repository.h"
#include "launcher/store.h"
#include "store/launched.h"
#include <glob.h>
#include <stdint.h>
#include <string.h>

static void set_text(json_t *object, const char *key, const char *text) {
    json_object_set_new(object, key, json_string_nocheck(text));
}

static void push_new(strings *words, const char *word) {
    if (!is_among(word, words->items))
        push_string(words, word);
}

/* The core's own paths. Nono would skip a missing one in silence. */
static strings core_paths(const plan *launch, const char *key) {
    strings paths = {0};
    EACH (written, list_field(launch->core, key).items) {
        const char *path = resolved_path(with_home(written));
        if (!entry_exists(path) && !equal(key, "filesystem.deny"))
            refuse("the core names %s, which does not exist; correct it and run `policyc build`",
                   path);
        push_new(&paths, path);
    }
    return paths;
}

static const char *node_folder(const plan *launch) {
    return parent_folder(text_field(launch->record, "node.path"));
}

/* The folders that a broker's patterns match. $TOOLCHAIN stands for each that the core reads. */
static strings matching_folders(const plan *launch, const char *key) {
    strings folders = {0}, node = {0}, none = {0};
    push_string(&node, parent_folder(node_folder(launch)));
    push_string(&none, "");
    EACH (pattern, list_field(launch->broker, key).items) {
        const char *rest = pattern + strcspn(pattern, "/");
        strings roots = starts_with(pattern, "$TOOLCHAIN") ? core_paths(launch, "filesystem.read")
                        : starts_with(pattern, "$NODE")    ? node
                                                           : none;
        EACH (root, roots.items) {
            glob_t found;
            if (glob(format("%s%s", root, rest), 0, NULL, &found) != 0)
                continue;
            for (size_t i = 0; i < found.gl_pathc; i++)
                if (is_folder(found.gl_pathv[i]))
                    push_new(&folders, resolved_path(found.gl_pathv[i]));
            globfree(&found);
        }
    }
    return folders;
}

strings search_path(const plan *launch) {
    strings folders = {0};
    if (launch->broker) {
        EACH (toolchain, core_paths(launch, "filesystem.read").items) {
            const char *bin =
                ends_with(toolchain, "/bin") ? toolchain : join_path(toolchain, "bin");
            if (is_folder(bin))
                push_new(&folders, bin);
        }
        if (!equal(node_folder(launch), "/usr/bin"))
            push_new(&folders, node_folder(launch));
        push_new(&folders, "/usr/local/bin");
    }
    push_new(&folders, "/usr/bin");
    push_new(&folders, "/bin");
    return folders;
}

static json_t *filesystem(const plan *launch) {
    strings folders = core_paths(launch, "filesystem.read");
    push_strings(&folders, WORDS(launch->store, join_path(launch->run_folder, "bin")));
    push_strings(&folders, matching_folders(launch, "filesystem.read").items);
    if (has_private_git(launch) && launch->git.kind != NO_REPOSITORY)
        push_strings(&folders, WORDS(borrowed_objects(launch), submodules_folder(launch)));

    strings files = core_paths(launch, "filesystem.read_file");
    push_string(&files, text_field(launch->record, "node.path"));
    push_strings(&files, list_field(launch->record, "node.libraries").items);
    strings optional = list_field(launch->broker, "filesystem.read_file");
    /* Not the broker's to list: pip dies without the first, and bash complains of the second. */
    if (launch->broker)
        push_strings(&optional, WORDS("/etc/debian_version", "/etc/bash.bashrc"));
    EACH (file, optional.items)
        if (path_exists(file))
            push_new(&files, resolved_path(file));

    /* Landlock cannot deny, but Nono aborts if any grant lies above a denied path. */
    strings denied = {0}, closed = core_paths(launch, "filesystem.deny");
    push_strings(&closed, WORDS(launch->keys, in_run(launch, "private")));
    EACH (path, closed.items) /* the machine's /tmp is not the one that is granted */
        if (!is_inside(path, launch->temp) || is_inside(path, launch->worktree))
            push_string(&denied, path);

    json_t *grants =
        json_pack("{sososososo}", "allow",
                  json_list(WORDS(launch->worktree, launch->state, launch->temp,
                                  has_private_system(launch) ? "/dev/shm" : NULL, "/dev/pts")),
                  "allow_file", json_list(WORDS("/dev/null")), "read", json_list(folders.items),
                  "read_file", json_list(files.items), "deny", json_list(denied.items));
    bool relayed = has_private_loopback(launch) && !cloud_route(launch);
    json_object_set_new(
        grants, "unix_socket",
        json_list(WORDS(in_run(launch, LAUNCHED_GRANTS), relayed ? model_socket(launch) : NULL)));
    if (has_private_loopback(launch))
        json_object_set_new(grants, "unix_socket_subtree_bind",
                            json_list(WORDS(launch->worktree, launch->temp)));
    return grants;
}

/* Without the launcher's relay, only this keeps Nono's proxy from the host's other ports. */
static json_t *other_ports(destination upstream) {
    json_t *ports = json_array();
    for (int port = 1; port <= UINT16_MAX; port++)
        if (port != upstream.port)
            json_array_append_new(ports, json_sprintf("%s:%d", upstream.host, port));
    return ports;
}

static json_t *network(const plan *launch) {
    json_t *route = json_deep_copy(cloud_route(launch)), *hosts = json_array();
    if (!route && !has_private_loopback(launch))
        return json_pack("{sbsO}", "block", true, "connect_port",
                         field(launch->network, "connect_port"));
    /* The fragment's empty allow_domain must not be copied: to Nono it means every host. */
    destination upstream = destinations_of(launch).items[0];
    if (route)
        json_array_append_new(hosts, json_string(upstream.host));
    EACH (host, launch->registry_hosts.items)
        json_array_append_new(hosts, json_pack("{sss[{ssss}]}", "domain", host, "endpoints",
                                               "method", "GET", "path", "/**"));
    if (!json_array_size(hosts))
        return json_pack("{sb}", "block", true);
    if (!route)
        return json_pack("{sbso}", "block", false, "allow_domain", hosts);
    set_text(route, "credential_key", format("file://%s", key_for_nono(launch)));
    return json_pack("{sbsos[s]s{so}so*}", "block", false, "allow_domain", hosts, "credentials",
                     launch->provider, "custom_credentials", launch->provider, route, "deny_domain",
                     lists_closed_ports(launch) ? other_ports(upstream) : NULL);
}

/* What inside.c and the scripts of adapters/ need to know. */
static const char *extension_settings(const plan *launch) {
    const json_t *route = cloud_route(launch);
    const json_t *endpoint = json_array_get(field(route, "endpoint_policy.allow"), 0);
    json_t *settings =
        json_pack("{ss sO* ss* ss* sb sb}", "provider", launch->provider, "port",
                  json_array_get(field(launch->network, "connect_port"), 0), "keyVariable",
                  text_field(route, "env_var"), "endpoint", text_field(endpoint, "path"),
                  "controlled", controls_commands(launch), "paced",
                  json_is_true(field(launch->record, "nono.rate_limited")));
    if (has_private_loopback(launch)) {
        set_text(settings, "socket", model_socket(launch));
        json_object_set_new(settings, "registries", json_list(launch->registry_hosts.items));
    }
    return json_dumps(settings, JSON_COMPACT | JSON_SORT_KEYS);
}

static json_t *variables(const plan *launch) {
    json_t *set = json_object(), *value;
    const char *name;
    json_object_foreach (field(launch->core, "environment.set_vars"), name, value)
        set_text(set, name, with_home(json_string_value(value)));
    add_agent_variables(launch, set);
    set_text(set, "HOME", launch->run_state);
    set_text(set, "TMPDIR", launch->temp);
    /* Node would run a cached copy of code in place of the verified file. */
    set_text(set, "NODE_DISABLE_COMPILE_CACHE", "1");
    set_text(set, "NODE_NO_WARNINGS", "1");
    /* Node dies if it may not read its openssl.cnf, which lies wherever its builder put it. */
    set_text(set, "OPENSSL_CONF", "/dev/null");
    set_text(set, "POLICY_LAUNCH", extension_settings(launch));
    set_text(set, "POLICY_LAUNCH_GUARD", in_run(launch, LAUNCHED_GUARD));
    set_text(set, "POLICY_LAUNCH_UNUSABLE", unusable_advice(launch));
    set_text(set, "POLICY_LAUNCH_STATE", launch->state);
    if (launch->broker)
        set_text(set, "SHELL", "/bin/bash");
    if (has_private_loopback(launch))
        set_text(
            set, "NODE_OPTIONS",
            format("--require \"%s\"", config_quoted(script_path(launch->store, "preload.cjs"))));
    if (has_private_git(launch))
        set_text(set, "GIT_CONFIG_NOSYSTEM", "1");
    return set;
}

/* A placeholder ends its string or a component, and what replaces it is not read again. */
static const char *expand(const char *text, const plan *launch) {
    const char *const meanings[][2] = {
        {"$WORKTREE", launch->worktree},
        {"$TMPDIR", launch->temp},
        {"$LAUNCHER", own_executable()},
        {"$GIT_DIR", launch->git.git_folder},
        {"$GIT_HISTORY", launch->git.history},
        {"$GIT_SETTINGS", join_path(launch->run_folder, "settings")}};
    const char *dollar = strchr(text, '$');
    for (size_t i = 0; dollar && i < COUNT_OF(meanings); i++)
        if (is_inside(dollar, meanings[i][0]))
            return format("%.*s%s%s", (int)(dollar - text), text, meanings[i][1],
                          dollar + strlen(meanings[i][0]));
    return text;
}

static void expand_all(json_t *value, const plan *launch) {
    size_t i;
    const char *key;
    json_t *item;
    if (json_is_string(value))
        json_string_set_nocheck(value, expand(json_string_value(value), launch));
    json_array_foreach (value, i, item)
        expand_all(item, launch);
    json_object_foreach (value, key, item)
        expand_all(item, launch);
}

static json_t *command_policies(const plan *launch) {
    json_t *commands = json_deep_copy(field(launch->broker, "command_policies.commands"));
    expand_all(commands, launch);
    strings folders = matching_folders(launch, "command_policies.executable_dirs");
    push_strings(&folders, WORDS(in_run(launch, "bin"),
                                 parent_folder(entrypoint(launch->agent, launch->store))));
    EACH (helpers, WORDS("/usr/lib/git-core", "/usr/libexec/git-core"))
        if (has_private_git(launch) && is_folder(helpers))
            push_string(&folders, helpers);
    return json_pack("{soso}", "commands", commands, "executable_dirs", json_list(folders.items));
}

const char *materialize(const plan *launch) {
    json_t *profile = json_deep_copy(launch->core);
    json_object_set_new(
        profile, "meta",
        json_pack("{ssss}", "name", format("launch-%s", launch->provider), "version", "1"));
    json_object_set_new(profile, "filesystem", filesystem(launch));
    json_object_set_new(profile, "network", network(launch));
    json_object_set_new(field(profile, "environment"), "set_vars", variables(launch));
    if (json_is_false(field(profile, "network.block")))
        set_text(field(profile, "linux"), "af_unix_mediation",
                 text_field(launch->record, "nono.proxy_mediation"));
    if (has_private_loopback(launch))
        json_object_set_new(field(profile, "linux"), "isolate",
                            json_pack("{sbsb}", "network", true, "loopback", true));
    if (controls_commands(launch))
        json_object_set_new(profile, "command_policies", command_policies(launch));
    const char *text = json_dumps(profile, JSON_INDENT(2) | JSON_SORT_KEYS);
    if (!text)
        refuse("a path in the profile is not UTF-8; rename it");
    return format("%s\n", text);
}
