/* The policies that a policy builds on, and the rule that protects all their files. */
#include "base/files.h"
#include "compiler/policy.h"
#include <jansson.h>
#include <stdlib.h>
#include <string.h>

const char *from_home(const char *path) {
    return starts_with(path, "~/") ? join_path(home_folder(), path + strlen("~/")) : path;
}

const char *folder_of(const policy_file *layer) {
    return parent_folder(layer->root->source->path);
}

static bool is_among_layers(const policy_sources *sources, const char *path) {
    bool is_read = equal(resolved_path(sources->main.root->source->path), path);
    for (size_t i = 0; i < sources->bases.count; i++)
        is_read |= equal(sources->bases.items[i].root->source->path, path);
    return is_read;
}

/* A real path, or NULL after an error. */
static const char *find_base(const policy_sources *sources, const node *name) {
    const char *path = from_home(name->text);
    if (*path != '/')
        path = join_path(parent_folder(name->source->path), path);
    path = resolved_path(is_folder(path) ? join_path(path, POLICY_FILE) : path);
    if (!path_exists(path))
        error_at(name, "there is no %s to extend", path);
    else if (is_among_layers(sources, path))
        error_at(name, "\"extends\" goes round in a circle, back to %s", path);
    else
        return path;
    return NULL;
}

void read_bases(policy_sources *sources, diagnostics *found) {
    policy_file layer = sources->main;
    for (const node *name; (name = optional_member(layer.root, "extends", NODE_STRING));) {
        const char *path = find_base(sources, name);
        const node *root = path ? read_source(path, found) : NULL;
        if (!root)
            return;
        layer = (policy_file){"", format("%s/%s", base_name(parent_folder(path)), base_name(path)),
                              root, false, layer.depth + 1};
        PUSH(sources->bases, layer);
    }
}

static const char *as_glob(const char *path) {
    buffer glob = {0};
    for (; *path; path++)
        append_format(&glob, "%s%c", strchr("*?[{\\", *path) ? "\\" : "", *path);
    return glob.bytes;
}

static void add_globs(json_t *globs, const policy_file *layer) {
    const char *folder = resolved_path(folder_of(layer));
    json_array_append_new(globs, json_string(as_glob(resolved_path(layer->root->source->path))));
    EACH (kind, WORDS("packs", "programs", "libraries", "lists"))
        json_array_append_new(
            globs,
            json_string(format("%s/*.json", as_glob(resolved_path(join_path(folder, kind))))));
}

void protect_sources(policy_sources *sources, diagnostics *found) {
    if (!sources->main.root)
        return;
    json_t *globs = json_array();
    add_globs(globs, &sources->main);
    for (size_t i = 0; i < sources->bases.count; i++)
        add_globs(globs, &sources->bases.items[i]);
    json_t *file = json_pack(
        "{s:[{s:s,s:s,s:[s,s],s:o,s:s,s:s}]}", "paths", "id", "self-protection.policy-source",
        "decision", "deny", "on", "write", "delete", "match", globs, "reason",
        "The installed guard is built from this file.", "instead",
        "If a refusal is wrong, tell the user its id, and go on with other work.");
    char *text = json_dumps(file, JSON_COMPACT);
    const char *label = "(added by policyc install)";
    sources->protection =
        (policy_file){"", label, parse_source(label, format("%s", text), strlen(text), found), true,
                      SHIPPED_DEPTH};
    free(text);
    json_decref(file);
}
