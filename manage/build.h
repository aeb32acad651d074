/* Turns a policy into programs. `path` is a folder, its policy file, or NULL for the shipped
 * default. A function that fails has already said why on stderr. */
#ifndef POLICYC_BUILD_H
#define POLICYC_BUILD_H

#include "base/memory.h"
#include <stdbool.h>

enum { BUILD_GUARD = 1, BUILD_LAUNCHER = 2 };

/* Makes `folder` if need be, and puts policy-guard, and policy-launch if asked, in it. They
 * replace what was there, each in one rename, and only if every example holds. */
bool build_programs(const char *path, const char *folder, unsigned programs);

typedef struct {
    const char *project; /* a real path; NULL for the policy without any project's entry */
    buffer image;
} project_tables;

typedef VECTOR(project_tables) tables_list;

/* A guard to install, and the tables of its policy: first its own, then each project's. */
bool build_installation(const char *path, buffer *program, tables_list *tables);

#endif
