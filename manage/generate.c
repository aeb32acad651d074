/* Runs the passes, and touches the disk only once the whole policy has been found good. */
#include "manage/generate.h"
#include "base/files.h"
#include "compiler/read/read.h"

static bool generate(policy_sources sources, diagnostics *found, const char *folder,
                     bool with_launcher, generated *out) {
    *out = (generated){.model = check_policy(&sources)};
    bool launcher_good =
        !with_launcher ||
        check_launch_files(sources.folder, installed_path(SHIPPED_POLICY), found, &out->launch);
    if (!print_diagnostics(found) || !launcher_good)
        return false;
    out->tables = lower_policy(out->model);
    if (!out->tables || (folder && !make_folders(folder, 0777)))
        return false;
    out->work = make_work_folder(folder);
    return out->work != NULL;
}

bool generate_tables(const char *path, const char *folder, bool with_launcher, generated *out) {
    diagnostics *found = allocate(1, sizeof *found);
    policy_sources sources;
    return read_sources(path, found, &sources) &&
           generate(sources, found, folder, with_launcher, out);
}

bool generate_variant(const char *path, const char *folder, const char *project, bool is_installed,
                      generated *out) {
    diagnostics *found = allocate(1, sizeof *found);
    policy_sources sources;
    if (!read_sources(path, found, &sources))
        return false;
    choose_project(&sources, project);
    if (is_installed && path)
        protect_sources(&sources, found);
    return generate(sources, found, folder, false, out);
}
