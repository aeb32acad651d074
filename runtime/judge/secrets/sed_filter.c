/* What sed prints of a secret text, for scripts of s, d and p with plain addresses. */
#include "judge/secrets/secrets.h"

typedef struct {
    judge *j;
    value script; /* what is left of it */
    regex_syntax syntax;
    const secret_text *in;
    secret_text *out;
    masked *lines; /* a deleted one has no text */
    bool failed;
} editor;

typedef struct {
    const regex *pattern;
    uint32_t first, last;
    bool negated, is_given;
} address;

static bool accept(editor *e, char c) {
    bool is_there = e->script.length && e->script.text[0] == c;
    e->script = after(e->script, is_there);
    return is_there;
}

static value read_delimited(editor *e, char delimiter) {
    uint32_t end = 0;
    while (end < e->script.length && e->script.text[end] != delimiter)
        end += e->script.text[end] == '\\' ? 2 : 1;
    e->failed |= end >= e->script.length;
    if (e->failed)
        return EMPTY_VALUE;
    value text = slice(e->script, 0, end);
    e->script = after(e->script, end + 1);
    return text;
}

static const regex *compile(editor *e, value text, bool any_case) {
    const regex *pattern =
        pg_compile_regex(e->j, text, (regex_options){.syntax = e->syntax, .any_case = any_case});
    e->failed |= !pattern || !text.length;
    return pattern;
}

static uint32_t read_line_number(editor *e) {
    uint32_t length = 0;
    while (is_digit(byte_at(e->script, length)))
        length++;
    uint32_t number = pg_number(slice(e->script, 0, length));
    e->script = after(e->script, length);
    return number;
}

static address read_address(editor *e) {
    address a = {.first = 1, .last = UINT32_MAX, .is_given = true};
    if (accept(e, '/')) {
        value text = read_delimited(e, '/');
        a.pattern = compile(e, text, accept(e, 'I'));
    } else if (is_digit(byte_at(e->script, 0))) {
        a.first = a.last = read_line_number(e);
        if (accept(e, ','))
            a.last = accept(e, '$') ? UINT32_MAX : read_line_number(e);
        e->failed |= a.last < a.first;
    } else {
        a.is_given = false;
    }
    e->script = pg_trim(e->script);
    a.negated = accept(e, '!');
    e->script = pg_trim(e->script);
    return a;
}

static fact selects(const editor *e, const address *a, uint32_t index) {
    if (a->is_given && (e->in->is_guessed || (!a->pattern && e->in->fidelity > IN_ORDER)))
        return FACT_UNKNOWN;
    fact found = a->pattern ? pg_find_regex(a->pattern, e->lines[index].text, 0, NULL)
                 : a->first <= index + 1 && index < a->last ? FACT_YES
                                                            : FACT_NO;
    return found == FACT_UNKNOWN ? found : (found == FACT_YES) != a->negated ? FACT_YES : FACT_NO;
}

static masked add_replacement(judge *j, masked done, value replacement, masked line,
                              const regex_match *m) {
    for (uint32_t at = 0; at < replacement.length; at++) {
        bool escaped = replacement.text[at] == '\\' && at + 1 < replacement.length;
        char c = replacement.text[at += escaped];
        uint32_t group = escaped && is_digit(c) ? (uint32_t)(c - '0') : 0;
        done = pg_masked_concat(j, done,
                                (escaped ? is_digit(c) : c == '&')
                                    ? part_of(line, m->start[group], m->end[group])
                                    : pg_mask_all(j, slice(replacement, at, at + 1), false));
    }
    return done;
}

/* Returns whether anything was replaced. */
static bool substitute(editor *e, masked *line, const regex *pattern, value replacement, bool all) {
    masked done = part_of(*line, 0, 0);
    uint32_t copied = 0, count = 0;
    regex_match m;
    for (uint32_t at = 0; at <= line->text.length && (all || !count); count++) {
        fact found = pg_find_regex(pattern, line->text, at, &m);
        e->failed |= found == FACT_UNKNOWN;
        if (found != FACT_YES)
            break;
        done = pg_masked_concat(e->j, done, part_of(*line, copied, m.start[0]));
        done = add_replacement(e->j, done, replacement, *line, &m);
        copied = m.end[0];
        at = copied + (m.end[0] == m.start[0]);
    }
    if (count)
        *line = pg_masked_concat(e->j, done, part_of(*line, copied, line->text.length));
    return count != 0;
}

static void run_substitution(editor *e, const address *a) {
    char delimiter = byte_at(e->script, 0);
    accept(e, delimiter);
    value text = read_delimited(e, delimiter), replacement = read_delimited(e, delimiter);
    value flags = slice(e->script, 0, pg_name_length(e->script));
    e->script = after(e->script, flags.length);
    for (uint32_t i = 0; i < flags.length; i++)
        e->failed |= !strchr("gpIi", flags.text[i]);
    const regex *pattern = compile(e, text, has_byte(flags, 'I') || has_byte(flags, 'i'));
    for (uint32_t i = 0; !e->failed && i < e->in->texts.count; i++) {
        fact selected = e->lines[i].text.text ? selects(e, a, i) : FACT_NO;
        bool replaced = selected == FACT_YES &&
                        substitute(e, &e->lines[i], pattern, replacement, has_byte(flags, 'g'));
        if (has_byte(flags, 'p') &&
            (replaced || selected == FACT_UNKNOWN || (selected == FACT_YES && e->in->is_guessed)))
            pg_add_masked(e->j, e->out, e->lines[i]);
    }
}

static void run_command(editor *e) {
    address a = read_address(e);
    spend(e->j, 1 + e->in->texts.count);
    if (accept(e, 's')) {
        run_substitution(e, &a);
        return;
    }
    if (!(e->script.flags & VALUE_UNKNOWN) && (accept(e, 'a') || accept(e, 'i'))) {
        while (last_byte(pg_next_field(&e->script, '\n')) == '\\')
            continue;
        return;
    }
    bool deletes = accept(e, 'd');
    e->failed |= !deletes && !accept(e, 'p');
    for (uint32_t i = 0; !e->failed && i < e->in->texts.count; i++) {
        fact selected = e->lines[i].text.text ? selects(e, &a, i) : FACT_NO;
        if (deletes && selected == FACT_YES)
            e->lines[i].text = NO_ANSWER;
        else if (!deletes && selected != FACT_NO)
            pg_add_masked(e->j, e->out, e->lines[i]);
    }
}

secret_text *pg_through_sed(judge *j, const invocation *run, const secret_text *in) {
    word_list scripts = pg_arguments_in(j, run, ROLE_CODE);
    editor e = {j,
                pg_join(j, scripts.items, scripts.count, LITERAL("\n")),
                REGEX_BASIC,
                in,
                pg_new_secret_text(j, in),
                take(j, (in->texts.count + 1) * sizeof *e.lines),
                false};
    bool is_quiet = false;
    for (uint32_t i = 0; i < run->word_count; i++) {
        value word = run->words[i];
        /* A backup is still an env file if its ending begins with a dot. */
        if (byte_at(word, 0) != '-' || STARTS(word, "-i.") || IS(word, "--in-place"))
            continue;
        is_quiet |= has_byte(word, 'n');
        e.syntax = has_byte(word, 'E') || has_byte(word, 'r') ? REGEX_EXTENDED : e.syntax;
        for (uint32_t k = 1; k < word.length; k++)
            e.failed |= !strchr(k + 1 == word.length ? "nErei" : "nEre", word.text[k]);
    }
    for (uint32_t i = 0; i < in->texts.count; i++)
        e.lines[i] = line_of(in, i);
    while (!e.failed && (e.script = pg_trim(e.script)).length)
        if (!accept(&e, ';'))
            run_command(&e);
    for (uint32_t i = 0; !is_quiet && i < in->texts.count; i++)
        if (e.lines[i].text.text)
            pg_add_masked(j, e.out, e.lines[i]);
    e.out->fidelity = REORDERED;
    e.out->is_picked |= is_quiet && e.out->texts.count == 1;
    return e.failed ? NULL : e.out;
}
