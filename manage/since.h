/* The option --since. */
#ifndef POLICYC_SINCE_H
#define POLICYC_SINCE_H

#include <stdbool.h>
#include <time.h>

/* A span, a date or "all". Complains of anything else. */
bool read_since(const char *text, time_t *moment);

#endif
