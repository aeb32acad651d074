/* Records that an earlier release wrote may hold secrets that it did not know to mask. */
#ifndef POLICYC_OLD_RECORDS_H
#define POLICYC_OLD_RECORDS_H

#include <jansson.h>

/* Masks, in place, those of a list's records that need it. If that fails, they lose their input. */
void mask_old_records(json_t *records);

#endif
