/* The records of the audit log. docs/audit.md describes them. */
#ifndef PG_GUARD_AUDIT_H
#define PG_GUARD_AUDIT_H

#include "guard/granting.h"
#include "guard/options.h"
#include "hosts/payload.h"

/* Logs the call or the start of a run, if the policy wants that. A failure is not spoken of: some
 * hosts read a verdict from stderr. */
void record(hook_call *hook, granting *grants, const guard_options *options);

/* The request's input as it may be stored: masked, and cut to a bounded length. */
pg_text masked_input(request *r);

/* The members that say what was called, and where: masked, and cut to a bounded length. */
void put_call_members(writer *out, hook_call *hook);

#endif
