/* Writes one core, one provider's route and at most one broker as one flat Nono profile.
 * Nothing here is trusted: proofs.c reads the bytes again. */
#include "base/files.h"
#include "launcher/places.h"
#include "launcher/plan.h"
#include <glob.h>
#include <string.h>

json_t *cloud_route(const plan *launch) {
    return json_object_get(field(launch->network, "custom_credentials"), launch->provider);
}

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

    strings files = core_paths(launch, "filesystem.read_file");
    push_string(&files, text_field(launch->record, "node.path"));
    push_strings(&files, list_field(launch->record, "node.libraries").items);
    EACH (file, list_field(launch->broker, "filesystem.read_file").items)
        if (entry_exists(file))
            push_new(&files, resolved_path(file));

    /* Landlock cannot deny, but Nono aborts if any grant lies above a denied path. */
    strings denied = core_paths(launch, "filesystem.deny");
    push_strings(&denied, WORDS(launch->keys, join_path(launch->run_folder, "private")));

    return json_pack("{sososososo}", "allow",
                     json_list(WORDS(launch->worktree, launch->state, launch->temp)), "allow_file",
                     json_list(WORDS("/dev/null")), "read", json_list(folders.items), "read_file",
                     json_list(files.items), "deny", json_list(denied.items));
}

static const char *host_of(const char *url) {
    const char *host = strstr(url, "://") + strlen("://");
    return format("%.*s", (int)strcspn(host, ":/"), host);
}

static json_t *network(const plan *launch) {
    json_t *route = cloud_route(launch);
    if (!route)
        return json_pack("{sbsO}", "block", true, "connect_port",
                         field(launch->network, "connect_port"));
    route = json_deep_copy(route);
    set_text(route, "credential_key", format("file://%s", launch->key));
    /* The fragment's empty allow_domain must not be copied: to Nono it means every host. */
    return json_pack("{sbs[s]s[s]s{so}}", "block", false, "allow_domain",
                     host_of(text_field(route, "upstream")), "credentials", launch->provider,
                     "custom_credentials", launch->provider, route);
}

/* What the managed extension needs to know; adapters/launch/managed.mjs describes it. */
static const char *extension_settings(const plan *launch) {
    const json_t *route = cloud_route(launch);
    const json_t *endpoint = json_array_get(field(route, "endpoint_policy.allow"), 0);
    json_t *settings = json_pack("{ss sO* ss* ss* sb sb}", "provider", launch->provider, "port",
                                 json_array_get(field(launch->network, "connect_port"), 0),
                                 "keyVariable", text_field(route, "env_var"), "endpoint",
                                 text_field(endpoint, "path"), "shell", launch->broker != NULL,
                                 "paced", json_is_true(field(launch->record, "nono.rate_limited")));
    return json_dumps(settings, JSON_COMPACT | JSON_SORT_KEYS);
}

static json_t *variables(const plan *launch) {
    json_t *set = json_object(), *value;
    const char *name;
    json_object_foreach (field(launch->core, "environment.set_vars"), name, value)
        set_text(set, name, with_home(json_string_value(value)));
    set_text(set, "HOME", launch->run_state);
    set_text(set, "TMPDIR", launch->temp);
    set_text(set, "PI_CODING_AGENT_DIR", join_path(launch->run_state, ".pi/agent"));
    /* Pi would run a cached copy of its code in place of the verified file. */
    set_text(set, "NODE_DISABLE_COMPILE_CACHE", "1");
    set_text(set, "JITI_FS_CACHE", "false");
    set_text(set, "NODE_NO_WARNINGS", "1");
    /* Node dies if it may not read its openssl.cnf, which lies wherever its builder put it. */
    set_text(set, "OPENSSL_CONF", "/dev/null");
    set_text(set, "POLICY_LAUNCH", extension_settings(launch));
    set_text(set, "POLICY_LAUNCH_GUARD", join_path(launch->run_folder, "bin/policy-guard"));
    set_text(set, "POLICY_LAUNCH_STATE", launch->state);
    if (launch->broker)
        set_text(set, "SHELL", "/bin/bash");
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
    push_string(&folders, join_path(launch->run_folder, "bin"));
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
    if (cloud_route(launch))
        set_text(field(profile, "linux"), "af_unix_mediation",
                 text_field(launch->record, "nono.proxy_mediation"));
    if (launch->broker)
        json_object_set_new(profile, "command_policies", command_policies(launch));
    const char *text = json_dumps(profile, JSON_INDENT(2) | JSON_SORT_KEYS);
    if (!text)
        refuse("a path in the profile is not UTF-8; rename it");
    return format("%s\n", text);
}
