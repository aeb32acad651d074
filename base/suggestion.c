/* See suggestion.h. */
#include "base/suggestion.h"
#include "base/memory.h"
#include <assert.h>
#include <ctype.h>
#include <stdbool.h>
#include <string.h>

enum { LONGEST_SUGGESTION = 64 };

static bool same_letter(char a, char b) {
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

static size_t least(size_t a, size_t b) {
    return a < b ? a : b;
}

/* Letters added, dropped, changed or swapped; case is ignored. */
static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length) {
    assert(b_length <= LONGEST_SUGGESTION);
    /* Only the last three rows of the table are needed. */
    size_t rows[3][LONGEST_SUGGESTION + 1] = {{0}};
    for (size_t i = 0; i <= a_length; i++) {
        size_t *row = rows[i % 3], *above = rows[(i + 2) % 3], *two_above = rows[(i + 1) % 3];
        for (size_t j = 0; j <= b_length; j++) {
            row[j] = i + j;
            if (i == 0 || j == 0)
                continue;
            row[j] = least(least(row[j - 1], above[j]) + 1,
                           above[j - 1] + !same_letter(a[i - 1], b[j - 1]));
            if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) &&
                same_letter(a[i - 2], b[j - 1]))
                row[j] = least(row[j], two_above[j - 2] + 1);
        }
    }
    return rows[a_length % 3][b_length];
}

/* NULL unless one is fewer than `too_far` edits away. */
static const char *nearest_choice(const char *word, const char *const *choices, size_t too_far) {
    size_t length = strlen(word);
    const char *nearest = NULL;
    for (; *choices && length <= LONGEST_SUGGESTION; choices++) {
        size_t other = strlen(*choices);
        if (other > LONGEST_SUGGESTION || other >= length + too_far || length >= other + too_far)
            continue;
        size_t distance = edit_distance(word, length, *choices, other);
        if (distance < too_far) {
            too_far = distance;
            nearest = *choices;
        }
    }
    return nearest;
}

const char *did_you_mean(const char *word, const char *const *choices) {
    /* Near is one edit in three letters, and three edits at most. */
    const char *nearest = nearest_choice(word, choices, least((strlen(word) + 1) / 3, 3) + 1);
    return nearest ? format("; did you mean \"%s\"?", nearest) : "";
}

bool is_one_slip_from(const char *word, const char *const *choices) {
    return nearest_choice(word, choices, 2) != NULL;
}
