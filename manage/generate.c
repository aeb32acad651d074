/* Runs the passes, and touches the disk only once the whole policy has been found good. */
#include "manage/generate.h"
#include "base/files.h"
#include "compiler/check/launch/launch.h"
#include "compiler/lower/image.h"

static bool write_table(const char *work, const char *name, const buffer *code) {
    return !code->length || write_file(join_path(work, name), code->bytes, code->length, 0644);
}

bool generate_tables(const char *path, const char *folder, bool with_launcher, generated *out) {
    diagnostics *found = allocate(1, sizeof *found);
    policy_sources sources;
    if (!read_sources(path, found, &sources))
        return false;
    out->model = check_policy(&sources);
    buffer launch_tables = {0};
    bool launcher_good =
        !with_launcher || compile_launch_tables(sources.folder, installed_path(SHIPPED_POLICY),
                                                found, &launch_tables);
    if (!print_diagnostics(found) || !launcher_good)
        return false;
    const image *tables = lower_policy(out->model);
    if (!tables || (folder && !make_folders(folder, 0777)))
        return false;
    buffer policy_tables = emit_tables(tables);
    out->work = make_work_folder(folder);
    if (!out->work)
        return false;
    if (write_table(out->work, "policy_tables.c", &policy_tables) &&
        write_table(out->work, "launch_tables.c", &launch_tables))
        return true;
    remove_work_folder(out->work);
    return false;
}
