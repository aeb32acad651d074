/* What counts as a secret, and how env files are read. No value here is a real secret. */
#include "support/unit.h"

#include <stdio.h>

#include "core/secrets.h"
#include "core/text.h"

static const char *secret_part(const char *name, const char *value) {
    static char bytes[256];
    pg_text part = pg_secret_part(text_of(name), text_of(value));
    snprintf(bytes, sizeof bytes, "%.*s", (int)part.length, part.bytes);
    return bytes;
}

static void keys_and_passwords_are_secret(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"API_KEY", "dummy-value"},
        {"PGPASSWORD", "hunter2"},
        {"DB_PASS", "correct horse battery"},
        {"JWT_SECRET", "averylongwordindeed"},
        {"npm_config__authToken", "0a1b2c3d4e5f"},
        {"SECRET_KEY_BASE", "0123456789abcdef0123456789abcdef"},
        {"STRIPE_KEY", "sk_test_dummy4"},
        {"AWS_ACCESS_KEY_ID", "AKIAEXAMPLEEXAMPLE"},
        {"AWS_SECRET_ACCESS_KEY", "/DummyKEY/EXAMPLE+dummyEXAMPLEkey"},
        {"ADMIN_PASSWORD", "$2b$10$dummydummy"},
        {"OPENAI", "sk-DummyDUMMY0dummyDUMMY1dummy"},
        {"CERT", "-----BEGIN PRIVATE KEY-----\nabc\n-----END PRIVATE KEY-----"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_string_equal(secret_part(cases[i][0], cases[i][1]), cases[i][1]);
}

static void of_an_address_only_the_password_is_secret(void **state) {
    (void)state;
    static const char *const cases[][3] = {
        {"DATABASE_URL", "postgres://app:hunter22@db:5432/app", "hunter22"},
        {"DB_HOST", "redis://:p@ssw0rd@db/0", "p@ssw0rd"},
        {"DB", "mysql://app:du/mmy9@db/a?from=a@b", "du/mmy9"},
        {"DB", "jdbc:postgresql://db/app?user=app&password=hunter22&ssl=1", "hunter22"},
        {"CONNECTION", "Server=db;User Id=sa;Password=hunter22;", "hunter22"},
        {"SENTRY_DSN", "https://0123456789abcdef01234567@example.com/1",
         "0123456789abcdef01234567"},
        {"WEBHOOK_URL", "https://example.com/T0/dummydummydummydummy0", "dummydummydummydummy0"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_string_equal(secret_part(cases[i][0], cases[i][1]), cases[i][2]);
}

static void settings_are_not_secret(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"PORT", "3000"},
        {"DB_PASSWORD", "postgres"},
        {"DB_PASSWORD", ""},
        {"USE_TOKEN", "true"},
        {"MAX_TOKEN", "1000000"},
        {"API_KEY", "your-api-key-here"},
        {"API_KEY", "${OTHER_KEY}"},
        {"API_KEY", "$OTHER_KEY"},
        {"DATABASE_URL", "postgres://postgres:postgres@localhost:5432/app"},
        {"REGISTRY", "http://localhost:4873/@scope/name1"},
        {"AUTH_URL", "https://login.example.com/oauth2/v1"},
        {"SORT_KEY", "created_at"},
        {"GIT_CONFIG_KEY_0", "safe.directory"},
        {"GIT_AUTHOR_NAME", "Dev Number 1"},
        {"PWD", "/home/dev/Projects/app2"},
        {"SSH_AUTH_SOCK", "/tmp/ssh-AbCdEf123456/agent.1"},
        {"GOOGLE_APPLICATION_CREDENTIALS", "./keys/app1.json"},
        {"REVISION", "0123456789abcdef0123456789abcdef01234567"},
        {"NEXT_PUBLIC_API_KEY", "DummyDUMMY0dummyDUMMY1dummy"},
        {"JWT_ALGORITHM", "HS256-v1"},
        {"LS_COLORS", "rs=0:di=01;34:ln=01;36:pi=40;33"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_string_equal(secret_part(cases[i][0], cases[i][1]), "");
}

/* NAME=VALUE| for each entry. */
static const char *entries_of(const char *file) {
    static char bytes[256];
    char room[128];
    size_t length = 0;
    pg_text rest = text_of(file);
    bytes[0] = '\0';
    for (pg_env_entry entry; pg_env_next(&rest, &entry);) {
        pg_text value = pg_env_value(&entry, room);
        length += (size_t)snprintf(bytes + length, sizeof bytes - length, "%.*s=%.*s|",
                                   (int)entry.name.length, entry.name.bytes, (int)value.length,
                                   value.bytes);
    }
    return bytes;
}

static void env_files_are_read_as_people_save_them(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"", ""},
        {"\xEF\xBB\xBFN=1\r\n\r\nB=2\r\n", "N=1|B=2|"},
        {"export A=1\n  B = two words # note\nC: 3\nD=", "A=1|B=two words|C=3|D=|"},
        {"A=a#b\nB='a #b' # note\nC=`a\"b`\nD= # note", "A=a#b|B=a #b|C=a\"b|D=|"},
        {"A=\"a\\nb\\\"c\"\nB='a\\nb'", "A=a\nb\"c|B=a\\nb|"},
        {"A=\"one\r\nX=two\"\r\nB=2", "A=one\nX=two|B=2|"},
        {"A=-----BEGIN X-----\nabc=\n-----END X-----\nB=2",
         "A=-----BEGIN X-----\nabc=\n-----END X-----|B=2|"},
        {"A=\"open\nB=\"b\"\nC='open", "A=open|B=b|C=open|"},
        {"{\n \"a\": \"1\",\n}\n//host/:_token=x/y", "a=1|_token=x/y|"},
        {"# a note\n# OLD=\"1\nuse nix\n=\nhttp://a\n", "OLD=1|"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_string_equal(entries_of(cases[i][0]), cases[i][1]);
}

static void an_entry_knows_its_lines(void **state) {
    (void)state;
    pg_text rest = text_of("\nexport A='1\n2' # note\r\nB=2");
    pg_env_entry entry;
    assert_true(pg_env_next(&rest, &entry));
    assert_true(text_equals(entry.lines, text_of("export A='1\n2' # note")));
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(keys_and_passwords_are_secret),
                                       cmocka_unit_test(of_an_address_only_the_password_is_secret),
                                       cmocka_unit_test(settings_are_not_secret),
                                       cmocka_unit_test(env_files_are_read_as_people_save_them),
                                       cmocka_unit_test(an_entry_knows_its_lines)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
