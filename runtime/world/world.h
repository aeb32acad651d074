/* The real disk and environment. Nothing here writes to either. */
#ifndef PG_WORLD_WORLD_H
#define PG_WORLD_WORLD_H

#include "core/world.h"

extern const world_access real_world;

#endif
