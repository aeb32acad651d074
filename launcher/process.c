/* See process.h. */
#define _GNU_SOURCE
#include "launcher/process.h"
#include "launcher/files.h"
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { GRACE_SECONDS = 5, NOT_STARTED = 127, SIGNALLED = 128 };

const char *find_program(const char *name) {
    const char *search = getenv("PATH");
    char *rest = format("%s", search ? search : "");
    for (const char *folder; (folder = strsep(&rest, ":"));) {
        const char *path = join(folder, name);
        if (folder[0] == '/' && !is_folder(path) && access(path, X_OK) == 0)
            return path;
    }
    return NULL;
}

/* Forks a child that gets SIGTERM when this process dies. */
static pid_t fork_tied(void) {
    fflush(NULL);
    pid_t parent = getpid(), child = fork();
    if (child < 0)
        refuse("cannot start a process: %s", strerror(errno));
    if (child == 0 && (prctl(PR_SET_PDEATHSIG, SIGTERM) != 0 || getppid() != parent))
        _exit(NOT_STARTED);
    return child;
}

pid_t start(command job) {
    pid_t child = fork_tied();
    if (child > 0)
        return child;
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    if ((!job.folder || chdir(job.folder) == 0) &&
        (!job.input || dup2(job.input, STDIN_FILENO) >= 0) &&
        (!job.output || dup2(job.output, STDOUT_FILENO) >= 0))
        execve(job.argv[0], (char *const *)job.argv,
               job.environment ? (char *const *)job.environment : environ);
    say("cannot run %s: %s", job.argv[0], strerror(errno));
    _exit(NOT_STARTED);
}

static int shell_status(int status) {
    return WIFEXITED(status) ? WEXITSTATUS(status) : SIGNALLED + WTERMSIG(status);
}

int finish(pid_t process) {
    int status;
    return waitpid(process, &status, 0) == process ? shell_status(status) : NOT_STARTED;
}

int start_piped(command job, pid_t *process) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        refuse("cannot make a pipe: %s", strerror(errno));
    job.output = ends[1];
    *process = start(job);
    close(ends[1]);
    return ends[0];
}

output capture(command job) {
    pid_t process;
    int from = start_piped(job, &process);
    size_t capacity = BUFSIZ;
    output got = {allocate(capacity + 1), 0, 0};
    for (ssize_t count; (count = read(from, got.bytes + got.length, capacity - got.length)) > 0;) {
        got.length += (size_t)count;
        if (got.length == capacity) {
            capacity *= 2;
            got.bytes = memcpy(allocate(capacity + 1), got.bytes, got.length);
        }
    }
    close(from);
    got.status = finish(process);
    return got;
}

int input_from(const char *bytes, size_t length) {
    int file = memfd_create("input", MFD_CLOEXEC);
    if (file < 0 || pwrite(file, bytes, length, 0) != (ssize_t)length)
        refuse("cannot hold a program's input: %s", strerror(errno));
    return file;
}

static sigset_t awaited_signals(void) {
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGALRM, SIGCHLD};
    sigset_t signals;
    sigemptyset(&signals);
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++)
        sigaddset(&signals, numbers[i]);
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
    pid_t keeper = fork_tied();
    if (keeper > 0)
        relay_signals(keeper);
    if (prctl(PR_SET_CHILD_SUBREAPER, 1) != 0 || (!keep_terminal && setsid() < 0))
        refuse("cannot supervise the sandbox: %s", strerror(errno));
}

/* Orphans become our children too, so any child may be the one that ended. */
static bool reaped(pid_t process, int *status) {
    for (pid_t ended; (ended = waitpid(-1, status, WNOHANG)) > 0;)
        if (ended == process)
            return true;
    return false;
}

int supervise(pid_t process, long seconds) {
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

void end_descendants(void) {
    while (kill_children())
        ;
}
