/* The perfect hash of tables.h, for policyc that searches for it and the programs that probe it. */
#ifndef PG_HASH_H
#define PG_HASH_H

#include "core/block.h"
#include "tables/tables.h"

#define XXH_INLINE_ALL
#define XXH_NO_STREAM
#include <xxhash.h>

static inline uint64_t pg_hash_text(const char *text, size_t length) {
    return XXH3_64bits(text, length);
}

/* Most names fit in eight bytes, and are their own hash. */
enum { PG_SHORT_NAME = 8 };

static inline uint64_t pg_hash_name(const char *name, size_t length) {
    if (length > PG_SHORT_NAME)
        return pg_hash_text(name, length);
    char padded[PG_SHORT_NAME] = {0};
    return load_eight(memcpy(padded, name, length));
}

#define PG_MULTIPLIER 0x9e3779b97f4a7c15u

/* The multiplier is an odd multiple of PG_MULTIPLIER. */
INLINE uint64_t pg_hash_key(uint64_t name_hash, uint32_t scope, uint64_t multiplier) {
    return (name_hash + scope * multiplier) * multiplier;
}

INLINE size_t pg_hash_bucket(uint64_t key_hash, uint64_t bucket_count) {
    return (size_t)((key_hash >> 32) * bucket_count >> 32);
}

INLINE size_t pg_hash_slot(const pg_policy *policy, uint64_t key_hash, uint16_t displacement) {
    return pg_hash_bucket((key_hash ^ displacement) * policy->multiplier, policy->key_count);
}

/* The only key that can be the name's. The caller compares its scope and its bytes. */
INLINE const pg_key *pg_candidate_key(const pg_policy *policy, uint32_t scope, uint64_t name_hash) {
    uint64_t hash = pg_hash_key(name_hash, scope, policy->multiplier);
    uint16_t displacement = policy->displacements[pg_hash_bucket(hash, policy->bucket_count)];
    return &policy->keys[pg_hash_slot(policy, hash, displacement)];
}

/* The row for two bytes, in any letter case, at one end of a name. */
INLINE size_t pg_hint_row(uint32_t node, pg_hint_end end, const char *pair, uint64_t hint_mask) {
    uint64_t bytes = load_two(pair) | ((uint64_t)node << 16 | 0x2020);
    const uint32_t multipliers[] = {
        [HINT_HEAD] = 0x61c88647, [HINT_TAIL] = 0x6a09e667, [HINT_INNER] = 0x510e527f};
    return (size_t)(bytes * multipliers[end] >> 20 & hint_mask);
}

INLINE uint32_t pg_length_bit(size_t length) {
    return (uint32_t)1 << length % 32;
}

#endif
