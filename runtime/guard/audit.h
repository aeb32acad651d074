/* The records of the audit log. docs/audit.md describes them. */
#ifndef PG_GUARD_AUDIT_H
#define PG_GUARD_AUDIT_H

#include "hosts/payload.h"

bool wants_record(const request *r);

/* A log that cannot be written is passed over in silence: some hosts read a verdict from stderr. */
void record_call(hook_call *hook, const host_protocol *registered);

/* The members that say what was called, and where: masked, and cut to a bounded length. */
void put_call_members(writer *out, hook_call *hook);

#endif
