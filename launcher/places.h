/* Where the launcher keeps things, and what was compiled into it. All paths are resolved. */
#ifndef LAUNCH_PLACES_H
#define LAUNCH_PLACES_H

#include "launcher/inputs.h"
#include "launcher/json.h"

const char *real_home(void);
const char *data_folder(void);  /* the store, and the record of its promotion */
const char *state_folder(void); /* one namespace for each worktree */
const char *config_home(void);
const char *keys_folder(void);
const char *guard_path(void);

/* Expands a leading ~ or $HOME. */
const char *with_home(const char *path);

/* A fresh tree of a compiled-in JSON input. Refuses an unknown name, listing the known ones. */
json_t *reviewed(const char *kind, const char *name);

#endif
