/* Checks the launcher's reviewed inputs, profiles/ and config/, and writes launch_tables.c. */
#ifndef POLICYC_LAUNCH_H
#define POLICYC_LAUNCH_H

#include "compiler/diagnostics.h"

/* Both folders are laid out as policy-src is. A file of `own` replaces the shipped one of its
 * name. What is wrong with a file goes to `found`; false means that one could not be read. */
bool compile_launch_tables(const char *own, const char *shipped, diagnostics *found, buffer *out);

#endif
