/* Problems in sources. They are gathered, then printed in file order:
 *
 *     policy.json:14:7: unknown key "denny"; did you mean "deny"?
 *        14 |       "denny": true,
 *           |       ^~~~~~~
 *
 * Messages may quote users' text as it is: control characters are escaped when printed. */
#ifndef POLICYC_DIAGNOSTICS_H
#define POLICYC_DIAGNOSTICS_H

#include "base/complaints.h"
#include "base/suggestion.h"
#include "compiler/read/source.h"

typedef struct diagnostic diagnostic;

/* Starts zeroed. */
struct diagnostics {
    VECTOR(diagnostic) pending;
    size_t errors; /* printed or not */
};

/* Recorded in the diagnostics that the node's file was read with. Returns false. */
bool error_at(const node *place, const char *pattern, ...) PRINTF_LIKE(2, 3);
void warning_at(const node *place, const char *pattern, ...) PRINTF_LIKE(2, 3);

/* Prints what is pending, and returns whether there has been no error. */
bool print_diagnostics(diagnostics *found);

#endif
