/* The only ways out of the network namespace; see namespaces.h. A socket stays in the namespace
 * where it was made, so a process outside can accept on it and connect onward. Bytes pass unread.
 */
#define _GNU_SOURCE
#include "base/files.h"
#include "launcher/keeper.h"
#include "launcher/namespaces.h"
#include <arpa/inet.h>
#include <net/if.h>
#include <netdb.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/un.h>
#include <unistd.h>

enum { CHUNK = 64 << 10 };

typedef struct {
    char byte;
    struct iovec data;
    _Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof(int))];
    struct msghdr message;
} parcel;

static struct msghdr *wrap(parcel *empty) {
    empty->data = (struct iovec){&empty->byte, 1};
    empty->message = (struct msghdr){.msg_iov = &empty->data,
                                     .msg_iovlen = 1,
                                     .msg_control = empty->control,
                                     .msg_controllen = sizeof empty->control};
    return &empty->message;
}

static bool send_socket(int channel, int sent) {
    struct msghdr *message = wrap(&(parcel){0});
    struct cmsghdr *header = CMSG_FIRSTHDR(message);
    *header = (struct cmsghdr){
        .cmsg_len = CMSG_LEN(sizeof sent), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS};
    memcpy(CMSG_DATA(header), &sent, sizeof sent);
    return sendmsg(channel, message, 0) == 1;
}

static int receive_socket(int channel) {
    struct msghdr *message = wrap(&(parcel){0});
    int received = -1;
    if (recvmsg(channel, message, 0) == 1 && CMSG_FIRSTHDR(message))
        memcpy(&received, CMSG_DATA(CMSG_FIRSTHDR(message)), sizeof received);
    return received;
}

static bool raise_loopback(void) {
    int handle = socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0);
    struct ifreq loopback = {.ifr_name = "lo", .ifr_flags = IFF_UP};
    return ioctl(handle, SIOCSIFFLAGS, &loopback) == 0 && close(handle) == 0;
}

static void open_gateway(int channel, const struct sockaddr *address, socklen_t size) {
    int listener = socket(address->sa_family, SOCK_STREAM | SOCK_CLOEXEC, 0);
    require((bind(listener, address, size) == 0 && listen(listener, SOMAXCONN) == 0 &&
             send_socket(channel, listener)) ||
            cannot("open", "the relay"));
}

const char *open_gateways(const plan *launch, int channel) {
    require(raise_loopback() || cannot("raise", "the private loopback"));
    const char *hosts = "127.0.0.1 localhost\n::1 localhost\n";
    char own_name[256] = "";
    gethostname(own_name, sizeof own_name - 1);
    destinations all = destinations_of(launch);
    for (size_t i = 0; i < all.count; i++) {
        if (i == 0 && !cloud_route(launch) && has_private_loopback(launch)) {
            struct sockaddr_un address = {.sun_family = AF_UNIX};
            strncpy(address.sun_path, model_socket(launch), sizeof address.sun_path - 1);
            open_gateway(channel, (struct sockaddr *)&address, sizeof address);
            continue;
        }
        const char *host = equal(all.items[i].host, "localhost") ? "127.0.0.1" : all.items[i].host;
        struct sockaddr_in address = {.sin_family = AF_INET,
                                      .sin_port = htons((uint16_t)all.items[i].port)};
        if (!starts_with(host, "127.") || inet_pton(AF_INET, host, &address.sin_addr) != 1) {
            const char *stand_in = format("127.0.2.%zu", i + 1);
            inet_pton(AF_INET, stand_in, &address.sin_addr);
            hosts = format("%s%s %s\n", hosts, stand_in, host);
        }
        open_gateway(channel, (struct sockaddr *)&address, sizeof address);
    }
    return format("%s127.0.0.1 %s\n", hosts, own_name);
}

static int connect_to(destination target) {
    struct addrinfo *found;
    if (getaddrinfo(target.host, format("%d", target.port),
                    &(struct addrinfo){.ai_socktype = SOCK_STREAM}, &found) != 0)
        return -1;
    int server = -1;
    for (const struct addrinfo *one = found; one && server < 0; one = one->ai_next) {
        server = socket(one->ai_family, SOCK_STREAM, 0);
        if (server >= 0 && connect(server, one->ai_addr, one->ai_addrlen) != 0) {
            close(server);
            server = -1;
        }
    }
    freeaddrinfo(found);
    return server;
}

/* An end of file is passed on; an error ends both directions. */
static void pump(int from, int to) {
    setsockopt(to, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    char bytes[CHUNK];
    ssize_t count;
    while ((count = read(from, bytes, sizeof bytes)) > 0 && write_all(to, bytes, (size_t)count))
        ;
    shutdown(to, count == 0 ? SHUT_WR : SHUT_RDWR);
}

static _Noreturn void serve(int client, destination target) {
    int server = connect_to(target);
    /* Not fork_child(): each direction may outlast the other. The keeper ends both. */
    pid_t other = server < 0 ? -1 : fork();
    if (other == 0)
        pump(client, server);
    else if (other > 0)
        pump(server, client);
    _exit(0);
}

void start_relay(int channel, destinations targets) {
    if (fork_helper(channel) != 0)
        return;
    signal(SIGCHLD, SIG_IGN);
    /* Whoever reads the run's output must not wait for a connection to end. */
    for (int stream = 0; stream < KEPT_DESCRIPTOR; stream++)
        close(stream);
    struct pollfd *listeners = allocate(targets.count, sizeof *listeners);
    for (size_t i = 0; i < targets.count; i++)
        if ((listeners[i] = (struct pollfd){receive_socket(KEPT_DESCRIPTOR), POLLIN, 0}).fd < 0)
            _exit(1);
    for (;;) {
        poll(listeners, targets.count, -1);
        for (size_t i = 0; i < targets.count; i++) {
            int client = listeners[i].revents ? accept(listeners[i].fd, NULL, NULL) : -1;
            if (client >= 0 && fork_child() == 0)
                serve(client, targets.items[i]);
            close(client);
        }
    }
}
