/* See script_library.h. */
#include "judge/readers/script_library.h"
#include "judge/lookup.h"

bool pg_library_find(judge *j, pg_script_type owner, value name, pg_meaning *meaning) {
    if (name.length == 0 || name.length > PG_MAX_NAME)
        return false;
    const pg_key *key = pg_lookup(pg_policy_of(j), KEY_MEMBER, owner, name);
    if (key != NULL)
        *meaning = pg_meaning_of(key->target);
    return key != NULL;
}

const uint8_t *pg_library_roles(judge *j, uint32_t detail) {
    const uint8_t *roles = &pg_policy_of(j)->roles[detail];
    assert(roles[0] != ROLE_FLAG);
    return roles;
}
