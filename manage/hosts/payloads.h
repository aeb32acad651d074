/* Writes what a host would send its hook before a tool, by the tables that the guard reads it by.
 */
#ifndef POLICYC_PAYLOADS_H
#define POLICYC_PAYLOADS_H

#include "base/memory.h"
#include "core/text.h"
#include "hosts/hosts.h"

/* Each is JSON already. One that is empty is left out. */
typedef struct {
    pg_text tool, arguments, cwd, started_in, given_folders;
} payload_parts;

/* Appends one line. */
void append_payload(buffer *out, const host_protocol *host, const payload_parts *parts);

#endif
