/* See launch.h. Each input is embedded as its source text, which the launcher parses. */
#include "compiler/check/launch/launch.h"
#include "base/files.h"
#include "compiler/check/launch/inputs.h"
#include "compiler/emit/c_text.h"
#include "compiler/read/read.h"
#include <string.h>

typedef struct {
    const char *kind, *folder;
    void (*check)(const node *root, const char *name);
} input_kind;

static const input_kind kinds[] = {{"core", "profiles/cores", check_core},
                                   {"provider", "profiles/providers", check_provider},
                                   {"broker", "profiles/brokers", check_broker},
                                   {"config", "config", check_launch_config}};

static const char *const extensions[] = {"guard-client.mjs",   "pi.mjs",
                                         "launch/managed.mjs", "launch/provider.mjs",
                                         "launch/probe.mjs",   "launch/stand-ins.mjs"};

static void emit_input(buffer *out, const char *kind, const char *name, const char *bytes,
                       size_t length) {
    append_format(out, "    {\"%s\", ", kind);
    append_c_string(out, name, strlen(name));
    append_text(out, ", \"\"");
    for (size_t at = 0, line; at < length; at += line) {
        const char *end = memchr(bytes + at, '\n', length - at);
        line = end ? (size_t)(end - bytes) + 1 - at : length - at;
        append_text(out, "\n     ");
        append_c_string(out, bytes + at, line);
    }
    append_format(out, ",\n     %zu},\n", length);
}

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
                          buffer *out) {
    const char *file = base_name(path), *name = copy_text(file, strlen(file) - strlen(".json"));
    const node *root = expect(read_source(path, found), NODE_OBJECT);
    if (!root)
        return false;
    if (!spelled_with(name, LOWER_CASE_AND_DIGITS "_-"))
        return error_at(root, "name this file with lower-case letters, digits, _ and -");
    kind->check(root, name);
    emit_input(out, kind->kind, name, root->source->bytes, root->source->length);
    return true;
}

bool compile_launch_tables(const char *own, const char *shipped, diagnostics *found, buffer *out) {
    append_text(out, "/* Written by policyc. Do not edit. */\n#include \"launcher/inputs.h\"\n\n"
                     "const launch_input launch_inputs[] = {\n");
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
        emit_input(out, "extension", extensions[i], code.bytes, code.length);
    }
    append_text(out, "    {0}};\n");
    return good;
}
