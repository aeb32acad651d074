/* `policyc doctor`: whether each host, started in the working folder, runs a guard that works.
 *
 * No list of the ways to switch hooks off is complete, so "protected" rests on the host itself
 * having started the guard. What the files say names the cause, and decides only where the host
 * cannot be asked. */
#include "base/child.h"
#include "base/files.h"
#include "manage/hosts/checkup.h"
#include "manage/hosts/trial.h"
#include "manage/hosts/writable.h"
#include "manage/subcommands.h"
#include <stdint.h>
#include <stdio.h>

typedef enum { HOST_ABSENT, HOST_PROTECTED, HOST_UNCONFIRMED, HOST_UNPROTECTED } host_state;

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

/* The registrations that the host should run before each tool, and how many report a start. */
static size_t count_usable(const checkup *c, size_t *reporting) {
    size_t usable = 0;
    for (size_t i = 0; i < c->found.count; i++) {
        const finding *found = &c->found.items[i];
        usable += !found->is_skipped;
        *reporting += !found->is_skipped && !found->why_silent;
    }
    return usable;
}

static bool is_installed_here(const checkup *c, const char *guard) {
    for (size_t i = 0; i < c->found.count; i++)
        if (equal(c->found.items[i].at.guard, guard))
            return true;
    return false;
}

/* The program of an administrator's own entry is not known: it is any guard but the others. */
static bool was_started(const checkup *c, const finding *found, strings guards) {
    EACH (guard, guards.items)
        if (!found->at.guard
                ? !found->why_silent && (c->found.count == 1 || !is_installed_here(c, guard))
                : equal(guard, found->at.guard))
            return true;
    return false;
}

static bool gather_evidence(checkup *c, strings guards, strings *lines) {
    strings idle = {0};
    for (size_t i = 0; i < c->found.count; i++) {
        const finding *found = &c->found.items[i];
        if (!found->is_skipped && was_started(c, found, guards))
            PUSH(*lines, format("%s started the guard in %s, which refused a trial call.",
                                c->host->title, found->at.path));
        else if (found->is_skipped || !found->why_silent)
            PUSH(idle, found->at.path);
    }
    if (!lines->count)
        return false;
    for (size_t i = 0; i < idle.count; i++)
        NOTE(c, "The guard in %s does not run here.", idle.items[i]);
    for (size_t i = 0; idle.count && i < c->causes.count; i++)
        PUSH(c->notes, c->causes.items[i]);
    return true;
}

static const char *why_not_askable(checkup *c, bool may_start) {
    const agent *host = c->host;
    if (!host->trial)
        return "policyc knows no way to start it without a model";
    if (!may_start)
        return "--no-start was given";
    if (!find_on_path(host->program))
        return format("%s is not on PATH", host->program);
    return host->trial->obstacle ? host->trial->obstacle(c) : NULL;
}

static host_state unprotected(const checkup *c, strings *lines) {
    for (size_t i = 0; i < c->causes.count; i++)
        PUSH(*lines, c->causes.items[i]);
    return HOST_UNPROTECTED;
}

static host_state ask_host(checkup *c, bool may_start, strings *lines) {
    const agent *host = c->host;
    size_t reporting = 0;
    size_t usable = count_usable(c, &reporting);
    if (!usable)
        return unprotected(c, lines);
    const char *obstacle = why_not_askable(c, may_start);
    if (!obstacle && reporting) {
        trial_result result = try_host(host, find_on_path(host->program), reporting);
        if (gather_evidence(c, result.guards, lines))
            return HOST_PROTECTED;
        obstacle = result.failure;
        if (!obstacle && reporting == usable) {
            PUSH(*lines, format("%s was started here, and did not run the guard.", host->title));
            if (!c->causes.count && host->usual_cause)
                PUSH(*lines, host->usual_cause);
            return unprotected(c, lines);
        }
    }
    host_state state = c->causes.count ? unprotected(c, lines) : HOST_UNCONFIRMED;
    if (obstacle)
        PUSH(*lines, format("%s could not be asked: %s.", host->title, obstacle));
    return state;
}

/* A guard that does not reach this folder matters only if no other does. */
static void check_reach(checkup *c) {
    for (size_t i = 0; i < c->found.count; i++)
        if (!c->found.items[i].why_unreached)
            return;
    for (size_t i = 0; i < c->found.count; i++)
        PUSH(c->causes, c->found.items[i].why_unreached);
}

static host_state examine(checkup *c, bool may_start, strings *lines) {
    check_off_switches(c);
    check_reach(c);
    if (!c->found.count)
        FAULT(c, "No guard is registered for this folder. Run `policyc install %s`.",
              c->host->protocol->name);
    *lines = c->faults;
    host_state state = lines->count ? unprotected(c, lines) : ask_host(c, may_start, lines);
    for (size_t i = 0; i < c->found.count; i++) {
        const finding *found = &c->found.items[i];
        const char *limit = project_limit(&found->at);
        if (limit && state != HOST_UNPROTECTED)
            PUSH(c->notes, limit);
        if (found->why_silent && !found->is_skipped)
            PUSH(c->notes, found->why_silent);
    }
    return state;
}

static strings each_once(strings lines) {
    strings shown = {0};
    for (size_t i = 0; i < lines.count; i++)
        if (!is_among(printable(lines.items[i]), shown.items))
            push_string(&shown, printable(lines.items[i]));
    return shown;
}

static json_t *json_lines(strings lines) {
    json_t *list = json_array();
    EACH (line, each_once(lines).items)
        json_array_append_new(list, json_string(line));
    return list;
}

static const char *json_path(const char *path) {
    return path ? printable(path) : NULL;
}

static json_t *json_report(const checkup *c, host_state state, strings lines) {
    static const char *const states[] = {[HOST_PROTECTED] = "protected",
                                         [HOST_UNCONFIRMED] = "unconfirmed",
                                         [HOST_UNPROTECTED] = "unprotected"};
    static const char *const scopes[] = {[FOR_USER] = "user",
                                         [FOR_PROJECT] = "project",
                                         [FOR_TEAM] = "shared",
                                         [FOR_MACHINE] = "system"};
    json_t *guards = json_array();
    for (size_t i = 0; i < c->found.count; i++) {
        const finding *found = &c->found.items[i];
        json_array_append_new(
            guards, json_pack("{s:s,s:s,s:s?,s:s?,s:s?}", "scope", scopes[found->at.scope], "file",
                              json_path(found->at.path), "guard", json_path(found->at.guard),
                              "policy", json_path(found->policy), "digest", found->digest));
    }
    return json_pack("{s:s,s:s,s:o,s:o,s:o}", "host", c->host->protocol->name, "state",
                     states[state], "guards", guards, "reasons", json_lines(lines), "notes",
                     json_lines(c->notes));
}

/* Adds to `reports`, or prints if that is NULL. */
static host_state check_host(const agent *host, bool named, bool may_start, json_t *reports) {
    static const char *const names[] = {[HOST_PROTECTED] = "protected",
                                        [HOST_UNCONFIRMED] = "registered, not confirmed",
                                        [HOST_UNPROTECTED] = "NOT PROTECTED"};
    checkup c = {.host = host, .folders = project_folders()};
    strings lines = {0};
    find_registrations(&c);
    if (!c.found.count && !named && !agent_is_found(host))
        return HOST_ABSENT;
    host_state state = examine(&c, may_start, &lines);
    if (reports) {
        json_array_append_new(reports, json_report(&c, state, lines));
        return state;
    }
    printf("%s: %s\n", host->protocol->name, names[state]);
    EACH (line, each_once(lines).items)
        printf("  %s\n", line);
    EACH (note, each_once(c.notes).items)
        printf("  Note: %s\n", note);
    return state;
}

int run_doctor(char **words) {
    strings names = {0};
    agent_list hosts = {0};
    bool no_start = false, as_json = false;
    const option accepted[] = {
        {"--no-start", .flag = &no_start}, {"--json", .flag = &as_json}, {0}};
    if (!read_arguments(words, accepted, 0, SIZE_MAX, &names) || !select_agents(names, &hosts))
        return EXIT_USAGE;
    if (!names.count)
        hosts = all_agents();
    json_t *reports = as_json ? json_array() : NULL;
    size_t counts[HOST_UNPROTECTED + 1] = {0};
    for (size_t i = 0; i < hosts.count; i++)
        counts[check_host(hosts.items[i], names.count > 0, !no_start, reports)]++;
    const char *store_fault = why_store_is_unwritable();
    if (as_json)
        puts(dump_json(
            json_pack("{s:o,s:s?}", "hosts", reports, "store_fault", json_path(store_fault)),
            JSON_COMPACT));
    else if (counts[HOST_ABSENT] == hosts.count)
        puts("No host was found, so nothing is protected. Run `policyc install HOST`.");
    if (store_fault && !as_json)
        printf("saved copies: CANNOT BE WRITTEN\n  %s.\n  Until that is mended, the guard refuses "
               "every call that would change or delete a file.\n",
               printable(store_fault));
    return counts[HOST_ABSENT] == hosts.count || counts[HOST_UNPROTECTED] || store_fault;
}
