/* The store through its own interface: what the programs cannot be asked to do. */
#include "support/unit.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "store/saved/move.h"
#include "store/saved/restore.h"
#include "store/saved/tidy.h"
#include "world/git.h"

#define DAYS(count) ((entry_id)(count)*24 * 3600 * MICROSECONDS_A_SECOND)

enum { MIB = 1 << 20 };

static char home[PG_MAX_PATH], project[2 * PG_MAX_PATH], folders[2][2 * PG_MAX_PATH];
static arena memory;
static const saved_store first = {folders[0], &git_only_world, &memory};
static const saved_store second = {folders[1], &git_only_world, &memory};

static void shell(const char *script) {
    assert_int_equal(system(script), 0); // NOLINT(cert-env33-c)
}

static int set_up(void **state) {
    (void)state;
    static char bytes[16 * MIB];
    char made[] = "/tmp/pg-store-XXXXXX";
    memory = arena_open(bytes, sizeof bytes);
    assert_non_null(realpath(mkdtemp(made), home));
    snprintf(project, sizeof project, "%s/project", home);
    snprintf(folders[0], sizeof folders[0], "%s/first", home);
    snprintf(folders[1], sizeof folders[1], "%s/second", home);
    setenv("HOME", home, 1);
    assert_int_equal(chdir(home), 0);
    shell("mkdir -p project/d/empty && echo a > project/d/a && ln -s a project/d/link");
    git_only_world.allow_time(600000);
    return 0;
}

static int tear_down(void **state) {
    (void)state;
    arena_close(&memory);
    assert_int_equal(chdir("/"), 0);
    shell("rm -rf \"$HOME\"");
    return 0;
}

static save_result save_project(const saved_store *store, entry_id id) {
    pg_save all = {PG_SAVE_FILES, text_of(project), text_of(project), {"", 0}};
    save_result result;
    save_entry(store, &(save_order){.project = all.root, .targets = &all, .count = 1, .id = id},
               &result);
    return result;
}

static bool restore(const saved_store *store, entry_id id) {
    saved_entry entry;
    restore_order order = {.project = text_of(project)};
    save_result undo;
    return read_entry(store, id, &entry) == ENTRY_READ && choose_all_files(store, entry, &order) &&
           restore_items(store, &order, &undo);
}

static size_t count_entries(const saved_store *store) {
    entry_list list;
    assert_true(list_entries(store, false, &list));
    return list.count;
}

static void a_worktree_comes_back(void **state) {
    (void)state;
    shell("git init -q project && cp -a project/d before");
    entry_id id = save_project(&first, 0).id;
    shell("rm -r project/d project/.git");
    assert_true(restore(&first, id));
    shell("diff -r before project/d && test -L project/d/link && test ! -e project/.git");
}

static void too_little_time_leaves_nothing(void **state) {
    (void)state;
    git_only_world.allow_time(0);
    assert_int_equal(save_project(&first, 0).fault, SAVE_TOO_SLOW);
    assert_int_equal(count_entries(&first), 0);
}

static void a_folder_that_holds_the_store_cannot_be_saved(void **state) {
    (void)state;
    pg_save holder = {PG_SAVE_FILES, text_of("/"), text_of(home), {"", 0}};
    save_result result;
    assert_false(save_entry(&first, &(save_order){.targets = &holder, .count = 1}, &result));
    assert_int_equal(result.fault, SAVE_HOLDS_STORE);
}

static void entries_move_with_their_ids(void **state) {
    (void)state;
    entry_id id = save_project(&first, 0).id;
    assert_int_equal(move_entries(&first, &second, text_of(project), text_of("")).moved, 1);
    assert_int_equal(count_entries(&first), 0);
    shell("rm -r first project/d");
    assert_true(restore(&second, id));
    shell("test \"$(cat project/d/link)\" = a");
}

static void a_moved_entry_keeps_to_its_folder(void **state) {
    (void)state;
    char within[3 * PG_MAX_PATH];
    snprintf(within, sizeof within, "%s/d", project);
    shell("echo b > project/outside");
    entry_id id = save_project(&first, 0).id;
    assert_int_equal(move_entries(&first, &second, text_of(within), text_of("")).moved, 1);
    shell("rm -r project/d project/outside");
    assert_true(restore(&second, id));
    shell("test -f project/d/a && test ! -e project/outside");
}

static void an_entry_whose_contents_are_a_link_is_not_moved(void **state) {
    (void)state;
    save_project(&first, 0);
    shell("echo s > secret && cd first/entries/* && ln -sf \"$HOME/secret\" \"$(ls | grep -v "
          "manifest)\"");
    assert_int_equal(move_entries(&first, &second, text_of(project), text_of("")).left, 1);
    assert_int_equal(count_entries(&second), 0);
}

static void old_entries_go_and_shared_contents_stay(void **state) {
    (void)state;
    shell("echo old > project/old");
    save_project(&first, id_of_now() - DAYS(31));
    shell("rm project/old");
    entry_id id = save_project(&first, id_of_now() - DAYS(29)).id;
    shell("test $(ls first/contents | wc -l) = 2 && mkdir first/entries/1000000000000.draft");
    tidy_store(&first, MIB, 0);
    shell("test $(ls first/contents | wc -l) = 1 && test $(ls first/entries | wc -l) = 1 && rm -r "
          "project/d");
    assert_true(restore(&first, id));
}

static void past_the_cap_the_oldest_go_but_not_the_young(void **state) {
    (void)state;
    static const int ages[] = {9, 8, 7, 2, 1};
    entry_id ids[COUNT_OF(ages)];
    for (size_t i = 0; i < COUNT_OF(ages); i++) {
        shell("head -c 1048576 /dev/urandom > project/data");
        ids[i] = save_project(&first, id_of_now() - DAYS(ages[i])).id;
    }
    tidy_store(&first, 7 * MIB / 2, 0);
    assert_int_equal(count_entries(&first), 3);
    tidy_store(&first, MIB, 0);
    assert_int_equal(count_entries(&first), 3);
    tidy_store(&first, MIB, MIB);
    assert_int_equal(count_entries(&first), 2);
    assert_true(restore(&first, ids[3]));
}

#define TEST(function) cmocka_unit_test_setup_teardown(function, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {TEST(a_worktree_comes_back),
                                       TEST(too_little_time_leaves_nothing),
                                       TEST(a_folder_that_holds_the_store_cannot_be_saved),
                                       TEST(entries_move_with_their_ids),
                                       TEST(a_moved_entry_keeps_to_its_folder),
                                       TEST(an_entry_whose_contents_are_a_link_is_not_moved),
                                       TEST(old_entries_go_and_shared_contents_stay),
                                       TEST(past_the_cap_the_oldest_go_but_not_the_young)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
