/* policyc's subcommands, and the reading of their command lines. main.c holds the table. */
#ifndef POLICYC_SUBCOMMANDS_H
#define POLICYC_SUBCOMMANDS_H

#include "base/memory.h"
#include <stdbool.h>

enum { EXIT_USAGE = 64 };

/* Each gets the words after its name, ending with NULL, and returns the exit status. main answers
 * --help for it, and prints its usage line after EXIT_USAGE. */
int run_compile(char **words);
int run_build(char **words);
int run_init(char **words);
int run_diff(char **words);
int run_rules(char **words);
int run_install(char **words);
int run_uninstall(char **words);
int run_doctor(char **words);
int run_log(char **words);
int run_replay(char **words);

/* `value` for "--name VALUE" or "--name=VALUE", else `flag`. What they point to starts zeroed. */
typedef struct {
    const char *name;
    const char **value;
    bool *flag;
} option;

/* Sorts words into options, which end with a zeroed one, and `least` to `most` operands.
 * Complains of an unknown, repeated or incomplete option, and of the wrong number of operands. */
bool read_arguments(char **words, const option *options, size_t least, size_t most,
                    strings *operands);

/* The command line "SRC -o DIR". */
bool read_source_and_output(char **words, const char **source, const char **folder);

#endif
