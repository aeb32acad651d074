/* Probes the perfect hash. */
#include "core/text.h"
#include "tables/hash.h"

const pg_key *pg_find_key(const pg_policy *policy, pg_key_kind kind, uint32_t owner, pg_text name) {
    if (name.length == 0 || name.length > PG_MAX_NAME)
        return NULL;
    uint32_t space = PG_SPACE(kind, owner);
    uint64_t hash = pg_hash_key(policy, space, name);
    uint16_t displacement = policy->displacements[pg_hash_bucket(policy, hash)];
    const pg_key *key = &policy->keys[pg_hash_slot(policy, hash, displacement)];
    return key->space == space && text_equals(pg_name_text(policy, key->name), name) ? key : NULL;
}
