/* Paths as strings. complaints.h has the rule for failure. */
#ifndef BASE_PATHS_H
#define BASE_PATHS_H

#include "core/xdg.h"
#include <stdbool.h>

/* By spelling alone. A folder is inside itself. */
char *join_path(const char *folder, const char *name);
char *parent_folder(const char *path);
const char *base_name(const char *path);
bool is_inside(const char *path, const char *folder);

/* Absolute and free of links. Fails if `path` does not exist. */
char *real_path(const char *path);

/* Absolute, with the links resolved in as much of it as exists. */
const char *resolved_path(const char *path);

/* The real path of this program. */
const char *own_executable(void);

/* A path in the installation that this program belongs to, as "share/policy-guard/grammar". */
char *installed_path(const char *relative);

/* The user's folders, as the environment spells them. They need not exist. */
const char *home_folder(void);
const char *xdg_folder(pg_xdg_kind kind);

/* The nearest folder at or above `start` that has a .git, or NULL; as pg_find_repository(). */
const char *nearest_repository(const char *start, const char *bound);

#endif
