/* The user's base folders, as the XDG Base Directory Specification places them. */
#ifndef PG_XDG_H
#define PG_XDG_H

#include "policyguard.h"

typedef enum { PG_XDG_CONFIG, PG_XDG_DATA, PG_XDG_STATE, PG_XDG_CACHE } pg_xdg_kind;

/* Writes the terminated path of that folder: its variable if that is absolute, or else its usual
 * place below HOME. False if HOME is not absolute either, or if the path does not fit. */
bool pg_xdg_folder(pg_xdg_kind kind, char path[PG_MAX_PATH]);

#endif
