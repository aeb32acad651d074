/* Finds programs, options and variables in the compiled tables. */
#include "judge/judge.h"

bool pg_fits(const pg_policy *policy, pg_name name, value text) {
    value glob = name_value(policy, name);
    /* A glob that begins with a star would be tried at every byte. */
    if (glob.length && is_plain(last_byte(glob)) && last_byte(glob) != to_lower(last_byte(text)))
        return false;
    return pg_glob(glob, text, true);
}

pg_role pg_setting_role(const pg_policy *policy, uint32_t settings, value name) {
    for (const pg_setting *row = &policy->settings[settings]; row->glob; row++)
        if (pg_fits(policy, row->glob, name))
            return (pg_role)row->role;
    return ROLE_TEXT;
}

pg_role pg_variable_role(const pg_policy *policy, value name) {
    const pg_key *key = pg_lookup(policy, KEY_VARIABLE, 0, name);
    return key ? (pg_role)key->target : pg_setting_role(policy, policy->variable_globs, name);
}

bool pg_is_path_option(const pg_policy *policy, value option) {
    const pg_key *any =
        STARTS(option, "--") ? pg_lookup(policy, KEY_PROGRAM, 0, LITERAL("*")) : NULL;
    if (!any)
        return false;
    value name = slice(option, 2, find_byte(option, 2, '='));
    return pg_setting_role(policy, policy->commands[any->target].settings, name) == ROLE_PATH;
}

/* rm.exe, prisma@5 and python3.12 are rm, prisma and python. */
static uint32_t find_undecorated(judge *j, value name) {
    uint32_t whole = name.length;
    name.length = find_byte(name, 1, '@');
    if (name.length > 4 && IS(after(name, name.length - 4), ".exe"))
        name.length -= 4;
    const pg_key *key = name.length < whole ? pg_lookup(j->policy, KEY_PROGRAM, 0, name) : NULL;
    while (!key && (is_digit(last_byte(name)) || last_byte(name) == '.')) {
        while (is_digit(last_byte(name)))
            name.length--;
        name.length -= last_byte(name) == '.' || last_byte(name) == '-';
        key = pg_lookup(j->policy, KEY_PROGRAM, 0, name);
    }
    return key ? key->target : 0;
}

/* A table's docker-credential-* describes all such helpers. */
static uint32_t find_family(judge *j, value name) {
    uint32_t second = find_byte(name, smaller(find_byte(name, 0, '-') + 1, name.length), '-');
    if (second == name.length)
        return 0;
    value family = pg_concat(j, slice(name, 0, second), LITERAL("-*"));
    const pg_key *key = pg_lookup(j->policy, KEY_PROGRAM, 0, family);
    return key ? key->target : 0;
}

static uint32_t find_respelled(judge *j, value word) {
    value name = pg_basename(after(word, byte_at(word, 0) == '=')); /* in zsh, =rm is rm */
    if (name.length > PG_MAX_NAME)
        return 0;
    name = pg_lower(j, name);
    const pg_key *key = pg_lookup(j->policy, KEY_PROGRAM, 0, name);
    uint32_t row = key ? key->target : find_undecorated(j, name);
    row = row ? row : find_family(j, name);
    /* ./test and scripts/export are programs of the project's own; /bin/echo is echo. */
    pg_builtin builtin = (pg_builtin)j->policy->commands[row].builtin;
    bool installed = builtin == BUILTIN_ECHO || builtin == BUILTIN_PRINTF || builtin == BUILTIN_PWD;
    return builtin && !(installed && byte_at(word, 0) == '/') ? 0 : row;
}

uint32_t pg_find_program(judge *j, value word) {
    const pg_key *key = pg_lookup(j->policy, KEY_PROGRAM, 0, word);
    return key ? key->target : find_respelled(j, word);
}
