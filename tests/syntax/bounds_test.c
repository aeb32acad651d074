/* Nesting is refused exactly past its limit, length is not nesting, and memory may run out. */
#include "parse.h"
#include <pthread.h>
#include <stdio.h>

typedef struct {
    const char *before, *after;
} wrapping;

/* Each is one level. The last holds the most that a level can leave on lemon's stack. */
static const wrapping levels[] = {
    {"( ", " )"},
    {"{ ", "; }"},
    {"((a); ", " )"},
    {"if a; then b; elif ", "; then c; fi"},
    {"while a; do ", "; done"},
    {"for a in b; do ", "; done"},
    {"for ((;;)) { ", "; }"},
    {"case a in b) c;; (d) ", ";; esac"},
    {"f() { ", "; }"},
    {"a \"$(", " )\""},
    {"a <(", " )"},
    {"a=($(", " ))"},
    {"${ ", "; }"},
    {"a${b:-", "}"},
    {"a\"${b[", "]}\""},
    {"a$((", "))"},
    {"a$[", "]"},
    {"a; b && ! c | coproc d case e in f) g;; h) ", ";; esac"},
};

static char source[PG_MAX_COMMAND + 1];

static const char *repeat(const char *first, wrapping unit, size_t times, const char *middle) {
    char *end = stpcpy(source, first);
    for (size_t i = 0; i < times; i++)
        end = stpcpy(end, unit.before);
    end = stpcpy(end, middle);
    for (size_t i = 0; i < times; i++)
        end = stpcpy(end, unit.after);
    return source;
}

static void expect(const char *text, unsigned depth, sh_status status) {
    sh_status got = parse_bytes(text, strlen(text), depth).status;
    if (got != status)
        fail_msg("status %d, not %d, for %.60s", got, status, text);
}

static void nesting_ends_exactly_at_the_limit(void **state) {
    (void)state;
    for (size_t i = 0; i < sizeof levels / sizeof *levels; i++) {
        size_t most = PG_MAX_NESTING - !strncmp(levels[i].before, "((", 2); /* (a) is one more */
        expect(repeat("", levels[i], most, "a"), 0, PARSE_OK);
        expect(source, 1, PARSE_TOO_DEEP);
        expect(repeat("", levels[i], most + 1, "a"), 0, PARSE_TOO_DEEP);
        expect(repeat("", levels[i], 10000, "a"), 0, PARSE_TOO_DEEP);
    }
    expect("`a`", PG_MAX_NESTING - 1, PARSE_OK);
    expect("`(a)`", PG_MAX_NESTING - 1, PARSE_TOO_DEEP);
    expect("a <<E\n$(b)\nE", PG_MAX_NESTING, PARSE_TOO_DEEP);
    expect("[[ (a) ]]", PG_MAX_NESTING - 2, PARSE_OK);
    expect("[[ ((a)) ]]", PG_MAX_NESTING - 2, PARSE_TOO_DEEP);
}

static void length_is_not_nesting(void **state) {
    (void)state;
    static const char *const chains[][3] = {
        {"", "a;", "a"},
        {"", "a|", "a"},
        {"", "a&&", "a"},
        {"", "! ", "a"},
        {"", "a ", "a"},
        {"", "a=b >c ", "a"},
        {"", "(a);{ a; };((a));[[ (a) ]];for a in;{ a; };", "a"},
        {"a ", "$(b)`(`${c}$((d))", ""},
        {"if a; then b; ", "elif a; then b; ", "fi"},
        {"case a in ", "a) b;; ", "esac"},
        {"[[ ", "! a && ", "a ]]"},
        {"", "a <<E\nb\nE\n", ""},
    };
    for (size_t i = 0; i < sizeof chains / sizeof *chains; i++) {
        size_t times = (PG_MAX_COMMAND - 32) / strlen(chains[i][1]);
        expect(repeat(chains[i][0], (wrapping){chains[i][1], ""}, times, chains[i][2]), 0,
               PARSE_OK);
    }
}

/* Every level is read twice, which would be 2^30 readings of the innermost. */
static void false_arithmetic_is_not_exponential(void **state) {
    (void)state;
    expect(repeat("", (wrapping){"$((", ") )"}, 4, "a"), 0, PARSE_OK);
    expect(repeat("", (wrapping){"$((", ") )"}, 30, "a"), 0, PARSE_TOO_DEEP);
}

static void any_shortage_of_memory_is_reported(void **state) {
    (void)state;
    const char text[] = "f() { a=(b) c \"\\$d\" $'e' `g` <<-E\"\" <<F; }\n\th\nE\n${i:-$(j)}\nF";
    sh_status status = PARSE_NO_MEMORY;
    size_t size = 0;
    while (status == PARSE_NO_MEMORY) {
        size += 8;
        char *scratch = malloc(size);
        arena memory = arena_open(scratch, size);
        size_t room = arena_room(&memory);
        status = pg_parse_shell(text, (uint32_t)strlen(text), 0, &memory).status;
        arena_rewind(&memory, 0);
        assert_int_equal(arena_room(&memory), room);
        arena_close(&memory);
        free(scratch);
    }
    assert_int_equal(status, PARSE_OK);
}

/* A call may run thousands of evals, whose trees all stay. */
static void only_the_tree_stays_in_the_arena(void **state) {
    (void)state;
    static char scratch[128 << 10];
    const char text[] = "a $(b `c`) `(`";
    arena memory = arena_open(scratch, sizeof scratch);
    size_t room = arena_room(&memory);
    assert_int_equal(pg_parse_shell(text, sizeof text - 1, 0, &memory).status, PARSE_OK);
    assert_in_range(room - arena_room(&memory), 1, 1024);
    arena_close(&memory);
}

static void *parse_source(void *status) {
    *(sh_status *)status = parse(source).status;
    return NULL;
}

static void the_deepest_input_fits_a_small_thread(void **state) {
    (void)state;
    const char *sanitized = getenv("PG_SANITIZE"); /* that pads every frame */
    size_t size = sanitized && *sanitized == '1' ? 1 << 20 : 128 << 10;
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    assert_int_equal(pthread_attr_setstacksize(&attributes, size), 0);
    for (size_t i = 0; i < sizeof levels / sizeof *levels; i++) {
        repeat("", levels[i], PG_MAX_NESTING - 1, "a");
        sh_status status = PARSE_SYNTAX;
        pthread_t thread;
        assert_int_equal(pthread_create(&thread, &attributes, parse_source, &status), 0);
        pthread_join(thread, NULL);
        assert_int_equal(status, PARSE_OK);
    }
    pthread_attr_destroy(&attributes);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nesting_ends_exactly_at_the_limit),
        cmocka_unit_test(length_is_not_nesting),
        cmocka_unit_test(false_arithmetic_is_not_exponential),
        cmocka_unit_test(any_shortage_of_memory_is_reported),
        cmocka_unit_test(only_the_tree_stays_in_the_arena),
        cmocka_unit_test(the_deepest_input_fits_a_small_thread),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
