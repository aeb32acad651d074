/* Finding programs, settings and variables in the policy's tables. */
#ifndef PG_LOOKUP_H
#define PG_LOOKUP_H

#include "judge/text.h"
#include "tables/tables.h"

static inline value name_value(const pg_policy *policy, pg_name name) {
    return as_value(pg_name_text(policy, name));
}

static inline const pg_key *pg_lookup(const pg_policy *policy, pg_key_kind kind, uint32_t owner,
                                      value name) {
    return pg_find_key(policy, kind, owner, as_text(name));
}

/* Whether the text, in any letter case, fits a glob of the policy. */
bool pg_fits(const pg_policy *policy, pg_name glob, value text);

/* The role that a list of settings gives a name; ROLE_TEXT if none. */
pg_role pg_setting_role(const pg_policy *policy, uint32_t settings, value name);
pg_role pg_variable_role(const pg_policy *policy, value name);

/* Whether a program without a table takes the long option for a file that it does not show. */
bool pg_is_path_option(const pg_policy *policy, value option);

/* The command row for a program's name or path; 0 if it has none. */
uint32_t pg_find_program(judge *j, value word);

#endif
