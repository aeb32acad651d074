/* One guard decides a call, however many scopes are installed. Each takes on the tables of the
 * others, so that all would answer alike; and of those that a host asks, only the first saves, logs
 * and spends a grant. A guard that is not installed does none of this. */
#ifndef PG_GUARD_SCOPES_H
#define PG_GUARD_SCOPES_H

#include "core/sha256.h"
#include "guard/options.h"
#include "hosts/request.h"

/* A request_setting's `choose_policy` for this program, which is its argv[0]; or NULL. */
policy_chooser *policy_chooser_of(const char *program);

/* In policy-launch's sandbox the choice is made for the whole run. False if it cannot be. */
bool take_launched_tables(request_setting *setting, const char *program);

bool is_installed_guard(const char *program);

typedef struct {
    pg_digest question;
    unsigned char asked; /* a bit for each scope that has had this answer */
    unsigned char allowed;
} left_answer;

typedef struct {
    enum { FIRST_TO_ANSWER, OTHER_ALLOWED, OTHER_REFUSED } order;
    int descriptor; /* locked while the first answers; else NO_DESCRIPTOR */
    left_answer answer;
} turn;

/* Waits while another scope's guard answers the same payload. If anything fails, it is first. */
turn take_turn(request *r, const guard_options *options, pg_text payload);
void end_turn(const turn *own, bool allowed);

#endif
