/* The perfect hash of tables.h, for policyc that searches for it and the library that probes it.
 * A name is hashed once and can then be tried in any number of scopes. */
#ifndef PG_HASH_H
#define PG_HASH_H

#include <stddef.h>
#include <stdint.h>

#define XXH_INLINE_ALL
#define XXH_NO_STREAM
#include <xxhash.h>

static inline uint64_t pg_hash_name(const char *name, size_t length) {
    return XXH3_64bits(name, length);
}

#define PG_MULTIPLIER 0x9e3779b97f4a7c15u

/* The multiplier is an odd multiple of PG_MULTIPLIER. */
static inline uint64_t pg_hash_key(uint64_t name_hash, uint32_t scope, uint64_t multiplier) {
    return (name_hash ^ scope) * multiplier;
}

static inline size_t pg_hash_bucket(uint64_t key_hash, uint64_t bucket_count) {
    return (size_t)((key_hash >> 32) * bucket_count >> 32);
}

static inline size_t pg_hash_slot(uint64_t key_hash, uint16_t displacement, uint64_t key_count) {
    return (size_t)((((uint32_t)key_hash ^ displacement) * 0x6659fd93u) * key_count >> 32);
}

/* Letter case makes no difference. A name of one byte has that byte twice. */
static inline size_t pg_hint_row(uint32_t node, char first, char second, uint64_t hint_count) {
    uint32_t pair = (uint32_t)((unsigned char)first | (unsigned char)second << 8) | 0x2020;
    return (size_t)(((node << 16 | pair) * 0x9e3779b1u) * hint_count >> 32);
}

#endif
