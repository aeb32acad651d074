/* Checks the launcher's reviewed inputs, profiles/, agents/ and config/. */
#ifndef POLICYC_LAUNCH_H
#define POLICYC_LAUNCH_H

#include "compiler/diagnostics.h"

/* As a launch_input of launcher/inputs.h. */
typedef struct {
    const char *kind, *name, *bytes;
    size_t length;
} launch_file;

typedef VECTOR(launch_file) launch_files;

/* Both folders are laid out as policy-src is. A file of `own` replaces the shipped one of its
 * name. What is wrong with a file goes to `found`; false means that one could not be read. */
bool check_launch_files(const char *own, const char *shipped, diagnostics *found,
                        launch_files *out);

#endif
