/* See keeper.h. */
#define _GNU_SOURCE
#include "launcher/keeper.h"
#include "base/child.h"
#include "base/files.h"
#include <assert.h>
#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { GRACE_SECONDS = 5, STRAY_PAUSE_US = 20000 };

static sigset_t awaited_signals(void) {
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGALRM, SIGCHLD};
    sigset_t signals;
    sigemptyset(&signals);
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        sigaddset(&signals, numbers[i]);
    /* Under nohup. A signal that is blocked and awaited would arrive though it is ignored. */
    struct sigaction hangup;
    if (sigaction(SIGHUP, NULL, &hangup) == 0 && hangup.sa_handler == SIG_IGN)
        sigdelset(&signals, SIGHUP);
    return signals;
}

static _Noreturn void relay_signals(pid_t keeper) {
    sigset_t signals = awaited_signals();
    int status;
    while (waitpid(keeper, &status, WNOHANG) == 0) {
        int number = sigwaitinfo(&signals, NULL);
        if (number > 0 && number != SIGCHLD)
            kill(keeper, number);
    }
    _exit(WIFEXITED(status) ? WEXITSTATUS(status) : EXIT_FAILURE);
}

void become_keeper(bool keep_terminal) {
    sigset_t signals = awaited_signals();
    sigaddset(&signals, SIGPIPE);
    sigprocmask(SIG_BLOCK, &signals, NULL);
    pid_t keeper = fork_child();
    require(keeper >= 0);
    if (keeper > 0)
        relay_signals(keeper);
    if (prctl(PR_SET_CHILD_SUBREAPER, 1) != 0 || (!keep_terminal && setsid() < 0))
        refuse("cannot supervise the sandbox: %s", strerror(errno));
}

pid_t fork_helper(int kept) {
    pid_t helper = fork_child();
    require(helper >= 0);
    if (helper > 0)
        return helper;
    sigset_t fatal;
    sigemptyset(&fatal);
    sigaddset(&fatal, SIGTERM);
    sigprocmask(SIG_UNBLOCK, &fatal, NULL);
    closefrom(KEPT_DESCRIPTOR + (dup2(kept, KEPT_DESCRIPTOR) >= 0));
    return 0;
}

bool has_succeeded(pid_t process) {
    int status;
    return waitpid(process, &status, 0) == process && status == 0;
}

/* Orphans become our children too, so any child may be the one that ended. */
static bool reaped(pid_t process, int *status) {
    for (pid_t ended; (ended = waitpid(-1, status, WNOHANG)) > 0;)
        if (ended == process)
            return true;
    return false;
}

int supervise(pid_t process, long seconds) {
    assert(process > 0); /* to kill(2), anything else is a group */
    sigset_t signals = awaited_signals();
    int stopped = 0, status;
    alarm((unsigned)seconds);
    while (!reaped(process, &status)) {
        int number = sigwaitinfo(&signals, NULL);
        if (number <= 0 || number == SIGCHLD)
            continue;
        if (!stopped) {
            stopped = number == SIGALRM ? STOPPED_BY_CLOCK : STOPPED_BY_SIGNAL;
            kill(process, number == SIGALRM ? SIGTERM : number);
            alarm(GRACE_SECONDS);
        } else if (number == SIGALRM) {
            kill(process, SIGKILL);
        }
    }
    alarm(0);
    return stopped ? stopped : shell_status(status);
}

static bool kill_children(void) {
    bool any = false;
    EACH (name, folder_names("/proc").items) {
        pid_t process = (pid_t)strtol(name, NULL, 10);
        /* waitid succeeds only for a child of ours, whose number cannot be reused until we wait. */
        siginfo_t unused;
        if (process > 0 &&
            waitid(P_PID, (id_t)process, &unused, WEXITED | WNOHANG | WNOWAIT) == 0) {
            kill(process, SIGKILL);
            any |= waitpid(process, NULL, 0) == process;
        }
    }
    return any;
}

void end_strays(const char *run_folder) {
    for (bool any = true; any; usleep(any ? STRAY_PAUSE_US : 0)) {
        any = false;
        EACH (name, folder_names("/proc").items) {
            pid_t process = (pid_t)strtol(name, NULL, 10);
            if (process > 0 &&
                entry_exists(format("/proc/%s/root/%s", name, root_mark(run_folder))))
                any |= kill(process, SIGKILL) == 0;
        }
    }
}

const char *root_mark(const char *run_folder) {
    return format(".%s", base_name(run_folder));
}

void end_descendants(void) {
    while (kill_children())
        ;
}
