/* The policy of the running guard or launcher. A program links one of the two files beside this:
 * linked.c with generated C, or slot.c, which makes it a blank. */
#ifndef PG_OWN_H
#define PG_OWN_H

#include "policyguard.h"

/* NULL in a blank that policyc has not filled. Then main refuses, with PG_BLANK_MESSAGE. */
const pg_policy *pg_own_policy(void);

#define PG_BLANK_MESSAGE                                                                           \
    "this program is a blank with no policy, and refuses everything; `policyc build` or "          \
    "`policyc install` makes one that has a policy"

/* In slot.c only: what policyc wrote after the image. */
const char *pg_after_own_image(void);

#endif
