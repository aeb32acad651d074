/* config/pi-package-lock.json pins what runs; config/pi-npm-lock.json is npm's own lockfile. */
#include "compiler/check/launch/inputs.h"
#include <string.h>

enum { SHA256_DIGITS = 64 };

static void check_digest(const node *object) {
    const node *digest = required_member(object, "sha256", NODE_STRING);
    if (digest &&
        (strlen(digest->text) != SHA256_DIGITS || !spelled_with(digest->text, "0123456789abcdef")))
        error_at(digest, "a SHA-256 is %d lower-case hex digits", SHA256_DIGITS);
}

static void check_pin(const node *root) {
    const node *pi =
        section(root, "pi", true, WORDS("package", "version", "entrypoint", "files", "sha256"));
    required_member(pi, "package", NODE_STRING);
    required_member(pi, "version", NODE_STRING);
    check_digest(pi);
    const node *entrypoint = required_member(pi, "entrypoint", NODE_STRING);
    const node *files = string_list(pi, "files", true);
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
    required_member(required_member(packages, "", NODE_OBJECT), "dependencies", NODE_OBJECT);
    FOR_EACH (package, packages)
        if (*package->key->text)
            required_member(expect(package, NODE_OBJECT), "integrity", NODE_STRING);
}

void check_launch_config(const node *root, const char *name) {
    if (strcmp(name, "pi-npm-lock") == 0) {
        check_npm_lockfile(root);
    } else if (strcmp(name, "pi-package-lock") != 0) {
        error_at(root, "config/ holds only pi-package-lock.json and pi-npm-lock.json");
    } else if (check_version(root)) {
        check_keys(root, WORDS("version", "pi", "legacy"));
        check_pin(root);
        check_legacy(root);
    }
}
