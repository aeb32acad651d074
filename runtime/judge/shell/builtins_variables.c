/* The builtins that set variables and shell options. */
#include "judge/secrets/secrets.h"
#include "judge/shell/builtins.h"

#define ANY_WORDS with_flags(UNKNOWN_VALUE, VALUE_SPREAD)

static value name_in(value word) {
    return (value){word.text, pg_name_length(word), 0};
}

void pg_set_named(judge *j, value name, value item) {
    pg_assign(j, pg_concat(j, pg_concat(j, name, LITERAL("=")), item), 0);
}

static unsigned declared_attributes(pg_builtin builtin, builtin_arguments a) {
    unsigned attributes = has_letter(a, 'i') ? NAME_INTEGER : 0;
    if (has_letter(a, 'x') || (builtin == BUILTIN_EXPORT && !has_letter(a, 'n')))
        attributes |= NAME_EXPORTED;
    if (builtin == BUILTIN_EXPORT && has_letter(a, 'n'))
        return NAME_MAY_STAY;
    if (has_letter(a, 'r') || builtin == BUILTIN_READONLY)
        attributes |= NAME_READONLY;
    if (has_letter(a, 'n') || has_letter(a, 'l') || has_letter(a, 'u') || has_letter(a, 'c'))
        attributes |= NAME_UNTRACKED;
    return attributes;
}

static value all_variables(judge *j) {
    value printed = pg_list_environment(j, NULL, 0, false);
    printed.flags &= ~(uint32_t)VALUE_VARIABLES;
    return printed;
}

outcome pg_builtin_declare(judge *j, pg_builtin builtin, const value *words, uint32_t count) {
    builtin_arguments a = pg_builtin_options(words, count, "", '\0', NULL);
    if (a.count == 0 || has_letter(a, 'p') || has_letter(a, 'f') || has_letter(a, 'F')) {
        pg_print(j, a.count || has_letter(a, 'f') || has_letter(a, 'F') ? UNKNOWN_VALUE
                                                                        : all_variables(j));
        return either_way(j);
    }
    if (builtin == BUILTIN_LOCAL && !j->around.function)
        return either_way(j);
    unsigned attributes = declared_attributes(builtin, a);
    bool local = builtin != BUILTIN_EXPORT && builtin != BUILTIN_READONLY && !has_letter(a, 'g');
    bool may_fail = false; /* at what is no plain name */
    for (uint32_t i = 0; i < a.count; i++) {
        value name = name_in(a.words[i]);
        uint32_t equals = find_byte(a.words[i], 0, '=');
        may_fail |= name.length == 0 || name.length != equals;
        if (name.length == 0)
            continue;
        if (local)
            pg_make_local(j, name);
        if (equals == a.words[i].length) {
            pg_add_attributes(j, name, attributes);
            continue;
        }
        value text = after(a.words[i], equals + 1);
        if (has_letter(a, 'n') && pg_name_length(text))
            pg_add_attributes(j, name_in(text), NAME_UNTRACKED);
        /* declare -a 'x=($(cmd))' expands the quoted text once more. */
        if (byte_at(text, 0) == '(' && last_byte(text) == ')' &&
            (has_letter(a, 'a') || has_letter(a, 'A')))
            j->walk.state = merge(j, j->walk.state, afterwards(j, pg_eval(j, a.words[i])));
        /* What an env file is loaded into is a secret like any variable's. */
        value assignment = a.words[i];
        if (!has_byte(text, '\n') && !STARTS(after(text, pg_name_length(text)), "=\xff"))
            assignment.flags &= ~(uint32_t)TAINT_SECRET_FILE;
        if (has_letter(a, 'g') && j->around.function)
            pg_assign_global(j, assignment, attributes);
        else
            pg_assign(j, assignment, attributes);
    }
    return may_fail ? either_way(j) : succeeds(j);
}

/* In a function, it may uncover what a caller's `local` or `name=value` had hidden. */
static void unset_variable(judge *j, value name) {
    const binding *old = pg_trie_find(j->walk.state->variables, name);
    pg_store(j, pg_bind_values(j, name, NULL, 0), NAME_MAY_STAY);
    if (old && j->around.function &&
        (j->around.function->outer || (old->attributes & NAME_EXPORTED))) {
        const state *unset = j->walk.state;
        pg_restore_variable(j, name, NULL);
        j->walk.state = merge(j, unset, j->walk.state);
    }
}

outcome pg_builtin_unset(judge *j, const value *words, uint32_t count) {
    builtin_arguments a = pg_builtin_options(words, count, "", '\0', NULL);
    for (uint32_t i = 0; i < a.count; i++) {
        value name = name_in(a.words[i]);
        const state *before = j->walk.state;
        if (!has_letter(a, 'v'))
            pg_forget_function(j, a.words[i]);
        if (has_letter(a, 'f'))
            continue;
        /* Without -f, the function goes only if there is no such variable. */
        j->walk.state = merge(j, j->walk.state, before);
        if (byte_at(a.words[i], name.length) == '[')
            pg_set_named(j, a.words[i], ANY_WORDS);
        else if (name.length && (name.length == a.words[i].length || a.words[i].flags))
            unset_variable(j, name);
    }
    return succeeds(j);
}

static word_list lines_of(judge *j, value text) {
    word_list lines = {0};
    text.flags &= ~(VALUE_FILE | VALUE_TERMINAL | VALUE_UNCERTAIN | VALUE_SETUP);
    spend(j, text.length / BYTES_PER_STEP);
    for (uint32_t at = 0, end; at < text.length; at = end + 1) {
        end = find_byte(text, at, '\n');
        pg_push(j, &lines, slice(text, at, end));
    }
    return lines;
}

static void split_line(judge *j, value line, builtin_arguments a, value array) {
    value separators = pg_field_separators(j);
    word_list fields = {0};
    pg_split(j, line, separators, &fields);
    if (array.length) {
        pg_store(j, pg_bind_values(j, name_in(array), fields.items, fields.count), 0);
        return;
    }
    if (a.count == 0)
        pg_set_scalar(j, LITERAL("REPLY"), line);
    bool shifted = false; /* by an unknown field, which may be several */
    for (uint32_t i = 0; i < a.count; i++) {
        value field = i < fields.count ? fields.items[i] : EMPTY_VALUE;
        if (shifted) {
            field = unknown_like(line);
        } else if (i + 1 == a.count && fields.count > a.count) {
            uintptr_t start = (uintptr_t)field.text - (uintptr_t)line.text;
            field = field.length && start < line.length ? after(line, (uint32_t)start)
                                                        : unknown_like(line);
            field = has_byte(separators, ' ') ? pg_trim(field) : field;
        }
        shifted |= has_byte(field, PG_UNKNOWN_TEXT);
        pg_set_named(j, a.words[i], field);
    }
}

/* How much of the input is left is not followed: each read may get any line. */
outcome pg_builtin_read(judge *j, const value *words, uint32_t count) {
    value array = EMPTY_VALUE, input = j->around.io.input;
    builtin_arguments a = pg_builtin_options(words, count, "adinNptu", 'a', &array);
    bool by_lines = !has_letter(a, 'n') && !has_letter(a, 'N') && !has_letter(a, 'u') &&
                    (!has_letter(a, 'd') || (input.flags & VALUE_SPREAD)) &&
                    (has_letter(a, 'r') || !has_byte(input, '\\'));
    word_list lines = lines_of(j, by_lines ? input : unknown_like(input));
    const state *before = j->walk.state;
    split_line(j, lines.count ? lines.items[pg_choose(j, lines.count)] : EMPTY_VALUE, a, array);
    if (!j->around.tests)
        return either_way(j);
    /* At the end of the input: `read x || [ -n "$x" ]` may still find a last, unended line. */
    const state *filled = j->walk.state;
    if (last_byte(input) == '\n') {
        j->walk.state = before;
        split_line(j, EMPTY_VALUE, a, array);
    }
    return (outcome){filled, j->walk.state};
}

outcome pg_builtin_mapfile(judge *j, const value *words, uint32_t count) {
    value callback = EMPTY_VALUE;
    builtin_arguments a = pg_builtin_options(words, count, "dnOsuCc", 'C', &callback);
    if (callback.length)
        pg_eval(j, pg_concat(j, pg_concat(j, callback, LITERAL(" 0 ")), UNKNOWN_VALUE));
    value input = a.letters & ~(LETTER_BIT('t') | LETTER_BIT('d'))
                      ? unknown_like(j->around.io.input)
                      : j->around.io.input;
    bool exact = a.letters == LETTER_BIT('t') && !(input.flags & (VALUE_UNKNOWN | VALUE_UNCERTAIN));
    word_list lines = lines_of(j, with_flags(input, exact ? 0 : VALUE_SPREAD));
    value name = a.count ? name_in(a.words[0]) : LITERAL("MAPFILE");
    pg_store(j, pg_bind_values(j, name, lines.items, lines.count), 0);
    return either_way(j);
}

static void set_option(judge *j, unsigned option, bool on) {
    on = on != (option == SHELL_NO_BRACES);
    unsigned options = on ? j->walk.state->options | option : j->walk.state->options & ~option;
    if (options != j->walk.state->options)
        pg_change_state(j)->options = (uint8_t)options;
}

static unsigned option_named(value name) {
    if (IS(name, "errexit") || IS(name, "e"))
        return SHELL_ERREXIT;
    if (IS(name, "allexport") || IS(name, "a"))
        return SHELL_EXPORTS_ALL;
    if (IS(name, "braceexpand") || IS(name, "B"))
        return SHELL_NO_BRACES;
    if (IS(name, "pipefail"))
        return SHELL_PIPEFAIL;
    if (IS(name, "dotglob"))
        return SHELL_DOTGLOB;
    return IS(name, "lastpipe") ? SHELL_LASTPIPE : 0;
}

outcome pg_builtin_set(judge *j, const value *words, uint32_t count) {
    if (count == 1)
        pg_print(j, all_variables(j));
    uint32_t i = 1;
    bool replaces = false;
    while (i < count && !replaces && (byte_at(words[i], 0) == '-' || byte_at(words[i], 0) == '+')) {
        value cluster = words[i++];
        if (has_byte(cluster, 'x') || (i < count && IS(words[i], "xtrace")))
            j->walk.traces = cluster.text[0] == '-';
        replaces = IS(cluster, "--");
        for (uint32_t k = 1; k < cluster.length; k++) {
            value name =
                cluster.text[k] == 'o' && i < count ? words[i++] : slice(cluster, k, k + 1);
            set_option(j, option_named(name), cluster.text[0] == '-');
        }
    }
    if (replaces || i < count)
        pg_store(j, pg_bind_values(j, LITERAL("@"), words + i, count - i), 0);
    return succeeds(j);
}

outcome pg_builtin_shopt(judge *j, const value *words, uint32_t count) {
    builtin_arguments a = pg_builtin_options(words, count, "", '\0', NULL);
    for (uint32_t i = 0; (has_letter(a, 's') || has_letter(a, 'u')) && i < a.count; i++)
        set_option(j, option_named(a.words[i]), has_letter(a, 's'));
    return either_way(j);
}

outcome pg_builtin_shift(judge *j, const value *words, uint32_t count) {
    variable all = pg_read_variable(j, LITERAL("@"));
    uint32_t by = count > 1 ? pg_number(words[1]) : 1;
    bool exact = by != NOT_FOUND;
    for (uint32_t i = 0; exact && i < by && i < all.count; i++)
        exact = !(all.items[i].flags & (VALUE_SPREAD | VALUE_PATTERN));
    if (exact && by > all.count)
        return (outcome){NULL, j->walk.state};
    if (exact && by) {
        pg_store(j, pg_bind_values(j, LITERAL("@"), all.items + by, all.count - by), 0);
    } else if (!exact) {
        word_list any = {0};
        for (uint32_t i = 0; i < all.count; i++)
            pg_push(j, &any, with_flags(all.items[i], VALUE_SPREAD));
        pg_store(j, pg_bind_values(j, LITERAL("@"), any.items, any.count), 0);
    }
    return exact ? succeeds(j) : either_way(j);
}
