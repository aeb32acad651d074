/* libpolicyguard as an embedder uses it. */
#include "policyguard.h"
#include "support/unit.h"
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SCRATCH = 1 << 20, THREADS = 8, ROUNDS = 200 };

static const char script[] = "d=$(mktemp -d); f() { cp -r src \"$1\"; }; f $d\n"
                             "for x in {a,b}.c; do python3 -c \"open('$x')\"; done | sort\n"
                             "echo 'git reset --hard' | sh";

static pg_text text(const char *string) {
    return (pg_text){string, strlen(string)};
}

static pg_call shell_call(const char *command) {
    return (pg_call){
        .input = text(command), .cwd = text("/home/dev/project"), .home = text("/home/dev")};
}

/* The scratch is exactly that large, so that ASan sees any overrun. */
static pg_verdict judge_in(pg_call call, size_t size) {
    char *scratch = malloc(size + 1);
    pg_verdict verdict = pg_judge(&pg_compiled_policy, &call, scratch + 1, size);
    free(scratch);
    return verdict;
}

static pg_verdict judge(pg_call call) {
    return judge_in(call, SCRATCH);
}

static void a_zeroed_verdict_is_deny(void **state) {
    (void)state;
    assert_string_equal(pg_decision_name((pg_verdict){0}.decision), "deny");
}

static void a_bad_call_is_refused(void **state) {
    (void)state;
    pg_call calls[] = {{0}, shell_call("ls"), shell_call("ls"), shell_call(""), shell_call("a")};
    calls[1].input = (pg_text){"ls\0; ls", 7};
    calls[2].cwd = text("project");
    calls[3].tool = PG_TOOL_WRITE;
    calls[4].tool = (pg_tool)(PG_TOOL_NAMED + 1);
    for (size_t i = 0; i < sizeof calls / sizeof *calls; i++) {
        assert_int_equal(judge(calls[i]).decision, PG_DENY);
        assert_string_equal(judge(calls[i]).rule, "input.malformed");
    }
}

static void too_little_scratch_never_allows(void **state) {
    (void)state;
    size_t size = 0;
    while (strcmp(judge_in(shell_call(script), size).rule, "input.limit") == 0)
        size += 7;
    assert_in_range(size, 1, 64 << 10);
    assert_string_equal(judge_in(shell_call(script), size).rule, "git.reset-hard");
}

static void assert_marked(const char *command, const char *words) {
    pg_verdict verdict = judge(shell_call(command));
    assert_int_equal(verdict.length, strlen(words));
    assert_memory_equal(command + verdict.offset, words, verdict.length);
}

static void the_verdict_points_at_the_offending_words(void **state) {
    (void)state;
    assert_marked("rm -rf build ~/x dist", "~/x");
    assert_marked("ls; git reset --hard; ls", "git reset --hard");
    assert_marked("echo a > /etc/hosts", "/etc/hosts");
    assert_marked("ls && sh -c 'ls; rm -rf /srv'", "sh -c 'ls; rm -rf /srv'");
}

static void note_command(void *context, const pg_word *words, size_t count) {
    for (size_t i = 0; i < count; i++) {
        char *end = (char *)context + strlen(context);
        pg_text word = words[i].known ? words[i].text : text("?");
        snprintf(end, 32, "%.*s%c", (int)word.length, word.bytes, i + 1 < count ? ' ' : ';');
    }
}

static void an_observer_hears_past_the_first_denial(void **state) {
    (void)state;
    char heard[256] = "";
    pg_call call = shell_call("x=/srv; rm $x; env make \"$y\"");
    call.observer = &(pg_observer){.command = note_command};
    call.context = heard;
    assert_string_equal(judge(call).rule, "files.delete-outside");
    assert_string_equal(heard, "rm /srv;env make ?;make ?;");
}

static long probe(void *context, const char *path, char *target, size_t capacity) {
    (void)context;
    if (strcmp(path, "/home/dev/project/out") != 0)
        return PG_PROBE_NO_LINK;
    return snprintf(target, capacity, "/srv");
}

static void links_come_from_the_probe(void **state) {
    (void)state;
    pg_call call = shell_call("touch out/x");
    assert_int_equal(judge(call).decision, PG_ALLOW);
    call.probe = probe;
    assert_string_equal(judge(call).rule, "files.write-outside");
}

static void *judge_often(void *right) {
    for (int i = 0; i < ROUNDS; i++)
        *(int *)right += strcmp(judge(shell_call(script)).rule, "git.reset-hard") == 0 &&
                         judge(shell_call("rm -rf build")).decision == PG_ALLOW;
    return NULL;
}

static void threads_do_not_disturb_each_other(void **state) {
    (void)state;
    pthread_t threads[THREADS];
    int right[THREADS] = {0};
    for (int i = 0; i < THREADS; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, judge_often, &right[i]), 0);
    for (int i = 0; i < THREADS; i++) {
        assert_int_equal(pthread_join(threads[i], NULL), 0);
        assert_int_equal(right[i], ROUNDS);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_zeroed_verdict_is_deny),
                                       cmocka_unit_test(a_bad_call_is_refused),
                                       cmocka_unit_test(too_little_scratch_never_allows),
                                       cmocka_unit_test(the_verdict_points_at_the_offending_words),
                                       cmocka_unit_test(an_observer_hears_past_the_first_denial),
                                       cmocka_unit_test(links_come_from_the_probe),
                                       cmocka_unit_test(threads_do_not_disturb_each_other)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
