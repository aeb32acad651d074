/* The guard's way of running git: with the real one, and with scripts that stand in for it. */
#include "support/unit.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "core/text.h"
#include "world/world.h"

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

static char home[PG_MAX_PATH], repository[2 * PG_MAX_PATH], first_path[PG_MAX_PATH];
static char output[1 << 20];

static void shell(const char *script) {
    assert_int_equal(system(script), 0); // NOLINT(cert-env33-c)
}

static int set_up(void **state) {
    (void)state;
    char made[] = "/tmp/pg-git-XXXXXX";
    assert_non_null(realpath(mkdtemp(made), home));
    snprintf(repository, sizeof repository, "%s/repository", home);
    snprintf(first_path, sizeof first_path, "%s", getenv("PATH"));
    setenv("HOME", home, 1);
    assert_int_equal(chdir(home), 0);
    shell("mkdir bin && git init -q repository && cd repository && echo a > a && git add a");
    real_world.allow_time(60000);
    return 0;
}

static int tear_down(void **state) {
    (void)state;
    setenv("PATH", first_path, 1);
    assert_int_equal(chdir("/"), 0);
    shell("rm -rf \"$HOME\"");
    return 0;
}

static git_run question(const char *const *arguments) {
    return (git_run){.folder = text_of(repository),
                     .arguments = arguments,
                     .output = output,
                     .capacity = sizeof output - 1};
}

static const char *answer(git_run run) {
    assert_int_equal(real_world.git(&run), 0);
    output[run.length] = '\0';
    return output;
}

static int status_of(git_run run) {
    return real_world.git(&run);
}

static void stand_in(const char *body) {
    char path[2 * PG_MAX_PATH];
    setenv("BODY", body, 1);
    shell("printf '#!/bin/sh\\n%s\\n' \"$BODY\" > bin/git && chmod +x bin/git");
    snprintf(path, sizeof path, "%s/bin:/usr/bin:/bin", home);
    setenv("PATH", path, 1);
}

static void output_and_status_come_back(void **state) {
    (void)state;
    assert_string_equal(answer(question(WORDS("--literal-pathspecs", "ls-files"))), "a\n");
    assert_int_equal(status_of(question(WORDS("rev-parse", "-q", "--verify", "HEAD"))), 1);
    git_run run = question(WORDS("ls-files"));
    run.output = NULL;
    run.descriptor = open("listing", O_WRONLY | O_CREAT, 0600);
    assert_int_equal(status_of(run), 0);
    close(run.descriptor);
    shell("test \"$(cat listing)\" = a");
    assert_int_equal(status_of(run), GIT_UNKNOWN);
}

static void input_and_output_may_exceed_a_pipe(void **state) {
    (void)state;
    static char input[90000];
    for (size_t i = 0; i < sizeof input; i++)
        input[i] = i % 100 == 99 ? '\n' : '/';
    git_run run = question(WORDS("cat-file", "--batch-check=%(objecttype)", "--buffer"));
    run.input = (pg_text){input, sizeof input};
    assert_int_equal(strlen(answer(run)), sizeof input + sizeof input / 100 * strlen(" missing"));
    run.arguments = WORDS("ls-files");
    assert_string_equal(answer(run), "a\n");
}

static void too_much_output_is_unknown(void **state) {
    (void)state;
    git_run run = question(WORDS("ls-files"));
    run.capacity = 2;
    assert_int_equal(status_of(run), 0);
    run.capacity = 1;
    assert_int_equal(status_of(run), GIT_UNKNOWN);
}

static void a_missing_git_or_folder_is_unknown(void **state) {
    (void)state;
    git_run run = question(WORDS("ls-files"));
    run.folder = text_of("/no/such/folder");
    assert_int_equal(status_of(run), GIT_UNKNOWN);
    setenv("PATH", home, 1);
    assert_int_equal(status_of(question(WORDS("ls-files"))), GIT_UNKNOWN);
}

static void nothing_of_the_repository_runs(void **state) {
    (void)state;
    shell("cd repository && mkdir bin && printf '#!/bin/sh\\ntouch \"$HOME/ran\"\\n' > bin/git &&"
          "chmod +x bin/git && cp bin/git git && ln -s ../repository/git ../bin/git &&"
          "echo '* filter=f' > .gitattributes && echo b > a &&"
          "for key in core.fsmonitor core.pager filter.f.clean remote.origin.uploadpack;"
          "do git config $key \"$PWD/git\"; done && git config remote.origin.url \"$PWD\" &&"
          "git config remote.origin.promisor true");
    char path[5 * PG_MAX_PATH];
    snprintf(path, sizeof path, ":.:bin:%s/bin:%s/bin:%s", repository, home, first_path);
    setenv("PATH", path, 1);
    setenv("GIT_INDEX_FILE", "/no/such/index", 1);
    assert_string_equal(answer(question(WORDS("ls-files"))), "a\n");
    unsetenv("GIT_INDEX_FILE");
    const char *absent = "1111111111111111111111111111111111111111";
    assert_int_not_equal(status_of(question(WORDS("cat-file", "-e", absent))), 0);
    assert_int_equal(status_of(question(WORDS("status"))), GIT_UNKNOWN);
    assert_int_equal(status_of(question(WORDS("hash-object", "a"))), GIT_UNKNOWN);
    assert_int_equal(status_of(question(WORDS("hash-object", "--no-filters", "a"))), 0);
    assert_int_not_equal(access("ran", F_OK), 0);
    setenv("PATH", first_path, 1);
    shell("git -C repository ls-files > /dev/null && test -e ran");
}

static void the_child_can_be_signalled(void **state) {
    (void)state;
    sigset_t all, before;
    stand_in("kill -USR1 $$");
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, &before);
    int status = status_of(question(WORDS("ls-files")));
    sigprocmask(SIG_SETMASK, &before, NULL);
    assert_int_equal(status, GIT_UNKNOWN);
}

static void a_git_that_hangs_is_killed(void **state) {
    (void)state;
    git_run run = question(WORDS("ls-files"));
    run.milliseconds = 50;
    stand_in("trap '' ALRM; sleep 900");
    assert_int_equal(status_of(run), GIT_UNKNOWN);
    stand_in("exec sleep 900 >&-");
    assert_int_equal(status_of(run), GIT_UNKNOWN);
}

static void the_runs_of_a_call_share_its_time(void **state) {
    (void)state;
    stand_in("sleep 900");
    real_world.allow_time(50);
    assert_int_equal(status_of(question(WORDS("ls-files"))), GIT_UNKNOWN);
    setenv("PATH", first_path, 1);
    assert_int_equal(status_of(question(WORDS("ls-files"))), GIT_UNKNOWN);
    real_world.allow_time(60000);
    assert_int_equal(status_of(question(WORDS("ls-files"))), 0);
}

#define TEST(function) cmocka_unit_test_setup_teardown(function, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(output_and_status_come_back),    TEST(input_and_output_may_exceed_a_pipe),
        TEST(too_much_output_is_unknown),     TEST(a_missing_git_or_folder_is_unknown),
        TEST(nothing_of_the_repository_runs), TEST(the_child_can_be_signalled),
        TEST(a_git_that_hangs_is_killed),     TEST(the_runs_of_a_call_share_its_time)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
