/* What keeps a host from running a hook that is properly registered: a setting that turns hooks
 * off, or trust that the user has not given. */
#include "base/digest.h"
#include "base/files.h"
#include "core/utf8.h"
#include "manage/hosts/checkup.h"
#include "manage/hosts/toml.h"
#include <fnmatch.h>
#include <glob.h>
#include <stdlib.h>
#include <string.h>

static const char *toml_setting(const char *path, const char *key) {
    buffer text = {0};
    return path_exists(path) && read_file(path, &text) && text.bytes ? toml_value(text.bytes, key)
                                                                     : NULL;
}

/* A file that cannot be read may say anything, so that is a cause too, reported once. */
static const node *json_settings(checkup *c, const char *path) {
    const char *cause = format("%s cannot be read, so it may switch hooks off.", path);
    for (size_t i = 0; i < c->causes.count; i++)
        if (strcmp(c->causes.items[i], cause) == 0)
            return NULL;
    settings *file = allocate(1, sizeof *file);
    if (read_settings(file, path, true))
        return file->root;
    PUSH(c->causes, cause);
    return NULL;
}

static bool json_has(const node *value, const char *key, const char *glob) {
    for (size_t length = 0; *key; key += length + (key[length] == '.')) {
        length = strcspn(key, ".");
        value = member(value, copy_text(key, length));
    }
    FOR_EACH (item, value) {
        if (fnmatch(glob, item->text, 0) == 0)
            return true;
    }
    return value && fnmatch(glob, value->text, 0) == 0;
}

static void check_file(checkup *c, const off_switch *off, const char *path) {
    bool is_off = false;
    if (fnmatch("*.toml", path, 0) == 0) {
        const char *value = toml_setting(path, off->key);
        is_off = value && fnmatch(off->value, value, 0) == 0;
    } else {
        is_off = json_has(json_settings(c, path), off->key, off->value);
    }
    if (is_off)
        CAUSE(c, "%s in %s disables the hook. Remove that setting.", off->key, path);
}

static bool is_switched_on(const char *variable) {
    const char *value = getenv(variable);
    return value && *value && strcmp(value, "0") != 0 && strcmp(value, "false") != 0;
}

strings paths_matching(const char *pattern) {
    strings paths = {0};
    glob_t found;
    if (glob(pattern, 0, NULL, &found) != 0)
        return paths;
    for (size_t i = 0; i < found.gl_pathc; i++)
        push_string(&paths, format("%s", found.gl_pathv[i]));
    globfree(&found);
    return paths;
}

void check_off_switches(checkup *c) {
    bool has_managed = false;
    for (size_t i = 0; i < c->found.count; i++)
        has_managed |= c->found.items[i].is_managed;
    for (const off_switch *off = c->host->switches; off->place; off++) {
        if (has_managed && !off->binds_managed)
            continue;
        switch (off->place) {
        case IN_HOST_FOLDER:
            check_file(c, off, join_path(agent_folder(c->host), off->file));
            break;
        case IN_PROJECT:
            for (size_t i = 0; i < c->folders.count; i++)
                check_file(c, off, join_path(c->folders.items[i], off->file));
            break;
        case IN_SYSTEM:
            EACH (path, paths_matching(off->file).items)
                check_file(c, off, path);
            break;
        case IN_ENVIRONMENT:
            if (is_switched_on(off->file))
                CAUSE(c, "The variable %s disables the hook. Unset it.", off->file);
            break;
        }
    }
}

/* Codex trusts a hook by the digest of its entry, with defaults filled in and keys sorted. */
static char *codex_digest(hook_place place, const char *event) {
    json_t *entry = value_of(place.entry);
    if (!json_object_get(entry, "async"))
        json_object_set_new(entry, "async", json_false());
    const node *matcher = member(place.group, "matcher");
    const char *text = dump_json(json_pack("{s:s,s:[o],s:s*}", "event_name", event, "hooks", entry,
                                           "matcher", matcher ? matcher->text : NULL),
                                 JSON_COMPACT | JSON_SORT_KEYS);
    return format("sha256:%s", text_digest(text));
}

/* Codex resolves a link in the path of its own folder only when CODEX_HOME names it. */
static const char *codex_hook_state(const char *config, const char *path, const char *event,
                                    hook_place place, const char *key) {
    const char *folder = real_path(parent_folder(path));
    const char *spellings[] = {path, folder ? join_path(folder, base_name(path)) : path};
    const char *value = NULL;
    for (size_t i = 0; i < COUNT_OF(spellings) && !value; i++)
        value = toml_setting(config, format("hooks.state.%s:%s:%zu:%zu.%s", spellings[i], event,
                                            place.group_index, place.entry_index, key));
    return value ? value : "";
}

static bool codex_trusts_project(const checkup *c, const char *config, const char *project) {
    const char *level = NULL;
    for (size_t i = 0; i < c->folders.count && !level; i++)
        level = toml_setting(config, format("projects.%s.trust_level", c->folders.items[i]));
    if (!level)
        level = toml_setting(config, format("projects.%s.trust_level", project));
    return level && strcmp(level, "trusted") == 0;
}

/* Why Codex skips this hook, or NULL. */
static const char *codex_objection(const checkup *c, const char *config, const char *path,
                                   const char *event, hook_place place) {
    const char *trusted = codex_hook_state(config, path, event, place, "trusted_hash");
    if (strcmp(trusted, codex_digest(place, event)) != 0)
        return format("The %s hook in %s %s. %s", event, path,
                      *trusted ? "has changed since its review" : "is unreviewed",
                      c->host->step_left);
    if (strcmp(codex_hook_state(config, path, event, place, "enabled"), "false") == 0)
        return format("The %s hook is disabled in %s. Enable it in /hooks.", event, config);
    return NULL;
}

static void check_codex_file(checkup *c, const char *path) {
    const char *text = read_regular_file(path, NULL);
    if (text && utf8_bom_length(text, strlen(text)))
        CAUSE(c, "%s begins with a byte order mark, so Codex ignores it.", path);
    FOR_EACH (item, json_settings(c, path)) {
        if (!is_among(item->key->text, WORDS("hooks", "description")))
            CAUSE(c, "%s has the unknown key \"%s\", so Codex ignores it.", path, item->key->text);
    }
}

/* Codex reviews each hook apart, so that it runs one is no evidence for the other. */
void check_codex_trust(checkup *c, finding *found) {
    const char *config = join_path(agent_folder(c->host), "config.toml");
    const char *path = found->at.path;
    const char *objection = codex_objection(c, config, path, "pre_tool_use", found->tool_entry);
    found->is_skipped = objection != NULL;
    if (objection)
        CAUSE(c, "%s", objection);
    else if (found->output_entry.entry &&
             (objection = codex_objection(c, config, path, "post_tool_use", found->output_entry)))
        NOTE(c, "Secrets are not redacted. %s", objection);
    if (!found->why_silent)
        found->why_silent = codex_objection(c, config, path, "session_start", found->start_entry);
    if (found->at.project && !codex_trusts_project(c, config, found->at.project))
        CAUSE(c, "%s", c->host->project_step_left);
    check_codex_file(c, path);
}

/* The member for the nearest folder, at or above `folder`, that has one. */
static const node *nearest_member(const node *by_folder, const char *folder) {
    while (!member(by_folder, folder) && strcmp(folder, "/") != 0)
        folder = parent_folder(folder);
    return member(by_folder, folder);
}

void check_gemini_trust(checkup *c, finding *found) {
    (void)found;
    const char *own = join_path(agent_folder(c->host), "settings.json");
    const char *text = read_regular_file(own, NULL);
    if (text && utf8_bom_length(text, strlen(text)))
        CAUSE(c, "%s begins with a byte order mark, so Gemini CLI does not start.", own);
    const char *path = join_path(agent_folder(c->host), "trustedFolders.json");
    const node *trust =
        c->folders.count ? nearest_member(json_settings(c, path), c->folders.items[0]) : NULL;
    if (!trust)
        NOTE(c, "%s", c->host->step_left);
    else if (strcmp(trust->text, "DO_NOT_TRUST") == 0)
        CAUSE(c, "%s marks this folder as untrusted, and there Gemini CLI runs no hooks.", path);
}

/* Signed in to Google, it takes no other address for its model. */
const char *gemini_obstacle(checkup *c) {
    const char *key = "security.auth.selectedType";
    EACH (path, WORDS(join_path(agent_folder(c->host), "settings.json"), ".gemini/settings.json",
                      c->host->managed_files[0], c->host->managed_files[1])) {
        const node *file = json_settings(c, path);
        if (json_has(file, key, "?*") && !json_has(file, key, "gemini-api-key"))
            return format("with the sign-in that %s chooses, it would reach a real model", path);
    }
    return NULL;
}

void check_copilot_trust(checkup *c, finding *found) {
    if (!found->at.project)
        return;
    const node *config = json_settings(c, join_path(agent_folder(c->host), "config.json"));
    FOR_EACH (trusted, member(config, "trustedFolders")) {
        if (is_inside(found->at.project, trusted->text))
            return;
    }
    CAUSE(c, "%s", c->host->project_step_left);
}

void check_pi_trust(checkup *c, finding *found) {
    if (!found->at.project)
        return;
    const node *decisions = json_settings(c, join_path(agent_folder(c->host), "trust.json"));
    const node *trust = nearest_member(decisions, found->at.project);
    if (!trust || strcmp(trust->text, "true") != 0)
        CAUSE(c, "%s", c->host->project_step_left);
}
