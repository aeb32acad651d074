/* The judge on a world in memory: a disk that ignores letter case, and one that gives no answers.
 */
#include "policyguard.h"
#include "support/unit.h"
#include <stdio.h>
#include <string.h>
#include <strings.h>

static const char *const folders[] = {"/Users", "/Users/me", "/Users/me/App", "/Users/me/App/src"};
enum { FOLDER_COUNT = sizeof folders / sizeof *folders };

typedef struct {
    bool ignores_case, is_mute, listed_users;
    unsigned questions;
    char saved[PG_MAX_PATH];
} machine;

/* 0 if there is none. */
static unsigned inode_of(const machine *m, const char *path) {
    for (unsigned i = 0; i < FOLDER_COUNT; i++)
        if ((m->ignores_case ? strcasecmp : strcmp)(path, folders[i]) == 0)
            return i + 1;
    return 0;
}

/* NOLINTBEGIN(readability-non-const-parameter): the callbacks' types are the library's. */
static long probe(void *context, const char *path, char *target, size_t capacity) {
    (void)target, (void)capacity;
    return inode_of(context, path) ? PG_PROBE_NO_LINK : PG_PROBE_MISSING;
}

static pg_file inspect(void *context, const char *path) {
    machine *m = context;
    unsigned inode = inode_of(m, path);
    m->questions++;
    if (m->is_mute)
        return (pg_file){.kind = PG_FILE_UNKNOWN};
    return (pg_file){
        .kind = inode ? PG_FILE_FOLDER : PG_FILE_MISSING, .mode = 0755, .inode = inode};
}

static long read_file(void *context, const char *path, char *bytes, size_t capacity) {
    (void)path, (void)bytes, (void)capacity;
    ((machine *)context)->questions++;
    return -1;
}

static long list(void *context, const char *path, char *entries, size_t capacity, size_t most) {
    (void)most;
    ((machine *)context)->listed_users |= strcmp(path, "/Users") == 0;
    return read_file(context, path, entries, capacity);
}

static long git(void *context, const char *folder, const char *const *arguments, char *output,
                size_t capacity) {
    (void)arguments;
    return read_file(context, folder, output, capacity);
}
/* NOLINTEND(readability-non-const-parameter) */

static const char *const *environment(void *context) {
    static const char *const variables[] = {"OUT=/etc/out", NULL};
    (void)context;
    return variables;
}

static long long now(void *context) {
    (void)context;
    return 0;
}

static void note_save(void *context, const pg_save *save) {
    machine *m = context;
    snprintf(m->saved, sizeof m->saved, "%.*s", (int)save->path.length, save->path.bytes);
}

static pg_text text(const char *string) {
    return (pg_text){string, strlen(string)};
}

static const char *rule_for(machine *m, const char *command) {
    static const pg_world world = {.inspect = inspect,
                                   .read = read_file,
                                   .list = list,
                                   .git = git,
                                   .environment = environment,
                                   .now = now};
    static const pg_observer observer = {.save = note_save};
    static char scratch[1 << 20];
    pg_call call = {.input = text(command),
                    .cwd = text("/Users/me/App"),
                    .home = text("/Users/me"),
                    .probe = probe,
                    .world = &world,
                    .observer = &observer,
                    .context = m};
    return pg_judge(&pg_compiled_policy, &call, scratch, sizeof scratch).rule;
}

static void home_and_roots_ignore_case_where_the_disk_does(void **state) {
    (void)state;
    machine folding = {.ignores_case = true}, exact = {0};
    assert_string_equal(rule_for(&folding, "touch /users/ME/app/a"), "");
    assert_string_equal(rule_for(&exact, "touch /users/ME/app/a"), "files.write-outside");
    assert_string_equal(rule_for(&folding, "rm -r ../APP"), "files.delete-worktree");
    assert_string_equal(rule_for(&folding, "cat /users/ME/.config/gh/hosts.yml"),
                        "secrets.credentials");
}

static void an_unknown_answer_gives_the_verdict_of_the_text(void **state) {
    (void)state;
    machine known = {0}, mute = {.is_mute = true};
    assert_string_equal(rule_for(&known, "cd src; rm -r *"), "");
    assert_string_equal(rule_for(&mute, "cd src; rm -r *"), "files.delete-worktree");
    assert_string_equal(rule_for(&mute, "git reset --hard"), "git.reset-hard");
}

static void a_pattern_that_cannot_be_listed_saves_its_folder(void **state) {
    (void)state;
    machine m = {0};
    assert_string_equal(rule_for(&m, "rm src/*.o"), "");
    assert_string_equal(m.saved, "/Users/me/App/src");
}

static void a_search_is_not_run_for_a_call_that_is_refused_anyway(void **state) {
    (void)state;
    machine m = {0};
    assert_string_equal(rule_for(&m, "find /Users -name '*.log' -delete"), "files.delete-outside");
    assert_false(m.listed_users);
}

static void everyday_calls_ask_nothing(void **state) {
    (void)state;
    machine m = {0};
    assert_string_equal(rule_for(&m, "ls -l; git status; cat README.md"), "");
    assert_int_equal(m.questions, 0);
    assert_string_equal(rule_for(&m, "echo x > $OUT"), "files.write-outside");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(home_and_roots_ignore_case_where_the_disk_does),
        cmocka_unit_test(an_unknown_answer_gives_the_verdict_of_the_text),
        cmocka_unit_test(a_pattern_that_cannot_be_listed_saves_its_folder),
        cmocka_unit_test(a_search_is_not_run_for_a_call_that_is_refused_anyway),
        cmocka_unit_test(everyday_calls_ask_nothing)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
