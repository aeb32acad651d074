/* A child's streams are nameless files, not pipes, so no amount of text can block either side. */
#include "base/child.h"
#include "base/files.h"
#include "compiler/diagnostics.h"
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { STREAM_COUNT = 3 };

static bool open_streams(const child *job, FILE *streams[STREAM_COUNT]) {
    const buffer *wanted[STREAM_COUNT] = {job->input, job->output, job->errors};
    for (int i = 0; i < STREAM_COUNT; i++) {
        streams[i] = wanted[i] ? tmpfile() : NULL;
        if (wanted[i] && !streams[i])
            return false;
    }
    const buffer *input = job->input;
    return !input || !input->length ||
           (fwrite(input->bytes, input->length, 1, streams[0]) == 1 && fflush(streams[0]) == 0 &&
            lseek(fileno(streams[0]), 0, SEEK_SET) == 0);
}

static _Noreturn void become(const child *job, FILE *streams[STREAM_COUNT]) {
    bool ready = !job->folder || chdir(job->folder) == 0;
    for (int i = 0; i < STREAM_COUNT; i++)
        ready = ready && (!streams[i] || dup2(fileno(streams[i]), i) == i);
    alarm(job->seconds);
    if (ready)
        execvp(job->argv[0], (char *const *)job->argv);
    complain("cannot run %s: %s", job->argv[0], strerror(errno));
    _exit(CHILD_NOT_STARTED);
}

static bool collect(FILE *stream, buffer *text) {
    return !stream ||
           (lseek(fileno(stream), 0, SEEK_SET) == 0 && read_to_end(fileno(stream), text));
}

int run_child(const child *job) {
    FILE *streams[STREAM_COUNT] = {0};
    fflush(NULL);
    pid_t process = open_streams(job, streams) ? fork() : -1;
    if (process == 0)
        become(job, streams);
    int status = 0;
    bool ran = process > 0 && waitpid(process, &status, 0) == process &&
               collect(streams[1], job->output) && collect(streams[2], job->errors);
    if (!ran)
        complain("cannot run %s: %s", job->argv[0], strerror(errno));
    for (int i = 0; i < STREAM_COUNT; i++)
        if (streams[i])
            fclose(streams[i]);
    if (!ran)
        return CHILD_NOT_STARTED;
    return WIFEXITED(status) ? WEXITSTATUS(status) : CHILD_SIGNALLED + WTERMSIG(status);
}

bool child_succeeds(const child *job) {
    int status = run_child(job);
    if (status != 0 && status != CHILD_NOT_STARTED)
        complain("%s failed with status %d", job->argv[0], status);
    return status == 0;
}

char *find_on_path(const char *name) {
    for (const char *at = getenv("PATH"); at && *at; at += strspn(at, ":")) {
        size_t length = strcspn(at, ":");
        char *path = join_path(copy_text(at, length), name);
        if (access(path, X_OK) == 0 && !is_folder(path))
            return path;
        at += length;
    }
    return NULL;
}
