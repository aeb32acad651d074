/* Lowers conditions and settings. */
#include "compiler/lower/image.h"

typedef struct {
    const term *first, *end;
} group;

/* The order in which groups are tested: words as they stand, then the cheapest first. */
enum { RANK_WORD, RANK_NUMBER, RANK_GLOB, RANK_FINDING, RANKS };

static uint8_t number_of(const term *test) {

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

uint32_t lower_condition(image *out, const condition *when) {
    VECTOR(group) groups = {0};
    for (size_t i = 0, start = 0; i < when->count; i++) {
        if (when->items[i].or_next)
            continue;
        PUSH(groups, (group){&when->items[start], &when->items[i + 1]});
        start = i + 1;
    }
    VECTOR(pg_term) terms = {0};

    for (unsigned rank = 0; rank < RANKS; rank++) {
        for (size_t i = 0; i < groups.count; i++) {
            if (rank_of(groups.items[i]) != rank)
                continue;

            for (const term *test = groups.items[i].first; test < groups.items[i].end; test++)
                PUSH(terms, (pg_term){(uint8_t)test->kind, number_of(test), test->negated,
                                      test->or_next, test->glob ? store_name(out, test->glob) : 0});
        }
    }
    return STORE_LIST(out, TABLE_TERMS, terms);
}

uint32_t lower_settings(image *out, const settings *list) {
    VECTOR(pg_setting) rows = {0};
    for (size_t i = 0; i < list->count; i++)
        PUSH(rows,
             (pg_setting){store_name(out, list->items[i].name), (uint8_t)list->items[i].role});
    return STORE_LIST(out, TABLE_SETTINGS, rows);
}
