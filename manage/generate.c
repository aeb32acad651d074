/* Runs the passes, and touches the disk only once the whole policy has been found good. */
#include "manage/generate.h"
#include "base/files.h"
#include "compiler/read/read.h"

bool generate_tables(const char *path, const char *folder, bool with_launcher, generated *out) {
    diagnostics *found = allocate(1, sizeof *found);
    policy_sources sources;
    if (!read_sources(path, found, &sources))
        return false;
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
