/* XXH3, the hash of every name. */
#ifndef PG_CORE_HASH_H
#define PG_CORE_HASH_H

#include "policyguard.h"
#include <stdint.h>

uint64_t pg_hash_text(pg_text text, uint64_t seed);

#endif
