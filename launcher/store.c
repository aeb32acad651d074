/* See store.h. */
#include "launcher/store.h"
#include "base/child.h"
#include "base/digest.h"
#include "base/files.h"
#include "launcher/places.h"
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

enum { NAME_DIGITS = 32 };

static json_t *pin(void) {
    return field(reviewed("config", "pi-package-lock"), "pi");
}

static const char *stores_folder(void) {
    return join_path(data_folder(), "store");
}

const char *store_name(void) {
    static const char *name;
    if (name)
        return name;
    strings parts = {0};
    push_string(&parts, text_field(pin(), "sha256"));
    for (const launch_input *input = own_inputs(); input->kind; input++)
        if (equal(input->kind, "extension"))
            push_strings(&parts, WORDS(input->name, text_digest(input->bytes)));
    return name = format("%.*s", NAME_DIGITS, text_digest(joined(parts.items, "\n")));
}

const char *store_path(void) {
    return resolved_path(join_path(stores_folder(), store_name()));
}

const char *pi_entrypoint(void) {
    return format("%s/node_modules/%s", store_path(), text_field(pin(), "entrypoint"));
}

const char *extension_path(const char *name) {
    return format("%s/extensions/%s", store_path(), name);
}

static const char *fault_in(const char *store) {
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
    const char *pinned = text_field(pin(), "sha256");
    if (!equal(found, pinned))
        return format("Pi's files have the digest %s, but the lock pins %s", found, pinned);
    return NULL;
}

const char *store_fault(void) {
    return is_folder(store_path()) ? fault_in(store_path()) : format("%s is missing", store_path());
}

static void write_json(const char *path, const json_t *value) {
    const char *text = json_dumps(value, 0);
    require(create_file(path, text, strlen(text), PRIVATE_FILE_MODE));
}

static void download_pi(const char *folder) {
    const char *npm = find_on_path("npm");
    if (!npm)
        refuse("npm is not on PATH; install it, or give --from a folder with Pi's node_modules");
    json_t *lockfile = reviewed("config", "pi-npm-lock"), *packages = field(lockfile, "packages");
    write_json(join_path(folder, "package-lock.json"), lockfile);
    write_json(join_path(folder, "package.json"), json_object_get(packages, ""));
    say("downloading Pi %s with npm (%zu packages, no install scripts)",
        text_field(pin(), "version"), json_object_size(packages) - 1);
    if (run_child(&(child){.argv = WORDS(npm, "ci", "--prefix", folder, "--ignore-scripts",
                                         "--no-audit", "--no-fund", "--no-update-notifier",
                                         isatty(STDERR_FILENO) ? "--progress" : "--loglevel=http"),
                           .folder = folder,
                           .output_descriptor = STDERR_FILENO}) != 0)
        refuse("npm could not install Pi, and nothing was changed; check the network and the free "
               "space, then promote again");
}

static void copy_pinned_files(const char *modules, const char *to) {
    EACH (pinned, list_field(pin(), "files").items) {
        const char *source = join_path(modules, pinned), *copy = join_path(to, pinned);
        if (!entry_exists(source))
            refuse("%s is missing; the folder must hold the node_modules of Pi %s", source,
                   text_field(pin(), "version"));
        if (!is_folder(source))
            require(copy_file(source, copy, 0400));
        EACH (file, files_below(source).items)
            require(copy_file(join_path(source, file), join_path(copy, file), 0400));
    }
}

static void seal(const char *path) {
    EACH (name, folder_names(path).items)
        seal(join_path(path, name));
    if (is_folder(path) && chmod(path, 0500) != 0)
        refuse("cannot make %s read-only: %s", path, strerror(errno));
    require(flush_path(path));
}

static const char *draft, *download;

static void remove_drafts(void) {
    remove_tree(draft);
    remove_tree(download);
}

void install_store(const char *from) {
    if (!store_fault())
        return;
    draft = format("%s/draft-%ld", stores_folder(), (long)getpid());
    download = format("%s-npm", draft);
    atexit(remove_drafts);
    if (!from)
        download_pi(from = download);

    say("checking Pi %s against the lock", text_field(pin(), "version"));
    copy_pinned_files(join_path(resolved_path(from), "node_modules"),
                      join_path(draft, "node_modules"));
    for (const launch_input *input = own_inputs(); input->kind; input++)
        if (equal(input->kind, "extension"))
            require(create_file(format("%s/extensions/%s", draft, input->name), input->bytes,
                                input->length, 0400));
    const char *fault = fault_in(draft);
    if (fault)
        refuse("%s; nothing was changed. Install exactly Pi %s, or review these files and update "
               "config/pi-package-lock.json",
               fault, text_field(pin(), "version"));

    seal(draft);
    const char *store = join_path(stores_folder(), store_name());
    require(remove_tree(store) && (rename(draft, store) == 0 || cannot("create", store)));
    require(flush_path(stores_folder()));
}

void hold_store(void) {
    if (is_folder(store_path()))
        lock_path(store_path(), LOCK_SH);
}

void sweep_stores(const char *spared) {
    EACH (name, folder_names(stores_folder()).items) {
        const char *path = join_path(stores_folder(), name);
        if (!equal(name, store_name()) && !equal(name, spared) &&
            lock_path(path, LOCK_EX | LOCK_NB) >= 0)
            remove_tree(path);
    }
}
