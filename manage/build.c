/* policyc build SRC -o DIR: the programs for a policy, tested before they replace the old ones. */
#include "manage/build.h"
#include "base/files.h"
#include "manage/generate.h"
#include "manage/subcommands.h"
#include <stdio.h>

/* `program` may be NULL. */
static bool try_guard(const generated *out, buffer *program) {
    bool holds = stamp_guard(out) && check_examples_hold(out->model, out->work) &&
                 (!program || read_file(join_path(out->work, "policy-guard"), program));
    remove_work_folder(out->work);
    return holds;
}

static bool build_projects(const char *path, const policy *model, bool is_installed,
                           tables_list *tables) {
    const node *projects = member(model->sources.main.root, "projects");
    FOR_EACH (section, projects) {
        generated out;
        const char *folder = resolved_path(from_home(section->key->text));
        for (size_t i = 0; i < tables->count; i++)
            if (equal(tables->items[i].project, folder))
                return complain("\"projects\" names %s twice", folder);
        if (!generate_variant(path, NULL, section->key->text, is_installed, &out) ||
            !try_guard(&out, NULL))
            return false;
        if (is_installed && !is_folder(folder))
            say("\"projects\" names %s, which is no folder now", folder);
        PUSH(*tables, (project_tables){folder, emit_image(out.tables)});
    }
    return true;
}

bool build_installation(const char *path, buffer *program, tables_list *tables) {
    generated out;
    if (!generate_variant(path, NULL, NULL, true, &out) || !try_guard(&out, program))
        return false;
    PUSH(*tables, (project_tables){NULL, emit_image(out.tables)});
    return build_projects(path, out.model, true, tables);
}

bool build_programs(const char *path, const char *folder, unsigned programs) {
    bool with_launcher = programs & BUILD_LAUNCHER;
    generated out;
    if (!generate_tables(path, folder, with_launcher, &out))
        return false;
    if (member(out.model->sources.main.root, "projects"))
        say("what \"projects\" says is checked, but only an installed guard heeds it");
    bool built = stamp_guard(&out) && check_examples_hold(out.model, out.work) &&
                 build_projects(path, out.model, false, &(tables_list){0}) &&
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
