/* scan MEGABYTES
 *
 * Prints the nanoseconds that one scan of so much log-like text takes, against 100 values in four
 * spellings each, as the hook has them: the least of five. The last value ends the text. */
#include "core/scan.h"
#include "clock.h"
#include <stdio.h>
#include <stdlib.h>

enum { SPELLINGS = 400, VALUE_LENGTH = 40, ROUNDS = 5 };

static void fill(char *bytes, size_t length, const char *alphabet) {
    static uint32_t state = 1;
    for (size_t count = strlen(alphabet); length--; state = state * 1664525 + 1013904223)
        *bytes++ = alphabet[(state >> 16) % count];
}

int main(int argc, char **argv) {
    static scanner s;
    static sought entries[SPELLINGS];
    static char values[SPELLINGS][VALUE_LENGTH];
    size_t length = argc == 2 ? strtoul(argv[1], NULL, 10) * 1000000 : 0;
    char *text = length ? malloc(length) : NULL;
    if (!text)
        return 1;
    pg_scanner_open(&s, NULL);
    for (size_t i = 0; i < SPELLINGS; i++) {
        fill(values[i], VALUE_LENGTH, "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz01234");
        entries[i].text = (pg_text){values[i], VALUE_LENGTH};
        pg_scanner_add(&s, &entries[i]);
    }
    fill(text, length, "abcdefghijklmnopqrstuvwxyz0123456789     \n:/-._=");
    memcpy(text + length - VALUE_LENGTH, values[SPELLINGS - 1], VALUE_LENGTH);
    long long least = 0;
    bool is_right = true;
    for (int round = 0; round < ROUNDS; round++) {
        sighting found;
        long long start = nanoseconds();
        is_right &= pg_scan(&s, (pg_text){text, length}, 0, &found) && found.end == length;
        long long time = nanoseconds() - start;
        least = round && least < time ? least : time;
    }
    printf("%lld\n", least);
    free(text);
    return !is_right;
}
