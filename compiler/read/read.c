/* Finds and parses the files of a policy, its own and the shipped ones, and digests them. */
#include "base/files.h"
#include "compiler/policy.h"
#include "core/text.h"
#include <sys/types.h>

#include <sha2.h>
#include <stdlib.h>
#include <string.h>

static const policy_file *find_file(const policy_files *files, const char *label) {
    for (size_t i = 0; i < files->count; i++)
        if (strcmp(files->items[i].label, label) == 0)
            return &files->items[i];
    return NULL;
}

static bool same_contents(const policy_file *file, const char *path) {
    return file->root && file_holds(path, file->root->source->bytes, file->root->source->length);
}

/* A pack is replaced as a file, but a program or a library's member by its name: only a mere copy
 * hides a whole file of those. */
static void read_folder(const char *root, const char *kind, unsigned depth, unsigned deepest,
                        diagnostics *found, policy_files *files) {
    bool shipped = depth == SHIPPED_DEPTH;
    strings paths = {0};
    found->errors += !list_folder(join_path(root, kind), ".json", &paths);
    for (size_t i = 0; i < paths.count; i++) {
        const char *path = paths.items[i], *name = base_name(path), *label = join_path(kind, name);
        const policy_file *own = find_file(files, label);
        if (own && !own->shipped && same_contents(own, path)) {
            /* A mere copy belongs to the deeper layer, and so comes under its locks. */
            files->items[own - files->items].depth = shipped ? deepest : depth;
            continue;
        }
        if (own && strcmp(kind, "packs") == 0) {
            if (own->root && (!shipped || own->depth < deepest))
                error_at(own->root, "a policy that extends another cannot replace a pack; give "
                                    "this one a name of its own");
            continue;
        }
        PUSH(*files, (policy_file){copy_text(name, strlen(name) - strlen(".json")), label,
                                   read_source(path, found), shipped, depth});
    }
}

static void read_layers(const policy_sources *sources, const char *kind, diagnostics *found,
                        policy_files *files) {
    unsigned deepest = OWN_DEPTH + (unsigned)sources->bases.count;
    read_folder(sources->folder, kind, OWN_DEPTH, deepest, found, files);
    for (size_t i = 0; i < sources->bases.count; i++)
        read_folder(folder_of(&sources->bases.items[i]), kind, sources->bases.items[i].depth,
                    deepest, found, files);
    if (strcmp(kind, "lists") != 0)
        read_folder(installed_path(SHIPPED_POLICY), kind, SHIPPED_DEPTH, deepest, found, files);
}

void choose_project(policy_sources *sources, const char *key) {
    const node *section = key ? member(member(sources->main.root, "projects"), key) : NULL;
    sources->project = (policy_file){"", sources->main.label, section, false, PROJECT_DEPTH};
}

bool read_sources(const char *path, diagnostics *found, policy_sources *sources) {
    const char *shipped = installed_path(SHIPPED_POLICY);
    /* Without this, "packs": "all" would quietly mean none. */
    if (!is_folder(shipped))
        return complain("the shipped policy is missing from %s; reinstall policy-guard", shipped);
    if (!path)
        path = shipped;
    const char *file = is_folder(path) ? join_path(path, POLICY_FILE) : path;
    if (!path_exists(file))
        return complain("there is no %s; \"policyc init DIR\" starts a policy", file);

    *sources =
        (policy_sources){.folder = parent_folder(file),
                         .main = {"", base_name(file), read_source(file, found), false, OWN_DEPTH}};
    read_bases(sources, found);
    read_layers(sources, "packs", found, &sources->packs);
    read_layers(sources, "programs", found, &sources->programs);
    read_layers(sources, "libraries", found, &sources->libraries);
    read_folder(shipped, "lists", SHIPPED_DEPTH, OWN_DEPTH, found, &sources->lists);
    read_layers(sources, "lists", found, &sources->lists);
    return true;
}

/* Of the values and not the bytes, so that line ends and indentation do not count. */
static void digest_node(SHA2_CTX *state, const node *value) {
    if (!value)
        return;
    digest_node(state, value->key);
    SHA256Update(state, &(uint8_t){(uint8_t)(value->kind + 1)}, 1);
    SHA256Update(state, (const uint8_t *)value->text, strlen(value->text) + 1);
    FOR_EACH (item, value) {
        digest_node(state, item);
    }
    SHA256Update(state, &(uint8_t){0}, 1);
}

static void digest_files(SHA2_CTX *state, const policy_file *files, size_t count) {
    for (size_t i = 0; i < count; i++) {
        SHA256Update(state, (const uint8_t *)files[i].label, strlen(files[i].label) + 1);
        digest_node(state, files[i].root);
    }
}

const char *digest_sources(const policy_sources *sources) {
    SHA2_CTX state;
    SHA256Init(&state);
    digest_files(&state, &sources->main, 1);
    digest_files(&state, sources->bases.items, sources->bases.count);
    digest_files(&state, sources->packs.items, sources->packs.count);
    digest_files(&state, sources->programs.items, sources->programs.count);
    digest_files(&state, sources->libraries.items, sources->libraries.count);
    digest_files(&state, sources->lists.items, sources->lists.count);
    return SHA256End(&state, allocate(SHA256_DIGEST_STRING_LENGTH, 1));
}

/* Without the files' labels: each user may keep a team's policy in a folder of any name. */
static const char *digest_layer(const policy_sources *sources, const policy_file *layer) {
    const policy_files kinds[] = {sources->packs, sources->programs, sources->libraries,
                                  sources->lists};
    SHA2_CTX state;
    SHA256Init(&state);
    digest_node(&state, layer->root);
    for (size_t kind = 0; kind < COUNT_OF(kinds); kind++)
        for (size_t i = 0; i < kinds[kind].count; i++)
            if (kinds[kind].items[i].depth == layer->depth)
                digest_node(&state, kinds[kind].items[i].root);
    return SHA256End(&state, allocate(SHA256_DIGEST_STRING_LENGTH, 1));
}

const char *lineage_of(const policy_sources *sources) {
    if (!sources->protection.root)
        return "";
    buffer lineage = {0};
    append_text(&lineage, digest_layer(sources, &sources->main));
    for (size_t i = 0; i < sources->bases.count; i++)
        append_text(&lineage, digest_layer(sources, &sources->bases.items[i]));
    return lineage.bytes;
}

const char *policy_digest(const char *path) {
    diagnostics found = {0};
    policy_sources sources = {.main.label = ""};
    if (!read_sources(path, &found, &sources) || !print_diagnostics(&found))
        return NULL;
    return digest_sources(&sources);
}

policy *load_policy(const char *path) {
    diagnostics *found = allocate(1, sizeof *found);
    policy_sources sources;
    if (!read_sources(path, found, &sources))
        return NULL;
    policy *checked = check_policy(&sources);
    return print_diagnostics(found) ? checked : NULL;
}
