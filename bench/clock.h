/* The clock that both timing programs read. */
#ifndef PG_BENCH_CLOCK_H
#define PG_BENCH_CLOCK_H

#include <time.h>

/* The raw clock, because macOS rounds CLOCK_MONOTONIC to microseconds. */
static inline long long nanoseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC_RAW, &now);
    return now.tv_sec * 1000000000LL + now.tv_nsec;
}

#endif
