/* See projects.h. */
#include "manage/hosts/projects.h"
#include "base/files.h"
#include "manage/hosts/installation.h"
#include <string.h>

#define PROJECT_RECORD "project"

bool remember_project(const char *project) {
    const char *record = beside_guard(installed_guard(project), PROJECT_RECORD);
    return file_holds(record, project, strlen(project)) ||
           write_file(record, project, strlen(project), PRIVATE_FILE_MODE);
}

static const char *project_of(const char *guard) {
    const char *recorded = read_regular_file(beside_guard(guard, PROJECT_RECORD), NULL);
    if (recorded && equal(installed_guard(recorded), guard))
        return recorded;
    for (const char *folder = resolved_path("."); folder[1]; folder = parent_folder(folder))
        if (equal(installed_guard(folder), guard))
            return folder;
    return NULL;
}

strings guarded_projects(size_t *unknown) {
    const char *users = installed_guard(NULL);
    const char *installations = parent_folder(parent_folder(users));
    strings projects = {0};
    EACH (name, folder_names(installations).items) {
        if (!starts_with(name, "project-"))
            continue;
        const char *project = project_of(format("%s/%s/%s", installations, name, base_name(users)));
        if (project)
            push_string(&projects, project);
        else
            ++*unknown;
    }
    return projects;
}
