/* Fills in an agent's reviewed file for one launch. */
#ifndef LAUNCH_INVOCATION_H
#define LAUNCH_INVOCATION_H

#include "launcher/plan.h"
#include "launcher/subcommands.h"

/* Where the agent's transcripts last from run to run. */
const char *sessions_folder(const plan *launch);

/* Adds the agent's "variables" to an object. */
void add_agent_variables(const plan *launch, json_t *variables);

/* Writes what the agent reads at its start, and returns its command line. */
strings prepare_agent(const plan *launch, const request *asked, bool interactive);

/* What the model is told: what the sandbox allows, then the user's own instructions. Refuses a
 * file of them that cannot be passed on. */
const char *instructions_for(const plan *launch, const request *asked);

/* Words by which the guard knows a sentence of advice that cannot work here; a | follows each. */
const char *unusable_advice(const plan *launch);

#endif
