/* Masks a call before it is stored. docs/audit.md says what is hidden. */
#ifndef PG_GUARD_MASKING_H
#define PG_GUARD_MASKING_H

#include "hosts/request.h"

/* The request's input, with *** for each value that the judge finds to be secret. What is returned
 * must still go through put_masked. `*offset` is a place in the input, and moves with it. */
pg_text without_parsed_secrets(request *r, size_t *offset);

#endif
