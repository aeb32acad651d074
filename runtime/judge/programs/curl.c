/* What curl reads besides plain options: a file of further ones, its own variables, and the files
 * that a --write-out format names. The first two are put back into words, for the table to read. */
#include "judge/disk/disk.h"
#include "judge/programs/program.h"

/* The option's value, if the word is that option, or ends a cluster with its letter. */
static value value_of(const value *word, const value *end, value spelled, char letter) {
    value rest = *word;
    if (same_text(pg_next_field(&rest, '='), spelled) && rest.length)
        return rest;
    bool is_short = letter && byte_at(*word, 0) == '-' && byte_at(*word, 1) != '-';
    if (is_short && byte_at(*word, 1) == letter && word->length > 2)
        return after(*word, 2);
    bool is_named = same_text(*word, spelled) || (is_short && last_byte(*word) == letter);
    return is_named && word + 1 < end ? word[1] : EMPTY_VALUE;
}

/* A taint belongs to the unknown pieces, so a known line of a tainted text has none. */
static value piece_of(value text) {
    return (value){text.text, text.length,
                   text.flags & VALUE_UNKNOWN ? text.flags & (VALUE_UNKNOWN | TAINTS) : 0};
}

/* Each line is `name = "value"`, `--name value` or the like. */
static void add_config(judge *j, word_list *words, value text) {
    spend(j, text.length / 8);
    while (text.length) {
        value line = pg_trim(pg_next_field(&text, '\n'));
        value name = slice(line, 0, (uint32_t)text_find_any(as_text(line), " \t=:"));
        value given = pg_trim(after(line, name.length));
        spend(j, 1);
        if (name.length == 0 || name.text[0] == '#')
            continue;
        if (name.flags & VALUE_UNKNOWN) {
            pg_push(j, words, LITERAL("--data-raw"));
            pg_push(j, words, piece_of(line));
            continue;
        }
        if (byte_at(given, 0) == '=' || byte_at(given, 0) == ':')
            given = pg_trim(after(given, 1));
        if (given.length > 1 && given.text[0] == '"')
            given = slice(given, 1, given.length - (last_byte(given) == '"'));
        pg_push(j, words, piece_of(name.text[0] == '-' ? name : pg_concat(j, LITERAL("--"), name)));
        if (given.length)
            pg_push(j, words, piece_of(given));
    }
}

/* %NAME from the environment, name@file, or name=text. */
static value variable_text(judge *j, value definition, value *name) {
    bool is_imported = byte_at(definition, 0) == '%';
    definition = after(definition, is_imported);
    *name = slice(definition, 0, (uint32_t)text_find_any(as_text(definition), "=@["));
    if (is_imported)
        return pg_variable(j, *name);
    value rest = after(definition, (uint32_t)text_find_any(as_text(definition), "=@"));
    if (byte_at(rest, 0) != '@')
        return after(rest, rest.length > 0);
    return IS(rest, "@-") ? j->around.io.input
                          : pg_read_file(j, after(rest, 1), PG_EFFECT_READ | PG_EFFECT_SEND, 0);
}

/* {{name}} and {{name:function}}. */
static value expanded(judge *j, value text, const word_list *names, const word_list *texts) {
    builder made = {.value = EMPTY_VALUE};
    for (uint32_t at; (at = pg_search(text, LITERAL("{{"), 0)) != NOT_FOUND;) {
        uint32_t end = pg_search(text, LITERAL("}}"), at);
        if (end == NOT_FOUND)
            break;
        value inside = slice(text, at + 2, end), name = pg_next_field(&inside, ':');
        pg_append(j, &made, slice(text, 0, at));
        spend(j, 1 + names->count);
        for (uint32_t i = 0; i < names->count; i++)
            if (same_text(names->items[i], name))
                pg_append(j, &made, texts->items[i]);
        text = after(text, end + 2);
    }
    pg_append(j, &made, text);
    return made.value;
}

static void expand_variables(judge *j, word_list *words) {
    word_list names = {0}, texts = {0};
    for (uint32_t i = 0; i < words->count; i++) {
        value *word = &words->items[i], name;
        const value *end = words->items + words->count;
        if (STARTS(*word, "--expand-") && word + 1 < end) {
            *word = pg_concat(j, LITERAL("-"), after(*word, sizeof "--expand" - 1));
            word[1] = expanded(j, word[1], &names, &texts);
        }
        value definition = value_of(word, end, LITERAL("--variable"), '\0');
        if (definition.length) {
            pg_push(j, &texts, variable_text(j, definition, &name));
            pg_push(j, &names, name);
        }
    }
}

static void judge_write_out(judge *j, value format) {
    const value opening = LITERAL("%output{");
    for (uint32_t at; (at = pg_search(format, opening, 0)) != NOT_FOUND;) {
        format = after(format, at + opening.length);
        value file = piece_of(pg_next_field(&format, '}'));
        bool appends = STARTS(file, ">>");
        pg_judge_argument(j, appends ? ROLE_APPEND : ROLE_WRITE, after(file, appends ? 2 : 0));
    }
}

word_list pg_curl_words(judge *j, const value *given, uint32_t count) {
    word_list words = {0};
    pg_push(j, &words, *given++);
    count--;
    for (const value *word = given; word < given + count; word++) {
        value file = value_of(word, given + count, LITERAL("--config"), 'K');
        if (IS(file, "-") || pg_is_standard_input(file))
            add_config(j, &words, j->around.io.input);
        else if (file.length)
            add_config(j, &words, pg_read_file(j, file, PG_EFFECT_READ, 0));
    }
    for (uint32_t i = 0; i < count; i++)
        pg_push(j, &words, given[i]);
    expand_variables(j, &words);
    for (uint32_t i = 0; i < words.count; i++)
        judge_write_out(
            j, value_of(&words.items[i], words.items + words.count, LITERAL("--write-out"), 'w'));
    return words;
}
