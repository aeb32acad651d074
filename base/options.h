/* Reads a subcommand's command line. Options and operands come in any order, until "--". */
#ifndef BASE_OPTIONS_H
#define BASE_OPTIONS_H

#include "base/memory.h"
#include <stdbool.h>

enum { EXIT_USAGE = 64 };

/* `value` for "NAME VALUE" or "NAME=VALUE", `values` if that may be repeated, else `flag`. What
 * they point to starts zeroed. */
typedef struct {
    const char *name; /* with its dashes */
    const char **value;
    bool *flag;
    strings *values;
} option;

/* Sorts `words`, which end with NULL, into options, which end with a zeroed one, and `least` to
 * `most` operands. Fails on an unknown, abbreviated, repeated or incomplete option, and on the
 * wrong number of operands. */
bool read_arguments(char **words, const option *options, size_t least, size_t most,
                    strings *operands);

#endif
