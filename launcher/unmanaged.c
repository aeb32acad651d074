/* See unmanaged.h. */
#define _GNU_SOURCE
#include "launcher/unmanaged.h"
#include "base/digest.h"
#include "base/files.h"
#include "launcher/places.h"
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define STILL_ACTIVE "unmanaged-source-active"

static const char *source_path(const json_t *source) {
    return with_home(text_field(source, "path"));
}

/* Beside the folder that the agent reads, so that it is out of sight and on the same file system.
 */
static const char *held_path(const json_t *source) {
    const char *path = source_path(source), *folder = parent_folder(path);
    return format("%s/policy-launch-quarantine/%.12s-%s",
                  equal(folder, real_home()) ? folder : parent_folder(folder),
                  text_field(source, "sha256"), base_name(path));
}

json_t *known_sources(const agent *chosen, const json_t *record) {
    json_t *sources = json_array(), *source;
    strings held = {0};
    json_t *listed = json_array();
    json_array_extend(listed, field(chosen->lock, "legacy"));
    json_array_extend(listed, field(record, "sources"));
    size_t i;
    json_array_foreach (listed, i, source) {
        if (!text_field(source, "path") || !text_field(source, "sha256") ||
            is_among(held_path(source), held.items))
            continue;
        push_string(&held, held_path(source));
        json_array_append(sources, source);
    }
    return sources;
}

void add_blocker(json_t *blockers, const char *id, const char *detail) {
    json_array_append_new(blockers, json_pack("{ssss}", "id", id, "detail", printable(detail)));
}

static bool mentions(const char *path, const char *word) {
    bool found = false;
    EACH (file, files_below(path).items)
        found = found || (!strstr(file, "node_modules/") && !is_folder(join_path(path, file)) &&
                          mentions(join_path(path, file), word));
    EACH (suffix, WORDS(".ts", ".mts", ".cts", ".js", ".mjs", ".cjs")) {
        const char *text = ends_with(path, suffix) ? read_regular_file(path, NULL) : NULL;
        found |= text && strstr(text, word);
    }
    return found;
}

/* Those that are listed, and those that offer the agent a model outside the sandbox. */
static strings sources_in_place(const agent *chosen, const json_t *sources) {
    strings paths = {0};
    const char *written = text_field(chosen->file, "extensions.folder");
    if (!written)
        return paths;
    size_t i;
    json_t *source;
    json_array_foreach (sources, i, source)
        if (entry_exists(source_path(source)) && !is_among(source_path(source), paths.items))
            push_string(&paths, source_path(source));
    EACH (name, folder_names(with_home(written)).items) {
        const char *path = join_path(with_home(written), name);
        if (!is_among(path, paths.items) &&
            mentions(path, text_field(chosen->file, "extensions.provider_call")))
            push_string(&paths, path);
    }
    return paths;
}

static void add_blockers_of(const agent *chosen, const char *path, json_t *blockers) {
    const json_t *sources = known_sources(chosen, NULL);
    const char *digest = path_digest(path);
    bool listed = false;
    size_t i;
    json_t *source;
    json_array_foreach (sources, i, source) {
        if (!equal(source_path(source), path))
            continue;
        listed = true;
        if (equal(digest, text_field(source, "sha256"))) {
            add_blocker(blockers, STILL_ACTIVE,
                        format("%s is still in use; `policy-launch promote` quarantines it", path));
            return;
        }
    }
    add_blocker(blockers, listed ? "unmanaged-source-changed" : "unmanaged-source-unlisted",
                format("%s %s; its SHA-256 is %s. Move it away, or review it, list that digest "
                       "under \"legacy\" in config/%s-package-lock.json and run `policyc build`",
                       path,
                       listed ? "has changed since its review"
                              : "provides a model and has not been reviewed",
                       digest, chosen->name));
}

void add_source_blockers(const agent *chosen, const json_t *record, json_t *blockers) {
    EACH (path, sources_in_place(chosen, known_sources(chosen, record)).items)
        add_blockers_of(chosen, path, blockers);
}

bool sources_reviewed(const agent *chosen) {
    json_t *blockers = json_array(), *blocker;
    add_source_blockers(chosen, NULL, blockers);
    bool reviewed = true;
    size_t i;
    json_array_foreach (blockers, i, blocker)
        if (!equal(text_field(blocker, "id"), STILL_ACTIVE))
            reviewed = complain("%s", text_field(blocker, "detail"));
    return reviewed;
}

/* A link is moved as a link, and its target, which may not resolve from there, never moves. */
static bool held_intact(const json_t *source) {
    struct stat status;
    return lstat(held_path(source), &status) == 0 &&
           (S_ISLNK(status.st_mode) ||
            equal(path_digest(held_path(source)), text_field(source, "sha256")));
}

static void move(const char *from, const char *to, unsigned flags) {
    require(make_folders(parent_folder(to), PRIVATE_FOLDER_MODE));
    if (renameat2(AT_FDCWD, from, AT_FDCWD, to, flags) != 0)
        refuse("cannot move %s to %s: %s; it stays where it is", from, to, strerror(errno));
    require(flush_path(parent_folder(to)));
    require(flush_path(parent_folder(from)));
}

void quarantine_source(const json_t *source) {
    const char *path = source_path(source), *held = held_path(source);
    if (!entry_exists(path) || !equal(path_digest(path), text_field(source, "sha256")))
        return;
    if (entry_exists(held) && !held_intact(source))
        refuse("%s is in the way, and has been edited; move it away", held);
    move(path, held, 0);
    if (!held_intact(source)) {
        move(held, path, RENAME_NOREPLACE);
        refuse("%s changed while it was being quarantined, and is back in place", path);
    }
    say("quarantined %s as %s", path, held);
}

bool restore_source(const json_t *source) {
    const char *path = source_path(source), *held = held_path(source);
    if (!entry_exists(held))
        return true;
    if (!held_intact(source)) {
        say("%s changed in quarantine; review it, and move it to %s yourself", held, path);
        return false;
    }
    if (!entry_exists(path)) {
        move(held, path, RENAME_NOREPLACE);
        say("restored %s", path);
    } else if (equal(path_digest(path), text_field(source, "sha256"))) {
        remove_tree(held);
    } else {
        say("%s exists, so %s was not put back; move one of them away", path, held);
        return false;
    }
    rmdir(parent_folder(held));
    return true;
}
