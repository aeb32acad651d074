/* Checks the four lists of rules in a policy file or a pack, and adds the built-in rules. */
#include "compiler/check/check.h"
#include "compiler/globs.h"
#include "compiler/words.h"
#include <string.h>

static rule *add_rule(policy *model, rule added) {
    rule *stored = allocate(1, sizeof *stored);
    *stored = added;
    stored->index = (uint32_t)model->rules.count;
    stored->written_decision = added.decision;
    PUSH(model->rules, stored);
    if (*added.id && !map_get(&model->rule_ids, 0, added.id))
        map_put(&model->rule_ids, 0, added.id, stored);
    return stored;
}

void add_built_in_rules(policy *model) {
    static const struct {
        const char *id, *reason, *instead;
    } rows[RULE_FIRST] = {
        [RULE_NONE] = {"", "", ""},
        [RULE_SYNTAX] = {"shell.syntax",
                         "The command does not parse as bash, so it cannot be judged.",
                         "Fix its syntax: look for an unclosed quote, bracket or heredoc."},
        [RULE_OPAQUE] = {"shell.opaque",
                         "What this would run, write or delete cannot be known before it runs.",
                         "Spell it out: print the unknown value first, then use the program's name "
                         "and the paths literally."},
        [RULE_LIMIT] = {"input.limit", "The call is too large or too deeply nested to be judged.",
                        "Split it into smaller, simpler calls."},
        [RULE_MALFORMED] = {"input.malformed", "The call is incomplete or malformed.",
                            "Send it again, whole. If this repeats, tell the user."},
        [RULE_DEFAULT] = {"policy.default", "No rule of this policy allows it.",
                          "Use a command that the policy allows, or ask the user to add a rule."}};
    for (size_t i = 0; i < RULE_FIRST; i++) {
        pg_decision decision = i == RULE_DEFAULT ? model->default_decision : PG_DENY;
        add_rule(model, (rule){.kind = BUILT_IN_RULE,
                               .id = rows[i].id,
                               .reason = rows[i].reason,
                               .instead = rows[i].instead,
                               .decision = i == RULE_NONE ? PG_ALLOW : decision});
    }
}

static const node *text_or_list(const node *object, const char *key, node_kind kind,
                                bool required) {
    const node *value = (required ? required_member : optional_member)(object, key, kind);
    if (value && required && value->count == 0 && split_words(value->text).count == 0)
        error_at(value, "\"%s\" cannot be empty", key);
    return value;
}

static const char *check_text(const node *object, const char *key, bool required) {
    const node *value = text_or_list(object, key, NODE_STRING, required);
    return value ? value->text : "";
}

static const char *check_id(const policy *model, const node *object) {
    const char *id = check_text(object, "id", true);
    const node *place = member(object, "id");
    const rule *earlier = map_get(&model->rule_ids, 0, id);
    if (earlier && earlier->kind == BUILT_IN_RULE)
        error_at(place, "repeated id \"%s\"; it belongs to a built-in rule", id);
    else if (earlier && earlier->place->source == object->source)
        error_at(place, "repeated id \"%s\"; it is also on line %u", id, earlier->place->line);
    else if (earlier)
        /* The policy's own files are read first, and that is where the user can act. */
        error_at(member(earlier->place, "id"),
                 "repeated id \"%s\"; it is also at %s:%u, and \"regrade\" can change its decision",
                 id, object->source->path, object->line);
    return id;
}

static void check_examples(const node *object, bool required) {
    const node *examples =
        (required ? required_member : optional_member)(object, "examples", NODE_OBJECT);
    check_keys(examples, WORDS("hit", "miss"));
    for (const char *const *key = WORDS("hit", "miss"); *key; key++) {
        const node *list = text_or_list(examples, *key, NODE_ARRAY, required);
        FOR_EACH (example, list) {
            if (example->kind != NODE_STRING && example->kind != NODE_OBJECT)
                error_at(example, "an example is a command, or a batch line as an object");
        }
    }
}

static void check_patterns(rule *subject, const char *key) {
    bool except = strcmp(key, "except") == 0;
    const node *list = text_or_list(subject->place, key, NODE_ARRAY, !except);
    FOR_EACH (value, list) {
        pattern added = {.except = except};
        if (!expect(value, NODE_STRING))
            continue;
        if (!(subject->kind == HOST_RULE   ? check_host_glob(value)
              : subject->kind == TOOL_RULE ? check_tool_glob(value)
                                           : check_path_spelling(value)))
            continue;
        if (subject->kind != PATH_RULE)
            added.name = check_glob(value, value->text);
        if (added.name || check_path_glob(value, &added.path))
            PUSH(subject->patterns, added);
    }
}

static uint8_t check_effects(const node *object) {
    uint8_t effects = 0;
    const node *list = text_or_list(object, "on", NODE_ARRAY, true);
    FOR_EACH (value, list) {
        int effect = expect_choice(value, "effect", effect_words);
        effects |= (uint8_t)(effect < 0 ? 0 : 1 << effect);
    }
    return effects;
}

#define RULE_KEYS "id", "decision", "reason", "instead", "overrides", "examples"

static void check_rule(policy *model, const policy_file *file, bool in_pack, rule_kind kind,
                       const node *object) {
    check_keys(object, kind == COMMAND_RULE
                           ? WORDS(RULE_KEYS, "command", "any", "flags", "unless_recoverable",
                                   "matches_unknown", CONDITION_KEYS)
                       : kind == PATH_RULE ? WORDS(RULE_KEYS, "match", "except", "on", "holds")
                                           : WORDS(RULE_KEYS, "match", "except"));
    int decision =
        expect_choice(required_member(object, "decision", NODE_STRING), "decision", decision_words);
    rule *subject =
        add_rule(model, (rule){.kind = kind,
                               .id = check_id(model, object),
                               .reason = check_text(object, "reason", true),
                               .instead = check_text(object, "instead", in_pack),
                               .decision = decision < 0 ? PG_DENY : (pg_decision)decision,
                               .file = file,
                               .place = object});
    check_examples(object, in_pack);
    if (kind == COMMAND_RULE) {
        const node *yields = optional_member(object, "unless_recoverable", NODE_BOOLEAN);
        subject->yields = yields && strcmp(yields->text, "true") == 0;
        const node *unknown = optional_member(object, "matches_unknown", NODE_BOOLEAN);
        subject->matches_unknown = unknown && strcmp(unknown->text, "true") == 0;
        if (subject->matches_unknown && (decision == PG_ALLOW || member(object, "overrides")))
            error_at(unknown, "a rule that allows or overrides cannot match what is unknown");
        check_command_rule(model, subject);
        return;
    }
    const node *holds = kind == PATH_RULE ? optional_member(object, "holds", NODE_STRING) : NULL;
    if (holds)
        subject->holds = (uint8_t)(1 + expect_choice(holds, "kind of secret",
                                                     WORDS("variables", "credentials")));
    check_patterns(subject, "except");
    check_patterns(subject, "match");
    subject->effects = kind == PATH_RULE ? check_effects(object) : UINT8_MAX;
}

void check_rule_lists(policy *model, const policy_file *file, bool in_pack) {
    for (rule_kind kind = COMMAND_RULE; kind < BUILT_IN_RULE; kind++) {
        const node *list = optional_member(file->root, rule_list_words[kind], NODE_ARRAY);
        FOR_EACH (object, list) {
            if (expect(object, NODE_OBJECT))
                check_rule(model, file, in_pack, kind, object);
        }
    }
}
