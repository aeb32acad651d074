/* The perfect hash of tables.h, for policyc that searches for it and the programs that probe it.
 * A key's hash picks a bucket, and the bucket's displacement sends it to a slot of its own. */
#ifndef PG_HASH_H
#define PG_HASH_H

#include "core/hash.h"
#include "tables/tables.h"

/* Multiplying by 2^64 over the golden ratio spreads a small difference over all the bits. */
#define PG_SPREAD 0x9e3779b97f4a7c15u

static inline uint64_t pg_hash_key(const pg_policy *policy, uint32_t space, pg_text name) {
    return pg_hash_text(name, (policy->seed << 32 | space) * PG_SPREAD);
}

/* A number below `count`, from the hash's upper half. */
static inline size_t pg_hash_below(uint64_t hash, uint64_t count) {
    return (size_t)((hash >> 32) * count >> 32);
}

static inline size_t pg_hash_bucket(const pg_policy *policy, uint64_t hash) {
    return pg_hash_below(hash, policy->bucket_count);
}

static inline size_t pg_hash_slot(const pg_policy *policy, uint64_t hash, uint16_t displacement) {
    return pg_hash_below((hash ^ displacement) * PG_SPREAD, policy->key_count);
}

#endif
