/* Lines in which it is known which bytes are secret. */
#include "judge/secrets/secrets.h"

secret_text *pg_new_secret_text(judge *j, const secret_text *like) {
    secret_text *made = take(j, sizeof *made);
    *made = like ? *like : (secret_text){.stand_in = PG_UNKNOWN_TEXT};
    made->texts = made->masks = (word_list){0};
    return made;
}

void pg_add_masked(judge *j, secret_text *to, masked text) {
    uint32_t at = 0;
    do {
        uint32_t end = find_byte(text.text, at, '\n');
        pg_push(j, &to->texts, slice(text.text, at, end));
        pg_push(j, &to->masks, slice(text.mask, at, end));
        at = end + 1;
    } while (at < text.text.length);
}

void pg_add_lines(judge *j, secret_text *to, const secret_text *from) {
    if (to->texts.count && to->fidelity < REORDERED)
        to->fidelity = REORDERED;
    to->fidelity = from->fidelity > to->fidelity ? from->fidelity : to->fidelity;
    to->is_guessed |= from->is_guessed;
    to->is_picked = from->is_picked && !to->texts.count;
    if (from->rule && (!to->rule || !pg_secret_bytes(to)))
        to->rule = from->rule;
    for (uint32_t i = 0; i < from->texts.count; i++)
        pg_add_masked(j, to, line_of(from, i));
}

masked pg_mask_all(judge *j, value text, bool is_secret) {
    char *mask = memset(take(j, text.length + 1), is_secret, text.length);
    return (masked){{text.text, text.length, 0}, {mask, text.length, 0}};
}

masked pg_masked_concat(judge *j, masked a, masked b) {
    spend(j, 1 + (a.text.length + b.text.length) / BYTES_PER_STEP);
    return (masked){pg_concat(j, a.text, b.text), pg_concat(j, a.mask, b.mask)};
}

masked pg_guess_text(judge *j, value text) {
    /* It has some of each kind of byte, so that a pattern for a part of a key leaves the rest. */
    const value key = LITERAL("aA1bB2cC3dD4eE5fF6gG7hH8iI9jJ0kK\1lL1mM2\1");
    masked whole = pg_mask_all(j, EMPTY_VALUE, false);
    for (uint32_t start = 0, at = 0; at <= text.length; at++) {
        if (at < text.length && !is_unknown_byte(text.text[at]))
            continue;
        whole = pg_masked_concat(j, whole, pg_mask_all(j, slice(text, start, at), false));
        if (at < text.length)
            whole = pg_masked_concat(j, whole, pg_mask_all(j, key, true));
        start = at + 1;
    }
    return whole;
}

uint32_t pg_secret_bytes(const secret_text *text) {
    uint32_t count = 0;
    for (uint32_t line = 0; line < text->masks.count; line++)
        for (uint32_t i = 0; i < text->masks.items[line].length; i++)
            count += text->masks.items[line].text[i] != 0;
    return count;
}

value pg_stand_in(judge *j, secret_text *text, uint32_t flags) {
    flags &= (TAINTS | VALUE_VARIABLES) & ~(uint32_t)(TAINT_SECRET | TAINT_SECRET_FILE);
    if (pg_secret_bytes(text)) {
        flags |= text->rule ? TAINT_SECRET | TAINT_SECRET_FILE : TAINT_SECRET;
        j->ruling.exposed = text->rule ? text->rule : j->ruling.exposed;
    }
    text->older = j->disk.secret_texts;
    j->disk.secret_texts = text;
    keep(j);
    return (value){&text->stand_in, 1, flags | VALUE_UNKNOWN};
}

secret_text *pg_text_behind(const judge *j, value stand_in) {
    secret_text *text = stand_in.length == 1 ? j->disk.secret_texts : NULL;
    while (text && &text->stand_in != stand_in.text)
        text = text->older;
    return text;
}

/* One value that was looked up is a secret like any variable's, which a program may be given. Of a
 * whole file, the names are kept, for `export $(xargs < .env)`. */
value pg_substitute_secrets(judge *j, value printed) {
    const secret_text *text = pg_text_behind(j, printed);
    if (!text)
        return printed;
    if (text->is_picked)
        printed.flags &= ~(uint32_t)TAINT_SECRET_FILE;
    builder names = {.value = EMPTY_VALUE};
    for (uint32_t i = 0; text->rule && text->fidelity < GARBLED && i < text->texts.count; i++) {
        masked line = line_of(text, i);
        uint32_t length = pg_name_length(line.text);
        if (pg_trim(line.text).length == 0 || line.text.text[0] == '#')
            continue;
        if (!length || byte_at(line.text, length) != '=' || memchr(line.mask.text, 1, length))
            return printed;
        pg_append(j, &names, slice(line.text, 0, length + 1));
        pg_append(j, &names, LITERAL("\xff\n"));
    }
    return names.value.length ? with_flags(names.value, printed.flags) : printed;
}

void pg_hit_exposure(judge *j, value text) {
    if (text.flags & TAINT_SECRET_FILE)
        pg_hit_path_rule(j, j->ruling.exposed, j->ruling.exposed_word);
}
