/* stopwatch ROUNDS COUNT WORD... [COUNT WORD...]... < PAYLOADS
 *
 * Times whole processes, from spawn to exit, as a host runs a hook: no shell, the payload on one
 * pipe and the reply on another. Each COUNT WORD... is a command line, and each payload ends with a
 * NUL. The commands take turns at a payload, and each round starts one further on, so that drift
 * and order touch all alike. Prints a record a run, ended by a NUL: the payload's index, the
 * command's, nanoseconds, peak KiB, page faults, wait status and the reply.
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

enum { MAX_COMMANDS = 8, MAX_REPLY = 65536 };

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

static void time_process(char **argv, const char *payload) {
    int input[2], output[2], status;
    open_pipe(input);
    open_pipe(output);
    int discarded = open("/dev/null", O_WRONLY | O_CLOEXEC);
    if (discarded < 0)
        fail("/dev/null");
    if (write(input[1], payload, strlen(payload)) != (ssize_t)strlen(payload))
        fail("payload");
    close(input[1]);

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, input[0], STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, output[1], STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, discarded, STDERR_FILENO);

    pid_t child;
    struct rusage usage;
    long long start = nanoseconds();
    errno = posix_spawnp(&child, argv[0], &actions, NULL, argv, environ);
    if (errno || wait4(child, &status, 0, &usage) < 0)
        fail(argv[0]);
    long long elapsed = nanoseconds() - start;

    close(output[1]);
    static char reply[MAX_REPLY];
    ssize_t length = read(output[0], reply, sizeof reply);
    if (length < 0)
        fail("reply");
    printf("%lld %ld %ld %d %.*s%c", elapsed, usage.ru_maxrss / RSS_UNITS_PER_KIB,
           usage.ru_minflt + usage.ru_majflt, status, (int)length, reply, '\0');
    posix_spawn_file_actions_destroy(&actions);
    close(input[0]);
    close(output[0]);
    close(discarded);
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
    long count = argc > 2 ? split_commands(argv + 2, argv + argc, commands) : 0;
    if (!count) {
        fputs("usage: stopwatch ROUNDS COUNT WORD... [COUNT WORD...]... < PAYLOADS\n", stderr);
        return 64;
    }
    long rounds = strtol(argv[1], NULL, 10);
    char *payload = NULL;
    size_t capacity = 0;
    for (long call = 0; getdelim(&payload, &capacity, '\0', stdin) > 0; call++) {
        for (long turn = 0; turn < rounds * count; turn++) {
            long command = (call + turn / count + turn) % count;
            printf("%ld %ld ", call, command);
            time_process(commands[command], payload);
        }
    }
    free(payload);
    return 0;
}
