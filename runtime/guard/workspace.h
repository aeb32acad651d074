/* The guard's large memory. Only the pages in use are ever touched. */
#ifndef PG_GUARD_WORKSPACE_H
#define PG_GUARD_WORKSPACE_H

#include "guard/input.h"

enum { MAX_SAVES = 1 << 17, SAVES_TEXT_ROOM = 16 << 20, SIGNAL_STACK = 128 << 10 };

typedef struct {
    char requests[INPUT_ROOM + REQUEST_MEMORY];
    /* The judge has all of the request's memory while it names these, so they have their own. */
    pg_save saves[MAX_SAVES];
    char saves_text[SAVES_TEXT_ROOM];
    char signal_stack[SIGNAL_STACK];
} guard_workspace;

extern guard_workspace workspace;

#endif
