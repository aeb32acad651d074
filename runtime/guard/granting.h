/* What the user has permitted. Grants are read only once a call is refused, and the call is then
 * judged again with them, so that an allowed call pays nothing. */
#ifndef PG_GUARD_GRANTING_H
#define PG_GUARD_GRANTING_H

#include "core/sha256.h"
#include "core/writer.h"
#include "hosts/payload.h"
#include "store/grants.h"

typedef struct held_grant held_grant;

/* Starts zeroed, but for `program`. */
typedef struct {
    const char *program; /* the guard's argv[0] */
    request *request;
    pg_digest call;   /* of all that makes it this call; empty without the log's key */
    pg_text project;  /* its real path */
    held_grant *held; /* those that bear on the call, in the order of their ids */
    pg_grants asked;
    request refused; /* as it was without them */
} granting;

/* Works out `call` and `project`. A shell command has no `tool_name`, and is its own `arguments`.
 */
void name_call(request *r, granting *g, pg_text tool_name, pg_text arguments);
void name_hook_call(hook_call *hook, granting *g);

/* After a refusal and name_call. Adds the grants that bear on it to `call`, which the caller then
 * judges again. False if there are none. */
bool find_grants(request *r, granting *g, pg_call *call);

/* Last of all. If the call may run, takes away the one-time grants that it needs; where another
 * call was quicker, the refusal stands again. */
void spend_grants(request *r, granting *g, bool may_run);

bool is_granted(const granting *g);

/* The grants that the verdict rests on: as ,"grants":[...] or as lines. Nothing if there are none.
 */
void put_grants_member(writer *out, const granting *g);
void put_grant_lines(writer *out, const granting *g);

/* Says on stderr if calls in the request's project are decided by a guard with another policy. */
void mention_installed_policy(request *r);

#endif
