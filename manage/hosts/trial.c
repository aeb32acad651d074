/* In the model's place is a loopback port of our own that turns every request down. A request for
 * the model shows that the host is past its hooks, so their silence is evidence and not slowness.
 * The port is also the host's proxy, which keeps its other requests on this machine. */
#include "manage/hosts/trial.h"
#include "base/child.h"
#include "base/files.h"
#include "store/audit_log.h"
#include <fcntl.h>
#include <netinet/in.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

extern char **environ;

enum { PATIENCE_SECONDS = 90, LINGER_SECONDS = 5, POLL_MS = 20, READ_MS = 200, MAX_QUOTED = 200 };

typedef struct {
    const char *folder, *url;
    int listener;
    pid_t process;
    int status;
    bool ended, reached_model;
} trial;

static bool open_port(trial *t) {
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    t->listener = socket(AF_INET, SOCK_STREAM, 0);
    if (t->listener < 0 || fcntl(t->listener, F_SETFD, FD_CLOEXEC) != 0 ||
        bind(t->listener, (struct sockaddr *)&address, size) != 0 ||
        listen(t->listener, SOMAXCONN) != 0 ||
        getsockname(t->listener, (struct sockaddr *)&address, &size) != 0)
        return cannot("open", "a loopback port");
    t->url = format("http://127.0.0.1:%u", ntohs(address.sin_port));
    return true;
}

static bool is_readable(int descriptor, int milliseconds) {
    return poll(&(struct pollfd){.fd = descriptor, .events = POLLIN}, 1, milliseconds) > 0;
}

/* No host retries after status 400, but each does after a reset: so the request is read out. */
static void turn_down_request(trial *t) {
    static const char reply[] =
        "HTTP/1.1 400 Bad Request\r\nContent-Length: 0\r\nConnection: close\r\n\r\n";
    char bytes[1 << 16] = "";
    int caller = accept(t->listener, NULL, NULL);
    if (caller < 0)
        return;
    if (is_readable(caller, READ_MS) && read(caller, bytes, sizeof bytes - 1) > 0)
        t->reached_model |= starts_with(bytes, "POST /");
    send(caller, reply, strlen(reply), MSG_NOSIGNAL);
    shutdown(caller, SHUT_WR);
    while (is_readable(caller, READ_MS) && read(caller, bytes, sizeof bytes) > 0)
        ;
    close(caller);
}

static const char *replaced(const char *text, const char *slot, const char *value) {
    const char *at = strstr(text, slot);
    return at ? format("%.*s%s%s", (int)(at - text), text, value, at + strlen(slot)) : text;
}

static void push_filled(strings *list, const char *const *words, const trial *t) {
    EACH (word, words)
        push_string(list, replaced(replaced(word, "@url", t->url), "@folder", t->folder));
}

static bool sets_same_variable(const char *const *settings, const char *setting) {
    EACH (other, settings)
        if (strncmp(other, setting, strcspn(other, "=") + 1) == 0)
            return true;
    return false;
}

static strings environment_of(const trial_recipe *recipe, const trial *t) {
    strings own = {0}, all = {0};
    push_filled(&own, recipe->variables, t);
    push_filled(&own,
                WORDS(format("%s=@folder", PG_TRIAL_VARIABLE), "HTTPS_PROXY=@url",
                      "https_proxy=@url", "NO_PROXY=127.0.0.1", "no_proxy=127.0.0.1", "NO_COLOR=1"),
                t);
    EACH (setting, (const char *const *)environ)
        if (!sets_same_variable(own.items, setting))
            push_string(&all, setting);
    push_strings(&all, own.items);
    return all;
}

static bool start_host(trial *t, const trial_recipe *recipe, const char *program) {
    strings argv = {0};
    push_strings(&argv, WORDS("/bin/sh", "-c", "exec \"$@\" >\"$0\" 2>&1",
                              join_path(t->folder, "output"), program));
    push_filled(&argv, recipe->arguments, t);
    t->process = start_child(&(child){.argv = argv.items,
                                      .environment = environment_of(recipe, t).items,
                                      .input = &(buffer){0},
                                      .detached = true});
    return t->process > 0;
}

static strings lines_in(const trial *t, const char *name) {
    strings lines = {0};
    char *rest = read_regular_file(join_path(t->folder, name), NULL);
    for (const char *line; (line = strsep(&rest, "\n"));)
        if (*line)
            push_string(&lines, line);
    return lines;
}

/* The host is left a zombie, so that its group's number stays ours until we end that group. */
static bool has_ended(trial *t) {
    siginfo_t info = {0};
    t->ended =
        waitid(P_PID, (id_t)t->process, &info, WEXITED | WNOHANG | WNOWAIT) == 0 && info.si_pid;
    return t->ended;
}

static void watch(trial *t, size_t expected) {
    time_t deadline = time(NULL) + PATIENCE_SECONDS;
    while (!has_ended(t) && time(NULL) < deadline && lines_in(t, PG_TRIAL_FILE).count < expected) {
        if (is_readable(t->listener, POLL_MS))
            turn_down_request(t);
        if (t->reached_model && deadline > time(NULL) + LINGER_SECONDS)
            deadline = time(NULL) + LINGER_SECONDS;
    }
}

/* It is given time to release its locks. */
static void stop_host(trial *t) {
    bool ended_itself = t->ended;
    kill(-t->process, SIGTERM);
    for (time_t deadline = time(NULL) + LINGER_SECONDS; !has_ended(t) && time(NULL) < deadline;)
        if (is_readable(t->listener, POLL_MS))
            turn_down_request(t);
    kill(-t->process, SIGKILL);
    waitpid(t->process, &t->status, 0);
    t->ended = ended_itself;
}

static const char *failure_of(const trial *t, const trial_recipe *recipe) {
    int status = shell_status(t->status);
    if (t->reached_model || (recipe->needs_no_model && t->ended && status == 0))
        return NULL;
    if (!t->ended)
        return format("it had not started after %d seconds", PATIENCE_SECONDS);
    strings output = lines_in(t, "output");
    return format("it ended with status %d%s%.*s", status, output.count ? ": " : "", MAX_QUOTED,
                  output.count ? output.items[output.count - 1] : "");
}

trial_result try_host(const agent *host, const char *program, size_t expected) {
    trial_result result = {.failure = "it could not be started"};
    trial t = {.folder = make_work_folder(NULL), .listener = -1};
    if (!t.folder)
        return result;
    if (create_file(join_path(t.folder, PG_TRIAL_FILE), "", 0, PRIVATE_FILE_MODE) &&
        open_port(&t) && start_host(&t, host->trial, program)) {
        watch(&t, expected);
        stop_host(&t);
        result = (trial_result){lines_in(&t, PG_TRIAL_FILE), failure_of(&t, host->trial)};
    }
    if (t.listener >= 0)
        close(t.listener);
    remove_work_folder(t.folder);
    return result;
}
