/* What `policyc doctor` finds out about one host from files, before it asks the host itself. */
#ifndef POLICYC_CHECKUP_H
#define POLICYC_CHECKUP_H

#include "manage/hosts/registration.h"

/* One registration of a guard. */
struct finding {
    registration at;
    bool is_managed;
    hook_place tool_entry, start_entry, output_entry; /* if it is in a JSON file */
    const char *policy, *digest; /* its guard's source, NULL for the default; and what it has */
    bool is_skipped;             /* the host will not run it before tools, whatever else it runs */
    const char *why_unreached;   /* it is a project's, and too far from this folder; or NULL */
    const char *why_silent;      /* it would not report the start of a run; or NULL */
};

struct checkup {
    const agent *host;
    strings folders; /* the working folder, then each above it as far as the project's root */
    VECTOR(finding) found;
    strings faults; /* a guard or its entry is broken, whether or not the host starts it */
    strings causes; /* why the host should not start it; the host's own answer outranks these */
    strings notes;
};

#define FAULT(c, ...) PUSH((c)->faults, format(__VA_ARGS__))
#define CAUSE(c, ...) PUSH((c)->causes, format(__VA_ARGS__))
#define NOTE(c, ...) PUSH((c)->notes, format(__VA_ARGS__))

/* Finds each registration that bears on the working folder, and tries its guard. */
void find_registrations(checkup *c);

void check_off_switches(checkup *c);

/* Whether the user has taken the step without which the host skips this registration. */
void check_codex_trust(checkup *c, finding *found);
void check_gemini_trust(checkup *c, finding *found);
void check_copilot_trust(checkup *c, finding *found);
void check_pi_trust(checkup *c, finding *found);

const char *gemini_obstacle(checkup *c);

/* The paths that match a glob, in order. They end with NULL. */
strings paths_matching(const char *pattern);

#endif
