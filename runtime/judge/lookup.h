/* Probing the policy's perfect hash. */
#ifndef PG_LOOKUP_H
#define PG_LOOKUP_H

#include "judge/text.h"
#include "tables/hash.h"

static inline value name_text(const pg_policy *policy, pg_name name) {
    return (value){policy->names + (name >> 8), name & PG_MAX_NAME, 0};
}

uint64_t pg_hash(value name);

INLINE uint64_t ends_of(value text) {
    if (text.length == 0)
        return 0;
    return (uint64_t)1 << PG_FIRST_END(text.text[0]) |
           (uint64_t)1 << PG_LAST_END(text.text[text.length - 1]);
}

/* The name is the first 1 to 8 of `bytes`. NULL, as with the next, if the scope does not have it.
 */
INLINE const pg_key *find_short_key(const pg_policy *policy, uint32_t scope, uint64_t bytes,
                                    size_t length) {
    uint64_t used = UINT64_MAX >> (0 - 8 * length) % 64;
    const pg_key *key = pg_candidate_key(policy, scope, bytes & used);
    value stored = name_text(policy, key->name);
    if (key->scope != scope || stored.length != length)
        return NULL;
    return (load_eight(stored.text) ^ bytes) & used ? NULL : key;
}

const pg_key *pg_find_key(const pg_policy *policy, uint32_t scope, const char *name, size_t length);

INLINE const pg_key *pg_lookup(const pg_policy *policy, uint32_t scope, value name) {
    return pg_find_key(policy, scope, name.text, name.length);
}

/* Whether the text, in any letter case, fits a glob of the policy. */
bool pg_fits(const pg_policy *policy, pg_name glob, value text);

/* The role that a list of settings gives a name; ROLE_TEXT if none. */
pg_role pg_setting_role(const pg_policy *policy, uint32_t settings, value name);
pg_role pg_variable_role(const pg_policy *policy, value name);

/* Whether, on a program without a table, the long option names a file that is used but not shown.
 */
bool pg_is_path_option(const pg_policy *policy, value option);

/* The command row for a path, or for a name that is no key as it stands; 0 if it has none. */
uint32_t pg_find_respelled_program(judge *j, value word);

#endif
