/* Users' text stays text: in JSON, on a terminal and in a shell's command. */
#include "support/unit.h"

#include <jansson.h>
#include <string.h>

#include "core/escape.h"

enum { LONGEST = 64 };

static const char *escaped(pg_escaper *escape, const char *bytes, size_t length) {
    static char out[PG_ESCAPED_SIZE(LONGEST)];
    pg_text text = {bytes, length};
    out[escape(&text, out, PG_ESCAPED_SIZE(length) - 1)] = '\0';
    assert_int_equal(text.length, 0);
    return out;
}

#define ASSERT_ESCAPES(escape, literal, expected)                                                  \
    assert_string_equal(escaped(escape, literal, sizeof(literal) - 1), expected)

static void spellings(void **state) {
    (void)state;
    ASSERT_ESCAPES(pg_escape_json, "a\"\\\n\0\x1b", "a\\\"\\\\\\n\\u0000\\u001b");
    ASSERT_ESCAPES(pg_escape_json, "\xc3\xa9\xff\xe2\x80\xa8", "\xc3\xa9\xef\xbf\xbd\\u2028");
    ASSERT_ESCAPES(pg_escape_terminal, "\x1b[2J\r\n\x7f\"", "\\x1b[2J\\r\\n\\x7f\"");
    ASSERT_ESCAPES(pg_escape_terminal, "\xc3\xa9\xff\xc2\x9b", "\xc3\xa9\\xff\\u009b");
    ASSERT_ESCAPES(pg_escape_terminal, "\xe2\x80\x8b\xf3\xa0\x81\x81", "\\u200b\\U000e0041");
    ASSERT_ESCAPES(pg_escape_shell, "it's $HOME", "it'\\''s $''HOME");
    assert_true(pg_is_shell_word("/usr/bin/a-b_c.d"));
    assert_false(pg_is_shell_word("a b") || pg_is_shell_word("") || pg_is_shell_word("$a"));
}

static void any_bytes_give_valid_json_in_any_room(void **state) {
    (void)state;
    static const char bytes[] = "a\"\\\0\n\x7f\x80\xbf\xc2\xe2\xed\xa0\xf0\x9f\xf4\x90\xff";
    uint32_t seed = 1;
    for (size_t round = 0; round < 20000; round++) {
        char input[LONGEST];
        char out[PG_ESCAPED_SIZE(2 * LONGEST)] = "\"";
        pg_text text = {input, round % LONGEST};
        for (size_t i = 0; i < text.length; i++, seed = seed * 1664525 + 1013904223)
            input[i] = bytes[(seed >> 16) % (sizeof bytes - 1)];
        const char *whole = escaped(pg_escape_json, input, text.length);
        size_t length = 1;
        while (text.length)
            length += pg_escape_json(&text, out + length, PG_ESCAPED_SIZE(1));
        assert_string_equal(out + 1, whole);
        out[length++] = '"';
        json_t *string = json_loadb(out, length, JSON_DECODE_ANY | JSON_ALLOW_NUL, NULL);
        assert_non_null(string);
        json_decref(string);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(spellings),
                                       cmocka_unit_test(any_bytes_give_valid_json_in_any_room)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
