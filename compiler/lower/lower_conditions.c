/* Lowers conditions and settings, with the summaries by which the runtime passes most of them over
 * unread. tables.h describes ends and traits. */
#include "compiler/lower/image.h"
#include <string.h>

typedef struct {
    const term *first, *end;
} group;

/* The order in which groups are tested: words as they stand, then the cheapest first. */
enum { RANK_WORD, RANK_NUMBER, RANK_GLOB, RANK_FINDING, RANKS };

static uint8_t end_of(const char *glob) {
    size_t length = strlen(glob);
    if (length && !strchr("*?[\\", glob[0]))
        return PG_FIRST_END(glob[0]);
    return length && !strchr("*?]", glob[length - 1]) ? PG_LAST_END(glob[length - 1]) : PG_ANY_END;
}

static uint8_t number_of(const term *test) {
    if (test->kind == TERM_OPERAND || test->kind == TERM_WORD)
        return end_of(test->glob);
    return test->option ? test->option->bit : test->number;
}

static unsigned rank_of(group terms) {
    unsigned highest = RANK_WORD;
    for (const term *test = terms.first; test < terms.end; test++) {
        unsigned rank = test->glob ? RANK_GLOB : RANK_NUMBER;
        if (test->kind == TERM_WORD || test->kind == TERM_FINDING)
            rank = test->kind == TERM_WORD ? RANK_WORD : RANK_FINDING;
        highest = rank > highest ? rank : highest;
    }
    return highest;
}

static uint32_t needs_of_term(const term *test) {
    uint64_t bit = (uint64_t)1 << number_of(test) % 64;
    if (test->negated)
        return PG_ANY_TRAIT;
    if (test->option)
        return pg_traits(bit, 0);
    if (test->kind == TERM_OPERAND || test->kind == TERM_WORD)
        return pg_traits(0, bit);
    return test->kind == TERM_VARIABLE ? PG_VARIABLE_TRAIT : PG_ANY_TRAIT;
}

static uint32_t needs_of(group terms) {
    uint32_t needs = 0;
    for (const term *test = terms.first; test < terms.end; test++)
        needs |= needs_of_term(test);
    return needs & (PG_ANY_TRAIT | pg_traits(0, 1 << PG_ANY_END)) ? PG_ANY_TRAIT : needs;
}

pg_condition lower_condition(image *out, const condition *when) {
    VECTOR(group) groups = {0};
    for (size_t i = 0, start = 0; i < when->count; i++) {
        if (when->items[i].or_next)
            continue;
        PUSH(groups, (group){&when->items[start], &when->items[i + 1]});
        start = i + 1;
    }
    VECTOR(pg_term) terms = {0};
    uint32_t needs = PG_ANY_TRAIT;
    for (unsigned rank = 0; rank < RANKS; rank++) {
        for (size_t i = 0; i < groups.count; i++) {
            if (rank_of(groups.items[i]) != rank)
                continue;
            if (needs == PG_ANY_TRAIT)
                needs = needs_of(groups.items[i]);
            for (const term *test = groups.items[i].first; test < groups.items[i].end; test++)
                PUSH(terms, (pg_term){(uint8_t)test->kind, number_of(test), test->negated,
                                      test->or_next, test->glob ? store_name(out, test->glob) : 0});
        }
    }
    return (pg_condition){STORE_LIST(out, TABLE_TERMS, terms), needs};
}

pg_setting lower_setting(image *out, const setting *row) {
    return (pg_setting){store_name(out, row->name), (uint8_t)row->role, end_of(row->name)};
}
