/* The JSON reader: its faults by name, its accessors, and agreement with jansson on seeded input.
 */
#include "support/unit.h"

#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/json.h"

enum { TOKENS = 1 << 18, LONGEST = 1 << 16, ROUNDS = 60000 };

static pg_json_value tokens[TOKENS];

static pg_json_status parse(pg_json *json, const char *text) {
    return pg_json_parse(json, text, strlen(text), tokens, TOKENS);
}

static void faults_have_a_place_and_a_cause(void **state) {
    (void)state;
    static const struct {
        const char *text;
        pg_json_status status;
        size_t offset;
        const char *cause;
    } faults[] = {{"", PG_JSON_CUT_OFF, 0, "empty"},
                  {"\xef\xbb\xbf \n", PG_JSON_CUT_OFF, 5, "empty"},
                  {"{\"a\":", PG_JSON_CUT_OFF, 5, "cut off"},
                  {"{\"a\":\"b", PG_JSON_CUT_OFF, 7, "cut off"},
                  {"{\"a\":\"b\\u00", PG_JSON_CUT_OFF, 11, "cut off"},
                  {"{\"a\":tr", PG_JSON_CUT_OFF, 7, "cut off"},
                  {"[1,]", PG_JSON_INVALID, 3, "trailing comma"},
                  {"{\"a\":1,}", PG_JSON_INVALID, 7, "trailing comma"},
                  {"[,1]", PG_JSON_INVALID, 1, "expected a value"},
                  {"[1 2]", PG_JSON_INVALID, 3, "expected ',' or ']'"},
                  {"[1}", PG_JSON_INVALID, 2, "expected ',' or ']'"},
                  {"{\"a\" \"b\"}", PG_JSON_INVALID, 5, "expected ':'"},
                  {"{\"a\"::1}", PG_JSON_INVALID, 5, "expected a value"},
                  {"{a:1}", PG_JSON_INVALID, 1, "double quotes"},
                  {"[01]", PG_JSON_INVALID, 1, "expected a value"},
                  {"{}{}", PG_JSON_INVALID, 2, "after the end"},
                  {"// x\n{}", PG_JSON_INVALID, 0, "comments"},
                  {"[\"\\x\"]", PG_JSON_INVALID, 2, "escape"},
                  {"[\"\\u12\", 1]", PG_JSON_INVALID, 2, "escape"},
                  {"[\"\xc0\\x\"]", PG_JSON_INVALID, 2, "UTF-8"},
                  {"{\"a\tb", PG_JSON_INVALID, 3, "control character"},
                  {"[1 \"\\x\"]", PG_JSON_INVALID, 3, "expected ',' or ']'"},
                  {"[\"a\tb\"]", PG_JSON_INVALID, 3, "control character"},
                  {"[\"\xc0\x80\"]", PG_JSON_INVALID, 2, "UTF-8"},
                  {"[\"\xed\xa0\x80\"]", PG_JSON_INVALID, 2, "UTF-8"},
                  {"\xff\xfe{", PG_JSON_INVALID, 0, "UTF-16"},
                  {"{\"a\":1,\"\\u0061\":2}", PG_JSON_REPEATED_KEY, 7, "repeated"},
                  {"[{\"b\":{\"a\":1,\"a\":1}}]", PG_JSON_REPEATED_KEY, 13, "repeated"}};
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++) {
        pg_json json;
        if (parse(&json, faults[i].text) != faults[i].status ||
            json.error_offset != faults[i].offset || !strstr(json.error, faults[i].cause))
            fail_msg("%s: %s at %zu", faults[i].text, json.error, json.error_offset);
    }
    pg_json json;
    assert_int_equal(pg_json_parse(&json, "{}\0{}", 5, tokens, TOKENS), PG_JSON_INVALID);
    assert_string_equal(json.error, "NUL byte");
}

static void what_is_not_text_still_parses(void **state) {
    (void)state;
    pg_json json;
    char out[32];
    assert_int_equal(parse(&json, "\xef\xbb\xbf{\"nul\":\"a\\u0000\",\"half\":\"\\ud800x\","
                                  "\"pair\":\"\\ud83d\\ude00\"}"),
                     PG_JSON_OK);
    assert_false(pg_json_is_text(&json, pg_json_get(&json, json.root, "nul")));
    assert_false(pg_json_equals(&json, pg_json_get(&json, json.root, "nul"), "a"));
    assert_false(pg_json_is_text(&json, pg_json_get(&json, json.root, "half")));
    assert_true(pg_json_is_text(&json, pg_json_get(&json, json.root, "pair")));
    pg_json_unescape(&json, pg_json_get(&json, json.root, "half"), out);
    assert_string_equal(out, "\xef\xbf\xbdx");
}

static void limits_hold_exactly(void **state) {
    (void)state;
    static char text[LONGEST];
    pg_json json;
    for (size_t depth = PG_JSON_MAX_DEPTH; depth <= PG_JSON_MAX_DEPTH + 1; depth++) {
        memset(text, '[', depth);
        memset(text + depth, ']', depth);
        assert_int_equal(pg_json_parse(&json, text, 2 * depth, tokens, TOKENS),
                         depth > PG_JSON_MAX_DEPTH ? PG_JSON_LIMIT : PG_JSON_OK);
    }
    assert_int_equal(pg_json_parse(&json, "[1,\"\"]", 6, tokens, 3), PG_JSON_OK);
    assert_int_equal(pg_json_parse(&json, "[1,\"\"]", 6, tokens, 2), PG_JSON_LIMIT);
}

static void a_repeat_is_found_among_many_keys(void **state) {
    (void)state;
    enum { KEYS = 100000 };
    static char text[KEYS * 16];
    size_t length = 0;
    for (int i = 0; i < KEYS; i++)
        length += (size_t)snprintf(text + length, 16, "%c\"k%d\":0", i ? ',' : '{', i);
    pg_json json;
    snprintf(text + length, 16, "}");
    assert_int_equal(parse(&json, text), PG_JSON_OK);
    assert_int_equal(pg_json_count(json.root), KEYS);
    snprintf(text + length, 16, ",\"k777\":0}");
    assert_int_equal(parse(&json, text), PG_JSON_REPEATED_KEY);
    assert_int_equal(json.error_offset, length + 1);
}

typedef struct {
    uint64_t seed;
    char text[LONGEST];
    size_t length;
} generator;

static size_t below(generator *g, size_t bound) {
    g->seed = g->seed * 6364136223846793005U + 1442695040888963407U;
    return (size_t)(g->seed >> 33) % bound;
}

static void emit(generator *g, const char *piece) {
    memcpy(g->text + g->length, piece, strlen(piece));
    g->length += strlen(piece);
}

#define EMIT_ONE_OF(g, ...)                                                                        \
    do {                                                                                           \
        static const char *const choices[] = {__VA_ARGS__};                                        \
        emit(g, choices[below(g, sizeof choices / sizeof *choices)]);                              \
    } while (0)

static void emit_string(generator *g) {
    emit(g, "\"");
    for (size_t n = below(g, 4); n > 0; n--)
        EMIT_ONE_OF(g, "a", "b", "\\u0061", "\\n", "\\\"", "\\\\", "\\/", "\xc3\xa9", "\\u00E9",
                    "\xf0\x9f\x98\x80", "\\ud83d\\ude00", "]},:");
    emit(g, "\"");
}

static void emit_value(generator *g, unsigned depth) {
    size_t kind = below(g, depth < 4 ? 4 : 2);
    EMIT_ONE_OF(g, "", "", "", " ", "\r\n\t");
    if (kind == 0) {
        EMIT_ONE_OF(g, "true", "false", "null", "0", "-0", "17", "-42", "1.50", "2e3", "1E-2");
    } else if (kind == 1) {
        emit_string(g);
    } else {
        emit(g, kind == 2 ? "[" : "{");
        for (size_t n = below(g, 5); n > 0; n--) {
            if (kind == 3) {
                emit_string(g);
                emit(g, ":");
            }
            emit_value(g, depth + 1);
            emit(g, n > 1 ? "," : "");
        }
        emit(g, kind == 2 ? "]" : "}");
    }
}

static void damage(generator *g) {
    static const char bytes[] = "{}[]:,\"\\ 0-.eEtu\x01\x80\xc3\xff";
    size_t at = below(g, g->length);
    size_t kind = below(g, 4);
    if (kind == 0)
        g->length = at + 1;
    else if (kind == 1 && g->length > 1)
        memmove(g->text + at, g->text + at + 1, --g->length - at);
    else if (kind == 2)
        memmove(g->text + at + 1, g->text + at, g->length++ - at);
    if (kind >= 2)
        g->text[at] = bytes[below(g, sizeof bytes - 1)];
}

static void assert_same(const pg_json *json, const pg_json_value *ours, const json_t *theirs) {
    static const pg_json_type types[] = {
        [JSON_OBJECT] = PG_JSON_OBJECT, [JSON_ARRAY] = PG_JSON_ARRAY,
        [JSON_STRING] = PG_JSON_STRING, [JSON_INTEGER] = PG_JSON_NUMBER,
        [JSON_REAL] = PG_JSON_NUMBER,   [JSON_TRUE] = PG_JSON_TRUE,
        [JSON_FALSE] = PG_JSON_FALSE,   [JSON_NULL] = PG_JSON_NULL};
    static char text[LONGEST];
    long long number = 0;
    assert_non_null(theirs);
    assert_int_equal(pg_json_type_of(json, ours), types[json_typeof(theirs)]);
    assert_int_equal(pg_json_count(ours), json_array_size(theirs) + json_object_size(theirs));
    assert_int_equal(pg_json_integer(json, ours, &number), json_is_integer(theirs));
    assert_true(number == json_integer_value(theirs));
    if (json_is_string(theirs)) {
        pg_json_unescape(json, ours, text);
        assert_string_equal(text, json_string_value(theirs));
    }
    size_t index = 0;
    for (const pg_json_value *at = pg_json_first(ours); at; at = pg_json_next(ours, at)) {
        if (json_is_array(theirs)) {
            assert_same(json, at, json_array_get(theirs, index++));
            continue;
        }
        pg_json_unescape(json, at, text);
        assert_ptr_equal(pg_json_get(json, ours, text), pg_json_value_of(at));
        assert_same(json, pg_json_value_of(at), json_object_get(theirs, text));
    }
}

static bool is_all_text(const pg_json *json) {
    const pg_json_value *value = json->root;
    const pg_json_value *last = value + (pg_json_first(value) ? value->size : 0);
    for (; value <= last; value++)
        if (value->type == JSMN_STRING && !pg_json_is_text(json, value))
            return false;
    return true;
}

/* jansson also refuses what is valid but not text, and numbers too large for it. */
static bool compare_with_jansson(const char *text, size_t length) {
    pg_json json;
    json_error_t error;
    json_t *theirs = json_loadb(text, length, JSON_DECODE_ANY | JSON_REJECT_DUPLICATES, &error);
    bool accepted =
        pg_json_parse(&json, text, length, tokens, PG_JSON_TOKENS(length)) == PG_JSON_OK &&
        is_all_text(&json);
    if (accepted != (theirs != NULL) &&
        (theirs || json_error_code(&error) != json_error_numeric_overflow))
        fail_msg("%.*s: %s", (int)length, text, theirs ? json.error : error.text);
    if (theirs)
        assert_same(&json, json.root, theirs);
    json_decref(theirs);
    return accepted;
}

static void agrees_with_jansson(void **state) {
    (void)state;
    static generator g = {.seed = 1};
    size_t accepted = 0;
    for (size_t round = 0; round < ROUNDS; round++) {
        g.length = 0;
        /* Now and then, enough tokens that a fault lies where an instalment ends. */
        size_t padding = round % 50 == 0 ? 1000 + below(&g, 30) : 0;
        for (size_t i = 0; i < padding; i++)
            emit(&g, i ? "0," : "[");
        emit_value(&g, 0);
        emit(&g, padding ? "]" : "");
        for (size_t n = below(&g, 3); n > 0; n--)
            damage(&g);
        /* An exact copy, so that the sanitizer sees any read past the end. */
        char *text = malloc(g.length);
        assert_non_null(text);
        memcpy(text, g.text, g.length);
        accepted += compare_with_jansson(text, g.length);
        free(text);
    }
    assert_in_range(accepted, ROUNDS / 5, ROUNDS * 4 / 5);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(faults_have_a_place_and_a_cause),
        cmocka_unit_test(what_is_not_text_still_parses), cmocka_unit_test(limits_hold_exactly),
        cmocka_unit_test(a_repeat_is_found_among_many_keys), cmocka_unit_test(agrees_with_jansson)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
