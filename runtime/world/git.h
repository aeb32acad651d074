/* The one place where the guard runs git; see core/world.h. */
#ifndef PG_WORLD_GIT_H
#define PG_WORLD_GIT_H

#include "core/world.h"

int run_git(git_run *run);

/* Git and the clock alone, which is all that the store asks of a world. */
extern const world_access git_only_world;

#endif
