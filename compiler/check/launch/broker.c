/* A broker is the whole graph of controlled commands, and the reads that a shell's tools need. */
#include "compiler/check/launch/inputs.h"
#include <string.h>

#define SESSION "session"
#define PLACEHOLDERS WORDS("$WORKTREE", "$TMPDIR", "$GIT_HISTORY", "$GIT_DIR", "$GIT_SETTINGS")
#define NO_WORDS ((const char *const[]){NULL})

static void check_paths(const node *object, const char *key, const char *const *starts,
                        bool pattern) {
    const node *paths = string_list(object, key, false);
    FOR_EACH (path, paths)
        check_path(path, starts, pattern);
}

static void check_placeholders(const node *texts) {
    FOR_EACH (text, texts) {
        const char *dollar = strchr(text->text, '$');
        if (!dollar)
            continue;
        const char *word = copy_text(dollar, strcspn(dollar, "/"));
        if (!is_among(word, PLACEHOLDERS))
            error_at(text, "unknown placeholder %s%s", word, did_you_mean(word, PLACEHOLDERS));
        else if (strchr(dollar + 1, '$'))
            error_at(text, "a string may have only one placeholder");
    }
}

static void check_sandbox(const node *edge) {
    const node *sandbox = section(edge, "sandbox", true,
                                  WORDS("fs_read", "fs_read_file", "fs_write", "fs_write_file",
                                        "argv_prepend", "environment"));
    for (const char *const *key = WORDS("fs_read", "fs_read_file", "fs_write", "fs_write_file");
         *key; key++)
        check_paths(sandbox, *key, PLACEHOLDERS, false);
    check_placeholders(string_list(sandbox, "argv_prepend", false));
    const node *environment =
        section(sandbox, "environment", true, WORDS("allow_vars", "set_vars"));
    const node *allowed = string_list(environment, "allow_vars", true);
    FOR_EACH (name, allowed)
        if (strchr(name->text, '*'))
            error_at(name, "name each variable that the caller may pass");
    const node *set = optional_member(environment, "set_vars", NODE_OBJECT);
    check_variables(set, NO_WORDS);
    check_placeholders(set);
}

static void check_invocations(const node *edge) {
    const node *policy =
        section(edge, "invocation_policy", true, WORDS("default", "allow", "deny"));
    require_value(policy, "default", "deny", "what is not listed is refused");
    for (const char *const *key = WORDS("allow", "deny"); *key; key++) {
        const node *rules = optional_member(policy, *key, NODE_ARRAY);
        FOR_EACH (item, rules) {
            const node *rule = expect(item, NODE_OBJECT);
            check_keys(rule, WORDS("argv", "reason"));
            optional_member(rule, "reason", NODE_STRING);
            const node *argv = section(rule, "argv", false, WORDS("exact", "prefix", "contains"));
            FOR_EACH (matcher, argv)
                string_list(argv, matcher->key->text, true);
        }
    }
}

static bool is_open(const node *edge) {
    return edge && edge->kind == NODE_OBJECT;
}

static void check_callers(const node *command, const node *commands) {
    const char *name = command->key->text;
    const node *from = required_member(command, "from", NODE_OBJECT);
    if (from && !from->count)
        error_at(from, "declare every caller of \"%s\"; the agent is \"" SESSION "\"", name);
    FOR_EACH (edge, from) {
        const char *caller = edge->key->text;
        bool is_session = strcmp(caller, SESSION) == 0;
        if (!is_session && !member(commands, caller))
            error_at(edge->key, "the caller \"%s\" is neither \"" SESSION "\" nor a command",
                     caller);
        else if (!is_session && is_open(edge) &&
                 !lists(member(member(commands, caller), "can_use"), name))
            error_at(
                edge->key,
                "this edge is declared on one side only: \"can_use\" of \"%s\" must list \"%s\"",
                caller, name);
        if (!is_open(edge)) {
            require_value(from, caller, "deny", "or else an object with a sandbox");
            continue;
        }
        check_keys(edge, WORDS("sandbox", "invocation_policy"));
        check_sandbox(edge);
        check_invocations(edge);
    }
}

static void check_controlled(const node *command, const node *commands) {
    const char *name = command->key->text;
    if (strcmp(name, SESSION) == 0 || !spelled_with(name, LOWER_CASE_AND_DIGITS "_+.-"))
        error_at(command->key, "a command needs a plain name other than \"" SESSION "\"");
    check_keys(command, WORDS("executable", "can_use", "from"));
    check_path(required_member(command, "executable", NODE_STRING), WORDS("$LAUNCHER"), false);
    const node *callees = string_list(command, "can_use", false);
    FOR_EACH (callee, callees)
        if (!is_open(member(member(member(commands, callee->text), "from"), name)))
            error_at(callee,
                     "this edge is declared on one side only: \"from\" of \"%s\" must admit \"%s\"",
                     callee->text, name);
    check_callers(command, commands);
}

void check_broker(const node *root, const char *name) {
    (void)name;
    check_keys(root, WORDS("meta", "filesystem", "command_policies"));
    check_meta(root);
    const node *files = section(root, "filesystem", false, WORDS("read", "read_file"));
    check_paths(files, "read", WORDS("$NODE"), true);
    check_paths(files, "read_file", NO_WORDS, false);
    const node *policies =
        section(root, "command_policies", true, WORDS("executable_dirs", "commands"));
    check_paths(policies, "executable_dirs", WORDS("$TOOLCHAIN", "$NODE"), true);
    const node *commands = required_member(policies, "commands", NODE_OBJECT);
    if (commands && !commands->count)
        error_at(commands, "a broker controls at least one command");
    FOR_EACH (command, commands)
        if (expect(command, NODE_OBJECT))
            check_controlled(command, commands);
}
