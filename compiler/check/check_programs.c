/* Checks the program tables: which names exist, what each stands for, and the variables.
 * The policy's own tables are read first, and a shipped one yields the names that they took. */
#include "compiler/check/check.h"
#include "compiler/globs.h"
#include "compiler/words.h"
#include <string.h>

typedef struct {
    policy *model;
    const policy_file *file;
    map own_names; /* what the policy's own tables define */
    map variables;
    VECTOR(command_name *) aliases;
} table_reader;

enum { OWN_PROGRAM, OWN_VARIABLE };

static pg_builtin find_builtin(const char *name) {
    for (pg_builtin builtin = BUILTIN_NONE + 1; builtin < BUILTIN_COUNT; builtin++)
        if (strcmp(name, builtin_words[builtin]) == 0)
            return builtin;
    return BUILTIN_NONE;
}

/* Whether this file may define the name. */
static bool claim(table_reader *reader, size_t scope, const char *name, const node *key) {
    const node *own = map_get(&reader->own_names, scope, name);
    if (reader->file->shipped && own)
        check_redefinition(reader->model, &reader->model->sources.programs, own);
    if (reader->file->shipped)
        return !own;
    map_put(&reader->own_names, scope, name, (void *)key);
    return true;
}

static void report_repeat(const node *key, const char *what, const char *name, const node *first) {
    error_at(key, "repeated %s \"%s\"; it is also at %s:%u", what, name, first->source->path,
             first->line);
}

typedef VECTOR(command_name *) name_list;

static name_list check_names(table_reader *reader, command *owner, const node *key) {
    bool is_program = !owner->parent;
    strings words = split_words(is_program ? lower_case(key->text) : key->text);
    name_list names = {0};
    const char *replaced = NULL;
    if (words.count == 0)
        error_at(key, "a command needs a name");
    for (size_t i = 0; i < words.count; i++) {
        const char *word = words.items[i];
        const command_name *earlier = find_name(reader->model, owner, word);
        if (is_program && !claim(reader, OWN_PROGRAM, word, key))
            replaced = word;
        else if (is_program && strchr(word, '/'))
            error_at(key, "a program is known by the last component of its path alone");
        else if (earlier && earlier->place != key)
            report_repeat(key, is_program ? "program" : "subcommand", word, earlier->place);
        else if (!earlier && check_name(key, word))
            PUSH(names, add_name(reader->model, owner, word, key));
    }
    if (replaced && names.count)
        warning_at(map_get(&reader->own_names, OWN_PROGRAM, replaced),
                   "\"%s\" and \"%s\" no longer share their rules; to keep that, name it \"%s\"",
                   replaced, names.items[0]->name, key->text);
    return names;
}

static void check_commands(table_reader *reader, command *owner, const node *object);

static command *check_command(table_reader *reader, const command_name *name, const node *object) {
    command *described = add_command(reader->model, name->owner, name->name, FROM_TABLE);
    described->is_shipped = reader->file->shipped;
    check_keys(object,
               WORDS("options", "global_options", "operands", "input", "output", "repository",
                     "forms", "subcommands", "alias", "language", "settings", "style"));
    check_description(reader->model, described, object);
    check_commands(reader, described, optional_member(object, "subcommands", NODE_OBJECT));
    return described;
}

static void check_commands(table_reader *reader, command *owner, const node *object) {
    FOR_EACH (value, object) {
        name_list names = check_names(reader, owner, value->key);
        const node *alias = optional_member(value, "alias", NODE_STRING);
        if (alias && value->count > 1)
            error_at(alias->key, "\"alias\" stands alone: the rest comes from its target");
        command *shared = NULL;
        for (size_t i = 0; i < names.count; i++) {
            command_name *name = names.items[i];
            bool is_builtin = !owner->parent && find_builtin(name->name);
            if (alias && is_builtin) {
                error_at(alias, "\"%s\" belongs to the shell and cannot be an alias", name->name);
            } else if (alias) {
                name->alias = alias;
                PUSH(reader->aliases, name);
            } else if (is_builtin) {
                /* A row names one builtin, so it cannot be shared with other spellings. */
                link_name(name, check_command(reader, name, value));
            } else {
                shared = shared ? shared : check_command(reader, name, value);
                link_name(name, shared);
            }
        }
    }
}

enum { LONGEST_ALIAS_CHAIN = 32 };

static command *resolve_alias(policy *model, command_name *name, unsigned depth) {
    const node *alias = name->alias;
    if (!alias)
        return name->target;
    name->alias = NULL;
    if (depth > LONGEST_ALIAS_CHAIN) {
        error_at(alias, "at most %d aliases can lead to each other", LONGEST_ALIAS_CHAIN);
        return NULL;
    }
    name->resolving = true;
    strings words = split_words(alias->text);
    command *at = words.count ? model->commands.items[0] : NULL;
    if (!at)
        error_at(alias, "an alias names a command, as \"docker compose\"");
    for (size_t i = 0; at && i < words.count; i++) {
        const char *word = i ? words.items[i] : lower_case(words.items[i]);
        command_name *next = find_name(model, at, word);
        if (!next)
            error_at(alias, "unknown %s \"%s\"%s", i ? "subcommand" : "program", word,
                     nearest_subcommand(at, word));
        else if (next->resolving)
            error_at(alias, "this alias leads back to itself");
        at = next ? resolve_alias(model, next, depth + 1) : NULL;
    }
    name->resolving = false;
    if (at)
        link_name(name, at);
    return at;
}

static void check_variables(table_reader *reader, const node *object) {
    FOR_EACH (value, object) {
        int role = expect_choice(value, "role", role_words);
        if (role == ROLE_FLAG)
            error_at(value, "only an option can be a \"flag\"");
        strings names = split_words(value->key->text);
        for (size_t i = 0; role > ROLE_FLAG && i < names.count; i++) {
            const char *name = names.items[i];
            if (strpbrk(name, "*?[\\"))
                name = check_glob(value->key, name);
            else if (!check_name(value->key, name))
                continue;
            if (!claim(reader, OWN_VARIABLE, name, value->key))
                continue;
            const node *earlier = map_get(&reader->variables, 0, name);
            if (earlier)
                report_repeat(value->key, "variable", name, earlier);
            map_put(&reader->variables, 0, name, (void *)value->key);
            PUSH(reader->model->variables, (setting){name, (pg_role)role});
        }
    }
}

static void add_builtins(policy *model, command *root) {
    for (pg_builtin builtin = BUILTIN_NONE + 1; builtin < BUILTIN_COUNT; builtin++) {
        const char *word = builtin_words[builtin];
        command_name *name = find_name(model, root, word);
        if (!name) {
            name = add_name(model, root, word, NULL);
            link_name(name, add_command(model, root, word, FROM_RULE));
        }
        if (name->target)
            name->target->builtin = (uint8_t)builtin;
    }
}

void check_programs(policy *model) {
    command *root = add_command(model, NULL, "", FROM_RULE);
    form unknown = {.output = OUTPUT_SETUP};
    PUSH(unknown.roles, ROLE_GUESS);
    PUSH(root->forms, unknown);

    table_reader reader = {.model = model};
    for (size_t i = 0; i < model->sources.programs.count; i++) {
        reader.file = &model->sources.programs.items[i];
        const node *table = reader.file->root;
        check_keys(table, WORDS("$schema", "version", "description", "programs", "variables"));
        check_version(table);
        optional_member(table, "description", NODE_STRING);
        check_commands(&reader, root, optional_member(table, "programs", NODE_OBJECT));
        check_variables(&reader, optional_member(table, "variables", NODE_OBJECT));
    }
    add_builtins(model, root);
    for (size_t i = 0; i < reader.aliases.count; i++)
        resolve_alias(model, reader.aliases.items[i], 1);
}
