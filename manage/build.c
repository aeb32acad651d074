/* policyc build SRC -o DIR: the programs for a policy, tested before they replace the old ones. */
#include "manage/build.h"
#include "base/files.h"
#include "manage/generate.h"
#include "manage/subcommands.h"
#include <stdio.h>
#include <sys/stat.h>

/* A linker writes piecemeal. Linux caches a file that is written at once in large blocks, which it
 * maps faster into each new process. */
static bool rewrite_at_once(const char *path) {
    struct stat status;
    buffer program = {0};
    return read_file(path, &program) && stat(path, &status) == 0 &&
           write_file(path, program.bytes, program.length, status.st_mode & ~S_IFMT);
}

bool build_programs(const char *path, const char *folder, unsigned programs) {
    bool with_launcher = programs & BUILD_LAUNCHER;
    generated out;
    if (!generate_tables(path, folder, with_launcher, &out))
        return false;
    bool built = link_guard(out.work) && rewrite_at_once(join_path(out.work, "policy-guard")) &&
                 check_examples_hold(out.model, out.work) &&
                 (!with_launcher || (link_launcher(out.work) &&
                                     publish_file(join_path(out.work, "policy-launch")))) &&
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
