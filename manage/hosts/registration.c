/* Our entry is changed where it stands and added last, so that other hooks keep their places: Codex
 * records its trust in a hook by position. */
#include "manage/hosts/registration.h"
#include "base/files.h"
#include "core/escape.h"
#include "manage/hosts/checkout.h"
#include "manage/hosts/installation.h"
#include "manage/hosts/shared_hook.h"
#include <string.h>

#define LOADER_HEADING "// Written by `policyc install`; `policyc uninstall` removes it."

registration registration_of(const agent *host, const char *project) {
    return (registration){.host = host,
                          .scope = project ? FOR_PROJECT : FOR_USER,
                          .project = project,
                          .path = project ? join_path(project, host->project_file)
                                          : join_path(agent_folder(host), host->user_file),
                          .guard = installed_guard(project)};
}

registration registration_in(install_scope scope, const agent *host, const char *project) {
    if (scope == FOR_MACHINE)
        return (registration){host, scope, .path = host->system_file, .guard = SYSTEM_GUARD};
    if (scope == FOR_TEAM)
        return (registration){host, scope, project,
                              host->shared_file ? join_path(project, host->shared_file) : NULL,
                              .guard = installed_guard(NULL)};
    return registration_of(host, project);
}

const char *scope_options(install_scope scope) {
    static const char *const options[] = {[FOR_USER] = "",
                                          [FOR_PROJECT] = " --project",
                                          [FOR_TEAM] = " --project --shared",
                                          [FOR_MACHINE] = " --system"};
    return options[scope];
}

static const char *mark_of(install_scope scope) {
    return scope == FOR_TEAM ? SHARED_MARK : "/" INSTALLATIONS;
}

bool is_registered(const registration *subject) {
    const char *text = subject->path ? read_regular_file(subject->path, NULL) : NULL;
    return text && strstr(text, mark_of(subject->scope));
}

bool owns_file(const registration *subject) {
    return subject->host->owns_file || equal(base_name(subject->path), "policy-guard.json");
}

bool find_former_registration(registration *subject) {
    if (subject->scope != FOR_PROJECT || !subject->host->former_project_file)
        return false;
    subject->path = join_path(subject->project, subject->host->former_project_file);
    return is_registered(subject);
}

const char *project_limit(const registration *subject) {
    const agent *host = subject->host;
    if (!subject->project)
        return NULL;
    const char *where = "a subfolder or another worktree";
    if (subject->scope == FOR_TEAM)
        where = host->reach == FROM_SUBFOLDERS ? NULL : "a subfolder";
    else if (ends_with(subject->path, host->project_file) &&
             equal(subject->project, main_checkout(subject->project)))
        where = host->reach == FROM_ALL_WORKTREES ? NULL
                : host->reach == FROM_SUBFOLDERS  ? "another worktree"
                                                  : where;
    return where ? format("This project's guard does not hold where %s starts in %s; one installed "
                          "without --project does.",
                          host->title, where)
                 : NULL;
}

const char *shell_word(const char *word) {
    if (pg_is_shell_word(word))
        return word;
    pg_text text = {word, strlen(word)};
    char *escaped = allocate(PG_ESCAPED_SIZE(text.length), 1);
    pg_escape_shell(&text, escaped, PG_ESCAPED_SIZE(text.length));
    return format("'%s'", escaped);
}

static json_t *fill_in(const registration *wanted, const char *event, json_t *value) {
    const agent *host = wanted->host;
    const char *slot = json_is_string(value) ? json_string_value(value) : "";
    if (strcmp(slot, "@guard") == 0)
        return json_string(wanted->guard);
    if (strcmp(slot, "@arguments") == 0)
        return json_pack("[s,s,s*]", "hook", host->protocol->name,
                         wanted->attended ? "--attended" : NULL);
    if (strcmp(slot, "@line") == 0 && wanted->scope == FOR_TEAM)
        return json_string(shared_hook_line(host, event));
    if (strcmp(slot, "@line") == 0)
        return json_sprintf("%s hook %s%s%s", shell_word(wanted->guard), host->protocol->name,
                            wanted->attended ? " --attended" : "",
                            host->line_end ? host->line_end : "");
    return json_incref(value);
}

json_t *wanted_entry(const registration *wanted, const char *event) {
    const agent *host = wanted->host;
    bool as_line = wanted->scope == FOR_TEAM && host->line_entry;
    json_t *pattern = json_loads(as_line ? host->line_entry : host->entry, 0, NULL);
    json_t *entry = json_object();
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach (pattern, key, value)
        json_object_set_new(entry, key, fill_in(wanted, event, value));
    json_decref(pattern);
    return entry;
}

char *wanted_loader(const registration *wanted) {
    const char *adapter =
        beside_guard(wanted->guard, format("%s.mjs", wanted->host->protocol->name));
    json_t *options = json_pack("{s:s,s:b}", "guard", wanted->guard, "attended", wanted->attended);
    return format(LOADER_HEADING
                  "\nimport { pathToFileURL } from \"node:url\";\n\n"
                  "const settings = %s;\nconst adapter = pathToFileURL(%s).href;\n\n%s",
                  dump_json(options, 0), dump_json(json_string(adapter), 0), wanted->host->loader);
}

bool is_our_loader(const char *text) {
    return starts_with(text, LOADER_HEADING);
}

const char *entry_program(const node *entry) {
    EACH (key, WORDS("exec", "command", "bash"))
        if (member(entry, key))
            return member(entry, key)->text;
    return "";
}

static const node *event_list(const settings *file, const char *event) {
    const node *list = member(member(file->root, "hooks"), event);
    return list && list->kind == NODE_ARRAY ? list : NULL;
}

static void find_entries(const node *entries, const char *mark, hook_place place,
                         hook_places *found) {
    FOR_EACH (entry, entries) {
        place.entry = entry;
        if (strstr(entry_program(entry), mark))
            PUSH(*found, place);
        place.entry_index++;
    }
}

hook_places entries_naming(const settings *file, const agent *host, const char *event,
                           const char *mark) {
    hook_places found = {0};
    hook_place place = {0};
    const node *list = event_list(file, event);
    if (!host->grouped) {
        find_entries(list, mark, place, &found);
        return found;
    }
    FOR_EACH (group, list) {
        place.group = group;
        find_entries(member(group, "hooks"), mark, place, &found);
        place.group_index++;
    }
    return found;
}

hook_places our_entries(const settings *file, const registration *at, const char *event) {
    return entries_naming(file, at->host, event, mark_of(at->scope));
}

bool is_attended(const registration *present) {
    const agent *host = present->host;
    const char *text = read_regular_file(present->path, NULL);
    if (host->loader)
        return text && is_our_loader(text) && strstr(text, "\"attended\": true}");
    settings file;
    if (!text || !strstr(text, "--attended") ||
        !read_settings(&file, present->path, host->has_comments))
        return false;
    hook_places ours = our_entries(&file, present, tool_event(host->protocol)->name);
    FOR_EACH (argument, ours.count ? member(ours.items[0].entry, "args") : NULL) {
        if (strcmp(argument->text, "--attended") == 0)
            return true;
    }
    return false;
}

bool is_narrowed(hook_place place) {
    const node *matcher = member(place.group ? place.group : place.entry, "matcher");
    return matcher && *matcher->text && strcmp(matcher->text, "*") != 0;
}

/* Each container that would be left empty goes too. */
static void remove_entry(settings *file, const char *event, hook_place place) {
    const node *hooks = member(file->root, "hooks");
    const node *list = event_list(file, event);
    const node *entries = member(place.group, "hooks");
    if (entries && entries->count > 1)
        remove_item(file, entries, place.entry);
    else if (list->count > 1)
        remove_item(file, list, place.group ? place.group : place.entry);
    else if (hooks->count > 1)
        remove_item(file, hooks, list);
    else
        remove_item(file, file->root, hooks);
}

static void remove_entries(settings *file, const registration *at, const char *event) {
    for (hook_places ours; (ours = our_entries(file, at, event)).count;)
        remove_entry(file, event, ours.items[0]);
}

static bool add_entry(settings *file, const char *event, json_t *item) {
    const node *hooks = member(file->root, "hooks");
    const node *list = member(hooks, event);
    expect(hooks, NODE_OBJECT);
    expect(list, NODE_ARRAY);
    if (!print_diagnostics(&file->found)) {
        json_decref(item);
        return false;
    }
    if (list)
        add_item(file, list, NULL, item);
    else if (hooks)
        add_item(file, hooks, event, json_pack("[o]", item));
    else
        add_item(file, file->root, "hooks", json_pack("{s:[o]}", event, item));
    return true;
}

static bool set_entry(settings *file, const registration *wanted, const char *event) {
    const agent *host = wanted->host;
    json_t *entry = wanted_entry(wanted, event);
    /* Most hosts have one file in a project, so there one form takes the other's place. */
    if (wanted->project)
        remove_entries(
            file,
            &(registration){host, .scope = wanted->scope == FOR_TEAM ? FOR_PROJECT : FOR_TEAM},
            event);
    hook_places ours = our_entries(file, wanted, event);
    if (ours.count != 1 || is_narrowed(ours.items[0])) {
        remove_entries(file, wanted, event);
        return add_entry(file, event, host->grouped ? json_pack("{s:[o]}", "hooks", entry) : entry);
    }
    json_t *present = value_of(ours.items[0].entry);
    if (!json_equal(present, entry))
        replace_item(file, ours.items[0].entry, json_incref(entry));
    json_decref(present);
    json_decref(entry);
    return true;
}

static bool read_loader(const char *path, buffer *text) {
    return !path_exists(path) ||
           (read_file(path, text) && (!text->length || is_our_loader(text->bytes) ||
                                      complain("%s was not written by policyc", path)));
}

bool registered_text(const registration *wanted, buffer *text) {
    const agent *host = wanted->host;
    json_t *as_text = json_string(wanted->guard);
    if (!as_text)
        return complain("%s is not UTF-8, so no settings file can name it", wanted->guard);
    json_decref(as_text);
    if (host->loader) {
        append_text(text, wanted_loader(wanted));
        return read_loader(wanted->path, &(buffer){0});
    }
    settings file;
    if (!read_settings(&file, wanted->path, host->has_comments))
        return false;
    if (host->versioned && !member(file.root, "version"))
        add_item(&file, file.root, "version", json_integer(1));
    for (const host_event *event = host->protocol->events; event->name; event++)
        if (event->in_settings && !set_entry(&file, wanted, event->name))
            return false;
    *text = file.text;
    return file.found.errors == 0;
}

bool unregistered_text(const registration *unwanted, buffer *text) {
    const agent *host = unwanted->host;
    if (host->loader || !path_exists(unwanted->path))
        return read_loader(unwanted->path, &(buffer){0});
    settings file;
    if (!read_settings(&file, unwanted->path, host->has_comments))
        return false;
    const char *before = file.text.bytes;
    for (const host_event *event = host->protocol->events; event->name; event++)
        if (event->in_settings)
            remove_entries(&file, unwanted, event->name);
    if (file.text.bytes == before)
        return read_file(unwanted->path, text);
    if (!owns_file(unwanted) || file.root->count > (member(file.root, "version") ? 1U : 0U))
        *text = file.text;
    return file.found.errors == 0;
}
