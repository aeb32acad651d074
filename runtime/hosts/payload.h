/* From a host's payload to a verdict, and from a verdict to the host's reply. */
#ifndef PG_HOSTS_PAYLOAD_H
#define PG_HOSTS_PAYLOAD_H

#include "core/writer.h"
#include "hosts/hosts.h"
#include "hosts/request.h"

typedef struct {
    request request;
    const host_protocol *host; /* NULL if the payload is no JSON object, or of no known host */
    const host_event *event;   /* of that host */
    pg_json envelope;
    pg_text tool_name;
    pg_text command;  /* of a shell tool; else empty */
    pg_call located;  /* what a refused call was judged from; it has no cwd if it never was */
    bool is_answered; /* by the other scope's guard, which has logged it */
} hook_call;

/* The request has begun. `registered` is the host named on the command line, or NULL. */
void judge_payload(hook_call *hook, pg_text payload, const host_protocol *registered);

/* Forgets the verdict, and judges from `located`, to which the caller has added. */
void judge_again(hook_call *hook);

/* Sets the call's cwd and worktree from the envelope, or refuses. */
bool locate(hook_call *hook);

/* Makes the folders that the user gave the host the call's further roots. False if there are none.
 */
bool find_given_folders(hook_call *hook);

/* The rule, the offending words, the reason and the advice. `asking`: a person will decide. */
pg_text refusal_message(request *r, bool asking);

/* The verdict as one line, in the shape that `replies` has for it. A `note` that is not empty goes
 * with a call that is allowed. */
void put_reply(writer *out, request *r, const host_replies *replies, bool attended, pg_text note);

#endif
