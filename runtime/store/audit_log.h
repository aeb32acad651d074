/* The two logs' place and their one way of growing. docs/audit.md describes the records. */
#ifndef PG_AUDIT_LOG_H
#define PG_AUDIT_LOG_H

#include "policyguard.h"

#define PG_AUDIT_VERSION 1
#define PG_AUDIT_MAX_RECORD 65536

/* At this size LOG.jsonl becomes LOG.1.jsonl, that becomes LOG.2.jsonl, and so on to the oldest. */
#define PG_AUDIT_MAX_SIZE (4 << 20)
#define PG_AUDIT_OLDEST 15

#define PG_AUDIT_CALLS "audit"
#define PG_AUDIT_RUNS "runs"

/* Begins the name of an empty file for each hour in which a record could not be written. The file
 * was last modified at the last such time. */
#define PG_AUDIT_LOSS "lost."

/* `policyc doctor` sets this variable to a folder when it starts a host. That is no run of the
 * user's, so each guard that the host starts adds its own path to this file there instead. */
#define PG_TRIAL_VARIABLE "POLICY_GUARD_TRIAL"
#define PG_TRIAL_FILE "guards-started"

/* Writes the path of a log's present file (age 0) or an older one, in $XDG_STATE_HOME/policy-guard.
 * False if neither that variable nor HOME is usable. */
bool pg_audit_path(const char *log, unsigned age, char path[PG_MAX_PATH]);

/* Appends one record, newline included, in one write, or else marks its loss. It never waits for
 * another process. */
bool pg_audit_append(const char *log, const char *record, size_t length);

/* Calls are named by a digest that is keyed with these random bytes, or a masked password could be
 * guessed from the log. They are the start of a file beside it. */
#define PG_AUDIT_KEY_FILE "audit.key"

typedef struct {
    char bytes[32];
} pg_audit_key;

/* False if there is no key; the second makes one first. */
bool pg_audit_read_key(pg_audit_key *key);
bool pg_audit_make_key(pg_audit_key *key);

/* False if no trial is under way. */
bool pg_trial_answer(const char *guard);

#endif
