/* The real disk, git and environment, as the judge asks about them. */
#ifndef PG_WORLD_FACTS_H
#define PG_WORLD_FACTS_H

#include "policyguard.h"

extern const pg_world real_facts;

#endif
