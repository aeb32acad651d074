/* The real world's find_by_suffix; see core/world.h. */
#ifndef PG_WORLD_SUFFIX_SEARCH_H
#define PG_WORLD_SUFFIX_SEARCH_H

#include "core/world.h"

bool find_by_suffix(arena *memory, pg_text folder, pg_text suffix, file_visitor *visit,
                    void *context);

#endif
