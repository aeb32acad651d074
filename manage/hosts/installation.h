/* An installed guard: one for the user, and one for each project that has its own. It lives in a
 * folder below $XDG_DATA_HOME with the adapters, and with a record of the policy it was built from.
 * A function that fails has already said why. */
#ifndef POLICYC_INSTALLATION_H
#define POLICYC_INSTALLATION_H

#include "store/installed.h"

/* `project` is a real path, or NULL for the user's guard. The files need not exist. */
char *installed_guard(const char *project);
char *beside_guard(const char *guard, const char *name);

/* The guard that decides a run in this folder: the nearest project's, else the user's, else the
 * machine's, else NULL. Each heeds the machine's policy. */
const char *deciding_guard(const char *folder);

/* Sets `*policy` to NULL for the shipped one. False, in silence, if there is no usable record. */
bool recorded_policy(const char *guard, const char **policy);

/* Builds, and replaces only the files that differ. `project` is NULL unless it is a project's. */
bool install_guard(const char *guard, const char *project, const char *policy, bool *changed);

/* From then on, the guards of other scopes no longer judge by this one's policy. */
bool withdraw_tables(const char *guard, const char *project);

/* What it lends them; NULL, in silence, if nothing. */
const pg_policy *lent_policy(const char *guard, const char *project);

#endif
