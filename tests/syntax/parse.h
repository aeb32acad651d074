/* Parses test input from a heap block of its exact size, so that a sanitizer sees any read past it.
 */
#ifndef PG_TESTS_PARSE_H
#define PG_TESTS_PARSE_H

#include "policyguard.h"
#include "support/unit.h"
#include "syntax/syntax.h"
#include <stdlib.h>
#include <string.h>

/* The tree lasts until the next call. */
static inline sh_script parse_bytes(const char *source, size_t length, unsigned depth) {
    static _Alignas(8) char scratch[PG_SCRATCH_SIZE];
    static char *copy;
    static arena memory;
    arena_close(&memory);
    free(copy);
    copy = malloc(length + 1);
    assert_non_null(copy);
    memcpy(copy, source, length);
    copy[length] = '\0';
    memory = arena_open(scratch, sizeof scratch);
    return pg_parse_shell(copy, (uint32_t)length, depth, &memory);
}

static inline sh_script parse(const char *source) {
    return parse_bytes(source, strlen(source), 0);
}

#endif
