/* `policyc saved`, and the same entries in the morning report. */
#include "manage/saved/list.h"
#include "base/files.h"
#include "manage/hosts/settings.h"
#include "manage/hosts/tally.h"
#include "manage/saved/entries.h"
#include "manage/since.h"
#include "manage/subcommands.h"
#include <stdio.h>

enum { REPORTED_A_PROJECT = 10 };

json_t *saved_since(time_t since) {
    user_store user;
    return open_user_store(&user) ? describe_entries(&user, since) : NULL;
}

static strings projects_of(const json_t *entries) {
    strings projects = {0};
    for (size_t i = 0; i < json_array_size(entries); i++) {
        const char *project = text_member(json_array_get(entries, i), "project");
        if (!is_among(project, projects.items))
            push_string(&projects, project);
    }
    return projects;
}

static void print_project_discards(const json_t *entries, const char *project) {
    size_t shown = 0, unshown = 0, edits = 0;
    printf("\n%s\n", printable(project));
    for (size_t i = json_array_size(entries); i-- > 0;) {
        const json_t *entry = json_array_get(entries, i);
        if (!equal(text_member(entry, "project"), project))
            continue;
        if (json_is_true(json_object_get(entry, "edit"))) {
            edits++;
        } else if (shown == REPORTED_A_PROJECT) {
            unshown++;
        } else {
            shown++;
            print_entry(entry, "  ");
            printf("    To bring it back: policyc restore %s\n", text_member(entry, "id"));
        }
    }
    if (unshown || edits)
        printf("  policyc saved also lists %s%s%s.\n",
               unshown ? counted(unshown, "earlier call") : "", unshown && edits ? " and " : "",
               edits ? counted(edits, "edit") : "");
}

void print_discarded(const json_t *entries) {
    if (json_array_size(entries))
        printf("\nA copy was saved before %s.\n", counted(json_array_size(entries), "call"));
    EACH (project, projects_of(entries).items)
        print_project_discards(entries, project);
}

static void print_entries(const json_t *entries) {
    EACH (project, projects_of(entries).items) {
        printf("%s\n", printable(project));
        for (size_t i = 0; i < json_array_size(entries); i++)
            if (equal(text_member(json_array_get(entries, i), "project"), project))
                print_entry(json_array_get(entries, i), "  ");
    }
    puts(json_array_size(entries) ? "To bring one back: policyc restore ID" : "Nothing is saved.");
}

int run_saved(char **words) {
    const char *since = NULL;
    bool as_json = false;
    const option accepted[] = {{"--since", .value = &since}, {"--json", .flag = &as_json}, {0}};
    time_t moment = 0;
    if (!read_arguments(words, accepted, 0, 0, &(strings){0}) ||
        !read_since(since ? since : "all", &moment))
        return EXIT_USAGE;
    json_t *entries = saved_since(moment);
    if (!entries)
        return 1;
    if (as_json)
        puts(dump_json(json_pack("{s:i,s:O}", "version", 1, "entries", entries), JSON_COMPACT));
    else
        print_entries(entries);
    json_decref(entries);
    return 0;
}
