/* See policy.h. The order is that of guard/scopes.c. */
#include "launcher/policy.h"
#include "base/child.h"
#include "base/files.h"
#include "core/text.h"
#include "store/installed.h"
#include "store/launched.h"
#include <stdio.h>
#include <string.h>

typedef struct {
    const char *guard;
    const char *tables; /* with which it judges this project; NULL if it is not installed */
} scope;

static const char *installed_file(const char *project, const char *name) {
    char path[PG_MAX_PATH];
    if (!find_installed(text_of(project), name, path))
        refuse("neither XDG_DATA_HOME nor HOME is set to an absolute path");
    return format("%s", path);
}

/* The tables of the nearest folder at or above one of these, which is put in `*project`. */
static const char *nearest_tables(const char *const *folders, const char *kind,
                                  const char **project) {
    char path[PG_MAX_PATH];
    EACH (start, folders)
        for (*project = start; !equal(*project, "/"); *project = parent_folder(*project))
            if (find_project_tables(text_of(*project), kind, path) && entry_exists(path))
                return format("%s", path);
    return NULL;
}

static scope nearest_scope(const char *const *folders) {
    const char *project, *tables = nearest_tables(folders, TABLES_OF_GUARD, &project);
    if (tables)
        return (scope){installed_file(project, INSTALLED_GUARD), tables};
    const char *guard = installed_file(NULL, INSTALLED_GUARD);
    const char *users = installed_file(NULL, INSTALLED_TABLES);
    if (!entry_exists(users))
        return (scope){guard, NULL};
    tables = nearest_tables(folders, TABLES_OF_SECTION, &project);
    return (scope){guard, tables ? tables : users};
}

/* The default policy yields to whichever was built with the launcher. */
static bool has_own_policy(scope installed) {
    const char *record = join_path(parent_folder(installed.guard), INSTALLED_RECORD);
    return installed.tables && entry_exists(installed.tables) &&
           !json_is_null(field(json_load_file(record, 0, NULL), "policy"));
}

/* A guard that lends no tables cannot be taken along, and its rules must not be left behind. */
static void require_current(const char *project) {
    const char *path = installed_file(project, INSTALLED_RECORD);
    const json_t *record = json_load_file(path, 0, NULL);
    if (text_field(record, "policy") && !text_field(record, "digest"))
        refuse("an earlier release installed the policy %s; run `policyc install all%s` again, or "
               "remove %s",
               text_field(record, "policy"), project ? " --project" : "", parent_folder(path));
}

void choose_policy(plan *launch, const char *checkout) {
    require_current(NULL);
    EACH (project, WORDS(launch->worktree, checkout))
        require_current(project);
    scope nearer = nearest_scope(WORDS(launch->worktree, checkout));
    launch->guard = join_path(parent_folder(own_executable()), INSTALLED_GUARD);
    if (has_own_policy(nearer)) {
        launch->guard = nearer.guard;
        launch->tables = resolved_path(nearer.tables);
    }
    if (has_own_policy((scope){SYSTEM_GUARD, SYSTEM_TABLES}))
        launch->guard = SYSTEM_GUARD;
    launch->guard = resolved_path(launch->guard);
}

const char *name_policy(const plan *launch) {
    buffer said = {0};
    run_child(&(child){.argv = WORDS(in_run(launch, LAUNCHED_GUARD), "--version"),
                       .input = &(buffer){0},
                       .output = &said});
    char first[65], second[65];
    int count =
        sscanf(said.bytes, "policy-guard %*s (policy %64[0-9a-f] and %64[0-9a-f]", first, second);
    if (count < 1)
        refuse("%s does not answer as policy-guard does; run `policyc doctor`", launch->guard);
    const char *digests = count == 2 ? format("%s and %s", first, second) : format("%s", first);
    say("policy %s, of %s", digests, launch->guard);
    return digests;
}
