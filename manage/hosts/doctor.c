/* `policyc doctor`: for each host, finds our registration, runs it as the host would, and looks for
 * whatever would keep the host from doing so in the working folder.
 *
 * A project's files may come from a stranger, so only an entry that `install` would have written is
 * ever run. */
#include "base/child.h"
#include "base/files.h"
#include "compiler/read/read.h"
#include "manage/hosts/checkup.h"
#include "manage/hosts/installation.h"
#include "manage/hosts/payloads.h"
#include "manage/subcommands.h"
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* It does not parse, which every policy refuses; and it is harmless. */
#define MUST_BE_REFUSED "echo 'policyc doctor"

enum { PATIENCE_SECONDS = 10 };

static const char *cure(const registration *found) {
    return format("Run `policyc install %s%s%s`.", found->host->protocol->name,
                  found->project ? " --project" : "", found->attended ? " --attended" : "");
}

/* The user may lengthen the timeout, and nothing else. */
static bool is_as_written(const registration *found, const node *entry) {
    const char *key = found->host->timeout_key;
    json_t *wanted = wanted_entry(found);
    json_t *present = value_of(entry);
    json_t *timeout = json_object_get(present, key);
    if (json_number_value(timeout) > json_number_value(json_object_get(wanted, key)))
        json_object_set(wanted, key, timeout);
    bool same = json_equal(wanted, present);
    json_decref(wanted);
    json_decref(present);
    return same;
}

static strings command_of(const registration *found, const node *entry) {
    strings argv = {0};
    /* The trial is no refusal of an agent's, so it gets a log that cannot be written. */
    PUSH(argv, "/usr/bin/env");
    PUSH(argv, "XDG_STATE_HOME=/dev/null");
    PUSH(argv, "/bin/sh");
    PUSH(argv, "-c");
    if (entry && !member(entry, "args")) {
        PUSH(argv, member(entry, "command")->text);
    } else {
        /* env would take a path with = in it for a variable. */
        PUSH(argv, "exec \"$0\" \"$@\"");
        PUSH(argv, found->guard);
        PUSH(argv, "hook");
        PUSH(argv, found->host->protocol->name);
        if (found->attended)
            PUSH(argv, "--attended");
    }
    PUSH(argv, NULL);
    return argv;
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

static void check_policy(checkup *c, const registration *found) {
    const char *policy = NULL;
    if (!recorded_policy(found->guard, &policy)) {
        FAULT(c, "The record of the guard's policy is missing. %s", cure(found));
        return;
    }
    const char *name = policy ? policy : "the default policy";
    if (policy && !path_exists(policy)) {
        NOTE(c, "The guard's policy, %s, is gone. The guard still enforces it as it was.", name);
        return;
    }
    buffer version = {0};
    const char *digest = policy_digest(policy);
    run_child(&(child){.argv = WORDS(found->guard, "--version"),
                       .input = &(buffer){0},
                       .output = &version,
                       .seconds = PATIENCE_SECONDS});
    if (!digest || !version.length || !strstr(version.bytes, digest))
        FAULT(c, "The guard is older than its policy, %s. %s", name, cure(found));
}

static void check_guard(checkup *c, const registration *found) {
    const agent *host = found->host;
    const host_protocol *protocol = host->protocol;
    const host_replies *shapes = tool_event(protocol)->replies;
    strings argv = command_of(found, c->entry.entry);
    if (access(found->guard, X_OK) != 0)
        FAULT(c, "The guard is missing or cannot be run: %s. %s", found->guard, cure(found));
    else if (!replies(argv.items, protocol, shell_tool(protocol)->name, shapes->deny))
        FAULT(c, "The registered command did not refuse a call that it must. %s", cure(found));
    else if (!replies(argv.items, protocol, "todo", shapes->no_objection))
        FAULT(c, "The registered command refused a harmless call. %s", cure(found));
    else
        check_policy(c, found);
    if (host->check_trust)
        host->check_trust(c, found);
}

static bool has_adapter(const registration *found, const char *name) {
    buffer shipped = {0};
    return read_file(installed_path(join_path(SHIPPED_ADAPTERS, name)), &shipped) &&
           file_holds(beside_guard(found->guard, name), shipped.bytes, shipped.length);
}

/* Returns whether there is a registration here, sound or not. */
static bool check_loader(checkup *c, registration *found) {
    buffer text = {0};
    if (!read_file(found->path, &text) || !text.length || !is_our_loader(text.bytes))
        return false;
    found->attended =
        strcmp(text.bytes, wanted_loader(found)) != 0 && host_can_ask(found->host->protocol);
    if (strcmp(text.bytes, wanted_loader(found)) != 0) {
        found->attended = false;
        FAULT(c, "%s is not as policyc wrote it. %s", found->path, cure(found));
    } else if (!has_adapter(found, format("%s.mjs", found->host->protocol->name)) ||
               !has_adapter(found, "guard-client.mjs")) {
        FAULT(c, "The adapter beside %s is missing or out of date. %s", found->guard, cure(found));
    } else {
        check_guard(c, found);
    }
    return true;
}

static bool is_attended(const node *entry) {
    FOR_EACH (argument, member(entry, "args")) {
        if (strcmp(argument->text, "--attended") == 0)
            return true;
    }
    return false;
}

static bool check_event(checkup *c, registration *found, const settings *file, const char *event) {
    hook_places ours = our_entries(file, found->host, event);
    if (!ours.count) {
        FAULT(c, "%s has no hook for %s. %s", found->path, event, cure(found));
        return false;
    }
    c->entry = ours.items[0];
    found->attended = is_attended(c->entry.entry);
    if (is_narrowed(c->entry))
        FAULT(c, "A matcher in %s keeps the hook from some tools. %s", found->path, cure(found));
    else if (!is_as_written(found, c->entry.entry))
        FAULT(c, "The hook in %s is not as policyc writes it, and may fail open. %s", found->path,
              cure(found));
    else
        return true;
    return false;
}

static bool check_settings(checkup *c, registration *found) {
    const agent *host = found->host;
    settings *file = allocate(1, sizeof *file);
    if (!read_settings(file, found->path, host->has_comments)) {
        FAULT(c, "%s does not parse, so %s drops its hooks.", found->path, host->title);
        return true;
    }
    if (!our_entries(file, host, tool_event(host->protocol)->name).count)
        return false;
    bool sound = true;
    for (const host_event *event = host->protocol->events; event->name; event++)
        if (event->in_settings)
            sound = sound && check_event(c, found, file, event->name);
    if (sound)
        check_guard(c, found);
    return true;
}

static void check_level(checkup *c, const char *project, strings *files) {
    registration found = registration_of(c->host, project);
    if (path_exists(found.path) &&
        (c->host->loader ? check_loader(c, &found) : check_settings(c, &found)))
        PUSH(*files, found.path);
}

/* As far as the nearest repository's root; outside any, only the working folder. */
static strings project_folders(void) {
    strings folders = {0};
    const char *folder = real_path(".");
    const char *home = resolved_path(home_folder());
    if (!folder || equal(folder, home))
        return folders;
    const char *root = nearest_repository(folder, home);
    PUSH(folders, folder);
    while (root && !equal(folder, root)) {
        folder = parent_folder(folder);
        PUSH(folders, folder);
    }
    return folders;
}

static void print_each(const char *label, strings lines) {
    for (size_t i = 0; i < lines.count; i++)
        printf("  %s%s\n", label, printable(lines.items[i]));
}

typedef enum { HOST_ABSENT, HOST_PROTECTED, HOST_UNPROTECTED } host_state;

static host_state check_host(const agent *host, bool named) {
    checkup c = {.host = host, .folders = project_folders()};
    strings files = {0};
    check_level(&c, NULL, &files);
    for (size_t i = 0; i < c.folders.count; i++)
        check_level(&c, c.folders.items[i], &files);
    if (!files.count && !named && !agent_is_found(host))
        return HOST_ABSENT;
    if (!files.count)
        FAULT(&c, "No guard is registered. Run `policyc install %s`.", host->protocol->name);
    check_off_switches(&c);
    printf("%s: %s\n", host->protocol->name, c.faults.count ? "NOT PROTECTED" : "protected");
    print_each("", c.faults);
    if (!c.faults.count)
        print_each("A trial call was refused by the hook in ", files);
    print_each("Note: ", c.notes);
    return c.faults.count ? HOST_UNPROTECTED : HOST_PROTECTED;
}

int run_doctor(char **words) {
    strings names = {0};
    agent_list hosts = {0};
    if (!read_arguments(words, &(option){0}, 0, SIZE_MAX, &names) || !select_agents(names, &hosts))
        return EXIT_USAGE;
    if (!names.count)
        hosts = all_agents();
    size_t counts[HOST_UNPROTECTED + 1] = {0};
    for (size_t i = 0; i < hosts.count; i++)
        counts[check_host(hosts.items[i], names.count > 0)]++;
    if (counts[HOST_ABSENT] == hosts.count)
        puts("No host was found, so nothing is protected. Run `policyc install HOST`.");
    return counts[HOST_PROTECTED] && !counts[HOST_UNPROTECTED] ? 0 : 1;
}
