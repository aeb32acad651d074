/* The only ways out of the network namespace; see namespaces.h. A socket stays in the namespace
 * where it was made, so a process outside can accept on it and connect onward. Bytes pass unread.
 */
#define _GNU_SOURCE
#include "base/files.h"
#include "launcher/keeper.h"
#include "launcher/namespaces.h"
#include "launcher/sockets.h"
#include <arpa/inet.h>
#include <net/if.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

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

static void open_gateway(int channel, int listener) {
    require(send_socket(channel, listener) || cannot("open", "the relay"));
}

const char *open_gateways(const plan *launch, int channel) {
    require(raise_loopback() || cannot("raise", "the private loopback"));
    const char *hosts = "127.0.0.1 localhost\n::1 localhost\n";
    char own_name[256] = "";
    gethostname(own_name, sizeof own_name - 1);
    destinations all = destinations_of(launch);
    for (size_t i = 0; i < all.count; i++) {
        if (i == 0 && !cloud_route(launch) && has_private_loopback(launch)) {
            open_gateway(channel, listen_at_path(model_socket(launch)));
            continue;
        }
        const char *host = equal(all.items[i].host, "localhost") ? "127.0.0.1" : all.items[i].host;
        const char *address = host;
        if (!starts_with(host, "127.") || inet_pton(AF_INET, host, &(struct in_addr){0}) != 1) {
            address = format("127.0.2.%zu", i + 1);
            hosts = format("%s%s %s\n", hosts, address, host);
        }
        open_gateway(channel, listen_at_port(address, all.items[i].port));
    }
    return format("%s127.0.0.1 %s\n", hosts, own_name);
}

void start_relay(int channel, destinations targets) {
    if (fork_helper(channel) != 0)
        return;
    int *listeners = allocate(targets.count, sizeof *listeners);
    for (size_t i = 0; i < targets.count; i++)
        if ((listeners[i] = receive_socket(KEPT_DESCRIPTOR)) < 0)
            _exit(1);
    size_t asked;
    int client = accept_in_child(listeners, targets.count, &asked);
    join_sockets(client, connect_to_port(targets.items[asked]), NULL);
}
