/* The parser accepts what agents write, and agrees with `bash -n` on other parsers' test input.
 * `./dev corpora FOLDER` runs this, with the folder in PG_CORPORA. */
#include "syntax/parse.h"
#include <jansson.h>
#include <stdio.h>

static FILE *open_corpus(const char *name) {
    const char *folder = getenv("PG_CORPORA");
    assert_non_null(folder);
    char path[PG_MAX_PATH];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    FILE *file = fopen(path, "r");
    if (!file)
        fail_msg("cannot open %s", path);
    return file;
}

static json_t *next_row(FILE *corpus) {
    return json_loadf(corpus, JSON_DISABLE_EOF_CHECK | JSON_ALLOW_NUL, NULL);
}

static sh_status status_of(const json_t *row, const char *key) {
    const json_t *text = json_object_get(row, key);
    return parse_bytes(json_string_value(text), json_string_length(text), 0).status;
}

static void every_agent_command_parses(void **state) {
    (void)state;
    FILE *corpus = open_corpus("agent-commands.jsonl");
    int rows = 0;
    for (json_t *row; (row = next_row(corpus)); json_decref(row), rows++)
        if (status_of(row, "command") != PARSE_OK)
            fail_msg("line %d does not parse", rows + 1);
    fclose(corpus);
    assert_int_equal(rows, 6000);
}

/* Extended globs and unterminated heredocs are refused on purpose. */
static bool is_left_out(const json_t *row) {
    const json_t *tags = json_object_get(row, "tags");
    for (size_t i = 0; i < json_array_size(tags); i++) {
        const char *tag = json_string_value(json_array_get(tags, i));
        if (!strcmp(tag, "extglob") || !strcmp(tag, "heredoc-eof"))
            return true;
    }
    return false;
}

static void validity_agrees_with_bash(void **state) {
    (void)state;
    FILE *corpus = open_corpus("shell-syntax.jsonl");
    int valid = 0, parsed = 0, invalid = 0, refused = 0;
    for (json_t *row; (row = next_row(corpus)); json_decref(row)) {
        sh_status status = status_of(row, "script");
        if (is_left_out(row))
            continue;
        if (json_is_true(json_object_get(row, "valid"))) {
            valid++;
            parsed += status == PARSE_OK;
        } else {
            invalid++;
            refused += status == PARSE_SYNTAX;
        }
    }
    fclose(corpus);
    print_message("parsed %d of %d valid; refused %d of %d invalid\n", parsed, valid, refused,
                  invalid);
    assert_int_equal(valid + invalid, 4524);
    assert_true(parsed * 1000 >= valid * 995);
    assert_true(refused * 100 >= invalid * 97);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_agent_command_parses),
        cmocka_unit_test(validity_agrees_with_bash),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
