/* Which runs of a period had the guard, by its logs, and which had none, by the hosts' transcripts.
 */
#ifndef POLICYC_RUNS_H
#define POLICYC_RUNS_H

#include "base/map.h"
#include "manage/hosts/records.h"

/* Starts zeroed, but for `period`. */
typedef struct {
    log_period *period;
    map sessions;
    map nameless; /* hosts whose start names no session, so that their calls add no run */
    size_t guarded;
} run_count;

/* Call these in this order. A call is a sign too that its session was guarded. */
void read_starts(run_count *runs);
void note_session(run_count *runs, const json_t *record);
void find_unguarded_runs(run_count *runs);

#endif
