/* policyc's subcommands. main.c holds the table. */
#ifndef POLICYC_SUBCOMMANDS_H
#define POLICYC_SUBCOMMANDS_H

#include "base/options.h"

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
int run_why(char **words);
int run_explain_installed(char **words);
int run_allow(char **words);
int run_saved(char **words);
int run_restore(char **words);
int run_replay(char **words);

/* The command line "SRC -o DIR". */
bool read_source_and_output(char **words, const char **source, const char **folder);

#endif
