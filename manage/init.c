/* policyc init DIR: a policy to start from. It never replaces a file.
 * With --launcher, the launcher's inputs are copied, to be reviewed and edited. Packs and program
 * tables are not, so that the policy gains from each new release. */
#include "base/files.h"
#include "compiler/policy.h"
#include "manage/subcommands.h"
#include <stdio.h>

static const char starter[] = "{\n"
                              "  \"$schema\": \"schema/policy.schema.json\",\n"
                              "  \"version\": 1,\n"
                              "  \"packs\": \"all\",\n"
                              "  \"default\": \"allow\",\n"
                              "  \"regrade\": {},\n"
                              "  \"rules\": [],\n"
                              "  \"paths\": []\n"
                              "}\n";

static bool copy_missing(const char *from, const char *to) {
    if (!is_folder(from)) {
        buffer contents = {0};
        return entry_exists(to) || (read_file(from, &contents) &&
                                    write_file(to, contents.bytes, contents.length, 0644));
    }
    strings paths = {0};
    bool copied = make_folders(to, 0777) && list_folder(from, "", &paths);
    for (size_t i = 0; copied && i < paths.count; i++)
        copied = copy_missing(paths.items[i], join_path(to, base_name(paths.items[i])));
    return copied;
}

int run_init(char **words) {
    strings operands = {0};
    bool for_launcher = false;
    if (!read_arguments(words, (option[]){{"--launcher", .flag = &for_launcher}, {0}}, 1, 1,
                        &operands))
        return EXIT_USAGE;
    const char *folder = operands.items[0], *file = join_path(folder, POLICY_FILE);
    bool is_new = !entry_exists(file);
    bool made = is_new || for_launcher || complain("%s exists already; nothing was changed", file);
    EACH (part, for_launcher ? WORDS("schema", "profiles", "config") : WORDS("schema"))
        made = made && copy_missing(join_path(installed_path(SHIPPED_POLICY), part),
                                    join_path(folder, part));
    if (made && !is_new) {
        printf("Added what was missing of the launcher's files to %s.\n", printable(folder));
        return 0;
    }
    /* Last, so that an interrupted run can be repeated. */
    if (!made || !write_file(file, starter, sizeof starter - 1, 0644))
        return 1;
    printf("Wrote %s, which starts as the default policy.\n"
           "Add your rules to it, then give the folder to \"policyc build\" or to\n"
           "\"policyc install HOST --policy\". \"policyc rules\" lists the shipped rules.\n",
           printable(file));
    return 0;
}
