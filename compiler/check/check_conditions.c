/* Turns the conditions of rules and forms into terms, and finds the options that they test. */
#include "compiler/check/check.h"
#include "compiler/globs.h"
#include "compiler/words.h"
#include <ctype.h>
#include <string.h>

typedef struct {
    policy *model;
    command *subject;
    condition *when;
    bool negated;
} term_writer;

/* Terms join the present group until end_group; under "unless" each is a group of its own. */
static void add_term(const term_writer *writer, term added) {
    added.negated = writer->negated;
    added.or_next = !writer->negated;
    PUSH(*writer->when, added);
}

static void end_group(const term_writer *writer) {
    if (writer->when->count)
        writer->when->items[writer->when->count - 1].or_next = false;
}

/* The nearest option of this spelling from `*owner` upwards, and in `*owner` whose it is. */
static command_option *visible_option(const policy *model, const command **owner,
                                      const char *name) {
    /* Of a subcommand without a table, nothing says that it lacks an option of its own. */
    bool only_global = (*owner)->origin != FROM_TABLE || strcmp(name, "--") == 0;
    for (const command *at = *owner; at->parent; at = at->parent) {
        command_option *option = find_option(model, at, name);
        if (option && (at == *owner || !only_global || option->flags & OPTION_GLOBAL)) {
            *owner = at;
            return option;
        }
    }
    return NULL;
}

static command_option *known_option(const term_writer *writer, const char *name) {
    const command *owner = writer->subject;
    return visible_option(writer->model, &owner, name);
}

/* Such a rule may be newer than a table of the user's, which cannot have known of it. */
static bool is_in_shipped_pack(const policy *model, const node *place) {
    const policy_files *packs = &model->sources.packs;
    for (size_t i = 0; i < packs->count; i++)
        if (packs->items[i].root && packs->items[i].root->source == place->source)
            return packs->items[i].shipped;
    return false;
}

/* Returns whether it counts all the same. A later release may describe any command that a policy
 * names, and that policy must still compile. */
static bool report_unknown_option(const command *subject, const node *place, const char *name) {
    strings names = {0};
    for (const command *at = subject; at; at = at->parent)
        for (size_t i = 0; i < at->spellings.count; i++)
            PUSH(names, at->spellings.items[i].name);
    PUSH(names, NULL);
    bool is_long = strlen(name) > 2;
    const char *nearest = is_long ? did_you_mean(name, names.items) : "";
    const char *problem =
        format("unknown option \"%s\" of \"%s\"%s", name, subject->name,
               *nearest ? nearest
                        : format("; if it is a real flag, declare it: \"flags\": [\"%s\"]", name));
    if (!subject->is_shipped || (is_long && is_one_slip_from(name, names.items)))
        return error_at(place, "%s", problem);
    warning_at(place, "%s", problem);
    return true;
}

static void add_option_term(const term_writer *writer, const node *place, command_option *option,
                            const char *value) {
    if (!option->tested_at)
        option->tested_at = place;
    add_term(writer, (term){.kind = value ? TERM_OPTION_VALUE : TERM_OPTION,
                            .option = option,
                            .glob = value ? check_glob(place, value) : NULL});
}

static command_option *new_option(void) {
    command_option *option = allocate(1, sizeof *option);
    option->from_rule = true;
    return option;
}

bool is_undeclared(const policy *model, const command *subject, const char *name) {
    const command_option *option = visible_option(model, &subject, name);
    return option && option->from_rule;
}

void check_attached_value(policy *model, command *subject, const node *place, const char *name,
                          const char *value, condition *when) {
    term_writer writer = {model, subject, when, false};
    add_option_term(&writer, place, known_option(&writer, name), value);
    end_group(&writer);
}

static bool is_spelling(const char *name) {
    return name[0] == '-' && name[1] && !strpbrk(name, "= ");
}

static bool has_dashed_operands(const command *subject) {
    return wraps_words(subject) || subject->styles & 1 << STYLE_OPTIONS_FIRST;
}

/* `text` is "-f" or "-X=GLOB". */
static void test_option(const term_writer *writer, const node *place, const char *text) {
    const char *equals = strchr(text, '='), *value = equals ? equals + 1 : NULL;
    const char *name = copy_text(text, strcspn(text, "="));
    if (!is_spelling(name)) {
        error_at(place, "\"%s\" is not one option, as \"-f\" or \"--method=DELETE\"", text);
        return;
    }
    const command *owner = writer->subject;
    command_option *option = visible_option(writer->model, &owner, name);
    bool is_checked = owner->origin == FROM_TABLE &&
                      (owner->is_shipped || !is_in_shipped_pack(writer->model, place));
    if (!option && is_checked && strcmp(name, "--") != 0 &&
        !report_unknown_option(owner, place, name))
        return;
    if (!option) {
        check_name(place, name);
        option = new_option();
        add_spelling(writer->model, writer->subject, name, option);
    }
    if (value && option->role == ROLE_FLAG && is_checked &&
        !(option->from_rule && owner->is_shipped))
        error_at(place, "\"%s\" of \"%s\" takes no value", name, owner->name);
    else if (value && option->role == ROLE_FLAG)
        option->role = ROLE_GUESS;
    add_option_term(writer, place, option, value);
    /* In `uv run pytest --lf`, it is among the operands of uv run. */
    if (option->from_rule && strcmp(name, "--") != 0 && has_dashed_operands(writer->subject))
        add_term(writer, (term){.kind = TERM_OPERAND, .glob = check_glob(place, text)});

    /* `tool --force rm` means `tool rm --force`, though the two have different owners. */
    for (owner = owner->parent; name[1] == '-' && owner; owner = owner->parent) {
        option = find_option(writer->model, owner, name);
        if (option && option->flags & OPTION_GLOBAL)
            add_option_term(writer, place, option, value);
    }
}

void declare_flag(policy *model, command *subject, const node *entry) {
    term_writer writer = {model, subject, NULL, false};
    strings names = split_words(entry->text);
    command_option *option = NULL;
    /* A later table may list it, perhaps under fewer spellings. */
    for (size_t i = 0; !option && i < names.count; i++)
        option = known_option(&writer, names.items[i]);
    if (!option)
        option = new_option();
    for (size_t i = 0; i < names.count; i++) {
        const char *name = names.items[i];
        if (!is_spelling(name))
            error_at(entry, "\"%s\" is not an option's spelling, as -f or --force", name);
        else if (!known_option(&writer, name) && check_name(entry, name))
            add_spelling(model, subject, name, option);
    }
}

static bool is_cluster(const term_writer *writer, const char *word) {
    if (writer->subject->origin != FROM_TABLE || writer->subject->styles & 1 << STYLE_SINGLE_DASH ||
        word[1] == '-' || known_option(writer, word))
        return false;
    /* A long word with an unknown letter is more likely one option, as -delete. */
    for (const char *letter = word + 1; strlen(word) > strlen("-abc") && *letter; letter++)
        if (!known_option(writer, format("-%c", *letter)))
            return false;
    return !strchr(word, '=');
}

size_t check_option_words(policy *model, command *subject, const node *place,
                          const char *const *words, size_t count, condition *when) {
    term_writer writer = {model, subject, when, false};
    if (is_cluster(&writer, words[0])) {
        for (const char *letter = words[0] + 1; *letter; letter++) {
            test_option(&writer, place, format("-%c", *letter));
            end_group(&writer);
        }
        return 1;
    }
    const command *owner = subject;
    const command_option *option = visible_option(model, &owner, words[0]);
    bool value_follows = count > 1 && option && owner->origin == FROM_TABLE &&
                         option->role != ROLE_FLAG && !(option->flags & OPTION_ATTACHED);
    test_option(&writer, place, value_follows ? format("%s=%s", words[0], words[1]) : words[0]);
    end_group(&writer);
    return value_follows ? 2 : 1;
}

/* `kill -- -1` has such an operand, and so has a wrapped command. */
static bool is_read_as_option(const command *subject, const char *text) {
    return subject && text[0] == '-' && text[1] && !isdigit((unsigned char)text[1]) &&
           !has_dashed_operands(subject);
}

static void test_entry(const term_writer *writer, pg_term_kind kind, const node *entry) {
    const char *text = entry->text;
    if (kind == TERM_OPTION) {
        test_option(writer, entry, text);
    } else if (kind == TERM_FINDING) {
        int finding = expect_choice(entry, "finding", finding_words);
        if (finding >= 0)
            add_term(writer, (term){.kind = kind, .number = (uint8_t)finding});
    } else if (kind == TERM_OPERAND && is_read_as_option(writer->subject, text)) {
        error_at(entry,
                 "\"%s\" is read as an option, so no operand fits it; put it under "
                 "\"options\", or write \"\\\\%s\" for one that follows --",
                 text, text);
    } else if (kind == TERM_OPERAND ? check_operand_glob(entry, text)
                                    : kind != TERM_VARIABLE || check_variable_glob(entry)) {
        if (kind == TERM_VARIABLE && !strchr(text, '='))
            text = format("%s=*", text);
        add_term(writer, (term){.kind = kind, .glob = check_glob(entry, text)});
    }
}

/* The cheapest tests come first. */
static void test_lists(const term_writer *writer, const node *object) {
    static const struct {
        const char *key;
        pg_term_kind kind;
    } lists[] = {{"options", TERM_OPTION},
                 {"finds", TERM_FINDING},
                 {"operands", TERM_OPERAND},
                 {"variables", TERM_VARIABLE},
                 {"code", TERM_CODE}};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        const node *list = optional_member(object, lists[i].key, NODE_ARRAY);
        if (list && list->count == 0)
            error_at(list, "\"%s\" needs at least one entry", lists[i].key);
        FOR_EACH (entry, list) {
            if (expect(entry, NODE_STRING))
                test_entry(writer, lists[i].kind, entry);
        }
        end_group(writer);
    }
}

static void test_count(condition *when, const node *object) {
    long least = 0, most = UINT8_MAX;
    check_keys(object, WORDS("min", "max"));
    if (expect_integer(member(object, "min"), 0, UINT8_MAX, &least) && least > 0)
        PUSH(*when, (term){.kind = TERM_AT_LEAST, .number = (uint8_t)least});
    if (expect_integer(member(object, "max"), least, UINT8_MAX, &most))
        PUSH(*when, (term){.kind = TERM_AT_MOST, .number = (uint8_t)most});
}

void check_condition(policy *model, command *subject, const node *object, condition *when) {
    test_count(when, optional_member(object, "count", NODE_OBJECT));
    test_lists(&(term_writer){model, subject, when, false}, object);

    const node *all = optional_member(object, "and", NODE_ARRAY);
    FOR_EACH (part, all) {
        check_keys(part, WORDS(CONDITION_KEYS));
        check_condition(model, subject, part, when);
    }
    const node *unless = optional_member(object, "unless", NODE_OBJECT);
    check_keys(unless, WORDS("options", "operands", "variables", "code", "finds"));
    test_lists(&(term_writer){model, subject, when, true}, unless);
}
