/* The user, mount and network namespaces that Nono is started in. They need no privilege.
 *
 * Landlock cannot hide a file, stop chmod, close a part of a granted folder or tell hosts apart,
 * and Nono's proxy does not tell ports apart. So Nono gets a root that holds only what is granted,
 * and a network that leads only to the plan's destinations. */
#ifndef LAUNCH_NAMESPACES_H
#define LAUNCH_NAMESPACES_H

#include "base/child.h"
#include "launcher/plan.h"

/* NULL if this user can make them; else why not, and how to turn them on. */
const char *namespace_fault(void);

/* As start_child(), inside them. A connection to each of the plan's destinations arrives at the
 * one that has its place in `targets`. */
pid_t start_confined(const plan *launch, const json_t *profile, destinations targets, child job);

/* The rest are its parts. */

/* Inside: listens for each destination, and sends the sockets down the channel. Returns the text
 * of an /etc/hosts that leads there. */
const char *open_gateways(const plan *launch, int channel);

/* Outside: takes those sockets, and leaves a process that serves them. */
void start_relay(int channel, destinations targets);

/* Inside: changes the root. */
void enter_view(const plan *launch, const json_t *profile, const char *hosts);

#endif
