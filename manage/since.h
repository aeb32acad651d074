/* The options --since and --for. */
#ifndef POLICYC_SINCE_H
#define POLICYC_SINCE_H

#include <stdbool.h>
#include <time.h>

/* Seconds from "90m" or "8h". It does not complain. */
bool read_span(const char *text, time_t *span);

/* A span, a date or "all". Complains of anything else. */
bool read_since(const char *text, time_t *moment);

#endif
