/* See namespaces.h. */
#define _GNU_SOURCE
#include "launcher/namespaces.h"
#include "base/files.h"
#include <fcntl.h>
#include <sched.h>
#include <string.h>
#include <sys/mount.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

static bool write_setting(const char *path, const char *text) {
    int file = open(path, O_WRONLY | O_CLOEXEC);
    return file >= 0 && write_all(file, text, strlen(text)) && close(file) == 0;
}

/* Quiet. The user stays who they are, so every capability ends at the next exec. */
static bool leave_namespaces(int kinds) {
    const char *user = format("%1$ld %1$ld 1", (long)getuid());
    const char *group = format("%1$ld %1$ld 1", (long)getgid());
    return unshare(CLONE_NEWUSER | CLONE_NEWNS | kinds) == 0 &&
           write_setting("/proc/self/setgroups", "deny") &&
           write_setting("/proc/self/uid_map", user) &&
           write_setting("/proc/self/gid_map", group) &&
           mount(NULL, "/", NULL, MS_REC | MS_PRIVATE, NULL) == 0;
}

static const char *cure(void) {
    static const char *const switches[][3] = {
        {"kernel/apparmor_restrict_unprivileged_userns", "1\n",
         "kernel.apparmor_restrict_unprivileged_userns=0"},
        {"kernel/unprivileged_userns_clone", "0\n", "kernel.unprivileged_userns_clone=1"},
        {"user/max_user_namespaces", "0\n", "user.max_user_namespaces=16384"}};
    for (size_t i = 0; i < COUNT_OF(switches); i++) {
        buffer value = {0};
        const char *path = join_path("/proc/sys", switches[i][0]);
        if (path_exists(path) && read_file(path, &value) && equal(value.bytes, switches[i][1]))
            return format("turn them on with `sudo sysctl -w %s`", switches[i][2]);
    }
    return "in a container, turn them on with `--security-opt seccomp=unconfined --security-opt "
           "apparmor=unconfined`";
}

const char *namespace_fault(void) {
    pid_t trial = fork_child();
    require(trial >= 0);
    if (trial == 0)
        _exit(!leave_namespaces(0));
    int status = 0;
    if (waitpid(trial, &status, 0) == trial && status == 0)
        return NULL;
    return format("user namespaces are off; %s", cure());
}

typedef struct {
    const plan *launch;
    const json_t *profile;
    int channel;
} confinement;

static void confine(const void *context) {
    const confinement *to = context;
    require(leave_namespaces(CLONE_NEWNET | CLONE_NEWIPC) || cannot("make", "the namespaces"));
    enter_view(to->launch, to->profile, open_gateways(to->launch, to->channel));
}

pid_t start_confined(const plan *launch, const json_t *profile, destinations targets, child job) {
    int ends[2];
    require(socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) == 0 ||
            cannot("make", "a socket pair"));
    job.prepare = confine;
    job.context = &(confinement){launch, profile, ends[1]};
    pid_t process = start_child(&job);
    close(ends[1]);
    start_relay(ends[0], targets);
    close(ends[0]);
    return process;
}
