/* policyc build SRC -o DIR: the programs for a policy, tested before they replace the old ones. */
#include "manage/build.h"
#include "base/files.h"
#include "manage/generate.h"
#include "manage/subcommands.h"
#include <stdio.h>

bool build_programs(const char *path, const char *folder, unsigned programs) {
    bool with_launcher = programs & BUILD_LAUNCHER;
    generated out;
    if (!generate_tables(path, folder, with_launcher, &out))
        return false;
    bool built = stamp_guard(&out) && check_examples_hold(out.model, out.work) &&
                 (!with_launcher ||
                  (stamp_launcher(&out) && publish_file(join_path(out.work, "policy-launch")))) &&
                 publish_file(join_path(out.work, "policy-guard"));
    remove_work_folder(out.work);
    return built;
}

int run_build(char **words) {
    const char *source, *folder;
    if (!read_source_and_output(words, &source, &folder))
        return EXIT_USAGE;
    if (!build_programs(source, folder, BUILD_GUARD | BUILD_LAUNCHER))
        return 1;
    printf("Every example holds. Built %s and %s.\n", printable(join_path(folder, "policy-guard")),
           printable(join_path(folder, "policy-launch")));
    return 0;
}
