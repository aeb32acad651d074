/* The audit log's place and its one way of growing. docs/audit.md describes the records. */
#ifndef PG_AUDIT_LOG_H
#define PG_AUDIT_LOG_H

#include "policyguard.h"

#define PG_AUDIT_VERSION 1
#define PG_AUDIT_MAX_RECORD 65536

/* A log of this size takes the place of the older one, and a new log begins. */
#define PG_AUDIT_MAX_SIZE (4 << 20)

#define PG_AUDIT_LOG "audit.jsonl"
#define PG_AUDIT_OLDER_LOG "audit.1.jsonl"

/* Writes $XDG_STATE_HOME/policy-guard/NAME. False if neither that variable nor HOME is usable. */
bool pg_audit_path(const char *name, char path[PG_MAX_PATH]);

/* Appends one record, newline included, in one write. It never waits for another process. */
bool pg_audit_append(const char *record, size_t length);

#endif
