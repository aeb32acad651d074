/* policyc SRC -o DIR: the tables, the lexers and the parser as C. All of it is made in a work
 * folder first, so a failure leaves earlier output as it was. */
#include "base/child.h"
#include "base/files.h"
#include "manage/generate.h"
#include "manage/subcommands.h"
#include <string.h>

/* The generators run in the grammar's folder, as the name that they are given enters their output.
 */
static bool generate_grammars(const char *work) {
    const char *folder = installed_path("share/policy-guard/grammar");
    strings parsers = {0}, lexers = {0};
    bool made = list_folder(folder, ".y", &parsers) && list_folder(folder, ".re", &lexers) &&
                (lexers.count || complain("the grammar is missing from %s", folder));
    for (size_t i = 0; made && i < parsers.count; i++)
        made = child_succeeds(&(child){
            .argv = WORDS("lemon", "-q", "-l", format("-d%s", work), base_name(parsers.items[i])),
            .folder = folder});
    for (size_t i = 0; made && i < lexers.count; i++) {
        const char *name = base_name(lexers.items[i]);
        const char *output = format("%s/%.*s.c", work, (int)(strlen(name) - strlen(".re")), name);
        made = child_succeeds(
            &(child){.argv = WORDS("re2c", "-W", "-Werror", "-i", "--no-generation-date",
                                   "--no-version", name, "-o", output),
                     .folder = folder});
    }
    return made;
}

static bool write_code(const char *work, const char *name, buffer code) {
    return write_file(join_path(work, name), code.bytes, code.length, 0644);
}

static bool same_files(const char *one, const char *other) {
    buffer contents = {0};
    return read_file(one, &contents) && file_holds(other, contents.bytes, contents.length);
}

/* A file that would not change keeps its time, so that make does not compile it again. */
static bool publish_changes(const char *work, const char *folder) {
    strings paths = {0};
    bool published = list_folder(work, "", &paths);
    for (size_t i = 0; published && i < paths.count; i++)
        published = same_files(paths.items[i], join_path(folder, base_name(paths.items[i]))) ||
                    publish_file(paths.items[i]);
    return published;
}

int run_compile(char **words) {
    const char *source, *folder;
    generated out;
    if (!read_source_and_output(words, &source, &folder))
        return EXIT_USAGE;
    if (!generate_tables(source, folder, true, &out))
        return 1;
    bool done = write_code(out.work, "policy_tables.c", emit_tables(out.tables)) &&
                write_code(out.work, "launch_tables.c", emit_launch_tables(&out.launch)) &&
                generate_grammars(out.work) && publish_changes(out.work, folder);
    remove_work_folder(out.work);
    return done ? 0 : 1;
}
