/* Keeps secrets out of what is stored. */
#ifndef PG_STORE_MASK_H
#define PG_STORE_MASK_H

#include "core/writer.h"

/* Copies `text`, with whatever looks like a secret replaced by ***, until `out` is full. */
void put_masked(writer *out, const pg_policy *policy, pg_text text);

#endif
