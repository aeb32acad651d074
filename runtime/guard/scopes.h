/* One policy decides a call, however many scopes are installed. The user's guard takes on the
 * tables of a project that has its own; and where the host asks both guards, only the first saves,
 * logs and spends a grant. A guard that is not installed does none of this. */
#ifndef PG_GUARD_SCOPES_H
#define PG_GUARD_SCOPES_H

#include "core/sha256.h"
#include "guard/options.h"
#include "hosts/request.h"

/* A request_setting's `choose_policy` for this program, which is its argv[0]; or NULL. */
policy_chooser *policy_chooser_of(const char *program);

bool is_installed_guard(const char *program);

typedef struct {
    enum { FIRST_TO_ANSWER, OTHER_ALLOWED, OTHER_REFUSED } order;
    int descriptor; /* locked while the first answers; else NO_DESCRIPTOR */
    pg_digest question;
    char scope;
} turn;

/* Waits while the other scope's guard answers the same payload. If anything fails, it is first. */
turn take_turn(const request *r, const guard_options *options, pg_text payload);
void end_turn(const turn *own, bool allowed);

#endif
