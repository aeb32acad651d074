/* Asks a host whether it runs our hooks: starts it headless in the working folder, with no model,
 * and hears from each guard that its session-start hook reaches. */
#ifndef POLICYC_TRIAL_H
#define POLICYC_TRIAL_H

#include "manage/hosts/agents.h"

typedef struct {
    strings guards;      /* that the host started, by their paths; it ends with NULL */
    const char *failure; /* why the host may not have come as far as its hooks, or NULL */
} trial_result;

/* The host is stopped as soon as `expected` guards have started. */
trial_result try_host(const agent *host, const char *program, size_t expected);

#endif
