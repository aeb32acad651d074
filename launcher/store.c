/* See store.h. */
#include "launcher/store.h"
#include "base/child.h"
#include "base/digest.h"
#include "base/files.h"
#include "launcher/inventory.h"
#include "launcher/places.h"
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

enum { NAME_DIGITS = 32 };

static const char *stores_folder(void) {
    return join_path(data_folder(), "store");
}

const char *store_name(const agent *chosen) {
    if (!chosen->pin)
        refuse("config/%s-package-lock.json pins no %s for this processor", chosen->name,
               chosen->title);
    strings parts = {0};
    push_string(&parts, text_field(chosen->pin, "sha256"));
    for (const launch_input *input = own_inputs(); input->kind; input++)
        if (equal(input->kind, "extension"))
            push_strings(&parts, WORDS(input->name, text_digest(input->bytes)));
    return format("%.*s", NAME_DIGITS, text_digest(joined(parts.items, "\n")));
}

const char *store_path(const agent *chosen) {
    return resolved_path(join_path(stores_folder(), store_name(chosen)));
}

const char *entrypoint(const agent *chosen, const char *store) {
    return format("%s/node_modules/%s", store, text_field(chosen->pin, "entrypoint"));
}

const char *script_path(const char *store, const char *name) {
    return format("%s/extensions/launch/%s", store, name);
}

const char *store_seal(const agent *chosen) {
    inventory files = take_inventory(store_path(chosen));
    buffer lines = {0};
    append_text(&lines, "");
    for (size_t i = 0; i < files.count; i++)
        append_format(&lines, "%s %s\n", files.items[i].stamp, files.items[i].path);
    return text_digest(lines.bytes);
}

static const char *fault_in(const agent *chosen, const char *store) {
    const char *extensions = join_path(store, "extensions");
    size_t count = 0;
    for (const launch_input *input = own_inputs(); input->kind; input++) {
        if (!equal(input->kind, "extension"))
            continue;
        const char *path = join_path(extensions, input->name);
        if (!file_holds(path, input->bytes, input->length))
            return format("%s is missing or changed", path);
        count++;
    }
    enum { STORE_FOLDERS = 2 }; /* node_modules and extensions */
    if (files_below(extensions).count != count || folder_names(store).count != STORE_FOLDERS)
        return format("%s holds a file that was not reviewed", store);
    const char *found = path_digest(join_path(store, "node_modules"));
    const char *pinned = text_field(chosen->pin, "sha256");
    if (!equal(found, pinned))
        return format("%s's files have the digest %s, but the lock pins %s", chosen->title, found,
                      pinned);
    return NULL;
}

const char *store_fault(const agent *chosen, const char *seal) {
    const char *store = store_path(chosen);
    if (!is_folder(store))
        return format("%s is missing", store);
    return equal(seal, store_seal(chosen)) ? NULL : fault_in(chosen, store);
}

static void write_json(const char *path, const json_t *value) {
    const char *text = json_dumps(value, 0);
    require(create_file(path, text, strlen(text), PRIVATE_FILE_MODE));
}

static void run_npm(const agent *chosen, const char *folder) {
    json_t *lockfile = reviewed("config", format("%s-npm-lock", chosen->name));
    json_t *packages = field(lockfile, "packages");
    write_json(join_path(folder, "package-lock.json"), lockfile);
    write_json(join_path(folder, "package.json"), json_object_get(packages, ""));
    say("downloading %s %s with npm, which runs no install script", chosen->title,
        text_field(chosen->pin, "version"));
    if (run_child(&(child){.argv = WORDS("npm", "ci", "--prefix", folder, "--ignore-scripts",
                                         "--no-audit", "--no-fund", "--no-update-notifier",
                                         isatty(STDERR_FILENO) ? "--progress" : "--loglevel=http"),
                           .folder = folder,
                           .output_descriptor = STDERR_FILENO}) != 0)
        refuse("npm could not install %s, and nothing was changed; check the network and the free "
               "space, then promote again",
               chosen->title);
}

static void copy_read_only(const char *from, const char *to) {
    require(copy_file(from, to, access(from, X_OK) == 0 ? 0500 : 0400));
}

static void copy_pinned_files(const agent *chosen, const char *modules, const char *to) {
    EACH (pinned, list_field(chosen->pin, "files").items) {
        const char *source = join_path(modules, pinned), *copy = join_path(to, pinned);
        if (!entry_exists(source))
            refuse("%s is missing; the folder must hold the node_modules of %s %s", source,
                   chosen->title, text_field(chosen->pin, "version"));
        if (!is_folder(source))
            copy_read_only(source, copy);
        EACH (file, files_below(source).items)
            copy_read_only(join_path(source, file), join_path(copy, file));
    }
}

static void make_read_only(const char *path) {
    EACH (name, folder_names(path).items)
        make_read_only(join_path(path, name));
    if (is_folder(path) && chmod(path, 0500) != 0)
        refuse("cannot make %s read-only: %s", path, strerror(errno));
    require(flush_path(path));
}

static const char *draft, *download;

static void remove_drafts(void) {
    remove_tree(draft);
    remove_tree(download);
}

void install_store(const agent *chosen, const char *from) {
    if (!store_fault(chosen, NULL))
        return;
    draft = format("%s/draft-%ld", stores_folder(), (long)getpid());
    download = format("%s-npm", draft);
    atexit(remove_drafts);
    if (!from)
        run_npm(chosen, from = download);

    say("checking %s %s against the lock", chosen->title, text_field(chosen->pin, "version"));
    copy_pinned_files(chosen, join_path(resolved_path(from), "node_modules"),
                      join_path(draft, "node_modules"));
    for (const launch_input *input = own_inputs(); input->kind; input++)
        if (equal(input->kind, "extension"))
            require(create_file(format("%s/extensions/%s", draft, input->name), input->bytes,
                                input->length, 0400));
    const char *fault = fault_in(chosen, draft);
    if (fault)
        refuse("%s; nothing was changed. Install exactly %s %s, or review these files and update "
               "config/%s-package-lock.json",
               fault, chosen->title, text_field(chosen->pin, "version"), chosen->name);

    make_read_only(draft);
    const char *store = join_path(stores_folder(), store_name(chosen));
    require(remove_tree(store) && (rename(draft, store) == 0 || cannot("create", store)));
    require(flush_path(stores_folder()));
}

void hold_store(const agent *chosen) {
    if (is_folder(store_path(chosen)))
        lock_path(store_path(chosen), LOCK_SH);
}

void sweep_stores(const char *const *spared) {
    EACH (name, folder_names(stores_folder()).items) {
        const char *path = join_path(stores_folder(), name);
        if (!is_among(name, spared) && lock_path(path, LOCK_EX | LOCK_NB) >= 0)
            remove_tree(path);
    }
}
