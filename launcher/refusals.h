/* What the guard and Nono's proxy refused in a run, from the logs in its folders. */
#ifndef LAUNCH_REFUSALS_H
#define LAUNCH_REFUSALS_H

#include "launcher/journal.h"

/* {"guard": [audit records], "git": [], "proxy": [{"request", "reason", "count"}]}. */
json_t *read_refusals(const journal *run);

/* The guard inside cannot reach the user's audit log, so this adds its records there. */
void log_refusals(const journal *run);

#endif
