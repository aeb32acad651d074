/* Which projects have a guard of their own. A guard's folder is named by a digest, so the project's
 * path is kept in it. */
#ifndef POLICYC_PROJECTS_H
#define POLICYC_PROJECTS_H

#include "base/strings.h"

bool remember_project(const char *project);

/* Release 0.1.0 kept no path. Its guards are found only from inside their projects, and the others
 * are counted in `*unknown`. */
strings guarded_projects(size_t *unknown);

#endif
