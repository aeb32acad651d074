/* Brace expansion. It works on text in which each quoted part or expansion is a stand-in: a NUL and
 * the part's number, in bytes that mean nothing to braces. */
#include "judge/expand/expand.h"

enum {
    MAX_WORDS = 16384,     /* from one word */
    MAX_SPELLED = 64,      /* a longer range of numbers is one word, "some number" */
    MAX_COUNTED = 1000000, /* words that the shell would make */
    MAX_OPEN = 64,
    STAND_IN = 4
};

typedef struct {
    uint32_t open, close;
} group;

typedef struct {
    long first, last, stride;
    uint32_t width;
    bool letters;
} sequence;

static _Noreturn void stop_growth(judge *j) {
    pg_stop_at_limit(j, "Braces expand to too many words.");
}

static bool parse_integer(value text, long *number) {
    bool negative = byte_at(text, 0) == '-';
    uint32_t sign = negative || byte_at(text, 0) == '+';
    *number = 0;
    for (uint32_t i = sign; i < text.length; i++) {
        if (!is_digit(text.text[i]) || i > 17)
            return false;
        *number = *number * 10 + (text.text[i] - '0');
    }
    *number = negative ? -*number : *number;
    return text.length > sign;
}

static bool is_padded(value number) {
    uint32_t sign = byte_at(number, 0) == '-';
    return byte_at(number, sign) == '0' && number.length > sign + 1;
}

static bool parse_sequence(value text, sequence *s) {
    uint32_t dots = text.length < 64 ? pg_search(text, LITERAL(".."), 0) : NOT_FOUND;
    if (dots == NOT_FOUND)
        return false;
    uint32_t more = pg_search(text, LITERAL(".."), dots + 2);
    value first = slice(text, 0, dots);
    value last = slice(text, dots + 2, more == NOT_FOUND ? text.length : more);
    *s = (sequence){.stride = 1};
    if (more != NOT_FOUND && !parse_integer(after(text, more + 2), &s->stride))
        return false;
    s->stride = s->stride < 0 ? -s->stride : s->stride + !s->stride;
    if (is_padded(first) || is_padded(last))
        s->width = first.length > last.length ? first.length : last.length;
    if (parse_integer(first, &s->first) && parse_integer(last, &s->last))
        return true;
    s->letters = true;
    s->first = (unsigned char)byte_at(first, 0);
    s->last = (unsigned char)byte_at(last, 0);
    return first.length == 1 && last.length == 1 && pg_name_length(first) && pg_name_length(last);
}

/* The leftmost pair of braces that has a comma of its own or is a sequence. */
static group find_group(judge *j, value text) {
    uint32_t open[MAX_OPEN], depth = 0;
    uint64_t commas = 0;
    group found = {NOT_FOUND, NOT_FOUND};
    sequence unused;
    spend(j, 1 + text.length / 16);
    for (uint32_t i = 0; i < text.length && (depth || found.open == NOT_FOUND); i++) {
        if (text.text[i] == '{') {
            if (depth == MAX_OPEN)
                pg_stop_at_limit(j, "The command is nested more than 64 levels deep.");
            commas &= ~((uint64_t)1 << depth);
            open[depth++] = i;
        } else if (text.text[i] == ',' && depth) {
            commas |= (uint64_t)1 << (depth - 1);
        } else if (text.text[i] == '}' && depth) {
            depth--;
            if (open[depth] < found.open &&
                ((commas >> depth & 1) || parse_sequence(slice(text, open[depth] + 1, i), &unused)))
                found = (group){open[depth], i};
        }
    }
    return found;
}

static void list_alternatives(judge *j, value inside, word_list *choices_) {
    uint32_t start = 0, depth = 0;
    for (uint32_t i = 0; i <= inside.length; i++) {
        char c = byte_at(inside, i);
        depth += (uint32_t)((c == '{') - (c == '}'));
        if (i == inside.length || (c == ',' && depth == 0)) {
            pg_push(j, choices_, slice(inside, start, i));
            start = i + 1;
        }
    }
}

/* Returns how many words each listed one stands for. */
static uint64_t list_sequence(judge *j, sequence s, word_list *members) {
    long direction = s.last < s.first ? -1 : 1;
    long count = (s.last - s.first) * direction / s.stride + 1;
    if (count > MAX_COUNTED)
        stop_growth(j);
    if (count > MAX_SPELLED) {
        pg_push(j, members, UNKNOWN_NAME);
        return (uint64_t)count;
    }
    for (long i = 0; i < count; i++) {
        long member = s.first + i * s.stride * direction;
        char letter = (char)member;
        pg_push(j, members,
                s.letters ? pg_terminated(j, (value){&letter, 1, 0})
                          : pg_decimal(j, member, s.width));
    }
    return 1;
}

static void expand(judge *j, value done, value text, uint64_t weight, word_list *results) {
    group g = find_group(j, text);
    if (weight > MAX_COUNTED || results->count == MAX_WORDS)
        stop_growth(j);
    if (g.open == NOT_FOUND) {
        pg_push(j, results, pg_concat(j, done, text));
        return;
    }
    value inside = slice(text, g.open + 1, g.close);
    word_list members = {0};
    sequence s;
    if (parse_sequence(inside, &s))
        weight *= list_sequence(j, s, &members);
    else
        list_alternatives(j, inside, &members);
    done = pg_concat(j, done, slice(text, 0, g.open));
    descend(j);
    for (uint32_t i = 0; i < members.count; i++)
        expand(j, done, pg_concat(j, members.items[i], after(text, g.close + 1)), weight, results);
    ascend(j);
}

void pg_expand_braces(judge *j, value text, word_list *results) {
    expand(j, EMPTY_VALUE, text, 1, results);
}

static value flatten(judge *j, const sh_word *word, const sh_part ***parts) {
    uint32_t count = 0;
    for (const sh_part *part = word->parts; part; part = part->next)
        count++;
    *parts = take(j, count * sizeof(const sh_part *));
    builder text = {.value = {word->parts ? "" : word->text, word->parts ? 0 : word->length, 0}};
    count = 0;
    for (const sh_part *part = word->parts; part; part = part->next) {
        if (part->kind == PART_TEXT && !part->quoted) {
            pg_append(j, &text, (value){part->text, part->length, 0});
            continue;
        }
        char *stand_in = take(j, STAND_IN);
        stand_in[0] = '\0';
        for (unsigned i = 1; i < STAND_IN; i++)
            stand_in[i] = (char)(0x80 | (count >> 7 * (i - 1)));
        pg_append(j, &text, (value){stand_in, STAND_IN, 0});
        (*parts)[count++] = part;
    }
    return text.value;
}

static sh_part *unflatten(judge *j, value text, const sh_part **parts) {
    sh_part *first = NULL, **tail = &first;
    for (uint32_t at = 0; at < text.length; tail = &(*tail)->next) {
        sh_part *part = *tail = take(j, sizeof *part);
        if (text.text[at]) {
            uint32_t end = find_byte(text, at, '\0');
            *part = (sh_part){.kind = PART_TEXT, .text = text.text + at, .length = end - at};
            at = end;
            continue;
        }
        uint32_t index = 0;
        for (unsigned i = 1; i < STAND_IN; i++)
            index |= (uint32_t)(text.text[at + i] & 0x7f) << 7 * (i - 1);
        *part = *parts[index];
        part->next = NULL;
        at += STAND_IN;
    }
    return first;
}

/* NULL if the word's braces are plain text. */
const sh_word *pg_brace_words(judge *j, const sh_word *word) {
    const sh_part **parts;
    value text = flatten(j, word, &parts);
    if (find_group(j, text).open == NOT_FOUND)
        return NULL;
    word_list results = {0};
    pg_expand_braces(j, text, &results);
    sh_word *words = take(j, results.count * sizeof *words);
    for (uint32_t i = 0; i < results.count; i++)
        words[i] = (sh_word){.next = i + 1 < results.count ? &words[i + 1] : NULL,
                             .parts = unflatten(j, results.items[i], parts),
                             .text = "",
                             .flags = word->flags | WORD_UNKNOWN | WORD_PARTS};
    return words;
}
