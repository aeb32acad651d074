/* Finds a refusal in the audit log. */
#ifndef POLICYC_REFUSALS_H
#define POLICYC_REFUSALS_H

#include <jansson.h>
#include <stdbool.h>

/* The newest record with this id, or the newest refusal if `id` is NULL. A new reference; NULL
 * after complaining. */
json_t *find_refusal(const char *id);

/* Why `policyc allow` cannot permit a recorded call, as a clause; or NULL. */
const char *why_not_grantable(const json_t *record);

/* Whether a variable of this process holds the id of a session that the guard has seen. */
bool runs_in_guarded_session(void);

#endif
