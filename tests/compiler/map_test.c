/* A map that heaps its keys together still answers rightly, but makes policyc quadratic. */
#include "support/unit.h"

#include <stdio.h>

#include "base/map.h"

enum { KEYS = 10000, LONGEST_RUN = 100 };

static void assert_spread(const map *table) {
    assert_int_equal(table->count, KEYS);
    for (size_t slot = 0, run = 0; slot < table->capacity; slot++) {
        run = table->entries[slot].name ? run + 1 : 0;
        assert_in_range(run, 0, LONGEST_RUN);
    }
}

static void many_names_in_one_scope(void **state) {
    (void)state;
    static char names[KEYS][16];
    static map table;
    for (int i = 0; i < KEYS; i++) {
        snprintf(names[i], sizeof names[i], "tool%d", i);
        map_put(&table, 0, names[i], names[i]);
    }
    assert_ptr_equal(map_get(&table, 0, "tool4711"), names[4711]);
    assert_spread(&table);
}

static void one_name_in_many_scopes(void **state) {
    (void)state;
    static map table;
    for (size_t scope = 0; scope < KEYS; scope++)
        map_put(&table, scope, "id", &table);
    assert_null(map_get(&table, KEYS, "id"));
    assert_spread(&table);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(many_names_in_one_scope),
                                       cmocka_unit_test(one_name_in_many_scopes)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
