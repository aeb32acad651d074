/* See clock.h. */
#include "world/clock.h"

#include <stdbool.h>
#include <stdint.h>
#include <time.h>

static struct {
    unsigned allowed;
    bool is_running;
    uint64_t began;
} call_time;

void allow_time(unsigned milliseconds) {
    call_time.allowed = milliseconds;
    call_time.is_running = false;
}

unsigned milliseconds_left(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    uint64_t now = (uint64_t)time.tv_sec * 1000 + (uint64_t)time.tv_nsec / 1000000;
    if (!call_time.is_running)
        call_time.began = now;
    call_time.is_running = true;
    uint64_t spent = now - call_time.began;
    return spent < call_time.allowed ? call_time.allowed - (unsigned)spent : 0;
}
