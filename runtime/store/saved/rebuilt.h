/* Which folders a build or an install makes again, by the policy's names and markers. */
#ifndef PG_SAVED_REBUILT_H
#define PG_SAVED_REBUILT_H

#include "policyguard.h"

/* Of the folder at this absolute path, which is not listed to find out. */
bool is_rebuilt(const pg_policy *policy, pg_text folder);

#endif
