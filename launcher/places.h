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

/* A worktree's namespace in that folder. */
const char *state_of(const char *worktree);

/* The guard's own folder, below the HOME that it has in the sandbox. */
#define GUARD_STATE ".local/state/policy-guard"

/* On one line, with what looks like a secret left out, and cut short if it is long. */
const char *masked(const char *text);

/* Expands a leading ~ or $HOME. */
const char *with_home(const char *path);

/* A fresh tree of a compiled-in JSON input. Refuses an unknown name, listing the known ones. */
json_t *reviewed(const char *kind, const char *name);

#endif
