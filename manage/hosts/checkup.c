/* Finds our registrations for a host, and runs each as the host would.
 *
 * A project's files may come from a stranger, so only an entry that `install` would have written is
 * ever run, or one in the machine's managed settings. */
#include "manage/hosts/checkup.h"
#include "base/child.h"
#include "base/files.h"
#include "compiler/read/read.h"
#include "manage/hosts/checkout.h"
#include "manage/hosts/installation.h"
#include "manage/hosts/payloads.h"
#include "manage/hosts/toml.h"
#include <string.h>
#include <unistd.h>

/* It does not parse, which every policy refuses; and it is harmless. */
#define MUST_BE_REFUSED "echo 'policyc doctor"

#define GUARD_NAME "policy-guard"

enum { PATIENCE_SECONDS = 10 };

static const char *cure(const registration *found) {
    return format("Run `policyc install %s%s`%s.", found->host->protocol->name,
                  scope_options(found->scope), found->scope == FOR_MACHINE ? " as root" : "");
}

/* The user may lengthen the timeout, and nothing else. */
static bool is_as_written(const registration *found, const char *event, const node *entry) {
    const char *key = found->host->timeout_key;
    json_t *wanted = wanted_entry(found, event);
    json_t *present = value_of(entry);
    json_t *timeout = json_object_get(present, key);
    if (json_number_value(timeout) > json_number_value(json_object_get(wanted, key)))
        json_object_set(wanted, key, timeout);
    bool same = json_equal(wanted, present);
    json_decref(wanted);
    json_decref(present);
    return same;
}

/* `line` is for a shell. Or else it is NULL, and `words` are the program and its arguments. */
static strings trial_command(const char *line, const char *const *words) {
    strings argv = {0};
    /* The trial is no refusal of an agent's, so it gets a log that cannot be written. The shell is
     * there for `words` too, since env would take a path with = in it for a variable. */
    push_strings(&argv, WORDS("/usr/bin/env", "XDG_STATE_HOME=/dev/null", "/bin/sh", "-c",
                              line ? line : "exec \"$0\" \"$@\""));
    push_strings(&argv, words);
    return argv;
}

static strings command_of(const node *entry) {
    if (!member(entry, "args"))
        return trial_command(entry_program(entry), NULL);
    strings words = {0};
    push_string(&words, entry_program(entry));
    FOR_EACH (argument, member(entry, "args"))
        push_string(&words, argument->text);
    return trial_command(NULL, words.items);
}

/* Whether the reply to a call of `tool` matches `shape`, as far as its message. */
static bool replies(const char *const *argv, const host_protocol *host, const char *tool,
                    const char *shape) {
    buffer payload = {0};
    buffer reply = {0};
    const char *arguments =
        format("{\"%s\":\"%s\"}", shell_tool(host)->subject[0], MUST_BE_REFUSED);
    append_payload(&payload, host,
                   &(payload_parts){.tool = text_of(format("\"%s\"", tool)),
                                    .arguments = text_of(arguments),
                                    .cwd = text_of("\"/\"")});
    const char *slot = strchr(shape, MESSAGE_SLOT);
    const char *beginning = slot ? copy_text(shape, (size_t)(slot - shape)) : format("%s\n", shape);
    child job = {.argv = argv,
                 .input = &payload,
                 .output = &reply,
                 .errors = &(buffer){0},
                 .seconds = PATIENCE_SECONDS};
    return run_child(&job) == 0 && starts_with(reply.bytes, beginning);
}

static bool answers_rightly(checkup *c, strings argv, const char *path, const char *advice) {
    const host_protocol *protocol = c->host->protocol;
    const host_replies *shapes = tool_event(protocol)->replies;
    if (!replies(argv.items, protocol, shell_tool(protocol)->name, shapes->deny))
        FAULT(c, "The command in %s did not refuse a call that it must. %s", path, advice);
    else if (!replies(argv.items, protocol, "todo", shapes->no_objection))
        FAULT(c, "The command in %s refused a harmless call. %s", path, advice);
    else
        return true;
    return false;
}

static const char *guard_says(const char *const *argv) {
    buffer output = {0};
    run_child(&(child){
        .argv = argv, .input = &(buffer){0}, .output = &output, .seconds = PATIENCE_SECONDS});
    return output.bytes;
}

static const char *digest_in(const char *guard) {
    static const char label[] = "(policy ";
    const char *at = strstr(guard_says(WORDS(guard, "--version")), label);
    return at ? copy_text(at + strlen(label), strcspn(at + strlen(label), ")")) : NULL;
}

static void check_policy(checkup *c, finding *checked) {
    const registration *found = &checked->at;
    checked->digest = digest_in(found->guard);
    if (!recorded_policy(found->guard, &checked->policy)) {
        NOTE(c, "The record of the guard's policy is missing. %s", cure(found));
        return;
    }
    const char *policy = checked->policy;
    if (found->scope == FOR_MACHINE && policy && access(policy, R_OK) != 0)
        return;
    const char *name = policy ? policy : "the default policy";
    if (policy && !path_exists(policy)) {
        NOTE(c, "The guard's policy, %s, is gone. The guard still enforces it as it was.", name);
        return;
    }
    if (!equal(policy_digest(policy), checked->digest))
        NOTE(c, "The guard is older than its policy, %s, and enforces it as it was. %s", name,
             cure(found));
}

static void check_worktree(checkup *c, const char *guard) {
    if (strstr(guard_says(WORDS(guard, "check", "--json", "--", "touch policyc-doctor")),
               "\"files.write-outside\""))
        NOTE(c, "This folder has no usable worktree, so an agent started here can write only to "
                "temporary folders. Start it in a project's folder.");
}

static void check_guard(checkup *c, finding *found, strings argv) {
    const registration *at = &found->at;
    if (access(at->guard, X_OK) != 0) {
        FAULT(c, "The guard is missing or cannot be run: %s. %s", at->guard, cure(at));
    } else if (answers_rightly(c, argv, at->path, cure(at))) {
        check_policy(c, found);
        check_worktree(c, at->guard);
    }
    if (c->host->check_trust && !(found->is_managed && c->host->trusts_managed))
        c->host->check_trust(c, found);
}

static const char *registered_too_early(const registration *at) {
    return format("%s has no hook for the start of a run, as an earlier release wrote it. %s",
                  at->path, cure(at));
}

static void check_adapter(checkup *c, finding *found, const char *name) {
    const char *path = beside_guard(found->at.guard, name);
    buffer shipped = {0};
    if (!path_exists(path))
        FAULT(c, "The adapter %s is missing. %s", path, cure(&found->at));
    else if (!read_file(installed_path(join_path(SHIPPED_ADAPTERS, name)), &shipped) ||
             !file_holds(path, shipped.bytes, shipped.length))
        found->why_silent =
            format("The adapter %s is not this release's. %s", path, cure(&found->at));
}

/* This and the next return whether there is a registration here, sound or not. */
static bool check_loader(checkup *c, finding *found) {
    const registration *at = &found->at;
    const char *name = c->host->protocol->name;
    buffer text = {0};
    if (!read_file(at->path, &text) || !text.length || !is_our_loader(text.bytes))
        return false;
    if (strcmp(text.bytes, wanted_loader(at)) != 0) {
        FAULT(c, "%s is not as policyc wrote it. %s", at->path, cure(at));
        return true;
    }
    check_adapter(c, found, format("%s.mjs", name));
    check_adapter(c, found, "guard-client.mjs");
    check_guard(c, found, trial_command(NULL, WORDS(at->guard, "hook", name)));
    return true;
}

static bool check_event(checkup *c, const registration *at, const settings *file,
                        const char *event) {
    hook_places ours = our_entries(file, at, event);
    if (!ours.count)
        FAULT(c, "%s has no hook for %s. %s", at->path, event, cure(at));
    else if (is_narrowed(ours.items[0]))
        FAULT(c, "A matcher in %s keeps the hook from some tools. %s", at->path, cure(at));
    else if (!is_as_written(at, event, ours.items[0].entry))
        FAULT(c, "The hook in %s is not as policyc writes it, and may fail open. %s", at->path,
              cure(at));
    else
        return true;
    return false;
}

static bool check_settings(checkup *c, finding *found) {
    const agent *host = c->host;
    const registration *at = &found->at;
    settings *file = allocate(1, sizeof *file);
    if (!read_settings(file, at->path, host->has_comments)) {
        CAUSE(c, "%s does not parse, so %s drops its hooks.", at->path, host->title);
        return false;
    }
    hook_places tools = our_entries(file, at, tool_event(host->protocol)->name);
    hook_places starts = our_entries(file, at, start_event(host->protocol)->name);
    if (!tools.count)
        return false;
    found->tool_entry = tools.items[0];
    if (starts.count)
        found->start_entry = starts.items[0];
    else
        found->why_silent = registered_too_early(at);
    for (const host_event *event = host->protocol->events; event->name; event++) {
        if (!event->in_settings || event->starts_run)
            continue;
        if (event->output && !our_entries(file, at, event->name).count) {
            NOTE(c, "Secrets are not redacted: %s has no hook for %s. %s", at->path, event->name,
                 cure(at));
            break;
        }
        if (!check_event(c, at, file, event->name))
            return true;
        if (event->output)
            found->output_entry = our_entries(file, at, event->name).items[0];
    }
    check_guard(c, found, command_of(found->tool_entry.entry));
    return true;
}

static void check_registration(checkup *c, registration at) {
    if (!path_exists(at.path))
        return;
    at.attended = is_attended(&at);
    finding found = {.at = at, .is_managed = at.scope == FOR_MACHINE};
    if (c->host->loader ? check_loader(c, &found) : check_settings(c, &found))
        PUSH(c->found, found);
}

/* These two return the command of a guard in managed settings, or none. */
static strings find_in_toml(finding *found, bool *reports_start) {
    const host_protocol *protocol = found->at.host->protocol;
    const char *text = read_regular_file(found->at.path, NULL);
    const char *lines[2] = {NULL, NULL};
    for (size_t i = 0; text && i < COUNT_OF(lines); i++) {
        const char *event = (i ? start_event(protocol) : tool_event(protocol))->name;
        lines[i] =
            toml_value_like(text, format("hooks.%s.hooks.command", event), "*" GUARD_NAME "*");
    }
    *reports_start = lines[1] != NULL;
    return lines[0] ? trial_command(lines[0], NULL) : (strings){0};
}

static strings find_in_json(checkup *c, finding *found, bool *reports_start) {
    const agent *host = c->host;
    settings *file = allocate(1, sizeof *file);
    if (!read_settings(file, found->at.path, host->has_comments))
        return (strings){0};
    hook_places tools = entries_naming(file, host, tool_event(host->protocol)->name, GUARD_NAME);
    if (!tools.count)
        return (strings){0};
    *reports_start =
        entries_naming(file, host, start_event(host->protocol)->name, GUARD_NAME).count;
    found->is_skipped = is_narrowed(tools.items[0]);
    if (found->is_skipped)
        CAUSE(c, "A matcher in %s keeps the hook from some tools.", found->at.path);
    return command_of(tools.items[0].entry);
}

/* An administrator wrote the entry, so it may have any form that works. */
static void check_managed(checkup *c, const char *path) {
    finding found = {.at = {c->host, FOR_MACHINE, .path = path}, .is_managed = true};
    bool reports_start = false;
    strings argv = ends_with(path, ".toml") ? find_in_toml(&found, &reports_start)
                                            : find_in_json(c, &found, &reports_start);
    if (!argv.count)
        return;
    if (!reports_start)
        found.why_silent = format("%s does not run the guard for %s too.", path,
                                  start_event(c->host->protocol)->name);
    answers_rightly(c, argv, path, "Tell this machine's administrator.");
    PUSH(c->found, found);
}

static void check_in_project(checkup *c, registration at, bool is_reached) {
    size_t known = c->found.count;
    check_registration(c, at);
    if (c->found.count > known && !is_reached)
        c->found.items[known].why_unreached = format(
            "The guard in %s does not hold here: %s does not read that file from this folder.",
            at.path, c->host->title);
}

/* `needed` is the reach that a host must have to find this folder from the working one. */
static void check_project(checkup *c, const char *folder, unsigned needed) {
    registration at = registration_of(c->host, folder);
    check_in_project(c, at, c->host->reach >= needed);
    if (find_former_registration(&at)) {
        NOTE(c, "%s, which teams commit, names a path of this machine. %s", at.path, cure(&at));
        check_in_project(c, at, needed == FROM_THAT_FOLDER);
    }
}

/* The team's hook stands aside for any other of ours. */
static void check_shared(checkup *c) {
    for (size_t i = 0; i < c->found.count; i++)
        if (c->found.items[i].at.guard && !c->found.items[i].why_unreached)
            return;
    for (size_t i = 0; i < c->folders.count; i++) {
        registration at = registration_in(FOR_TEAM, c->host, c->folders.items[i]);
        if (is_registered(&at))
            check_in_project(c, at, i == 0 || c->host->reach == FROM_SUBFOLDERS);
    }
}

void find_registrations(checkup *c) {
    registration system = registration_in(FOR_MACHINE, c->host, NULL);
    bool is_ours = is_registered(&system);
    if (is_ours)
        check_registration(c, system);
    EACH (pattern, c->host->managed_files)
        EACH (path, paths_matching(pattern).items)
            if (!is_ours || !equal(path, system.path))
                check_managed(c, path);
    check_registration(c, registration_of(c->host, NULL));
    if (!c->folders.count)
        return;
    for (size_t i = 0; i < c->folders.count; i++)
        check_project(c, c->folders.items[i], i ? FROM_SUBFOLDERS : FROM_THAT_FOLDER);
    const char *checkout = main_checkout(c->folders.items[0]);
    if (checkout && !equal(checkout, c->folders.items[c->folders.count - 1]))
        check_project(c, checkout, FROM_ALL_WORKTREES);
    check_shared(c);
}
