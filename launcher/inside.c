/* See inside.h. */
#define _GNU_SOURCE
#include "launcher/inside.h"
#include "base/child.h"
#include "base/files.h"
#include "launcher/sockets.h"
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define LOOPBACK "127.0.0.1"
#define RETRY_AFTER "\r\nRetry-After:"

enum { MAX_HEAD = 64 << 10, TOO_MANY_REQUESTS = 429, SERVER_ERROR = 500 };

/* In a row. The processes of all connections share it. */
static atomic_int *failures;

/* Returns a connection in a process of its own, and -1 in the caller's. */
static int serve_in_background(int listener) {
    pid_t server = fork_child();
    require(server >= 0);
    if (server > 0)
        return -1;
    signal(SIGPIPE, SIG_IGN);
    return accept_in_child(&listener, 1, &(size_t){0});
}

static void relay_local_provider(int port, const char *socket) {
    int client = serve_in_background(listen_at_port(LOOPBACK, port));
    if (client >= 0)
        join_sockets(client, connect_to_path(socket), NULL);
}

/* Codex gives up after 100 tries, so the last 30 are far apart. */
static long seconds_to_wait(int count) {
    return count > 70 ? 900 : count > 6 ? 60 : 1L << (count - 1);
}

/* A passing failure gets a wait, in front of any that it names. Without that, Codex ends at the
 * first 429, and doubles its wait after other errors without limit. */
static const char *added_headers(const char *head) {
    long status = strtol(head + strcspn(head, " "), NULL, 10);
    if (status != TOO_MANY_REQUESTS && status < SERVER_ERROR) {
        *failures = 0;
        return "";
    }
    const char *named = strcasestr(head, RETRY_AFTER);
    long theirs = named ? strtol(named + strlen(RETRY_AFTER), NULL, 10) : 0;
    long ours = seconds_to_wait(++*failures);
    return format(RETRY_AFTER " %ld", theirs > ours ? theirs : ours);
}

/* Only a connection's first reply is read, so it is made the last. */
static void amend_reply(int client, int server) {
    static char start[MAX_HEAD + 1];
    size_t length = 0;
    const char *end = NULL;
    for (ssize_t count; !end && (count = read(server, start + length, MAX_HEAD - length)) > 0;
         end = strstr(start, "\r\n\r\n"))
        length += (size_t)count;
    size_t status_line = end ? strcspn(start, "\r") : length;
    buffer reply = {0};
    append_bytes(&reply, start, status_line);
    if (end)
        append_format(&reply, "\r\nConnection: close%s",
                      added_headers(copy_text(start, (size_t)(end - start))));
    append_bytes(&reply, start + status_line, length - status_line);
    write_all(client, reply.bytes, reply.length);
}

/* `route` is http://127.0.0.1:PORT/PATH. */
static const char *patient_url(const char *route) {
    if (!starts_with(route, "http://" LOOPBACK ":"))
        refuse("Nono's route %s is not on its loopback", route);
    char *path;
    destination proxy = {LOOPBACK, (int)strtol(route + strlen("http://" LOOPBACK ":"), &path, 10)};
    failures =
        mmap(NULL, sizeof *failures, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (failures == MAP_FAILED)
        out_of_memory();
    int listener = listen_at_port(LOOPBACK, 0), client = serve_in_background(listener);
    if (client >= 0)
        join_sockets(client, connect_to_port(proxy), amend_reply);
    return format("http://" LOOPBACK ":%d%s", port_of(listener), path);
}

static const char *with_route(const char *word) {
    for (const char *dollar = word; (dollar = strchr(dollar, '$')); dollar++) {
        const char *name =
            copy_text(dollar + 1, strspn(dollar + 1, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"));
        const char *route = ends_with(name, "_BASE_URL") ? getenv(name) : NULL;
        if (route)
            return format("%.*s%s%s", (int)(dollar - word), word, patient_url(route),
                          dollar + 1 + strlen(name));
    }
    return word;
}

void start_inside(const char *const *command) {
    const char *text = getenv("POLICY_LAUNCH");
    const json_t *settings = text ? json_loads(text, 0, NULL) : NULL;
    if (!settings)
        refuse("--inside works only in the launcher's sandbox");
    if (field(settings, "port"))
        relay_local_provider((int)json_integer_value(field(settings, "port")),
                             text_field(settings, "socket"));
    strings words = {0};
    push_string(&words, command[0]);
    EACH (word, command + 1)
        push_string(&words, with_route(word));
    /* For an upstream on loopback Nono empties these, and a test's own server would be asked by
     * proxy. */
    EACH (name, WORDS("NO_PROXY", "no_proxy"))
        setenv(name, "localhost,127.0.0.1,::1,0.0.0.0", 1);
    execv(words.items[0], (char *const *)words.items);
    cannot("run", words.items[0]);
    exit(CHILD_NOT_STARTED);
}
