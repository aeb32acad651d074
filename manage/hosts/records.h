/* Reads the guard's logs, and keeps account of all that a report of them would be missing.
 * Times are UTC, in a form that sorts as text. */
#ifndef POLICYC_RECORDS_H
#define POLICYC_RECORDS_H

#include "base/memory.h"
#include <jansson.h>
#include <stdbool.h>
#include <string.h>
#include <time.h>

/* A reason to think that the period had more than the logs tell. */
typedef struct {
    const char *kind, *text;
} log_gap;

/* Starts zeroed, but for `since`. */
typedef struct {
    const char *since;
    VECTOR(log_gap) gaps;
    bool failed; /* a file could not be read, which has been complained of */
} log_period;

#define GAP(period, kind, ...) PUSH((period)->gaps, (log_gap){kind, format(__VA_ARGS__)})

const char *log_time(time_t moment);

static inline bool is_in_period(const log_period *period, const char *time) {
    return strcmp(time, period->since) >= 0;
}

/* Shows `visit` each record of a log, those before the period too, the oldest first. */
typedef void record_visitor(void *context, json_t *record);
void read_records(log_period *period, const char *log, record_visitor *visit, void *context);

/* Adds the gaps that come of records that could not be written, or could not be now. */
void find_losses(log_period *period);

#endif
