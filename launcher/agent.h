/* An agent, as its reviewed file in policy-src/agents describes it. docs/agents.md has the keys. */
#ifndef LAUNCH_AGENT_H
#define LAUNCH_AGENT_H

#include "launcher/json.h"

#define DEFAULT_AGENT "pi"

typedef struct {
    const char *name, *title;
    json_t *file;
    json_t *lock; /* config/NAME-package-lock.json */
    json_t *pin;  /* the lock's part for this processor; NULL if it has none */
} agent;

/* NULL is the default one. Refuses an unknown name. */
const agent *find_agent(const char *name);

#endif
