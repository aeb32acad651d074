/* Where `policyc install` puts guards: one for the user, and one for each project that has its own.
 */
#ifndef PG_STORE_INSTALLED_H
#define PG_STORE_INSTALLED_H

#include "policyguard.h"

/* Below $XDG_DATA_HOME. It also tells our entries in a host's settings from the user's own. */
#define INSTALLATIONS "policy-guard/installed/"

#define INSTALLED_GUARD "policy-guard"
#define INSTALLED_RECORD "installed.json" /* says what the guard was built from */
#define INSTALLED_TABLES "tables"         /* lent to other scopes, while a host has the guard */

/* The machine's. Only root writes below /opt, even where Homebrew owns /usr/local. */
#define SYSTEM_INSTALLATION "/opt/" INSTALLATIONS "system/"
#define SYSTEM_GUARD SYSTEM_INSTALLATION INSTALLED_GUARD
#define SYSTEM_TABLES SYSTEM_INSTALLATION INSTALLED_TABLES

/* Writes the path of a file of one installation; it need not exist. `project` is a real path, or
 * empty for the user's. False if neither XDG_DATA_HOME nor HOME is usable. */
bool find_installed(pg_text project, const char *name, char path[PG_MAX_PATH]);

/* The same for a file that all of a user's installations share. */
bool find_among_installed(const char *name, char path[PG_MAX_PATH]);

/* A project's tables: those of its own guard, or of its entry in the user's policy. */
#define TABLES_OF_GUARD ".guard"
#define TABLES_OF_SECTION ".section"

/* The same for such a file; with both texts empty, for their folder. */
bool find_project_tables(pg_text project, const char *kind, char path[PG_MAX_PATH]);

#endif
