/* A core owns the runtime reads and nothing else: alone, it is valid and closed. */
#include "compiler/check/launch/inputs.h"
#include <string.h>

#define HOME_WORDS WORDS("~", "$HOME")

static void check_groups(const node *root) {
    const node *groups = section(root, "groups", true, WORDS("include", "exclude"));
    const node *included = string_list(groups, "include", true);
    FOR_EACH (group, included)
        if (!is_among(group->text,
                      WORDS("system_read_linux_core", "system_read_macos", "linux_sysfs_read")))
            error_at(group,
                     "the launcher cannot see what the group \"%s\" grants; list its folders "
                     "under \"filesystem\": {\"read\": [...]}",
                     group->text);
    require_listed(included, "system_read_linux_core", "a core owns the runtime reads");

    const node *excluded = string_list(groups, "exclude", true);
    require_listed(excluded, "system_write_linux", "by default Nono makes all of /tmp writable");
    require_listed(excluded, "user_tools", "by default Nono opens parts of ~/.local");
    FOR_EACH (group, excluded)
        if (starts_with(group->text, "deny_") || starts_with(group->text, "system_read_linux"))
            error_at(group, "a core cannot do without the group \"%s\"", group->text);
}

static void check_isolation(const node *root) {
    const char *why = "the sandbox depends on it";
    const node *security = section(root, "security", true,
                                   WORDS("signal_mode", "process_info_mode", "ipc_mode",
                                         "capability_elevation", "wsl2_proxy_policy"));
    require_value(security, "signal_mode", "isolated", why);
    require_value(security, "process_info_mode", "isolated", why);
    require_value(security, "ipc_mode", "shared_memory_only", why);
    require_value(security, "capability_elevation", "false", why);
    require_value(security, "wsl2_proxy_policy", "error", why);
    const node *kernel = section(root, "linux", true, WORDS("sandbox_policy", "af_unix_mediation"));
    require_value(kernel, "sandbox_policy", "auto", why);
    require_value(kernel, "af_unix_mediation", "pathname", "else outside Unix sockets are open");
    require_value(section(root, "workdir", true, WORDS("access")), "access", "none",
                  "the launcher grants the worktree");
    require_value(section(root, "network", true, WORDS("block")), "block", "true",
                  "only a provider opens a route");
}

static void check_filesystem(const node *root) {
    const node *files =
        section(root, "filesystem", true, WORDS("read", "read_file", "deny", "allow_file"));
    for (const char *const *key = WORDS("read", "read_file", "deny"); *key; key++) {
        const node *paths = string_list(files, *key, false);
        FOR_EACH (path, paths)
            check_path(path, HOME_WORDS, false);
    }
    const node *writable = string_list(files, "allow_file", false);
    FOR_EACH (path, writable)
        if (strcmp(path->text, "/dev/null") != 0)
            error_at(path, "a core may make no file writable but /dev/null");
}

static void check_environment(const node *root) {
    const node *environment = section(root, "environment", true, WORDS("allow_vars", "set_vars"));
    const node *allowed = string_list(environment, "allow_vars", true);
    FOR_EACH (name, allowed)
        if (!is_among(name->text, WORDS("PATH", "LANG", "TERM")))
            error_at(name,
                     "nothing of the caller's environment is passed on; give %s a value under "
                     "\"set_vars\"",
                     name->text);
    const node *set = optional_member(environment, "set_vars", NODE_OBJECT);
    check_variables(set,
                    WORDS("HOME", "TMPDIR", "SHELL", "OPENSSL_CONF", "NODE_DISABLE_COMPILE_CACHE"));
    FOR_EACH (value, set)
        if (strchr(value->text + (starts_with(value->text, "$HOME/") ? 1 : 0), '$'))
            error_at(value, "a value may begin with ~/ or $HOME/, and have no other $");
}

void check_core(const node *root, const char *name) {
    (void)name;
    check_keys(root, WORDS("meta", "groups", "security", "linux", "filesystem", "workdir",
                           "network", "environment"));
    check_meta(root);
    check_groups(root);
    check_isolation(root);
    check_filesystem(root);
    check_environment(root);
}
