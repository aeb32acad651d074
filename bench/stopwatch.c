/* stopwatch ROUNDS PAYLOAD COUNT WORD... [COUNT WORD...]...
 *
 * Times whole processes, from spawn to exit, as a host runs a hook: no shell, the payload on one
 * pipe and the reply on another. Each COUNT WORD... is a command line. They take turns, and each
 * round starts one further on, so that drift and order touch all alike. Prints a line a run: the
 * command's index, nanoseconds, peak KiB, page faults and wait status.
 *
 * Linux counts a parent's memory in its child's peak, so this program stays small and static. */
#include "clock.h"
#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ;

enum { MAX_COMMANDS = 8 };

#ifdef __APPLE__
enum { RSS_UNITS_PER_KIB = 1024 };
#else
enum { RSS_UNITS_PER_KIB = 1 };
#endif

static _Noreturn void fail(const char *what) {
    perror(what);
    exit(1);
}

/* Nothing reads either pipe while we write or wait, so a full one must fail, not block. */
static void open_pipe(int ends[2]) {
    if (pipe(ends) || fcntl(ends[0], F_SETFD, FD_CLOEXEC) || fcntl(ends[1], F_SETFD, FD_CLOEXEC) ||
        fcntl(ends[1], F_SETFL, O_NONBLOCK))
        fail("pipe");
}

static void time_process(long index, char **argv, const char *payload) {
    int input[2], output[2], status;
    open_pipe(input);
    open_pipe(output);
    if (write(input[1], payload, strlen(payload)) != (ssize_t)strlen(payload))
        fail("payload");
    close(input[1]);

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, input[0], STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, output[1], STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, output[1], STDERR_FILENO);

    pid_t child;
    struct rusage usage;
    long long start = nanoseconds();
    errno = posix_spawnp(&child, argv[0], &actions, NULL, argv, environ);
    if (errno || wait4(child, &status, 0, &usage) < 0)
        fail(argv[0]);
    long long elapsed = nanoseconds() - start;

    printf("%ld %lld %ld %ld %d\n", index, elapsed, usage.ru_maxrss / RSS_UNITS_PER_KIB,
           usage.ru_minflt + usage.ru_majflt, status);
    posix_spawn_file_actions_destroy(&actions);
    close(input[0]);
    close(output[0]);
    close(output[1]);
}

/* Each COUNT becomes the terminator of the command before it. Returns 0 if they do not add up. */
static long split_commands(char **word, char **end, char **commands[MAX_COMMANDS]) {
    long count = 0;
    while (word < end) {
        long length = strtol(*word, NULL, 10);
        *word++ = NULL;
        if (length < 1 || length > end - word || count == MAX_COMMANDS)
            return 0;
        commands[count++] = word;
        word += length;
    }
    return count;
}

int main(int argc, char **argv) {
    char **commands[MAX_COMMANDS];
    long count = argc > 3 ? split_commands(argv + 3, argv + argc, commands) : 0;
    if (!count) {
        fputs("usage: stopwatch ROUNDS PAYLOAD COUNT WORD... [COUNT WORD...]...\n", stderr);
        return 64;
    }
    long rounds = strtol(argv[1], NULL, 10);
    for (long round = 0; round < rounds; round++)
        for (long turn = 0; turn < count; turn++)
            time_process((round + turn) % count, commands[(round + turn) % count], argv[2]);
    return 0;
}
