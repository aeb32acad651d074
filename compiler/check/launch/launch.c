/* See launch.h. */
#include "compiler/check/launch/launch.h"
#include "base/files.h"
#include "compiler/check/launch/inputs.h"
#include "compiler/read/read.h"
#include <string.h>

typedef struct {
    const char *kind, *folder;
    void (*check)(const node *root, const char *name);
} input_kind;

static const input_kind kinds[] = {{"core", "profiles/cores", check_core},
                                   {"provider", "profiles/providers", check_provider},
                                   {"broker", "profiles/brokers", check_broker},
                                   {"registry", "profiles/registries", check_registry},
                                   {"agent", "agents", check_agent},
                                   {"config", "config", check_launch_config}};

static const char *const extensions[] = {"guard-client.mjs",   "pi.mjs",
                                         "launch/managed.mjs", "launch/provider.mjs",
                                         "launch/probe.mjs",   "launch/stand-ins.mjs",
                                         "launch/tries.mjs",   "launch/preload.cjs"};

static bool list_inputs(const input_kind *kind, const char *own, const char *shipped,
                        strings *paths) {
    strings defaults = {0};
    if (!list_folder(join_path(own, kind->folder), ".json", paths) ||
        !list_folder(join_path(shipped, kind->folder), ".json", &defaults))
        return false;
    for (size_t i = 0; i < defaults.count; i++)
        if (!path_exists(join_path(join_path(own, kind->folder), base_name(defaults.items[i]))))
            PUSH(*paths, defaults.items[i]);
    return true;
}

static bool compile_input(const input_kind *kind, const char *path, diagnostics *found,
                          launch_files *out) {
    const char *file = base_name(path), *name = copy_text(file, strlen(file) - strlen(".json"));
    const node *root = expect(read_source(path, found), NODE_OBJECT);
    if (!root)
        return false;
    if (!spelled_with(name, LOWER_CASE_AND_DIGITS "_-"))
        return error_at(root, "name this file with lower-case letters, digits, _ and -");
    kind->check(root, name);
    PUSH(*out, (launch_file){kind->kind, name, root->source->bytes, root->source->length});
    return true;
}

bool check_launch_files(const char *own, const char *shipped, diagnostics *found,
                        launch_files *out) {
    bool good = true;
    for (const input_kind *kind = kinds; kind < kinds + COUNT_OF(kinds); kind++) {
        strings paths = {0};
        good &= list_inputs(kind, own, shipped, &paths);
        for (size_t i = 0; i < paths.count; i++)
            good &= compile_input(kind, paths.items[i], found, out);
    }
    for (size_t i = 0; good && i < COUNT_OF(extensions); i++) {
        buffer code = {0};
        good = read_file(join_path(installed_path(SHIPPED_ADAPTERS), extensions[i]), &code);
        PUSH(*out, (launch_file){"extension", extensions[i], code.bytes, code.length});
    }
    return good;
}
