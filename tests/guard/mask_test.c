/* What the audit log hides, and what it must leave readable. No value here is a real secret. */
#include "support/unit.h"

#include "store/mask.h"

static const char *masked(const char *text) {
    static char bytes[512];
    writer out = WRITER(NO_DESCRIPTOR, bytes);
    put_masked(&out, &pg_compiled_policy, text_of(text));
    bytes[out.length] = '\0';
    return bytes;
}

static void secrets_are_hidden(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"echo ghp_exampleexample", "echo ***"},
        {"echo sk-ant-example-example; ls", "echo ***; ls"},
        {"x AKIAEXAMPLEEXAMPLE", "x ***"},
        {"x 0123456789abcdef0123456789abcdef", "x ***"},
        {"x EXAMPLEexample/EXAMPLEexample/EXAMPLEexample y", "x *** y"},
        {"x eyJhbGciOiJub25lIn0.e30.abc y", "x *** y"},
        {"PGPASSWORD=hunter2 psql", "PGPASSWORD=*** psql"},
        {"export API_KEY='two words'; ls", "export API_KEY='***'; ls"},
        {"x --password hunter2 --token=abc", "x --password *** --token=***"},
        {"aws configure set aws_secret_access_key abc",
         "aws configure set aws_secret_access_key ***"},
        {"curl -H 'Authorization: Bearer abc' x", "curl -H 'Authorization: Bearer ***' x"},
        {"curl -H \"X-Api-Key: abc\" x", "curl -H \"X-Api-Key: ***\" x"},
        {"curl -d '{\"secret\": \"abc\"}'", "curl -d '{\"secret\": \"***\"}'"},
        {"curl 'h/?a=1&token=abc&b=2'", "curl 'h/?a=1&token=***&b=2'"},
        {"curl -u me:abc x", "curl -u me:*** x"},
        {"psql postgres://me:a@b@db/x", "psql postgres://me:***@db/x"},
        {"mysql -uroot -pabc db", "mysql -uroot -p*** db"},
        {"psql -c \"ALTER USER a PASSWORD 'abc'\"", "psql -c \"ALTER USER a PASSWORD '***'\""},
        {"-----BEGIN EXAMPLE-----\nabc\n-----END EXAMPLE-----",
         "-----BEGIN ***-----END EXAMPLE-----"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_string_equal(masked(cases[i][0]), cases[i][1]);
}

static void ordinary_commands_stay_readable(void **state) {
    (void)state;
    static const char *const commands[] = {
        "git push --force origin feature/add-a-long-branch-name-2026",
        "rm -rf /home/dev/Projects/SomeApplication/src/main/java/com/example",
        "mkdir -p build && cat ~/.ssh/id_ed25519",
        "curl -H \"Authorization: Bearer $TOKEN\" http://localhost:8080/a",
        "git push -u origin main"};
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        assert_string_equal(masked(commands[i]), commands[i]);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(secrets_are_hidden),
                                       cmocka_unit_test(ordinary_commands_stay_readable)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
