/* See sockets.h. */
#include "launcher/sockets.h"
#include "base/child.h"
#include "base/files.h"
#include <arpa/inet.h>
#include <netdb.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/un.h>
#include <unistd.h>

enum { CHUNK = 64 << 10 };

static int listen_at(const struct sockaddr *address, socklen_t size, const char *name) {
    int listener = socket(address->sa_family, SOCK_STREAM | SOCK_CLOEXEC, 0);
    require((bind(listener, address, size) == 0 && listen(listener, SOMAXCONN) == 0) ||
            cannot("listen at", name));
    return listener;
}

static struct sockaddr_un address_of(const char *path) {
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    strncpy(address.sun_path, path, sizeof address.sun_path - 1);
    return address;
}

int listen_at_port(const char *address, int port) {
    struct sockaddr_in place = {.sin_family = AF_INET, .sin_port = htons((uint16_t)port)};
    if (inet_pton(AF_INET, address, &place.sin_addr) != 1)
        refuse("%s is not an address", address);
    return listen_at((struct sockaddr *)&place, sizeof place, format("%s:%d", address, port));
}

int listen_at_path(const char *path) {
    struct sockaddr_un address = address_of(path);
    return listen_at((struct sockaddr *)&address, sizeof address, path);
}

int port_of(int listener) {
    struct sockaddr_in place = {0};
    require(getsockname(listener, (struct sockaddr *)&place, &(socklen_t){sizeof place}) == 0 ||
            cannot("find", "a socket's port"));
    return ntohs(place.sin_port);
}

static int connect_to(const struct sockaddr *address, socklen_t size) {
    int server = socket(address->sa_family, SOCK_STREAM, 0);
    if (server < 0 || connect(server, address, size) == 0)
        return server;
    close(server);
    return -1;
}

int connect_to_port(destination target) {
    struct addrinfo *found;
    if (getaddrinfo(target.host, format("%d", target.port),
                    &(struct addrinfo){.ai_socktype = SOCK_STREAM}, &found) != 0)
        return -1;
    int server = -1;
    for (const struct addrinfo *one = found; one && server < 0; one = one->ai_next)
        server = connect_to(one->ai_addr, one->ai_addrlen);
    freeaddrinfo(found);
    return server;
}

int connect_to_path(const char *path) {
    struct sockaddr_un address = address_of(path);
    return connect_to((struct sockaddr *)&address, sizeof address);
}

int accept_in_child(const int *listeners, size_t count, size_t *index) {
    signal(SIGCHLD, SIG_IGN);
    /* Whoever reads the run's output must not wait for a connection to end. */
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        close(stream);
    struct pollfd *awaited = allocate(count, sizeof *awaited);
    for (size_t i = 0; i < count; i++)
        awaited[i] = (struct pollfd){listeners[i], POLLIN, 0};
    for (;;) {
        poll(awaited, count, -1);
        for (*index = 0; *index < count; ++*index) {
            int client = awaited[*index].revents ? accept(listeners[*index], NULL, NULL) : -1;
            if (client >= 0 && fork_child() == 0)
                return client;
            close(client);
        }
    }
}

static void pump(int from, int to) {
    setsockopt(to, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    char bytes[CHUNK];
    ssize_t count;
    while ((count = read(from, bytes, sizeof bytes)) > 0 && write_all(to, bytes, (size_t)count))
        ;
    shutdown(to, count == 0 ? SHUT_WR : SHUT_RDWR);
}

void join_sockets(int client, int server, void (*before_reply)(int client, int server)) {
    /* Not fork_child(): each direction may outlast the other. The keeper ends both. */
    pid_t other = server < 0 ? -1 : fork();
    if (other == 0)
        pump(client, server);
    if (other > 0 && before_reply)
        before_reply(client, server);
    if (other > 0)
        pump(server, client);
    _exit(0);
}
