/* What grep and cut print of a secret text. Of guessed lines, any may match. */
#include "judge/secrets/secrets.h"

enum { MOST_PICKED = 2 };

static masked with_label(judge *j, const grep_search *s, value name, uint32_t index, masked line) {
    value label =
        s->numbers ? pg_concat(j, pg_decimal(j, index + 1, 0), LITERAL(":")) : EMPTY_VALUE;
    if (name.length && !s->hides_names && (s->recurses || s->shows_names || s->operands.count > 1))
        label = pg_concat(j, pg_concat(j, name, LITERAL(":")), label);
    return pg_masked_concat(j, pg_mask_all(j, label, false), line);
}

/* False if the pattern gave no answer. */
static bool add_matches(judge *j, const grep_search *s, const regex *pattern, value name,
                        const secret_text *in, secret_text *out) {
    for (uint32_t i = 0; i < in->texts.count; i++) {
        masked line = line_of(in, i);
        regex_match m;
        fact found = FACT_NO;
        uint32_t at = 0;
        while (at < line.text.length &&
               (found = pg_find_regex(pattern, line.text, at, &m)) == FACT_YES) {
            if (m.end[0] > m.start[0])
                pg_add_masked(j, out,
                              with_label(j, s, name, i, part_of(line, m.start[0], m.end[0])));
            at = m.end[0] + (m.end[0] == m.start[0]);
        }
        if (found == FACT_UNKNOWN || (in->is_guessed && at == 0))
            return false;
    }
    return true;
}

static bool add_lines(judge *j, const grep_search *s, const regex *pattern, value name,
                      const secret_text *in, secret_text *out) {
    uint32_t count = in->texts.count, done = 0;
    bool has_context = s->before || s->after;
    if (has_context && in->fidelity > IN_ORDER)
        return false;
    for (uint32_t i = 0; i < count; i++) {
        fact found =
            in->is_guessed ? FACT_YES : pg_find_regex(pattern, in->texts.items[i], 0, NULL);
        if (found == FACT_UNKNOWN)
            return false;
        if (!in->is_guessed && (found == FACT_YES) == s->inverts)
            continue;
        uint32_t first = i - smaller(s->before, i), end = i + 1 + smaller(s->after, count - i - 1);
        for (done = first > done ? first : done; done < end; done++)
            pg_add_masked(j, out, with_label(j, s, name, done, line_of(in, done)));
    }
    return true;
}

secret_text *pg_through_grep(judge *j, const grep_search *s, const secret_text *in, value name) {
    secret_text *out = pg_new_secret_text(j, in);
    if (s->is_silent || s->lists_files)
        return out;
    const regex *pattern = pg_grep_regex(j, s);
    if (!pattern || s->rewrites || in->fidelity >= JOINED ||
        !(s->only_matching && !s->inverts ? add_matches : add_lines)(j, s, pattern, name, in, out))
        return NULL;
    out->is_picked |= !s->inverts && out->texts.count <= MOST_PICKED;
    /* Context has other signs after its labels, and lines between its groups. */
    if (s->before || s->after)
        out->fidelity = REORDERED;
    return out;
}

value pg_option_value(const invocation *run, value brief, value spelled) {
    value found = NO_ANSWER;
    for (uint32_t i = 0; i < run->word_count; i++) {
        value word = run->words[i], rest = word;
        bool is_long = same_text(pg_next_field(&rest, '='), spelled);
        if (!is_long && !begins_with(word, brief))
            continue;
        if (found.text)
            return UNKNOWN_VALUE;
        found = is_long ? rest : after(word, brief.length);
        if (!found.length && i + 1 < run->word_count)
            found = run->words[++i];
    }
    return found;
}

/* A list as in 1,3-5,7-. What cannot be read holds every number. */
static bool is_in_list(value list, uint32_t number) {
    while (list.length) {
        value range = pg_next_field(&list, ','), last = range, first = pg_next_field(&last, '-');
        uint32_t low = pg_number(first), high = has_byte(range, '-') ? pg_number(last) : low;
        if ((low == NOT_FOUND || low <= number) && number <= high)
            return true;
    }
    return false;
}

static masked cut_line(judge *j, masked line, value list, value separator) {
    masked kept = part_of(line, 0, 0);
    if (separator.length && !has_byte(line.text, separator.text[0]))
        return line;
    for (uint32_t at = 0, number = 1, start = NOT_FOUND; at <= line.text.length; number++) {
        uint32_t end = separator.length ? find_byte(line.text, at, separator.text[0]) : at;
        bool is_last = end == line.text.length, is_kept = is_in_list(list, number);
        if (is_kept && start == NOT_FOUND)
            start = kept.text.length ? at - separator.length : at;
        if (start != NOT_FOUND && (!is_kept || is_last)) {
            kept = pg_masked_concat(j, kept,
                                    part_of(line, start, is_kept ? end : at - separator.length));
            start = NOT_FOUND;
        }
        at = end + 1;
    }
    return kept;
}

secret_text *pg_through_cut(judge *j, const invocation *run, const secret_text *in) {
    value list = pg_option_value(run, LITERAL("-f"), LITERAL("--fields"));
    value separator = pg_option_value(run, LITERAL("-d"), LITERAL("--delimiter"));
    if (!list.text) {
        list = pg_option_value(run, LITERAL("-c"), LITERAL("--characters"));
        separator = EMPTY_VALUE;
    } else if (!separator.text) {
        separator = LITERAL("\t");
    }
    if (!list.length || list.length > PG_MAX_NAME || separator.length > 1 ||
        ((list.flags | separator.flags) & VALUE_UNKNOWN))
        return NULL;
    for (uint32_t i = 0; i < run->word_count; i++)
        if (STARTS(run->words[i], "--co") || STARTS(run->words[i], "--z") ||
            STARTS(run->words[i], "-z"))
            return NULL;
    /* The name that was guessed may be of any length. */
    if (in->is_guessed && in->rule && !separator.length)
        return NULL;
    secret_text *out = pg_new_secret_text(j, in);
    for (uint32_t i = 0; i < in->texts.count; i++)
        pg_add_masked(j, out, cut_line(j, line_of(in, i), list, separator));
    return out;
}

/* The lines of -5, -n5 or -n 5, if that is the only option. */
static uint32_t excerpt_length(const invocation *run) {
    uint32_t count = NOT_FOUND, options = 0;
    for (uint32_t i = 0; i < run->word_count; i++) {
        options += byte_at(run->words[i], 0) == '-';
        if (byte_at(run->words[i], 0) == '-')
            count = pg_number(after(run->words[i], 1));
    }
    value given = pg_option_value(run, LITERAL("-n"), LITERAL("--lines"));
    return options != 1 ? NOT_FOUND : given.text ? pg_number(given) : count;
}

secret_text *pg_through_excerpt(judge *j, const invocation *run, const secret_text *in) {
    bool is_tail = IS(pg_basename(run->name), "tail");
    uint32_t count = excerpt_length(run), total = in->texts.count;
    /* Whether the file ends with a newline. */
    if (is_tail && run->word_count <= 3 &&
        IS(pg_option_value(run, LITERAL("-c"), LITERAL("--bytes")), "1"))
        return pg_new_secret_text(j, NULL);
    if (in->fidelity != IN_ORDER || in->is_guessed || count >= total ||
        !(is_tail || IS(pg_basename(run->name), "head")))
        return NULL;
    secret_text *out = pg_new_secret_text(j, in);
    for (uint32_t i = 0; i < count; i++)
        pg_add_masked(j, out, line_of(in, is_tail ? total - count + i : i));
    return out;
}
