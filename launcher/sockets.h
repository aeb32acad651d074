/* Stream sockets, for the processes that serve a run. Each connection gets a process of its own. */
#ifndef LAUNCH_SOCKETS_H
#define LAUNCH_SOCKETS_H

#include "launcher/plan.h"

/* These refuse if they cannot listen. `address` is IPv4 and in numbers; port 0 is any free one. */
int listen_at_port(const char *address, int port);
int listen_at_path(const char *path);

int port_of(int listener);

/* Quiet: -1 if nothing answers. */
int connect_to_port(destination target);
int connect_to_path(const char *path);

/* Waits for a connection to any of the listeners, and returns it, with that listener's index, in a
 * new process. The calling one goes on waiting for ever. */
int accept_in_child(const int *listeners, size_t count, size_t *index);

/* Copies bytes both ways, unless `server` is -1. An end of file is passed on; an error ends both
 * directions. `before_reply`, if it is not NULL, comes first on the way back. */
_Noreturn void join_sockets(int client, int server, void (*before_reply)(int client, int server));

#endif
