/* Checks what a member of a script library means: an action, roles, or a finding. */
#include "compiler/check/check.h"
#include "compiler/words.h"
#include <string.h>

/* What the script reader can do with an argument. */
static const pg_role argument_roles[] = {
    ROLE_TEXT,       ROLE_READ,       ROLE_READ_TREE,    ROLE_WRITE,
    ROLE_WRITE_TREE, ROLE_WRITE_INTO, ROLE_UNPACK_INTO,  ROLE_MAKE_FOLDER,
    ROLE_ATTRIBUTES, ROLE_DELETE,     ROLE_DELETE_EMPTY, ROLE_CHDIR,
    ROLE_URL,        ROLE_SEND,       ROLE_SHELL,        ROLE_COMMAND};

static const pg_finding data_findings[] = {FINDING_DATA_DROP, FINDING_DATA_TRUNCATE,
                                           FINDING_DATA_DELETE_ALL, FINDING_DATA_UPDATE_ALL};

#define ACTION_WORD(constant, spelling, kind) spelling,
static const char *const action_words[] = {PG_ACTIONS(ACTION_WORD)};

static strings argument_role_words(void) {
    strings words = {0};
    for (size_t i = 0; i < COUNT_OF(argument_roles); i++)
        PUSH(words, role_words[argument_roles[i]]);
    return words;
}

/* An action, or the role of the first argument. */
static bool check_word(const node *value, library_member *row) {
    strings words = argument_role_words();
    for (pg_action action = 0; action < ACTION_COUNT; action++) {
        if (!action_words[action])
            continue;
        if (strcmp(action_words[action], value->text) == 0) {
            row->meaning.action = action;
            return true;
        }
        PUSH(words, action_words[action]);
    }
    PUSH(words, NULL);
    int role = expect_choice(value, "meaning", words.items);
    release((void *)words.items);
    if (role < 0)
        return false;
    row->meaning.action = DO_USE;
    PUSH(row->roles, (uint8_t)argument_roles[role]);
    PUSH(row->roles, ROLE_FLAG);
    return true;
}

static bool check_roles(const node *list, library_member *row) {
    enum { MOST_ROLES = 16 };
    if (list->count == 0 || list->count > MOST_ROLES)
        return error_at(list, "a list has 1 to %d roles, one for each argument", MOST_ROLES);
    strings words = argument_role_words();
    PUSH(words, NULL);
    row->meaning.action = DO_USE;
    FOR_EACH (value, list) {
        node word = *value;
        const char *dots = strstr(value->text, "...");
        if (dots && strcmp(dots, "...") == 0) {
            if (value->next)
                return error_at(value, "only the last role can have \"...\"");
            word.text = copy_text(value->text, (size_t)(dots - value->text));
            row->meaning.action = DO_USE_REPEATED;
        }
        int role = expect_choice(&word, "role", words.items);
        if (role < 0)
            return false;
        PUSH(row->roles, (uint8_t)argument_roles[role]);
    }
    PUSH(row->roles, ROLE_FLAG);
    return true;
}

static bool check_finding(const node *object, library_member *row) {
    if (!check_keys(object, WORDS("object", "finds", "unfiltered")))
        return false;
    if (object->count != 1)
        return error_at(object, "give exactly one of \"object\", \"finds\" and \"unfiltered\"");
    const char *words[COUNT_OF(data_findings) + 1] = {0};
    for (size_t i = 0; i < COUNT_OF(data_findings); i++)
        words[i] = finding_words[data_findings[i]];
    int finding = expect_choice(object->first, "finding", words);
    if (finding < 0)
        return false;
    row->meaning.action = member(object, "finds") ? DO_RAISE : DO_RAISE_UNFILTERED;
    row->meaning.detail = data_findings[finding];
    return true;
}

bool check_meaning(const node *value, library_member *row) {
    switch (value->kind) {
    case NODE_STRING:
        return check_word(value, row);
    case NODE_ARRAY:
        return check_roles(value, row);
    case NODE_OBJECT:
        return check_finding(value, row);
    default:
        return error_at(value, "a meaning is a word, a list of roles, or an object");
    }
}
