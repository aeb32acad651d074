/* Any bytes as a command. An observer changes no decision, and a lack of memory loosens none. */
#include "fuzz.h"
#include <string.h>

static void hear_word(pg_word word) {
    REQUIRE(!word.known || !word.text.length ||
            !memchr(word.text.bytes, PG_UNKNOWN_TEXT, word.text.length));
}

static void hear_command(void *context, const pg_word *words, size_t count) {
    (void)context;
    for (size_t i = 0; i < count; i++)
        hear_word(words[i]);
}

static void hear_effect(void *context, unsigned effects, pg_word path) {
    (void)context;
    REQUIRE(effects);
    hear_word(path);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const pg_observer observer = {.command = hear_command, .effect = hear_effect};
    pg_text command = {(const char *)data, size};
    pg_decision decision = judge_command(command, NULL, PG_SCRATCH_SIZE).decision;
    REQUIRE(judge_command(command, &observer, PG_SCRATCH_SIZE).decision == decision);
    REQUIRE(judge_command(command, NULL, size * 8 * 37 % 16384).decision <= decision);
    return 0;
}
