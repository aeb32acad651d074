/* Make's functions. One that is not here gives unknown text. */
#include "judge/files/make.h"

enum { MAX_PARAMETERS = 9 };

static void add_word(judge *j, builder *words, value word) {
    spend(j, 1);
    if (word.length && words->value.length)
        pg_append(j, words, LITERAL(" "));
    pg_append(j, words, word);
}

value pg_make_stem(value pattern, value name) {
    assert((pattern.text || !pattern.length) && (name.text || !name.length));
    uint32_t percent = find_byte(pattern, 0, '%');
    if (percent == pattern.length)
        return same_text(pattern, name) ? EMPTY_VALUE : NO_ANSWER;
    value suffix = after(pattern, percent + 1);
    bool fits = name.length + 1 >= pattern.length &&
                begins_with(name, slice(pattern, 0, percent)) &&
                same_text(after(name, name.length - suffix.length), suffix);
    return fits ? slice(name, percent, name.length - suffix.length) : NO_ANSWER;
}

value pg_make_substitute(judge *j, value pattern, value replacement, value words) {
    builder out = {.value = EMPTY_VALUE};
    for (value word; (word = pg_make_word(&words)).length;) {
        value stem = pg_make_stem(pattern, word);
        /* Some name that fits, as far as the replacement shows. */
        if (!stem.text && is_unknown_byte(last_byte(word)))
            stem = word;
        add_word(j, &out, stem.text ? pg_replace(j, replacement, LITERAL("%"), stem) : word);
    }
    return out.value;
}

static value next_text(value *arguments) {
    uint32_t comma = pg_make_find(*arguments, ",");
    value text = slice(*arguments, 0, comma);
    *arguments = after(*arguments, comma + (comma < arguments->length));
    return text;
}

static value next_argument(makefile *m, value *arguments) {
    return pg_make_expand(m, next_text(arguments));
}

/* A pattern stays one, for the rules to judge; a name is there or not. */
static value existing(judge *j, value word) {
    if (pg_has_wildcard(word) || (word.flags & VALUE_UNKNOWN) || word.length > PG_MAX_PATH)
        return word;
    return pg_resolve(j, word, true).missing ? EMPTY_VALUE : word;
}

static bool fits_any(judge *j, value patterns, value word) {
    for (value pattern; (pattern = pg_make_word(&patterns)).length; spend(j, 1))
        if (pg_make_stem(pattern, word).text)
            return true;
    return false;
}

static uint32_t suffix_start(value word) {
    for (uint32_t at = word.length; at-- && word.text[at] != '/';)
        if (word.text[at] == '.')
            return at;
    return word.length;
}

static value change_word(judge *j, value name, value given, value word) {
    if (IS(name, "addprefix"))
        return pg_concat(j, given, word);
    if (IS(name, "addsuffix"))
        return pg_concat(j, word, given);
    if (STARTS(name, "filter") && ((word.flags | given.flags) & VALUE_UNKNOWN))
        return unknown_like(word);
    if (STARTS(name, "filter"))
        return fits_any(j, given, word) == IS(name, "filter") ? word : EMPTY_VALUE;
    if (IS(name, "dir"))
        return pg_concat(j, pg_dirname(word), LITERAL("/"));
    if (IS(name, "notdir"))
        return last_byte(word) == '/' ? EMPTY_VALUE : pg_basename(word);
    if (IS(name, "basename"))
        return slice(word, 0, suffix_start(word));
    if (IS(name, "suffix"))
        return after(word, suffix_start(word));
    if (IS(name, "wildcard"))
        return existing(j, word);
    return IS_AMONG(name, "abspath realpath ") && word.length <= PG_MAX_PATH ? pg_normalize(j, word)
                                                                             : word;
}

static value change_words(makefile *m, value name, value arguments) {
    bool has_two = STARTS(name, "add") || STARTS(name, "filter");
    value given = has_two ? pg_trim(next_argument(m, &arguments)) : EMPTY_VALUE;
    value words = pg_make_expand(m, arguments);
    builder out = {.value = EMPTY_VALUE};
    for (value word; (word = pg_make_word(&words)).length;)
        add_word(m->j, &out, change_word(m->j, name, given, word));
    return out.value;
}

/* Counting from 1; NOT_FOUND is the last. */
static value pick_word(value words, uint32_t index) {
    value picked = EMPTY_VALUE;
    for (value word; index && (word = pg_make_word(&words)).length; index -= index != NOT_FOUND)
        picked = word;
    return index == 0 || index == NOT_FOUND || (words.flags & VALUE_UNKNOWN) ? picked : EMPTY_VALUE;
}

static value call(makefile *m, value arguments) {
    value name = pg_trim(next_argument(m, &arguments)), given[MAX_PARAMETERS];
    const trie *outer = m->variables;
    for (uint32_t i = 0; i < MAX_PARAMETERS; i++)
        given[i] = next_argument(m, &arguments);
    for (uint32_t i = 0; i < MAX_PARAMETERS; i++) {
        value number = {&"123456789"[i], 1, 0};
        if (given[i].length || pg_trie_find(outer, number))
            pg_make_set(m, number, given[i], MAKE_EXPANDED);
    }
    value text = pg_make_variable(m, name);
    m->variables = outer;
    return text;
}

static value for_each(makefile *m, value arguments) {
    value name = pg_trim(next_argument(m, &arguments)), words = next_argument(m, &arguments);
    const trie *outer = m->variables;
    builder out = {.value = EMPTY_VALUE};
    for (value word; (word = pg_make_word(&words)).length; m->variables = outer) {
        pg_make_set(m, name, word, MAKE_EXPANDED);
        add_word(m->j, &out, pg_make_expand(m, arguments));
    }
    return out.value;
}

static value choose(makefile *m, value arguments) {
    value test = pg_trim(next_argument(m, &arguments)), then = next_text(&arguments);
    bool is_unknown = (test.flags & VALUE_UNKNOWN) || pg_has_wildcard(test);
    m->met_unknown |= is_unknown;
    return pg_make_expand(m, (is_unknown ? m->takes_else : !test.length) ? arguments : then);
}

static value replace(makefile *m, value name, value arguments) {
    value old = next_argument(m, &arguments), replacement = next_argument(m, &arguments);
    value text = pg_make_expand(m, arguments);
    if (old.flags & VALUE_UNKNOWN)
        return unknown_like(text);
    if (IS(name, "patsubst"))
        return pg_make_substitute(m->j, pg_trim(old), pg_trim(replacement), text);
    return old.length ? pg_replace(m->j, text, old, replacement) : text;
}

static value find_text(makefile *m, value arguments) {
    value wanted = next_argument(m, &arguments), text = pg_make_expand(m, arguments);
    if (wanted.length && pg_search(text, wanted, 0) != NOT_FOUND)
        return wanted;
    return (text.flags | wanted.flags) & VALUE_UNKNOWN ? UNKNOWN_VALUE : EMPTY_VALUE;
}

value pg_make_function(makefile *m, value name, value arguments) {
    while (arguments.length && is_blank(arguments.text[0]))
        arguments = after(arguments, 1);
    if (IS_AMONG(name, "addprefix addsuffix filter filter-out dir notdir basename suffix wildcard "
                       "abspath realpath strip sort "))
        return change_words(m, name, arguments);
    if (IS_AMONG(name, "subst patsubst "))
        return replace(m, name, arguments);
    if (IS(name, "call"))
        return call(m, arguments);
    if (IS(name, "foreach"))
        return for_each(m, arguments);
    if (IS(name, "if"))
        return choose(m, arguments);
    if (IS(name, "findstring"))
        return find_text(m, arguments);
    if (IS(name, "or")) {
        value first = EMPTY_VALUE;
        while (arguments.length && !first.length)
            first = pg_trim(next_argument(m, &arguments));
        return first;
    }
    uint32_t index = IS(name, "word") ? pg_number(pg_trim(next_argument(m, &arguments))) : 1;
    value text = pg_make_expand(m, arguments);
    if (IS(name, "shell"))
        return pg_make_shell(m, text);
    if (IS_AMONG(name, "word firstword lastword ") && index != NOT_FOUND)
        return pick_word(text, IS(name, "lastword") ? NOT_FOUND : index);
    if (IS(name, "eval"))
        m->is_partial |= has_byte(text, '\n') || !pg_make_assign(m, text, 0);
    return IS_AMONG(name, "eval info warning error ") ? EMPTY_VALUE : UNKNOWN_VALUE;
}
