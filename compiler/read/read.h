/* What may be known of a policy's files without checking them. policy.h has the rest. */
#ifndef POLICYC_READ_H
#define POLICYC_READ_H

/* For installed_path(). */
#define SHIPPED_POLICY "share/policy-guard/policy-src"
#define SHIPPED_ADAPTERS "share/policy-guard/adapters"

/* What pg_policy_digest would say in a guard built from it now; NULL if it cannot be read. */
const char *policy_digest(const char *path);

#endif
