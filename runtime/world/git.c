/* Runs git so that it runs nothing that a repository chose, reaches no network, takes no lock, and
 * ends in time. */
#include "world/git.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/path.h"
#include "core/text.h"
#include "world/clock.h"

enum { MAX_WORDS = 1024, RELAY_BUFFER = 64 << 10, NOT_STARTED = 127, READ_END = 0, WRITE_END = 1 };

/* An alias cannot take the name of any of these. Whatever compares a file with the index runs the
 * repository's filters: so `status`, `diff` and `diff-files` are missing, and no caller may pass
 * -m to ls-files, or --filters or --textconv to anything. */
static const struct {
    const char *name, *needs;
} subcommands[] = {{"cat-file", NULL},         {"check-ignore", NULL},
                   {"clean", "--dry-run"},     {"config", NULL},
                   {"diff-index", "--cached"}, {"diff-tree", NULL},
                   {"for-each-ref", NULL},     {"hash-object", "--no-filters"},
                   {"ls-files", NULL},         {"ls-tree", NULL},
                   {"merge-base", NULL},       {"pack-objects", "--stdout"},
                   {"rev-list", NULL},         {"rev-parse", NULL},
                   {"show-ref", NULL},         {"symbolic-ref", NULL},
                   {"worktree", "list"}};

static const char *const own_options[] = {
    "--no-pager", "-c", "core.fsmonitor=false", "-c", "core.hooksPath=/dev/null",
};

/* With no protocol allowed, a git too old to know GIT_NO_LAZY_FETCH cannot fetch either. */
static const char *const own_variables[] = {"GIT_OPTIONAL_LOCKS=0",     "GIT_NO_LAZY_FETCH=1",
                                            "GIT_ALLOW_PROTOCOL=",      "GIT_TERMINAL_PROMPT=0",
                                            "GIT_NO_REPLACE_OBJECTS=1", "LC_ALL=C",
                                            "PATH=/usr/bin:/bin"};

/* These say where the user's own settings are, such as safe.directory and what to ignore. The
 * last two lead from Nono 0.74's stand-in for git to the real one. */
static const char *const inherited[] = {"HOME=",
                                        "XDG_CONFIG_HOME=",
                                        "GIT_CONFIG_GLOBAL=",
                                        "GIT_CONFIG_SYSTEM=",
                                        "GIT_CONFIG_NOSYSTEM=",
                                        "NONO_TOOL_SANDBOX_SOCKET=",
                                        "NONO_TOOL_SANDBOX_SHIM_DIR="};

extern char **environ;

static bool has_word(const char *const *words, const char *word) {
    while (*words && strcmp(*words, word) != 0)
        words++;
    return *words != NULL;
}

static bool is_harmless(const char *const *words) {
    while (*words && text_begins(text_of(*words), "--"))
        words++;
    for (size_t i = 0; *words && i < COUNT_OF(subcommands); i++)
        if (strcmp(*words, subcommands[i].name) == 0)
            return !subcommands[i].needs || has_word(words, subcommands[i].needs);
    return false;
}

static bool is_present(void *context, const char *path) {
    (void)context;
    return access(path, F_OK) == 0;
}

/* The outermost repository around `folder`, short of HOME; else empty. */
static pg_text outermost_repository(pg_text folder) {
    pg_text home = text_of(getenv("HOME")), outermost = text_of("");
    while ((folder = pg_find_repository(folder, home, is_present, NULL)).length) {
        outermost = folder;
        folder = text_slice(folder, 0, text_name_offset(folder));
    }
    return outermost;
}

/* The first git on PATH that the repository around the resolved `folder` cannot have supplied. */
static bool find_git(const char *folder, char git[PG_MAX_PATH]) {
    pg_text repository = outermost_repository(text_of(folder));
    pg_text rest = text_of(getenv("PATH") ? getenv("PATH") : "/usr/local/bin:/usr/bin:/bin");
    while (rest.length) {
        size_t end = text_find_any(rest, ":");
        pg_text entry = text_slice(rest, 0, end);
        rest = text_from(rest, end < rest.length ? end + 1 : end);
        if (!text_begins(entry, "/") || entry.length + sizeof "/git" > PG_MAX_PATH ||
            pg_path_is_inside(entry, repository))
            continue;
        char real[PG_MAX_PATH];
        memcpy(git, entry.bytes, entry.length);
        memcpy(git + entry.length, "/git", sizeof "/git");
        if (access(git, X_OK) == 0 && realpath(git, real) &&
            !pg_path_is_inside(text_of(real), repository))
            return true;
    }
    return false;
}

static void execute(const char *git, const char *const *arguments) {
    const char *words[MAX_WORDS] = {git};
    size_t count = 1;
    for (size_t i = 0; i < COUNT_OF(own_options); i++)
        words[count++] = own_options[i];
    while (*arguments && count < MAX_WORDS - 1)
        words[count++] = *arguments++;
    if (*arguments)
        return;

    const char *variables[COUNT_OF(own_variables) + COUNT_OF(inherited) + 1] = {0};
    for (count = 0; count < COUNT_OF(own_variables); count++)
        variables[count] = own_variables[count];
    for (size_t i = 0; i < COUNT_OF(inherited); i++) {
        char **variable = environ;
        while (*variable && !text_begins(text_of(*variable), inherited[i]))
            variable++;
        if (*variable)
            variables[count++] = *variable;
    }
    execve(git, (char *const *)words, (char *const *)variables);
}

/* The timer outlasts the exec, so git ends in time even if the guard is killed first. */
static void prepare_child(unsigned milliseconds) {
    struct itimerval timer = {
        .it_value = {milliseconds / 1000, (suseconds_t)(milliseconds % 1000) * 1000}};
    sigset_t none;
    sigemptyset(&none);
    setpgid(0, 0);
    signal(SIGALRM, SIG_DFL);
    setitimer(ITIMER_REAL, &timer, NULL);
    sigprocmask(SIG_SETMASK, &none, NULL);
}

/* Both ends lie above the standard descriptors, even if the host left one of those closed. */
static bool open_pipe(int ends[2]) {
    int first[2];
    if (pipe(first) != 0)
        return false;
    for (int i = 0; i < 2; i++) {
        ends[i] = fcntl(first[i], F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
        close(first[i]);
    }
    return ends[READ_END] >= 0 && ends[WRITE_END] >= 0;
}

static void close_end(int *end) {
    if (*end >= 0)
        close(*end);
    *end = -1;
}

static bool keep_output(git_run *run, pg_text printed) {
    if (printed.length > run->capacity - run->length)
        return false;
    if (run->output)
        memcpy(run->output + run->length, printed.bytes, printed.length);
    run->length += printed.length;
    while (!run->output && printed.length) {
        ssize_t count = write(run->descriptor, printed.bytes, printed.length);
        if (count <= 0)
            return false;
        printed = text_from(printed, (size_t)count);
    }
    return true;
}

/* Feeds git and reads it until its output ends. False once only `spare` milliseconds are left. */
static bool converse(git_run *run, int *input, int output, unsigned spare) {
    pg_text unsent = run->input;
    fcntl(*input, F_SETFL, O_NONBLOCK);
    for (unsigned left = milliseconds_left(); left > spare; left = milliseconds_left()) {
        if (!unsent.length)
            close_end(input);
        struct pollfd ends[] = {{output, POLLIN, 0}, {*input, POLLOUT, 0}};
        if (poll(ends, COUNT_OF(ends), (int)(left - spare)) < 0 && errno != EINTR)
            return false;
        ssize_t sent = ends[1].revents ? write(*input, unsent.bytes, unsent.length) : 0;
        unsent = text_from(unsent, sent > 0 ? (size_t)sent : 0);
        if (!ends[0].revents)
            continue;
        char bytes[RELAY_BUFFER];
        ssize_t count = read(output, bytes, sizeof bytes);
        if (count <= 0 || !keep_output(run, (pg_text){bytes, (size_t)count}))
            return count == 0;
    }
    return false;
}

/* The input's other end stays open here, so a git that stops reading raises no SIGPIPE. */
static int run_child(git_run *run, const char *git, const char *folder, int in[2], int out[2]) {
    unsigned left = milliseconds_left();
    unsigned allowed = run->milliseconds && run->milliseconds < left ? run->milliseconds : left;
    /* A host that ignores this signal would leave no status to wait for. */
    signal(SIGCHLD, SIG_DFL);
    pid_t child = allowed ? fork() : -1;
    if (child < 0)
        return GIT_UNKNOWN;
    if (child == 0) {
        prepare_child(allowed);
        if (chdir(folder) == 0 && dup2(in[READ_END], STDIN_FILENO) >= 0 &&
            dup2(out[WRITE_END], STDOUT_FILENO) >= 0 &&
            dup2(open("/dev/null", O_WRONLY), STDERR_FILENO) >= 0)
            execute(git, run->arguments);
        _exit(NOT_STARTED);
    }
    setpgid(child, child);
    close_end(&out[WRITE_END]);
    bool is_whole = converse(run, &in[WRITE_END], out[READ_END], left - allowed);
    if (!is_whole)
        kill(-child, SIGKILL);
    close_end(&in[WRITE_END]);
    int status = 0;
    if (waitpid(child, &status, 0) != child || !is_whole || !WIFEXITED(status))
        return GIT_UNKNOWN;
    return WEXITSTATUS(status) == NOT_STARTED ? GIT_UNKNOWN : WEXITSTATUS(status);
}

int run_git(git_run *run) {
    char spelled[PG_MAX_PATH], folder[PG_MAX_PATH], git[PG_MAX_PATH];
    run->length = 0;
    if (!text_begins(run->folder, "/") || run->folder.length >= sizeof spelled ||
        !is_harmless(run->arguments))
        return GIT_UNKNOWN;
    memcpy(spelled, run->folder.bytes, run->folder.length);
    spelled[run->folder.length] = '\0';
    if (!realpath(spelled, folder) || !find_git(folder, git))
        return GIT_UNKNOWN;

    int in[2] = {-1, -1}, out[2] = {-1, -1};
    int status =
        open_pipe(in) && open_pipe(out) ? run_child(run, git, folder, in, out) : GIT_UNKNOWN;
    for (int i = 0; i < 2; i++) {
        close_end(&in[i]);
        close_end(&out[i]);
    }
    return status;
}

const world_access git_only_world = {
    .allow_time = allow_time, .milliseconds_left = milliseconds_left, .git = run_git};
