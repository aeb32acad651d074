/* What policy-launch lays beside the copy of a guard in its sandbox, where HOME is the agent's to
 * write. That guard is known by its path, which no repository or variable can choose. */
#ifndef PG_STORE_LAUNCHED_H
#define PG_STORE_LAUNCHED_H

#include "store/grants.h"

#define RUN_FOLDER_PREFIX "pg-launch-"

/* In a run's folder. */
#define LAUNCHED_GUARD "bin/policy-guard"
#define LAUNCHED_TABLES "bin/tables" /* of a policy that is nearer than the guard's own, if any */
#define LAUNCHED_GRANTS "bin/grants.socket"

/* That socket takes one question. To this one it answers with a line for each grant of the run's
 * worktree: its id, then its JSON. To an id it answers with the same, if it could spend that. */
#define LIST_GRANTS "list"

/* `program` is a guard's argv[0], here and below. */
bool is_launched_guard(const char *program);

/* Writes the path of a file in its run's folder. False if it is no launched guard. */
bool find_launched(const char *program, const char *name, char path[PG_MAX_PATH]);

/* As each_grant() and remove_grant(). A launcher that does not answer grants nothing. */
void each_launched_grant(const char *program, grant_visitor *visit, void *context);
bool spend_launched_grant(const char *program, short_id id);

#endif
