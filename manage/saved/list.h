/* What `policyc log` says of saved copies. */
#ifndef POLICYC_SAVED_LIST_H
#define POLICYC_SAVED_LIST_H

#include <jansson.h>
#include <time.h>

/* The entries since then, as `policyc saved --json` lists them. NULL if the store cannot be read.
 */
json_t *saved_since(time_t since);

/* The newest of each project, each with the command that brings it back. Edits are only counted. */
void print_discarded(const json_t *entries);

#endif
