/* What must hold of the bytes that Nono is given. Nono's own validation looks at no path, and
 * skips or widens much in silence. Each proof returns NULL, or what is wrong. */
#include "base/files.h"
#include "launcher/plan.h"
#include "store/launched.h"
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

const char *path_fault(const char *path) {
    if (strpbrk(path, "$*"))
        return "has $ or * in its path, which Nono would expand";
    if (!equal(printable(path), path))
        return "has a control character, or bytes that are not UTF-8, in its path";
    return equal(resolved_path(path), path) ? NULL
                                            : "is not an absolute path that is free of links";
}

static bool overlap(const char *a, const char *b) {
    return is_inside(a, b) || is_inside(b, a);
}

static const char *stray_key(const json_t *object, const char *const *allowed) {
    const char *key;
    json_t *value;
    json_object_foreach ((json_t *)object, key, value)
        if (!is_among(key, allowed))
            return format("it has the key \"%s\"", key);
    return NULL;
}

static bool is_only(const json_t *object, const char *path, const char *word) {
    strings words = list_field(object, path);
    return words.count == 1 && equal(words.items[0], word);
}

static strings paths_of(const json_t *object, const char *const *keys) {
    strings paths = {0};
    EACH (key, keys)
        push_strings(&paths, list_field(object, key).items);
    return paths;
}

static strings agent_grants(const json_t *profile) {
    return paths_of(profile, WORDS("filesystem.allow", "filesystem.read", "filesystem.read_file"));
}

static const char *prove_flat(const json_t *profile, const plan *launch) {
    const char *stray = stray_key(
        profile, WORDS("meta", "groups", "security", "linux", "filesystem", "workdir", "network",
                       "environment", controls_commands(launch) ? "command_policies" : NULL));
    if (stray)
        return stray;
    if (!json_is_array(field(profile, "environment.allow_vars")))
        return "it lets every variable in";
    EACH (path, agent_grants(profile).items)
        if (path_fault(path))
            return format("%s %s; rename or move it", path, path_fault(path));
    return NULL;
}

static const char *granted_once(const json_t *profile, const char *path) {
    size_t count = 0;
    EACH (grant, list_field(profile, "filesystem.allow").items)
        count += equal(grant, path);
    return count == 1 ? NULL : format("%s is granted %zu times", path, count);
}

static const char *prove_state(const json_t *profile, const plan *launch) {
    const char *home = text_field(profile, "environment.set_vars.HOME");
    if (!home || !is_inside(home, launch->state))
        return format("HOME lies outside %s", launch->state);
    return granted_once(profile, launch->state);
}

static const char *prove_worktree(const json_t *profile, const plan *launch) {
    if (!equal(text_field(profile, "workdir.access"), "none"))
        return "workdir.access is a second grant";
    return granted_once(profile, launch->worktree);
}

static const char *prove_temp(const json_t *profile, const plan *launch) {
    if (!equal(text_field(profile, "environment.set_vars.TMPDIR"), launch->temp))
        return format("TMPDIR is not %s", launch->temp);
    return granted_once(profile, launch->temp);
}

static const char *prove_port_route(const json_t *network, const plan *launch) {
    const json_t *ports = field(network, "connect_port");
    if (!json_is_true(field(network, "block")))
        return "the network is not blocked";
    if (json_array_size(ports) != 1 || !json_equal(ports, field(launch->network, "connect_port")))
        return "its ports are not the provider's one";
    return stray_key(network, WORDS("block", "connect_port"));
}

/* The hosts after the first `skipped`. An empty list would mean every host. */
static const char *prove_registries(const json_t *network, size_t skipped, const plan *launch) {
    const json_t *hosts = field(network, "allow_domain");
    if (json_array_size(hosts) != skipped + launch->registry_hosts.count)
        return "allow_domain is not the upstream's host and the registries' alone";
    const json_t *get = json_loads("[{\"method\": \"GET\", \"path\": \"/**\"}]", 0, NULL);
    for (size_t i = 0; i < launch->registry_hosts.count; i++) {
        const json_t *host = json_array_get(hosts, skipped + i);
        if (!equal(text_field(host, "domain"), launch->registry_hosts.items[i]) ||
            !json_equal(field(host, "endpoints"), get))
            return format("%s is not open to GET alone", launch->registry_hosts.items[i]);
    }
    return NULL;
}

/* The local provider is behind a socket, which prove_sockets() looks at. */
static const char *prove_relayed_route(const json_t *network, const plan *launch) {
    if (!launch->registry_hosts.count && !json_is_true(field(network, "block")))
        return "the network is not blocked";
    const char *fault = prove_registries(network, 0, launch);
    return fault ? fault : stray_key(network, WORDS("block", "allow_domain"));
}

static const char *prove_cloud_route(const json_t *network, const plan *launch) {
    const json_t *routes = field(network, "custom_credentials");
    json_t *route = json_deep_copy(json_object_get(routes, launch->provider));
    if (!route || json_object_size(routes) != 1 ||
        !is_only(network, "credentials", launch->provider))
        return "its credential routes are not the provider's one";
    if (!equal(text_field(route, "credential_key"), format("file://%s", key_for_nono(launch))))
        return "the route reads another key";
    json_object_set(route, "credential_key", field(cloud_route(launch), "credential_key"));
    if (!json_equal(route, cloud_route(launch)) ||
        !equal(text_field(route, "endpoint_policy.default.decision"), "deny"))
        return "the route is not the reviewed one";
    char host[256];
    if (sscanf(text_field(route, "upstream"), "%*[a-z]://%255[^:/]", host) != 1 ||
        !equal(json_string_value(json_array_get(field(network, "allow_domain"), 0)), host))
        return "allow_domain does not begin with the upstream's host";
    if (lists_closed_ports(launch) &&
        json_array_size(field(network, "deny_domain")) != UINT16_MAX - 1)
        return "the upstream's other ports are open";
    const char *fault = prove_registries(network, 1, launch);
    return fault ? fault
                 : stray_key(network, WORDS("block", "allow_domain", "deny_domain", "credentials",
                                            "custom_credentials"));
}

static const char *prove_route(const json_t *profile, const plan *launch) {
    bool proxied = cloud_route(launch) || launch->registry_hosts.count;
    const char *mediation =
        proxied ? text_field(launch->record, "nono.proxy_mediation") : "pathname";
    if (!equal(text_field(profile, "linux.af_unix_mediation"), mediation))
        return "af_unix_mediation leaves a way around the route";
    if (cloud_route(launch))
        return prove_cloud_route(field(profile, "network"), launch);
    return (has_private_loopback(launch) ? prove_relayed_route
                                         : prove_port_route)(field(profile, "network"), launch);
}

static const char *prove_sockets(const json_t *profile, const plan *launch) {
    bool private = has_private_loopback(launch);
    if (json_is_true(field(profile, "linux.isolate.network")) != private)
        return private ? "the loopback is shared with Nono's proxy" : "it isolates the network";
    EACH (folder, list_field(profile, "filesystem.unix_socket_subtree_bind").items)
        if (!private || !is_among(folder, WORDS(launch->worktree, launch->temp)))
            return format("the sockets in %s are open", folder);
    EACH (socket, list_field(profile, "filesystem.unix_socket").items)
        if (!equal(socket, in_run(launch, LAUNCHED_GRANTS)) &&
            (!private || cloud_route(launch) || !equal(socket, model_socket(launch))))
            return format("the socket %s is open", socket);
    return NULL;
}

static const char *prove_no_other_write(const json_t *profile, const plan *launch) {
    EACH (grant, list_field(profile, "filesystem.allow").items)
        if (!is_among(grant, WORDS(launch->worktree, launch->state, launch->temp)) &&
            !(has_private_system(launch) && is_among(grant, WORDS("/dev/shm", "/dev/pts"))))
            return format("%s is writable", grant);
    if (!is_only(profile, "filesystem.allow_file", "/dev/null"))
        return "a file other than /dev/null is writable";
    if (!is_among("system_write_linux", list_field(profile, "groups.exclude").items))
        return "Nono's default group system_write_linux makes /tmp writable";
    EACH (group, list_field(profile, "groups.include").items)
        if (!strstr(group, "_read"))
            return format("the group %s may grant writes", group);
    return stray_key(field(profile, "filesystem"),
                     WORDS("allow", "allow_file", "read", "read_file", "deny", "unix_socket",
                           "unix_socket_subtree_bind"));
}

/* In the sandbox it holds nothing of the machine's folder of that name but other grants. */
static bool is_private_mount(const char *grant, const plan *launch) {
    return has_private_system(launch) && is_among(grant, WORDS("/tmp", "/dev/shm"));
}

/* No grant, for reading or for writing, may touch these. */
static strings secret_places(const plan *launch) {
    strings secrets = {0};
    push_strings(&secrets, WORDS(launch->keys, in_run(launch, "private"), launch->key));
    /* Nono's deny list does not stop a grant that equals a denied folder or lies inside it. */
    EACH (name, WORDS(".ssh", ".gnupg", ".aws", ".azure", ".kube", ".docker", ".config/gcloud",
                      ".password-store", ".pi", ".claude", ".codex"))
        push_string(&secrets, resolved_path(join_path(launch->home, name)));
    return secrets;
}

static const char *secret_fault(const char *grant, strings secrets, const plan *launch) {
    EACH (secret, secrets.items)
        if (overlap(grant, secret) && !is_private_mount(grant, launch))
            return format(
                "%s overlaps %s, which must stay out of the sandbox; grant another folder", grant,
                secret);
    return NULL;
}

static const char *prove_no_overlap(const json_t *profile, const plan *launch) {
    const char *const *apart = WORDS(launch->worktree, launch->state_root, launch->run_folder,
                                     launch->data_root, launch->keys);
    EACH (one, apart)
        EACH (other, one_at + 1)
            if (overlap(one, other))
                return format("%s overlaps %s; choose another worktree, or move the launcher's "
                              "folders with XDG_DATA_HOME, XDG_STATE_HOME and XDG_CONFIG_HOME",
                              one, other);
    if (is_private_mount(launch->worktree, launch))
        return format("the sandbox has its own %s; choose a folder below it", launch->worktree);
    if (is_inside(launch->store, launch->worktree))
        return format("the store, %s, lies in the worktree; move it", launch->store);
    strings secrets = secret_places(launch);
    EACH (grant, agent_grants(profile).items) {
        if (secret_fault(grant, secrets, launch))
            return secret_fault(grant, secrets, launch);
        if (!equal(grant, launch->state) && !is_private_mount(grant, launch) &&
            overlap(grant, launch->state_root))
            return format("%s exposes the state of other worktrees; grant another folder", grant);
    }
    return NULL;
}

static bool agent_can_write(const char *path, const plan *launch) {
    return is_inside(path, launch->worktree) || is_inside(path, launch->state_root) ||
           is_inside(path, in_run(launch, "tmp"));
}

static const char *executable_fault(const char *written, const plan *launch) {
    struct stat status, folder;
    if (!written || written[0] != '/' || stat(written, &status) != 0 || !S_ISREG(status.st_mode) ||
        access(written, X_OK) != 0)
        return "is missing, so Nono would leave the command uncontrolled; install it";
    const char *path = resolved_path(written);
    if (agent_can_write(path, launch) ||
        agent_can_write(resolved_path(parent_folder(written)), launch))
        return "is writable by the agent; move it out of the worktree";
    if (stat(parent_folder(path), &folder) != 0 || (status.st_mode & S_IWOTH) ||
        ((status.st_mode & S_IWGRP) && status.st_gid != getgid()) ||
        (folder.st_mode & (S_IWOTH | S_ISVTX)) == S_IWOTH)
        return "is writable by other users; run `chmod go-w` on it and its folder";
    return NULL;
}

static const char *edge_fault(const json_t *edge, const plan *launch) {
    if (json_is_string(edge))
        return NULL;
    if (!equal(text_field(edge, "invocation_policy.default"), "deny"))
        return "its default is not deny";
    strings secrets = secret_places(launch);
    EACH (grant, paths_of(field(edge, "sandbox"),
                          WORDS("fs_read", "fs_read_file", "fs_write", "fs_write_file"))
                     .items) {
        if (path_fault(grant))
            return format("%s %s", grant, path_fault(grant));
        /* Nono resolves these at each call, so the agent could swap in a link to anywhere. */
        if ((agent_can_write(grant, launch) ||
             (is_inside(grant, launch->temp) && !is_inside(grant, launch->git.history))) &&
            !is_among(grant, WORDS(launch->worktree, launch->temp)))
            return format("the agent could replace its grant %s with a link", grant);
        if (!is_private_mount(grant, launch) &&
            (overlap(grant, launch->data_root) || overlap(grant, launch->state_root)))
            return format("its grant %s overlaps the launcher's own folders", grant);
        if (secret_fault(grant, secrets, launch))
            return secret_fault(grant, secrets, launch);
    }
    return NULL;
}

static const char *prove_commands(const json_t *profile, const plan *launch) {
    const char *name, *caller, *fault;
    json_t *command, *edge;
    json_object_foreach (field(profile, "command_policies.commands"), name, command) {
        const char *executable = text_field(command, "executable");
        if ((fault = executable_fault(executable, launch)))
            return format("the executable of %s, %s, %s", name, executable ? executable : "",
                          fault);
        json_object_foreach (field(command, "from"), caller, edge)
            if ((fault = edge_fault(edge, launch)))
                return format("%s, called by %s: %s", name, caller, fault);
    }
    EACH (folder, list_field(profile, "command_policies.executable_dirs").items) {
        struct stat status;
        if (agent_can_write(folder, launch))
            return format("%s holds trusted programs, so it cannot lie in the worktree", folder);
        if (stat(folder, &status) == 0 && (status.st_mode & (S_IWGRP | S_IWOTH)))
            return format("Nono runs nothing from %s while others can write it; run `chmod go-w` "
                          "on it",
                          folder);
    }
    return NULL;
}

const char *disprove(const char *bytes, const plan *launch) {
    static const struct {
        const char *claim;
        const char *(*prove)(const json_t *profile, const plan *launch);
    } proofs[] = {{"one flat profile", prove_flat},
                  {"one state namespace", prove_state},
                  {"one worktree grant", prove_worktree},
                  {"one temporary directory", prove_temp},
                  {"exactly one provider route", prove_route},
                  {"no outside socket", prove_sockets},
                  {"no other write grant", prove_no_other_write},
                  {"no overlap", prove_no_overlap},
                  {"exact controlled commands", prove_commands}};
    const json_t *profile = json_loads(bytes, JSON_REJECT_DUPLICATES, NULL);
    for (size_t i = 0; i < COUNT_OF(proofs); i++) {
        const char *fault = profile ? proofs[i].prove(profile, launch) : "it is not strict JSON";
        if (fault)
            return format("cannot prove \"%s\": %s", proofs[i].claim, fault);
    }
    return NULL;
}
