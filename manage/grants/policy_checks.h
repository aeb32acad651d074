/* Whether the policy that is installed for the working folder would heed a grant. If not, they
 * complain. */
#ifndef POLICYC_POLICY_CHECKS_H
#define POLICYC_POLICY_CHECKS_H

#include <stdbool.h>

bool rule_takes_grant(const char *id);
bool takes_further_roots(void);

#endif
