/* config/AGENT-package-lock.json pins what runs; AGENT-npm-lock.json is npm's own lockfile. */
#include "compiler/check/launch/inputs.h"
#include <string.h>

enum { SHA256_DIGITS = 64 };

static void check_digest(const node *object) {
    const node *digest = required_member(object, "sha256", NODE_STRING);
    if (digest &&
        (strlen(digest->text) != SHA256_DIGITS || !spelled_with(digest->text, "0123456789abcdef")))
        error_at(digest, "a SHA-256 is %d lower-case hex digits", SHA256_DIGITS);
}

static void check_pin(const node *root, const char *key) {
    const node *pin =
        section(root, key, true, WORDS("package", "version", "entrypoint", "files", "sha256"));
    required_member(pin, "package", NODE_STRING);
    required_member(pin, "version", NODE_STRING);
    check_digest(pin);
    const node *entrypoint = required_member(pin, "entrypoint", NODE_STRING);
    const node *files = string_list(pin, "files", true);
    bool pinned = !files;
    FOR_EACH (file, files) {
        if (!*file->text || strchr("/.", *file->text) || strstr(file->text, ".."))
            error_at(file, "this must be a path below node_modules");
        pinned |=
            entrypoint && starts_with(format("%s/", entrypoint->text), format("%s/", file->text));
    }
    if (entrypoint && (!pinned || strstr(entrypoint->text, "..")))
        error_at(entrypoint, "the entrypoint must be among the pinned \"files\"");
}

static void check_legacy(const node *root) {
    const node *sources = optional_member(root, "legacy", NODE_ARRAY);
    FOR_EACH (item, sources) {
        const node *entry = expect(item, NODE_OBJECT);
        check_keys(entry, WORDS("path", "sha256", "blockers"));
        check_path(required_member(entry, "path", NODE_STRING), WORDS("~", "$HOME"), false);
        check_digest(entry);
        const node *blockers = optional_member(entry, "blockers", NODE_ARRAY);
        FOR_EACH (blocker, blockers)
            expect_choice(blocker, "blocker",
                          WORDS("no-managed-install", "unmanaged-source-active"));
    }
}

static void check_npm_lockfile(const node *root) {
    const node *packages = required_member(root, "packages", NODE_OBJECT);
    const node *own = required_member(packages, "", NODE_OBJECT);
    if (!member(own, "optionalDependencies"))
        required_member(own, "dependencies", NODE_OBJECT);
    FOR_EACH (package, packages)
        if (*package->key->text)
            required_member(expect(package, NODE_OBJECT), "integrity", NODE_STRING);
}

/* A pin is named for the agent, or for the agent and a processor, as "codex-x86_64". */
static void check_package_lock(const node *root, const char *agent) {
    strings keys = {0};
    push_strings(&keys, WORDS(agent, format("%s-x86_64", agent), format("%s-aarch64", agent)));
    bool pinned = false;
    EACH (key, keys.items)
        if (member(root, key)) {
            check_pin(root, key);
            pinned = true;
        }
    if (!pinned)
        required_member(root, agent, NODE_OBJECT);
    push_strings(&keys, WORDS("version", "legacy"));
    check_keys(root, keys.items);
    check_legacy(root);
}

void check_launch_config(const node *root, const char *name) {
    const char *suffix = "-package-lock";
    if (ends_with(name, "-npm-lock"))
        check_npm_lockfile(root);
    else if (!ends_with(name, suffix))
        error_at(root, "config/ holds only AGENT-package-lock.json and AGENT-npm-lock.json");
    else if (check_version(root))
        check_package_lock(root, copy_text(name, strlen(name) - strlen(suffix)));
}
