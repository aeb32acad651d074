/* `policyc install` and `uninstall`. The guard is in place before any host is told of it, and a
 * host whose file cannot be edited does not hold up the others. */
#include "base/files.h"
#include "compiler/read/read.h"
#include "manage/hosts/change.h"
#include "manage/hosts/checkout.h"
#include "manage/hosts/installation.h"
#include "manage/hosts/registration.h"
#include "manage/loosened.h"
#include "manage/subcommands.h"
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *policy;
    const char *project; /* NULL for the user's level */
    bool attended, unattended, dry_run;
    agent_list hosts;
} install_options;

/* Returns 0, or the exit status. */
static int read_hosts(char **words, const option *accepted, const bool *for_project,
                      install_options *options) {
    strings names = {0};
    if (!read_arguments(words, accepted, 1, SIZE_MAX, &names) ||
        !select_agents(names, &options->hosts))
        return EXIT_USAGE;
    if (!*for_project)
        return 0;
    const char *home = real_path(home_folder());
    options->project = real_path(".");
    if (!options->project) {
        complain("the working folder is gone");
        return EXIT_FAILURE;
    }
    if (home && strcmp(options->project, home) == 0) {
        complain("HOME is not a project; leave out --project");
        return EXIT_FAILURE;
    }
    return 0;
}

/* Without --policy, a guard keeps the policy that it has, and a project's starts with the user's.
 */
static bool choose_policy(install_options *options) {
    if (options->policy) {
        const char *given = options->policy;
        options->policy = real_path(given);
        return options->policy || complain("there is no policy at %s", given);
    }
    if (!recorded_policy(installed_guard(options->project), &options->policy))
        recorded_policy(installed_guard(NULL), &options->policy);
    return !options->policy || path_exists(options->policy) ||
           complain("the guard's policy, %s, is gone; name one with --policy", options->policy);
}

static bool place_guard(const install_options *options) {
    const char *guard = installed_guard(options->project);
    const char *source = options->policy ? printable(options->policy) : "the default policy";
    bool changed = false;
    if (options->dry_run ? !policy_digest(options->policy)
                         : !install_guard(options->project, options->policy, &changed))
        return false;
    const char *state = changed ? "built" : "up to date, built";
    printf("guard: %s from %s\n  %s\n", options->dry_run ? "would be built" : state, source,
           printable(guard));
    print_loosened(options->policy);
    return true;
}

static bool apply(const registration *subject, const change *planned, bool dry_run,
                  const char *done, const char *needless) {
    const agent *host = subject->host;
    bool backup = planned->before.bytes && !host->owns_file;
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
    if (host->step_left)
        printf("  Left to you: %s\n", host->step_left);
}

static bool unregister(const registration *unwanted, bool dry_run) {
    change planned;
    if (!plan(unwanted, unregistered_text, &planned) ||
        !apply(unwanted, &planned, dry_run, "removed from", "not registered in"))
        return false;
    if (changes_anything(&planned) && unwanted->host->step_after_removal)
        printf("  Left to you: %s\n", unwanted->host->step_after_removal);
    return true;
}

/* A project's file names paths of this machine, so git is told to pass over it before it does. */
static bool keep_uncommitted(const char *path, const install_options *options) {
    const char *list = NULL;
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
    if (options->unattended || !host_can_ask(subject.host->protocol))
        return false;
    return options->attended || is_attended(&subject) ||
           (find_former_registration(&subject) && is_attended(&subject));
}

static bool may_name_this_machine(const registration *wanted) {
    const char *name = wanted->host->protocol->name;
    return !wanted->project || !is_tracked(wanted->path) ||
           complain("%s: git tracks %s, and a path of this machine there would fail for everyone "
                    "else; run `policyc install %s` without --project",
                    name, wanted->path, name);
}

static bool install(const install_options *options) {
    VECTOR(registration) ready = {0};
    VECTOR(change) changes = {0};
    for (size_t i = 0; i < options->hosts.count; i++) {
        registration wanted = registration_of(options->hosts.items[i], options->project);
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
    if (installed && !options->dry_run)
        puts("Restart any agent that is running, then run `policyc doctor` in your project.");
    return installed == options->hosts.count;
}

int run_install(char **words) {
    install_options options = {0};
    bool for_project = false;
    const option accepted[] = {
        {"--policy", .value = &options.policy},    {"--project", .flag = &for_project},
        {"--attended", .flag = &options.attended}, {"--unattended", .flag = &options.unattended},
        {"--dry-run", .flag = &options.dry_run},   {0}};
    int status = read_hosts(words, accepted, &for_project, &options);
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

static bool is_registered_anywhere(const char *project) {
    agent_list hosts = all_agents();
    for (size_t i = 0; i < hosts.count; i++) {
        const char *text = read_regular_file(registration_of(hosts.items[i], project).path, NULL);
        if (text && strstr(text, INSTALLATIONS))
            return true;
    }
    return false;
}

int run_uninstall(char **words) {
    install_options options = {0};
    bool for_project = false;
    const option accepted[] = {
        {"--project", .flag = &for_project}, {"--dry-run", .flag = &options.dry_run}, {0}};
    int status = read_hosts(words, accepted, &for_project, &options);
    if (status != 0)
        return status;
    for (size_t i = 0; i < options.hosts.count; i++) {
        registration unwanted = registration_of(options.hosts.items[i], options.project);
        if (!unregister(&unwanted, options.dry_run) || !unregister_former(unwanted, &options))
            status = 1;
    }
    if (options.project && !options.dry_run && !is_registered_anywhere(options.project) &&
        !withdraw_project_tables(options.project))
        status = 1;
    return status;
}
