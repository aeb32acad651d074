/* What the libFuzzer targets share. Input is only ever judged, never run. */
#ifndef PG_TESTS_FUZZ_H
#define PG_TESTS_FUZZ_H

#include "policyguard.h"
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#define REQUIRE(condition)                                                                         \
    ((condition) ? (void)0 : (fputs("broken: " #condition "\n", stderr), abort()))

/* Judges a command, and checks what holds for every verdict. */
pg_verdict judge_command(pg_text command, const pg_observer *observer, size_t scratch_size);

/* Judges `code` as the last argument of one of `programs`, which its first byte chooses. */
void judge_code(const char *const *programs, size_t count, const uint8_t *code, size_t size);

#endif
