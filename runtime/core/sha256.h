/* SHA-256, for names that an agent must not be able to forge. The guard links no library that has
 * it. */
#ifndef PG_SHA256_H
#define PG_SHA256_H

#include "policyguard.h"

typedef struct {
    char hex[65];
} pg_digest;

/* Of the parts, with a NUL between each and the next. */
pg_digest pg_sha256(const pg_text *parts, size_t count);

#endif
