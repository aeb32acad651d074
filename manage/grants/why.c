/* `policyc why` and `policyc explain`: both leave the judging to the guard that is installed. */
#include "base/child.h"
#include "base/files.h"
#include "manage/grants/refusals.h"
#include "manage/hosts/installation.h"
#include "manage/hosts/registration.h"
#include "manage/hosts/tally.h"
#include "manage/subcommands.h"
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *stock_guard(void) {
    return join_path(parent_folder(own_executable()), "policy-guard");
}

static bool has_policy(const char *guard, const char *digest) {
    buffer said = {0};
    return guard && *digest && path_exists(guard) &&
           run_child(&(child){WORDS(guard, "--version"), .output = &said, .errors = &said}) == 0 &&
           strstr(said.bytes, digest);
}

/* Never a path from the record: not all that reaches the log was written by a guard of the user's.
 */
static const char *guard_of(const json_t *record) {
    const char *deciding = deciding_guard(text_member(record, "project"));
    EACH (guard, WORDS(deciding ? deciding : stock_guard(), installed_guard(NULL), (SYSTEM_GUARD),
                       stock_guard()))
        if (has_policy(guard, text_member(record, "policy")))
            return guard;
    return NULL;
}

static void print_member(const char *label, const json_t *record, const char *key) {
    if (*text_member(record, key))
        printf("  %-9s%s\n", label, printable(text_member(record, key)));
}

static void print_record(const json_t *record) {
    const char *id = text_member(record, "id"), *rule = text_member(record, "rule");
    printf("%s\n", printable(format("%s%s%s: %s", id, *id ? " " : "",
                                    text_member(record, "decision"), *rule ? rule : "no rule")));
    print_member("Why:", record, "reason");
    print_member("Instead:", record, "instead");
    print_member("Rule at:", record, "place");
    print_member("Call:", record, "input");
    print_member("Through:", record, "origin");
    print_member("Words:", record, "words");
    print_member("Tool:", record, "tool");
    print_member("Folder:", record, "cwd");
    print_member("Project:", record, "project");
    print_member("Host:", record, "host");
    print_member("Run:", record, "session");
    print_member("Time:", record, "time");
}

/* The log may hold only a part of the command, or a masked one, which would be judged wrongly. */
static void print_present_answer(const json_t *record) {
    if (!json_is_true(json_object_get(record, "whole")))
        return;
    const char *guard = guard_of(record);
    if (!guard) {
        puts("\nThe policy that decided this is no longer installed.");
        return;
    }
    puts("\nThe same guard's answer now:");
    fflush(stdout);
    run_child(
        &(child){.argv = WORDS(guard, "explain", "--grants", "--cwd", text_member(record, "cwd"),
                               "--worktree", text_member(record, "project"), "--",
                               text_member(record, "input"))});
}

static void print_ways_on(const json_t *record) {
    const char *obstacle = why_not_grantable(record);
    if (obstacle && !equal(text_member(record, "decision"), "allow"))
        printf("\nIt cannot be permitted: %s.\n", printable(obstacle));
    if (obstacle)
        return;
    printf("\nTo permit this call once:\n  policyc allow %s\n",
           printable(text_member(record, "id")));
    printf("To lift the rule for a while, in that project's folder:\n"
           "  policyc allow --rule %s --for 8h\n",
           printable(shell_word(text_member(record, "rule"))));
}

int run_why(char **words) {
    strings ids = {0};
    if (!read_arguments(words, (option[]){{0}}, 0, 1, &ids))
        return EXIT_USAGE;
    json_t *record = find_refusal(ids.count ? ids.items[0] : NULL);
    if (!record)
        return EXIT_FAILURE;
    print_record(record);
    print_present_answer(record);
    print_ways_on(record);
    json_decref(record);
    return 0;
}

int run_explain_installed(char **words) {
    const char *folder = NULL;
    bool as_json = false;
    const option accepted[] = {{"--cwd", .value = &folder}, {"--json", .flag = &as_json}, {0}};
    strings command = {0}, argv = {0};
    if (!read_arguments(words, accepted, 1, SIZE_MAX, &command))
        return EXIT_USAGE;
    folder = resolved_path(folder ? folder : ".");
    const char *guard = deciding_guard(folder);
    if (!guard)
        say("no guard is installed, so this is the default policy's answer");
    push_strings(&argv,
                 WORDS(guard ? guard : stock_guard(), "explain", "--grants", "--cwd", folder));
    push_strings(&argv, as_json ? WORDS("--json", "--") : WORDS("--"));
    for (size_t i = 0; i < command.count; i++)
        push_string(&argv, command.items[i]);
    return run_child(&(child){.argv = argv.items});
}
