/* What the names in a script mean, by the policy's libraries (docs/libraries.md). */
#ifndef PG_SCRIPT_LIBRARY_H
#define PG_SCRIPT_LIBRARY_H

#include "judge/readers/code_text.h"
#include "tables/library.h"
#include "tables/tables.h"

/* False if the owner has no member of exactly this name. */
bool pg_library_find(judge *j, pg_script_type owner, value name, pg_meaning *meaning);

/* The roles of a DO_USE or DO_USE_REPEATED: at least one, and then ROLE_FLAG. */
const uint8_t *pg_library_roles(judge *j, uint32_t detail);

#endif
