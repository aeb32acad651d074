/* Turns a policy into programs. `path` is a folder, its policy file, or NULL for the shipped
 * default. A function that fails has already said why on stderr. */
#ifndef POLICYC_BUILD_H
#define POLICYC_BUILD_H

#include <stdbool.h>

enum { BUILD_GUARD = 1, BUILD_LAUNCHER = 2 };

/* Makes `folder` if need be, and puts policy-guard, and policy-launch if asked, in it. They
 * replace what was there, each in one rename, and only if every example holds. */
bool build_programs(const char *path, const char *folder, unsigned programs);

#endif
