/* Any text as an inline script, in each language. */
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const char *const interpreters[] = {"python3 -c", "node -e", "ruby -e", "perl -e",
                                               "awk",        "sed",     "pwsh -c", "php -r"};
    judge_code(interpreters, sizeof interpreters / sizeof *interpreters, data, size);
    return 0;
}
