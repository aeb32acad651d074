/* Checks a request and the machine, and works out the paths of a launch. See sandbox.h. */
#include "base/files.h"
#include "launcher/git.h"
#include "launcher/namespaces.h"
#include "launcher/places.h"
#include "launcher/policy.h"
#include "launcher/promotion.h"
#include "launcher/repository.h"
#include "launcher/sandbox.h"
#include "launcher/store.h"
#include "store/grants.h"
#include <errno.h>
#include <linux/landlock.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#define DEFAULT_CORE "agent-core"

enum { ABI_WITH_PORTS = 4, ABI_WITH_SIGNALS = 6 };

static const char *checked_worktree(const char *written) {
    if (!is_folder(written))
        refuse("the worktree %s is not a folder; give --worktree one that exists", written);
    const char *worktree = resolved_path(written);
    if (is_inside(real_home(), worktree))
        refuse("the worktree %s %s your home folder, which the agent could then rewrite; change "
               "into a project, or name one with --worktree",
               worktree, equal(worktree, real_home()) ? "is" : "holds");
    if (path_fault(worktree))
        refuse("the worktree %s %s; rename it", worktree, path_fault(worktree));
    return worktree;
}

/* These run outside the sandbox, or decide what it allows, at the next launch. */
static void require_programs_outside(const plan *launch) {
    strings programs = list_field(launch->record, "node.libraries");
    push_strings(&programs,
                 WORDS(own_executable(), launch->guard, text_field(launch->record, "node.path"),
                       text_field(launch->record, "nono.path"), launch->tables));
    char grants[PG_MAX_PATH];
    if (find_grants_folder(grants))
        push_string(&programs, resolved_path(grants));
    EACH (program, programs.items)
        if (is_inside(program, launch->worktree))
            refuse("%s lies in the worktree, where the agent could replace it; move it, or "
                   "choose another worktree",
                   program);
}

static const char *chosen_provider(const agent *chosen, const char *name) {
    strings known = list_field(chosen->file, "providers");
    if (known.count && name && !is_among(name, known.items))
        refuse("%s works only with --provider %s", chosen->title, joined(known.items, " or "));
    return name ? name : known.items[0];
}

static strings registry_hosts(strings names) {
    strings hosts = {0};
    EACH (name, names.items)
        EACH (host, list_field(reviewed("registry", name), "hosts").items)
            if (!is_among(host, hosts.items))
                push_string(&hosts, host);
    return hosts;
}

/* Where the agent can have a copy of the repository, it needs no gate in front of git. */
static void drop_git_gate(json_t *broker) {
    json_t *commands = field(broker, "command_policies.commands"), *command;
    const char *name;
    strings dropped = {0};
    json_object_foreach (commands, name, command)
        if (is_among("--git-gate",
                     list_field(command, "from.session.sandbox.argv_prepend").items)) {
            push_string(&dropped, format("%s", name));
            push_strings(&dropped, list_field(command, "can_use").items);
        }
    EACH (one, dropped.items)
        json_object_del(commands, one);
}

static void require_private_loopback(const plan *launch, const char *feature) {
    if (!launch->broker)
        refuse("%s needs a shell; add --broker dev", feature);
    if (launch->no_namespaces)
        refuse("%s cannot be confined, since %s", feature, launch->no_namespaces);
    if (!has_private_loopback(launch))
        refuse("%s needs Nono 0.81, and this is %s; run `cargo install nono-cli --version 0.81.0`, "
               "and promote again",
               feature, text_field(launch->record, "nono.version"));
}

static void plan_repository(plan *launch) {
    if (has_private_system(launch))
        drop_git_gate(launch->broker);
    launch->git = find_repository(launch);
    if (launch->git.kind == PLAIN_CHECKOUT && !has_private_git(launch))
        refuse("any script could destroy this plain checkout's .git, since %s. Or run in a linked "
               "worktree: git worktree add ../night -b night",
               launch->no_namespaces ? launch->no_namespaces
                                     : "the broker's commands need the real git directory");
    if (launch->git.kind != NO_REPOSITORY && has_private_git(launch) && !path_exists(SYSTEM_GIT))
        refuse(SYSTEM_GIT " is missing; install it with `sudo apt install git`");
}

plan make_plan(const request *asked, const json_t *record) {
    const agent *chosen = find_agent(asked->agent);
    const char *provider = chosen_provider(chosen, asked->provider);
    const char *broker = asked->broker ? asked->broker : text_field(chosen->file, "broker");
    plan launch = {
        .agent = chosen,
        .provider = provider,
        .core = reviewed("core", asked->core ? asked->core : DEFAULT_CORE),
        .network = field(reviewed("provider", provider), "network"),
        .broker = broker ? reviewed("broker", broker) : NULL,
        .registry_hosts = registry_hosts(asked->registries),
        .record = record,
        .no_namespaces = namespace_fault(),
        .worktree = checked_worktree(asked->worktree ? asked->worktree : "."),
        .home = real_home(),
        .store = store_path(chosen),
        .data_root = data_folder(),
        .state_root = state_folder(),
        .keys = keys_folder(),
    };
    if (cloud_route(&launch))
        launch.key = resolved_path(join_path(launch.keys, launch.provider));
    launch.state = state_of(launch.worktree);
    choose_policy(&launch, main_checkout(launch.worktree));
    name_run(&launch, temp_template());
    require_programs_outside(&launch);
    if (field(chosen->file, "broker"))
        require_private_loopback(&launch, chosen->title);
    if (asked->registries.count)
        require_private_loopback(&launch, "--registry");
    if (asked->env_files.count && !launch.broker)
        refuse("--env-file is for the agent's programs, so it needs a shell; add --broker dev");
    const char *host = destinations_of(&launch).items[0].host;
    if (launch.broker && launch.key && launch.no_namespaces && !lists_closed_ports(&launch) &&
        (starts_with(host, "127.") || equal(host, "localhost")))
        refuse("any script could reach every local port through Nono's proxy, since %s. Or install "
               "Nono 0.81",
               launch.no_namespaces);
    if (launch.broker)
        plan_repository(&launch);
    return launch;
}

/* Nono starts without a key, and sends whatever else the file holds as part of it. */
void require_key(const plan *launch) {
    if (!launch->key)
        return;
    struct stat status;
    if (stat(launch->key, &status) != 0)
        refuse("there is no key for %s; put it in %s, with mode 0600, or set %s and run `%s "
               "--provider %s`",
               launch->provider, launch->key, text_field(cloud_route(launch), "env_var"),
               promote_command(launch->agent), launch->provider);
    if ((status.st_mode & (S_IRWXG | S_IRWXO)) || status.st_uid != getuid())
        refuse("the key %s is open to other users (mode %04o); make it yours and run `chmod 600` "
               "on it",
               launch->key, status.st_mode & ALLPERMS);
    if (strpbrk(launch->key, "$;|&<>`"))
        refuse("Nono cannot read a key at %s; move it with XDG_CONFIG_HOME", launch->key);
    size_t length = 0, end = 0;
    const char *key = read_regular_file(launch->key, &length);
    if (!key)
        refuse("cannot read the key %s: %s", launch->key, strerror(errno));
    while (key[end] > ' ' && key[end] <= '~')
        end++;
    if (length == 0 || equal(key, "\n"))
        refuse("the key %s is empty; put the key in it", launch->key);
    if (end + (key[end] == '\n') != length)
        refuse("the key %s has a byte order mark, CRLF, spaces or blank lines; save the key alone "
               "on one line",
               launch->key);
}

static long landlock_abi(void) {
    long abi = syscall(SYS_landlock_create_ruleset, NULL, 0, LANDLOCK_CREATE_RULESET_VERSION);
    return abi < 0 ? 0 : abi;
}

const char *kernel_fault(void) {
    if (landlock_abi() >= ABI_WITH_PORTS)
        return NULL;
    return format("this kernel is too old or has Landlock off (ABI %ld, and %d is needed); use "
                  "Linux 6.7 or later, with landlock in its lsm= list",
                  landlock_abi(), ABI_WITH_PORTS);
}

bool require_kernel(void) {
    if (kernel_fault())
        refuse("%s", kernel_fault());
    return landlock_abi() >= ABI_WITH_SIGNALS;
}

const char *proven_profile(const plan *launch) {
    const char *profile = materialize(launch), *fault = disprove(profile, launch);
    if (fault)
        refuse("%s", fault);
    return profile;
}
