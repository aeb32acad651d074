/* Checks a request and the machine, and works out the paths of a launch. See sandbox.h. */
#include "base/digest.h"
#include "base/files.h"
#include "launcher/places.h"
#include "launcher/repository.h"
#include "launcher/sandbox.h"
#include "launcher/store.h"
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
                 WORDS(own_executable(), guard_path(), text_field(launch->record, "node.path"),
                       text_field(launch->record, "nono.path")));
    EACH (program, programs.items)
        if (is_inside(program, launch->worktree))
            refuse("%s lies in the worktree, where the agent could replace it; install it "
                   "elsewhere, or choose another worktree",
                   program);
}

plan make_plan(const request *asked, const json_t *record) {
    plan launch = {
        .provider = asked->provider,
        .core = reviewed("core", asked->core ? asked->core : DEFAULT_CORE),
        .network = field(reviewed("provider", asked->provider), "network"),
        .broker = asked->broker ? reviewed("broker", asked->broker) : NULL,
        .record = record,
        .worktree = checked_worktree(asked->worktree ? asked->worktree : "."),
        .home = real_home(),
        .store = store_path(),
        .data_root = data_folder(),
        .state_root = state_folder(),
        .keys = keys_folder(),
    };
    if (cloud_route(&launch))
        launch.key = resolved_path(join_path(launch.keys, launch.provider));
    launch.state = format("%s/worktrees/%.16s", launch.state_root, text_digest(launch.worktree));
    name_run(&launch, temp_template());
    require_programs_outside(&launch);
    if (launch.broker)
        launch.git = find_repository(&launch);
    return launch;
}

/* Nono starts without a key, and sends whatever else the file holds as part of it. */
void require_key(const plan *launch) {
    if (!launch->key)
        return;
    struct stat status;
    if (stat(launch->key, &status) != 0)
        refuse("there is no key for %s; put it in %s, with mode 0600", launch->provider,
               launch->key);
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

bool require_kernel(void) {
    long abi = syscall(SYS_landlock_create_ruleset, NULL, 0, LANDLOCK_CREATE_RULESET_VERSION);
    if (abi < ABI_WITH_PORTS)
        refuse("this kernel is too old or has Landlock off (ABI %ld, and %d is needed); use Linux "
               "6.7 or later, with landlock in its lsm= list",
               abi < 0 ? 0 : abi, ABI_WITH_PORTS);
    return abi >= ABI_WITH_SIGNALS;
}

const char *proven_profile(const plan *launch) {
    const char *profile = materialize(launch), *fault = disprove(profile, launch);
    if (fault)
        refuse("%s", fault);
    return profile;
}
