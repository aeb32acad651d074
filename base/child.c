/* A child's streams are nameless files, not pipes, so no amount of text can block either side. */
#define _GNU_SOURCE
#include "base/child.h"
#include "base/files.h"
#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/mman.h>
#include <sys/prctl.h>
#else
extern char **environ;
#endif

enum { STREAM_COUNT = 3, INHERITED = -1 };

/* On Linux it is in memory: inside a sandbox there may be no folder to write in. */
static int nameless_file(void) {
#ifdef __linux__
    return memfd_create("stream", MFD_CLOEXEC);
#else
    FILE *file = tmpfile();
    if (!file)
        return -1;
    int descriptor = fcntl(fileno(file), F_DUPFD_CLOEXEC, 0);
    fclose(file);
    return descriptor;
#endif
}

static bool rewind_stream(int stream) {
    return lseek(stream, 0, SEEK_SET) == 0;
}

/* `streams` is indexed by the child's descriptors. */
static bool open_streams(const child *job, int streams[STREAM_COUNT]) {
    const buffer *wanted[STREAM_COUNT] = {job->input, job->output, job->errors};
    for (int i = 0; i < STREAM_COUNT; i++)
        if (wanted[i] && (streams[i] = nameless_file()) < 0)
            return false;
    return !job->input ||
           (write_all(streams[STDIN_FILENO], job->input->bytes, job->input->length) &&
            rewind_stream(streams[STDIN_FILENO]));
}

static void close_streams(const int streams[STREAM_COUNT]) {
    for (int i = 0; i < STREAM_COUNT; i++)
        if (streams[i] != INHERITED)
            close(streams[i]);
}

pid_t fork_child(void) {
    fflush(NULL);
#ifdef __linux__
    pid_t parent = getpid();
#endif
    pid_t process = fork();
    if (process < 0)
        cannot("start", "a process");
#ifdef __linux__
    if (process == 0 && (prctl(PR_SET_PDEATHSIG, SIGTERM) != 0 || getppid() != parent))
        _exit(CHILD_NOT_STARTED);
#endif
    return process;
}

/* dup2 leaves close-on-exec set if the stream already has that number. */
static bool redirect(int stream, int descriptor) {
    return dup2(stream, descriptor) == descriptor && fcntl(descriptor, F_SETFD, 0) == 0;
}

static _Noreturn void become(const child *job, const int streams[STREAM_COUNT]) {
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    if (job->prepare)
        job->prepare(job->context);
    bool ready = (!job->detached || setsid() > 0) && (!job->folder || chdir(job->folder) == 0) &&
                 (!job->output_descriptor || redirect(job->output_descriptor, STDOUT_FILENO));
    for (int i = 0; i < STREAM_COUNT; i++)
        ready = ready && (streams[i] == INHERITED || redirect(streams[i], i));
    const char *name = job->argv[0];
    const char *program = !ready ? NULL : strchr(name, '/') ? name : find_on_path(name);
    alarm(job->seconds);
    if (program)
        execve(program, (char *const *)job->argv,
               job->environment ? (char *const *)job->environment : environ);
    cannot("run", name);
    _exit(CHILD_NOT_STARTED);
}

static pid_t start_with_streams(const child *job, int streams[STREAM_COUNT]) {
    assert(job->argv[0] && !(job->output && job->output_descriptor));
    if (!open_streams(job, streams)) {
        cannot("run", job->argv[0]);
        return -1;
    }
    pid_t process = fork_child();
    if (process == 0)
        become(job, streams);
    return process;
}

pid_t start_child(const child *job) {
    assert(!job->output && !job->errors);
    int streams[STREAM_COUNT] = {INHERITED, INHERITED, INHERITED};
    pid_t process = start_with_streams(job, streams);
    close_streams(streams);
    return process;
}

int shell_status(int wait_status) {
    return WIFEXITED(wait_status) ? WEXITSTATUS(wait_status)
                                  : CHILD_SIGNALLED + WTERMSIG(wait_status);
}

static bool collect(int stream, buffer *text) {
    return !text || (rewind_stream(stream) && read_to_end(stream, text));
}

int run_child(const child *job) {
    if (job->output)
        append_text(job->output, "");
    if (job->errors)
        append_text(job->errors, "");
    int streams[STREAM_COUNT] = {INHERITED, INHERITED, INHERITED}, status = 0;
    pid_t process = start_with_streams(job, streams);
    bool ran = process > 0 && ((waitpid(process, &status, 0) == process &&
                                collect(streams[STDOUT_FILENO], job->output) &&
                                collect(streams[STDERR_FILENO], job->errors)) ||
                               cannot("run", job->argv[0]));
    close_streams(streams);
    return ran ? shell_status(status) : CHILD_NOT_STARTED;
}

bool child_succeeds(const child *job) {
    int status = run_child(job);
    if (status != 0 && status != CHILD_NOT_STARTED)
        complain("%s failed with status %d", job->argv[0], status);
    return status == 0;
}

/* A relative folder would find whatever the present project has put there. */
char *find_on_path(const char *name) {
    const char *search = getenv("PATH");
    char *rest = format("%s", search ? search : "");
    for (const char *folder; (folder = strsep(&rest, ":"));) {
        char *path = join_path(folder, name);
        if (folder[0] == '/' && !is_folder(path) && access(path, X_OK) == 0)
            return path;
    }
    errno = ENOENT;
    return NULL;
}
