#ifndef PG_MAIN_PATH_H
#define PG_MAIN_PATH_H

#include "judge/text.h"

/* Whether no condition lies around the place, nor around some call of each function that does. */
bool pg_is_on_main_path(value text, uint32_t offset);

#endif
