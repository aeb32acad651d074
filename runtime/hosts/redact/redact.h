/* Keeps secrets out of what a tool hands back to the model. docs/secrets.md describes it. */
#ifndef PG_HOSTS_REDACT_H
#define PG_HOSTS_REDACT_H

#include "core/scan.h"
#include "hosts/payload.h"

#define MARK_OPENING "[redacted:"
#define MARK_CLOSING "]"

/* secret_files.c */

typedef struct found_file {
    struct found_file *next;
    pg_text path; /* terminated */
    bool is_secret;
    bool is_template; /* what it has as committed is public */
} found_file;

/* Those in the roots, and on the way from a root to the call's folder. */
found_file *find_secret_files(request *r);

/* known.c */

typedef struct secret {
    struct secret *next;
    pg_text name, value;
    enum { UNSEEN, SEEN, PUBLIC } state;
} secret;

typedef struct {
    request *request;
    scanner scanner;
    secret *secrets;
    struct template_file *templates;
} known_secrets;

/* Those of the environment and of the secret files. NULL after a refusal. */
known_secrets *gather_secrets(request *r);

/* The next secret in `text` at or after `from`; its `owner` is a `secret`, which is now SEEN. */
bool next_secret(known_secrets *known, pg_text text, size_t from, sighting *found);

/* output.c */

/* The event after a tool, if a payload that does not parse looks like one; else NULL. */
const host_event *guess_output_event(pg_text payload, const host_protocol *registered);

/* Looks through the output, and sets a verdict that has a rule if there is anything to record: deny
 * if the output must be withheld. Returns what put_output_reply needs. */
known_secrets *inspect_output(hook_call *hook);
void put_output_reply(writer *out, hook_call *hook, known_secrets *known);

/* marks.c */

/* Whether the text has anything like a mark. It is cheap, and the next is not. */
bool may_hold_mark(pg_text text);

/* Refuses a call that would write a mark into a file. `tool` is NULL for one that is not listed. */
void judge_marks(hook_call *hook, const host_tool *tool);

#endif
