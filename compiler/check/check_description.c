/* Checks how one command reads its arguments: the keys of docs/programs.md but for "subcommands"
 * and "alias". */
#include "compiler/check/check.h"
#include "compiler/globs.h"
#include "compiler/words.h"
#include <string.h>

/* A role that may end with `suffix`, which is reported in `has_suffix`. */
static uint8_t check_role(const node *value, const char *suffix, bool *has_suffix) {
    if (!expect(value, NODE_STRING))
        return ROLE_TEXT;
    node stem = *value;
    size_t length = strlen(value->text);
    if (suffix) {
        *has_suffix =
            length > strlen(suffix) && !strcmp(value->text + length - strlen(suffix), suffix);
        stem.text = copy_text(value->text, *has_suffix ? length - strlen(suffix) : length);
    }
    int role = expect_choice(&stem, "role", role_words);
    return role < 0 ? ROLE_TEXT : (uint8_t)role;
}

static uint8_t check_value_role(const node *value, const char *suffix, bool *has_suffix) {
    uint8_t role = check_role(value, suffix, has_suffix);
    if (role == ROLE_FLAG)
        error_at(value,
                 "only an option can be a \"flag\"; a word that does not matter is \"text\"");
    return role;
}

static command_option check_option(const node *value, uint8_t flags) {
    command_option option = {0};
    bool attached = false, is_list = false;
    if (value->kind == NODE_STRING && strstr(value->text, "...")) {
        option.role = check_value_role(value, "...", &is_list);
    } else if (value->kind != NODE_ARRAY) {
        option.role = check_role(value, "?", &attached);
    } else if (value->count == 2) {
        option.role = check_value_role(value->first, NULL, NULL);
        option.second = check_value_role(value->first->next, NULL, NULL);
    } else {
        error_at(value, "an option has one role, or a list of two");
    }
    if (attached && option.role == ROLE_FLAG)
        error_at(value, "a flag has no value; one with an optional value is \"text?\"");
    option.flags = flags | (attached ? OPTION_ATTACHED : 0) | (is_list ? OPTION_LIST : 0);
    return option;
}

static void check_spellings(policy *model, command *owner, const node *key, const char *text,
                            command_option *option) {
    strings names = split_words(text);
    if (names.count == 0)
        error_at(key, "an option needs a spelling");
    for (size_t i = 0; i < names.count; i++) {
        const char *name = names.items[i];
        const command_option *earlier = find_option(model, owner, name);
        if (name[0] != '-' || !name[1] || strchr(name, '='))
            error_at(key, "\"%s\" is not an option's spelling, as -f or --force", name);
        else if (earlier && earlier != option)
            error_at(key, "repeated option \"%s\"", name);
        else if (!earlier && check_name(key, name))
            add_spelling(model, owner, name, option);
    }
}

/* In a key, ", " sets apart options that have the same role. */
static void check_options(policy *model, command *owner, const node *object, uint8_t flags) {
    FOR_EACH (value, object) {
        command_option alike = check_option(value, flags);
        for (const char *at = value->key->text; at;) {
            const char *comma = strstr(at, ", ");
            command_option *option = allocate(1, sizeof *option);
            *option = alike;
            check_spellings(model, owner, value->key,
                            comma ? copy_text(at, (size_t)(comma - at)) : at, option);
            at = comma ? comma + 1 : NULL;
        }
    }
}

static void check_operands(const node *list, form *reading) {
    *reading = (form){reading->when,      {0}, list->count, reading->input, reading->output,
                      reading->repository};
    if (list->count > UINT8_MAX)
        error_at(list, "at most %d operands can have roles", UINT8_MAX);
    FOR_EACH (value, list) {
        bool repeats = false;
        uint8_t role = check_value_role(value, "...", &repeats);
        if (repeats && reading->repeated < list->count)
            error_at(value, "only one operand can end with \"...\"");
        else if (ROLE_TAKES_REST(role) && (repeats || value->next))
            error_at(value, "\"%s\" takes all that follows, so it comes last and needs no \"...\"",
                     role_words[role]);
        if (repeats)
            reading->repeated = reading->roles.count;
        PUSH(reading->roles, role);
    }
}

/* `reading` with the keys that `object` has. */
static form check_form(const node *object, form reading) {
    static const uint8_t input_roles[] = {ROLE_CODE, ROLE_SHELL, ROLE_DATA, ROLE_TEXT, ROLE_SECRET};
    const node *operands = optional_member(object, "operands", NODE_ARRAY);
    if (operands)
        check_operands(operands, &reading);
    int input = expect_choice(member(object, "input"), "input",
                              WORDS("code", "shell", "data", "text", "secret"));
    if (input >= 0)
        reading.input = input_roles[input];
    int output = expect_choice(member(object, "output"), "output", output_words);
    if (output >= 0)
        reading.output = (uint8_t)output;
    const node *actions = optional_member(object, "repository", NODE_ARRAY);
    if (actions)
        reading.repository = 0;
    FOR_EACH (value, actions) {
        int action = expect_choice(value, "action", repository_words);
        reading.repository |= (uint16_t)(action < 0 ? 0 : 1 << action);
    }
    return reading;
}

static void check_forms(policy *model, command *owner, const node *object) {
    form usual = model->commands.items[0]->forms.items[0];
    usual.output = OUTPUT_TEXT;
    usual = check_form(object, usual);
    const node *list = optional_member(object, "forms", NODE_ARRAY);
    FOR_EACH (item, list) {
        check_keys(item, WORDS("when", "operands", "input", "output", "repository"));
        form other = check_form(item, usual);
        const node *when = required_member(item, "when", NODE_OBJECT);
        size_t errors = item->source->diagnostics->errors;
        check_keys(when, WORDS(CONDITION_KEYS));
        check_condition(model, owner, when, &other.when);
        if (other.when.count == 0 && item->source->diagnostics->errors == errors)
            error_at(when, "this condition always holds; put the form's keys on the command");
        for (size_t i = 0; i < other.when.count; i++)
            if (other.when.items[i].kind == TERM_FINDING)
                error_at(when, "a form cannot depend on \"finds\"");
        PUSH(owner->forms, other);
    }
    PUSH(owner->forms, usual);
}

static settings check_settings(const node *object) {
    settings list = {0};
    FOR_EACH (value, object) {
        pg_role role = check_value_role(value, NULL, NULL);
        strings names = split_words(value->key->text);
        for (size_t i = 0; i < names.count; i++)
            PUSH(list, (setting){check_glob(value->key, names.items[i]), role});
    }
    return list;
}

void check_description(policy *model, command *owner, const node *object) {
    const node *styles = optional_member(object, "style", NODE_ARRAY);
    FOR_EACH (value, styles) {
        int style = expect_choice(value, "style", style_words);
        owner->styles |= (uint16_t)(style < 0 ? 0 : 1 << style);
    }
    int language = expect_choice(member(object, "language"), "language", language_words);
    if (language >= 0)
        owner->language = (uint8_t)language;
    if (optional_member(object, "settings", NODE_OBJECT))
        owner->settings = check_settings(member(object, "settings"));
    check_options(model, owner, optional_member(object, "global_options", NODE_OBJECT),
                  OPTION_GLOBAL);
    check_options(model, owner, optional_member(object, "options", NODE_OBJECT), 0);
    check_forms(model, owner, object);
}
