/* `policyc install` and `uninstall`. The guard is in place before any host is told of it, and a
 * host whose file cannot be edited does not hold up the others. */
#include "base/files.h"
#include "compiler/read/read.h"
#include "manage/hosts/change.h"
#include "manage/hosts/checkout.h"
#include "manage/hosts/installation.h"
#include "manage/hosts/projects.h"
#include "manage/hosts/registration.h"
#include "manage/loosened.h"
#include "manage/subcommands.h"
#include "tables/tables.h"
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    const char *policy;
    install_scope scope;
    const char *project; /* if the scope has one */
    bool for_project, shared, system, for_all;
    bool attended, unattended, dry_run;
    agent_list hosts;
} install_options;

static bool choose_scope(install_options *options) {
    if (options->system && options->for_project)
        return complain("--system and --project exclude each other");
    if (options->shared && !options->for_project)
        return complain("--shared needs --project");
    if (options->shared && (options->policy || options->attended))
        return complain("a repository chooses neither the policy nor --attended, so --shared takes "
                        "neither; give them to your own install, or to install --system");
    options->scope = options->system        ? FOR_MACHINE
                     : options->shared      ? FOR_TEAM
                     : options->for_project ? FOR_PROJECT
                                            : FOR_USER;
    return true;
}

static registration registration_for(const agent *host, const install_options *options) {
    return registration_in(options->scope, host, options->project);
}

/* What root has installed says nothing of the machine's users, so there `all` is every host. */
static bool keep_hosts_with_scope(install_options *options, strings names) {
    agent_list asked = options->system && options->for_all ? all_agents() : options->hosts;
    options->hosts = (agent_list){0};
    for (size_t i = 0; i < asked.count; i++) {
        const agent *host = asked.items[i];
        const char *name = host->protocol->name;
        if (registration_for(host, options).path) {
            PUSH(options->hosts, host);
            continue;
        }
        const char *lack = format("%s: there is no%s for %s; each user runs `policyc install %s`",
                                  name, scope_options(options->scope), host->title, name);
        if (is_among(name, names.items))
            return complain("%s", lack);
        puts(lack);
    }
    return true;
}

static bool find_project(install_options *options) {
    const char *home = real_path(home_folder());
    options->project = real_path(".");
    if (!options->project)
        return complain("the working folder is gone");
    return !equal(options->project, home) || complain("HOME is not a project; leave out --project");
}

/* Returns 0, or the exit status. */
static int read_hosts(char **words, const option *accepted, install_options *options) {
    strings names = {0};
    if (!read_arguments(words, accepted, 1, SIZE_MAX, &names) ||
        !select_agents(names, &options->hosts) || !choose_scope(options))
        return EXIT_USAGE;
    options->for_all = is_among("all", names.items);
    if (options->system && !options->dry_run && geteuid() != 0) {
        complain("--system changes this machine's settings; run it as root");
        return EXIT_FAILURE;
    }
    /* Every user's host must be able to read what root writes. */
    if (options->system)
        umask(S_IWGRP | S_IWOTH);
    bool usable =
        (!options->for_project || find_project(options)) && keep_hosts_with_scope(options, names);
    return usable ? 0 : EXIT_FAILURE;
}

static const char *guard_of(const install_options *options) {
    return registration_for(options->hosts.items[0], options).guard;
}

/* Without --policy, a guard keeps the policy that it has, and a project's starts with the user's.
 */
static bool choose_policy(install_options *options) {
    if (options->policy) {
        const char *given = options->policy;
        options->policy = real_path(given);
        return options->policy || complain("there is no policy at %s", given);
    }
    if (!recorded_policy(guard_of(options), &options->policy) && options->project)
        recorded_policy(installed_guard(NULL), &options->policy);
    return !options->policy || path_exists(options->policy) ||
           complain("the guard's policy, %s, is gone; name one with --policy", options->policy);
}

static void print_machines_part(const char *guard, const char *project) {
    const pg_policy *machines = lent_policy(SYSTEM_GUARD, NULL), *own = lent_policy(guard, project);
    if (!machines || !own || pg_builds_on(own, machines))
        return;
    puts(pg_builds_on(machines, own)
             ? "This machine's policy builds on this one, and decides in its place."
             : "This machine's policy applies too, and the stricter answer wins. To loosen a rule "
               "that it does not lock, name it in \"extends\".");
}

static bool place_guard(const install_options *options) {
    const char *guard = guard_of(options);
    const char *source = options->policy ? printable(options->policy) : "the default policy";
    const char *project = options->scope == FOR_PROJECT ? options->project : NULL;
    bool changed = false;
    if (options->dry_run ? !policy_digest(options->policy)
                         : !install_guard(guard, project, options->policy, &changed))
        return false;
    if (project && !options->dry_run && !remember_project(project))
        return false;
    const char *state = changed ? "built" : "up to date, built";
    printf("guard: %s from %s\n  %s\n", options->dry_run ? "would be built" : state, source,
           printable(guard));
    print_loosened(options->policy);
    if (!options->dry_run)
        print_machines_part(guard, project);
    return true;
}

static bool apply(const registration *subject, const change *planned, bool dry_run,
                  const char *done, const char *needless) {
    const agent *host = subject->host;
    bool backup = planned->before.bytes && !owns_file(subject);
    const char *path = printable(planned->path);
    if (!changes_anything(planned)) {
        printf("%s: %s %s\n", host->protocol->name, needless, path);
    } else if (dry_run) {
        printf("%s: would be %s %s\n", host->protocol->name, done, path);
        print_diff(planned);
    } else if (make_change(planned, backup)) {
        printf("%s: %s %s\n", host->protocol->name, done, path);
        if (backup)
            printf("  The file as it was: %s" BACKUP_SUFFIX "\n", path);
    } else {
        return false;
    }
    return true;
}

static bool plan(const registration *subject, bool (*edit)(const registration *, buffer *),
                 change *planned) {
    return (begin_change(planned, subject->path) && edit(subject, &planned->after)) ||
           complain("%s: %s is left untouched; mend it, and run this again",
                    subject->host->protocol->name, subject->path);
}

static void print_steps_left(const registration *wanted, bool attended) {
    const agent *host = wanted->host;
    if (attended && !host_can_ask(host->protocol))
        printf("  %s cannot ask you, so there an ask is refused even with --attended.\n",
               host->title);
    if (wanted->attended && !attended)
        puts("  It stays attended; --unattended ends that.");
    const char *limit = project_limit(wanted);
    if (limit)
        printf("  %s\n", limit);
    if (wanted->project && host->project_step_left)
        printf("  Left to you: %s\n", host->project_step_left);
    if (wanted->scope == FOR_TEAM)
        puts("  Left to you: commit that file, with `git add -f` if git ignores it.");
    if (host->step_left && !(wanted->scope == FOR_MACHINE && host->trusts_managed))
        printf("  Left to you: %s\n", host->step_left);
}

static bool unregister(const registration *unwanted, bool dry_run) {
    change planned;
    if (!plan(unwanted, unregistered_text, &planned) ||
        !apply(unwanted, &planned, dry_run, "removed from", "not registered in"))
        return false;
    if (changes_anything(&planned) && unwanted->host->step_after_removal &&
        unwanted->scope != FOR_MACHINE)
        printf("  Left to you: %s\n", unwanted->host->step_after_removal);
    return true;
}

/* A project's file names paths of this machine, so git is told to pass over it before it does. */
static bool keep_uncommitted(const char *path, const install_options *options) {
    const char *list = NULL;
    if (options->scope == FOR_TEAM)
        return options->dry_run || exclude_backup(path, &list);
    if (options->project && !options->dry_run && !exclude_from_git(path, &list))
        return false;
    if (list)
        printf("git: %s is kept out of commits by %s\n", printable(path), printable(list));
    return true;
}

static bool unregister_former(registration subject, const install_options *options) {
    const char *list = NULL;
    return !find_former_registration(&subject) ||
           ((options->dry_run || exclude_backup(subject.path, &list)) &&
            unregister(&subject, options->dry_run));
}

static bool should_be_attended(registration subject, const install_options *options) {
    if (options->unattended || options->shared || !host_can_ask(subject.host->protocol))
        return false;
    return options->attended || is_attended(&subject) ||
           (find_former_registration(&subject) && is_attended(&subject));
}

static bool may_name_this_machine(const registration *wanted) {
    const char *name = wanted->host->protocol->name;
    return wanted->scope != FOR_PROJECT || !is_tracked(wanted->path) ||
           complain("%s: git tracks %s, and a path of this machine there would fail for everyone "
                    "else; run `policyc install %s` without --project, or add --shared",
                    name, wanted->path, name);
}

static bool withdraw_if_unused(install_scope scope, const char *project) {
    agent_list hosts = all_agents();
    registration own = {0};
    for (size_t i = 0; i < hosts.count; i++) {
        own = registration_in(scope, hosts.items[i], project);
        if (own.path && is_registered(&own))
            return true;
    }
    return withdraw_tables(own.guard, project);
}

static bool install(const install_options *options) {
    VECTOR(registration) ready = {0};
    VECTOR(change) changes = {0};
    for (size_t i = 0; i < options->hosts.count; i++) {
        registration wanted = registration_for(options->hosts.items[i], options);
        wanted.attended = should_be_attended(wanted, options);
        change planned;
        if (may_name_this_machine(&wanted) && plan(&wanted, registered_text, &planned)) {
            PUSH(ready, wanted);
            PUSH(changes, planned);
        }
    }
    if (!ready.count || !place_guard(options))
        return false;
    size_t installed = 0;
    for (size_t i = 0; i < ready.count; i++) {
        if (keep_uncommitted(ready.items[i].path, options) &&
            apply(&ready.items[i], &changes.items[i], options->dry_run, "registered in",
                  "already registered in")) {
            print_steps_left(&ready.items[i], options->attended);
            installed += unregister_former(ready.items[i], options);
        }
    }
    /* The shared hook may have taken the place of the project's own. */
    if (options->scope == FOR_TEAM && !options->dry_run &&
        !withdraw_if_unused(FOR_PROJECT, options->project))
        return false;
    if (installed && !options->dry_run)
        puts("Restart any agent that is running, then run `policyc doctor` in your project.");
    return installed == options->hosts.count;
}

int run_install(char **words) {
    install_options options = {0};
    const option accepted[] = {
        {"--policy", .value = &options.policy},    {"--project", .flag = &options.for_project},
        {"--shared", .flag = &options.shared},     {"--system", .flag = &options.system},
        {"--attended", .flag = &options.attended}, {"--unattended", .flag = &options.unattended},
        {"--dry-run", .flag = &options.dry_run},   {0}};
    int status = read_hosts(words, accepted, &options);
    if (status != 0)
        return status;
    if (options.attended && options.unattended) {
        complain("--attended and --unattended exclude each other");
        return EXIT_USAGE;
    }
    if (!options.hosts.count) {
        complain("no host is on PATH or has a folder in HOME; name the one that you use");
        return EXIT_FAILURE;
    }
    return choose_policy(&options) && install(&options) ? 0 : 1;
}

static bool unregister_in_project(const char *project, const install_options *options) {
    install_options there = {.scope = FOR_PROJECT, .project = project, .dry_run = options->dry_run};
    agent_list hosts = all_agents();
    bool done = true;
    for (size_t i = 0; i < hosts.count; i++) {
        registration unwanted = registration_for(hosts.items[i], &there);
        done &= !is_registered(&unwanted) || unregister(&unwanted, there.dry_run);
        done &= unregister_former(unwanted, &there);
    }
    return (there.dry_run || withdraw_if_unused(FOR_PROJECT, project)) && done;
}

static bool unregister_everywhere(const install_options *options) {
    size_t unknown = 0;
    bool done = true;
    EACH (project, guarded_projects(&unknown).items)
        done &= unregister_in_project(project, options);
    if (unknown)
        printf("Left to you: an earlier release kept no path for %zu of your projects' guards. Run "
               "`policyc uninstall all --project` in each.\n",
               unknown);
    agent_list hosts = all_agents();
    for (size_t i = 0; i < hosts.count; i++) {
        registration managed = registration_in(FOR_MACHINE, hosts.items[i], NULL);
        if (is_registered(&managed))
            printf("%s: still registered for this machine; root removes that with --system\n",
                   managed.host->protocol->name);
    }
    return done;
}

int run_uninstall(char **words) {
    install_options options = {0};
    const option accepted[] = {{"--project", .flag = &options.for_project},
                               {"--shared", .flag = &options.shared},
                               {"--system", .flag = &options.system},
                               {"--dry-run", .flag = &options.dry_run},
                               {0}};
    int status = read_hosts(words, accepted, &options);
    if (status != 0)
        return status;
    bool done = true;
    for (size_t i = 0; i < options.hosts.count; i++) {
        registration unwanted = registration_for(options.hosts.items[i], &options);
        done &= unregister(&unwanted, options.dry_run) && unregister_former(unwanted, &options);
    }
    if (options.scope != FOR_TEAM && !options.dry_run)
        done &= options.for_all && options.project
                    ? unregister_in_project(options.project, &options)
                    : withdraw_if_unused(options.scope, options.project);
    if (options.for_all && options.scope == FOR_USER)
        done &= unregister_everywhere(&options);
    return done ? 0 : EXIT_FAILURE;
}
