/* Finds programs, options and variables in the compiled tables. */
#include "judge/judge.h"

APART uint64_t hash_long(const char *text, size_t length) {
    return pg_hash_text(text, length);
}

/* Knowing that the text is short lets the compiler keep just XXH3's few lines for that case. */
INLINE uint64_t hash_of(const char *text, size_t length) {
    return length <= BLOCK ? pg_hash_text(text, length) : hash_long(text, length);
}

__attribute__((flatten)) uint64_t pg_hash(value name) {
    return hash_of(name.text, name.length);
}

__attribute__((flatten)) APART const pg_key *
find_long_key(const pg_policy *policy, uint32_t scope_id, const char *name, size_t length) {
    if (length <= PG_SHORT_NAME || length > PG_MAX_NAME)
        return NULL;
    const pg_key *key = pg_candidate_key(policy, scope_id, hash_of(name, length));
    value stored = name_text(policy, key->name);
    if (key->scope != scope_id || stored.length != length)
        return NULL;
    return same_bytes(stored.text, name, length) ? key : NULL;
}

const pg_key *pg_find_key(const pg_policy *policy, uint32_t scope_id, const char *name,
                          size_t length) {
    if (length == 0 || length > PG_SHORT_NAME)
        return find_long_key(policy, scope_id, name, length);
    return find_short_key(policy, scope_id, load_eight(name), length);
}

bool pg_fits(const pg_policy *policy, pg_name name, value text) {
    value glob = name_text(policy, name);
    if (glob.length == 0 || text.length == 0)
        return pg_glob(glob, text, true);
    /* Most globs begin or end with a plain byte, which turns nearly every text away. */
    char first = glob.text[0], last = glob.text[glob.length - 1];
    if (((first ^ text.text[0]) & ~32) && is_plain(first))
        return false;
    if (((last ^ text.text[text.length - 1]) & ~32) && is_plain(last))
        return false;
    return pg_glob(glob, text, true);
}

pg_role pg_setting_role(const pg_policy *policy, uint32_t settings, value name) {
    uint64_t ends = ends_of(name) | 1 << PG_ANY_END;
    for (const pg_setting *row = &policy->settings[settings]; row->glob; row++)
        if ((ends >> row->end & 1) && pg_fits(policy, row->glob, name))
            return (pg_role)row->role;
    return ROLE_TEXT;
}

pg_role pg_variable_role(const pg_policy *policy, value name) {
    const pg_key *key = pg_lookup(policy, KEY_VARIABLE, name);
    if (key)
        return (pg_role)key->target;
    bool may_fit =
        (ends_of(name) & policy->variable_ends) || name.length >= policy->endless_variable;
    return may_fit ? pg_setting_role(policy, policy->variable_globs, name) : ROLE_TEXT;
}

bool pg_is_path_option(const pg_policy *policy, value option) {
    const pg_key *any = STARTS(option, "--") ? pg_lookup(policy, KEY_PROGRAM, LITERAL("*")) : NULL;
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
    const pg_key *key = name.length < whole ? pg_lookup(j->policy, KEY_PROGRAM, name) : NULL;
    while (!key && (is_digit(last_byte(name)) || last_byte(name) == '.')) {
        while (is_digit(last_byte(name)))
            name.length--;
        name.length -= last_byte(name) == '.' || last_byte(name) == '-';
        key = pg_lookup(j->policy, KEY_PROGRAM, name);
    }
    return key ? key->target : 0;
}

APART uint32_t find_respelled(judge *j, value word) {
    value name = pg_basename(after(word, byte_at(word, 0) == '=')); /* in zsh, =rm is rm */
    if (name.length > PG_MAX_NAME)
        return 0;
    name = pg_lower(j, name);
    const pg_key *key = name.text == word.text && name.length == word.length
                            ? NULL
                            : pg_lookup(j->policy, KEY_PROGRAM, name);
    uint32_t row = key ? key->target : find_undecorated(j, name);
    /* ./test and scripts/export are programs of the project's own; /bin/echo is echo. */
    pg_builtin builtin = (pg_builtin)j->policy->commands[row].builtin;
    bool installed = builtin == BUILTIN_ECHO || builtin == BUILTIN_PRINTF || builtin == BUILTIN_PWD;
    return builtin && !(installed && byte_at(word, 0) == '/') ? 0 : row;
}

uint32_t pg_find_respelled_program(judge *j, value word) {
    /* A name of lower-case letters and dashes has no other spelling. */
    block bytes = word.length ? load_block(word.text) : (block){0};
    return first_mark(marked((bytes > '`') | (bytes == '-')) + 1) >= word.length
               ? 0
               : find_respelled(j, word);
}
