/* What `policyc doctor` finds out about one host. */
#ifndef POLICYC_CHECKUP_H
#define POLICYC_CHECKUP_H

#include "manage/hosts/registration.h"

struct checkup {
    const agent *host;
    strings folders; /* the working folder, then each above it as far as the project's root */
    strings faults;  /* any of them leaves the host unprotected */
    strings notes;
    hook_place entry; /* of the registration being checked, if it is in a settings file */
};

#define FAULT(c, ...) PUSH((c)->faults, format(__VA_ARGS__))
#define NOTE(c, ...) PUSH((c)->notes, format(__VA_ARGS__))

void check_off_switches(checkup *c);

/* Whether the user has taken the step without which the host skips this registration. */
void check_codex_trust(checkup *c, const registration *found);
void check_gemini_trust(checkup *c, const registration *found);
void check_copilot_trust(checkup *c, const registration *found);
void check_pi_trust(checkup *c, const registration *found);

#endif
