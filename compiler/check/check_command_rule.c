/* Binds a command rule to the commands that it names, adding those that no table describes.
 * Naming a command must never change how the guard reads one that a table does describe. */
#include "base/files.h"
#include "compiler/check/check.h"
#include "compiler/globs.h"
#include "compiler/words.h"
#include <ctype.h>
#include <string.h>

static command *add_named(policy *model, command *owner, const char *name, const node *place) {
    command *added = add_command(model, owner, name, owner->parent ? BELOW_A_TABLE : FROM_RULE);
    check_name(place, name);
    link_name(add_name(model, owner, name, place), added);
    return added;
}

/* The runtime reads python3.12, tsc@5 and git.exe by the table of the plain name. */
static command *find_plain_program(const policy *model, const char *word) {
    char *name = copy_text(word, 1 + strcspn(word + 1, "@"));
    size_t length = strlen(name);
    if (length > strlen(".exe") && strcmp(name + length - strlen(".exe"), ".exe") == 0)
        length -= strlen(".exe");
    while (length > 0) {
        name[length] = '\0';
        const command_name *plain = find_name(model, model->commands.items[0], name);
        if (plain && plain->target && plain->target->origin == FROM_TABLE)
            return plain->target;
        if (!isdigit((unsigned char)name[length - 1]) && name[length - 1] != '.')
            break;
        while (length > 0 && isdigit((unsigned char)name[length - 1]))
            length--;
        length -= length > 0 && strchr(".-", name[length - 1]);
    }
    return NULL;
}

static command *bind_program(policy *model, const node *place, const char *word) {
    command *root = model->commands.items[0];
    const char *name = lower_case(base_name(word));
    const command_name *known = find_name(model, root, name);
    if (known)
        return known->target;
    if (strchr(word, '(')) {
        error_at(place, "write the command alone, as \"git push\", with no tool's name around it");
        return NULL;
    }
    if (!*name || *name == '-' || strchr(word, '=') || strpbrk(name, "*?[")) {
        error_at(place, "a command begins with one program's name, not \"%s\"%s", word,
                 strchr(word, '=') ? "; \"variables\" tests an assignment" : "");
        return NULL;
    }
    const char *first = strchr(name, '-'), *second = first ? strchr(first + 1, '-') : NULL;
    known = second ? find_name(model, root, format("%.*s-*", (int)(second - name), name)) : NULL;
    command *plain = known ? known->target : find_plain_program(model, name);
    return plain ? plain : add_named(model, root, name, place);
}

/* Whether a new subcommand would lose nothing that `owner` knows about its operands. */
static bool can_gain_subcommand(const command *owner) {
    const form *usual = &owner->forms.items[0];
    if (owner->subcommands.count == 0 || owner->forms.count > 1)
        return false;
    for (size_t i = 0; i < usual->roles.count; i++)
        if (usual->roles.items[i] != ROLE_TEXT && usual->roles.items[i] != ROLE_GUESS)
            return false;
    return true;
}

static bool is_option_word(const char *word) {
    return word[0] == '-' && word[1];
}

/* The -delete of find is one of its operands. */
static bool takes_expression(const command *target) {
    const form *usual = &target->forms.items[target->forms.count - 1];
    return usual->roles.count == 1 && usual->roles.items[0] == ROLE_FIND_EXPRESSION;
}

/* Follows the subcommand words, and leaves `*next` at the first that remains. */
static command *bind_command(policy *model, const node *place, const strings *words, size_t *next) {
    command *at = bind_program(model, place, words->items[0]);
    for (*next = 1; at && *next < words->count; ++*next) {
        const char *word = words->items[*next];
        const command_name *known = find_name(model, at, word);
        if (known)
            at = known->target;
        else if (can_gain_subcommand(at) && !is_option_word(word) && !strpbrk(word, "*?[\\"))
            at = add_named(model, at, word, place);
        else
            break;
    }
    return at;
}

static void add_alternative(rule *subject, command *target, condition when) {
    alternative *added = allocate(1, sizeof *added);
    *added = (alternative){subject, target, when};
    PUSH(subject->alternatives, added);
    if (target)
        PUSH(target->alternatives, added);
}

/* What a web page or a word processor makes of spaces, dashes and quotes. */
static bool check_look_alikes(const node *place) {
    static const char *const look_alikes[][2] = {
        {"\u00a0", "a no-break space"}, {"\u200b", "a zero-width space"},
        {"\u2013", "an en dash"},       {"\u2014", "an em dash"},
        {"\u2018", "a curly quote"},    {"\u201c", "a curly quote"}};
    for (size_t i = 0; i < COUNT_OF(look_alikes); i++)
        if (strstr(place->text, look_alikes[i][0]))
            return error_at(place, "this command holds %s, so it would not match; type it in ASCII",
                            look_alikes[i][1]);
    return true;
}

/* Shell syntax would be taken for operands that no command has. */
static bool check_one_command(const node *place, const strings *words) {
    for (size_t i = 0; i < words->count; i++) {
        const char *word = words->items[i];
        if (strspn(word, "|&;<>") == strlen(word))
            return error_at(place, "a rule is about one command's words, so it cannot hold \"%s\"",
                            word);
        if (word[0] == '"' || word[0] == '\'')
            return error_at(place, "words are matched without their quotes; \"operands\" can test "
                                   "one that has spaces");
    }
    if (words->count == 0)
        error_at(place, "a command needs a program's name");
    return words->count > 0 && check_look_alikes(place);
}

/* Whether the next word, after `operands` others, lies within the command that `target` runs. */
static bool is_wrapped(const command *target, size_t operands) {
    const form *usual = &target->forms.items[target->forms.count - 1];
    size_t count = usual->roles.count;
    return takes_expression(target) || (count && ROLE_TAKES_REST(usual->roles.items[count - 1]) &&
                                        operands >= count - (usual->repeated < count));
}

static void add_word(const policy *model, const command *target, const node *place,
                     const char *word, condition *when) {
    size_t stem = strcspn(word, ":");
    if (strcmp(word + stem, ":*") == 0 && find_name(model, target, copy_text(word, stem)))
        error_at(place, "a rule matches whatever follows its words; leave out \":*\"");
    check_operand_glob(place, word);
    PUSH(*when, (term){.kind = TERM_WORD, .glob = check_glob(place, word)});
}

/* In `frob --env prod`, prod may be an operand or the option's value, and no table says which.
 * `as_values` has a bit for each such word; returns how many there are. */
static unsigned check_words(policy *model, command *target, const node *place, const strings *words,
                            size_t next, unsigned as_values, condition *when) {
    enum { MOST_DOUBTS = 4 };
    condition options = {0};
    unsigned doubts = 0;
    for (const char *undeclared = NULL; next < words->count;) {
        const char *word = words->items[next];
        if (is_option_word(word) && !is_wrapped(target, when->count)) {
            next += check_option_words(model, target, place, words->items + next,
                                       words->count - next, &options);
            undeclared =
                strcmp(word, "--") != 0 && is_undeclared(model, target, word) ? word : NULL;
            continue;
        }
        if (undeclared && doubts < MOST_DOUBTS && (as_values >> doubts++ & 1))
            check_attached_value(model, target, place, undeclared, word, &options);
        else
            add_word(model, target, place, word, when);
        undeclared = NULL;
        next++;
    }
    for (size_t i = 0; i < options.count; i++)
        PUSH(*when, options.items[i]);
    return doubts;
}

static void check_command(policy *model, rule *subject, const node *object, const node *place) {
    strings words = split_words(place->text);
    size_t next = 0;
    command *target =
        check_one_command(place, &words) ? bind_command(model, place, &words, &next) : NULL;
    if (!target)
        return;
    const node *flags = optional_member(subject->place, "flags", NODE_ARRAY);
    FOR_EACH (entry, flags) {
        if (expect(entry, NODE_STRING))
            declare_flag(model, target, entry);
    }
    size_t errors = place->source->diagnostics->errors;
    for (unsigned as_values = 0, doubts = 0; as_values < 1u << doubts; as_values++) {
        condition when = {0};
        doubts = check_words(model, target, place, &words, next, as_values, &when);
        check_condition(model, target, object, &when);
        add_alternative(subject, target, when);
        if (place->source->diagnostics->errors > errors)
            return;
    }
}

static const node *first_member(const node *object, const char *const *keys) {
    for (; *keys; keys++)
        if (member(object, *keys))
            return member(object, *keys);
    return NULL;
}

static void check_findings(policy *model, rule *subject, const node *object) {
    if (!member(object, "finds") || first_member(object, WORDS("options", "operands", "variables",
                                                               "code", "count", "and", "unless"))) {
        error_at(object, "missing key \"command\"");
        return;
    }
    condition when = {0};
    check_condition(model, NULL, object, &when);
    add_alternative(subject, NULL, when);
}

static void check_alternative(policy *model, rule *subject, const node *object) {
    const node *commands = member(object, "command");
    if (!commands) {
        check_findings(model, subject, object);
    } else if (commands->kind == NODE_STRING) {
        check_command(model, subject, object, commands);
    } else if (commands->kind != NODE_ARRAY || commands->count == 0) {
        error_at(commands, "\"command\" must be a string, or a list of at least one");
    } else {
        FOR_EACH (item, commands) {
            if (expect(item, NODE_STRING))
                check_command(model, subject, object, item);
        }
    }
}

void check_command_rule(policy *model, rule *subject) {
    if (!member(subject->place, "any")) {
        check_alternative(model, subject, subject->place);
        return;
    }
    const node *stray = first_member(subject->place, WORDS("command", CONDITION_KEYS));
    if (stray)
        error_at(stray->key, "beside \"any\", \"%s\" belongs inside each alternative",
                 stray->key->text);
    const node *any = optional_member(subject->place, "any", NODE_ARRAY);
    if (any && any->count == 0)
        error_at(any, "\"any\" needs at least one entry");
    FOR_EACH (item, any) {
        check_keys(item, WORDS("command", CONDITION_KEYS));
        if (item->kind == NODE_OBJECT)
            check_alternative(model, subject, item);
    }
}

/* Before a rule made `new` a subcommand, `tool new --force` gave tool's own --force. */
void inherit_options(policy *model) {
    for (size_t i = 0; i < model->commands.count; i++) {
        command *heir = model->commands.items[i];
        if (heir->origin != BELOW_A_TABLE || heir->styles & 1 << STYLE_OPTIONS_FIRST)
            continue;
        for (size_t k = 0; k < heir->parent->spellings.count; k++) {
            spelling above = heir->parent->spellings.items[k];
            bool matters = above.option->tested_at || above.option->role > ROLE_GUESS;
            if (matters && !(above.option->flags & OPTION_GLOBAL) &&
                !find_option(model, heir, above.name))
                add_spelling(model, heir, above.name, above.option);
        }
    }
}
