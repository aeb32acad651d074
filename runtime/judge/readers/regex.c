/* Compiles a regular expression to a tree, and matches it by backtracking within a budget. */
#include "judge/readers/regex.h"

#include <ctype.h>

enum { MAX_PATTERN = 4096, MAX_GROUP_DEPTH = 16, MAX_MATCH_DEPTH = 400, MAX_WORK = 40000000 };

typedef enum {
    ONE_OF,
    GROUP,
    LINE_START,
    LINE_END,
    WORD_EDGE,
    NO_WORD_EDGE,
    NO_WORD_BEFORE,
    NO_WORD_AFTER
} piece_kind;

typedef struct piece {
    piece_kind kind;
    uint32_t least, most, number;
    struct piece *next;
    struct branch *branches;
    uint8_t bytes[32];
} piece;

typedef struct branch {
    struct branch *next;
    piece *first;
} branch;

struct regex {
    piece *first;
    long *work;
    bool openers[256]; /* the bytes that a match can begin with */
};

typedef struct {
    judge *j;
    value text;
    regex_options options;
    uint32_t at, groups, depth;
    bool failed;
} compiler;

static bool has(const uint8_t *bytes, char c) {
    return bytes[(uint8_t)c / 8] >> (uint8_t)c % 8 & 1;
}

static void add(uint8_t *bytes, int c) {
    bytes[(uint8_t)c / 8] |= (uint8_t)(1 << (uint8_t)c % 8);
}

static piece *new_piece(compiler *c, piece_kind kind) {
    piece *made = take(c->j, sizeof *made);
    *made = (piece){.kind = kind, .least = 1, .most = 1, .number = REGEX_GROUPS};
    return made;
}

static bool accept(compiler *c, value text) {
    bool is_there = begins_with(after(c->text, c->at), text);
    c->at += is_there ? text.length : 0;
    return is_there;
}

/* Takes an operator, which has a backslash before it in the older syntaxes. */
static bool accept_operator(compiler *c, char sign) {
    regex_syntax syntax = c->options.syntax;
    bool bare = syntax >= REGEX_EXTENDED || sign == '*' ||
                (syntax == REGEX_EMACS && (sign == '+' || sign == '?'));
    return syntax != REGEX_FIXED && accept(c, (value){(char[]){'\\', sign} + bare, 2u - bare, 0});
}

static bool ends_branch(compiler *c) {
    uint32_t at = c->at;
    bool ends = at == c->text.length || c->text.text[at] == '\n' || accept_operator(c, '|') ||
                (c->depth && accept_operator(c, ')'));
    c->at = at;
    return ends;
}

static int is_word(int c) {
    return is_name_byte((char)c);
}

static void add_class(piece *set, int (*belongs)(int), bool negated) {
    for (int c = 0; c < 256; c++)
        if ((c < 128 && belongs(c)) != negated)
            add(set->bytes, c);
}

static bool add_shorthand(const compiler *c, piece *set, char letter) {
    char lower = to_lower(letter);
    if (lower != 'w' && lower != 's' && (lower != 'd' || c->options.syntax != REGEX_PERL))
        return false;
    add_class(set, lower == 'w' ? is_word : lower == 's' ? isspace : isdigit, letter != lower);
    return true;
}

static bool add_named_class(compiler *c, piece *set) {
    static const struct {
        char name[11];
        int (*belongs)(int);
    } classes[] = {{"[:alpha:]", isalpha}, {"[:digit:]", isdigit}, {"[:alnum:]", isalnum},
                   {"[:upper:]", isupper}, {"[:lower:]", islower}, {"[:space:]", isspace},
                   {"[:blank:]", isblank}, {"[:punct:]", ispunct}, {"[:print:]", isprint},
                   {"[:graph:]", isgraph}, {"[:cntrl:]", iscntrl}, {"[:xdigit:]", isxdigit}};
    for (size_t i = 0; i < sizeof classes / sizeof *classes; i++) {
        if (accept(c, as_value(text_of(classes[i].name)))) {
            add_class(set, classes[i].belongs, false);
            return true;
        }
    }
    return false;
}

static char next_byte(compiler *c) {
    c->failed |= c->at == c->text.length;
    return c->failed ? '\0' : c->text.text[c->at++];
}

static void add_escape(compiler *c, piece *set) {
    char letter = next_byte(c);
    if (add_shorthand(c, set, letter))
        return;
    c->failed |= letter != 't' && (is_letter(letter) || is_digit(letter));
    add(set->bytes, letter == 't' ? '\t' : letter);
}

static void read_bracket(compiler *c, piece *set) {
    do {
        if (add_named_class(c, set))
            continue;
        if (c->options.syntax == REGEX_PERL && accept(c, LITERAL("\\"))) {
            add_escape(c, set);
            continue;
        }
        int low = (uint8_t)next_byte(c), high = low;
        if (byte_at(c->text, c->at + 1) != ']' && accept(c, LITERAL("-")))
            high = (uint8_t)next_byte(c);
        while (low <= high)
            add(set->bytes, low++);
    } while (!c->failed && !accept(c, LITERAL("]")));
}

static piece *read_set(compiler *c) {
    piece *set = new_piece(c, ONE_OF);
    char first = next_byte(c);
    bool is_special = c->options.syntax != REGEX_FIXED, negated = is_special && first == '.';
    if (is_special && first == '[') {
        negated = accept(c, LITERAL("^"));
        read_bracket(c, set);
    } else if (is_special && first == '\\') {
        add_escape(c, set);
    } else if (!negated) {
        add(set->bytes, first);
    }
    for (char letter = 'a'; c->options.any_case && letter <= 'z'; letter++) {
        if (has(set->bytes, letter) || has(set->bytes, (char)(letter - 'a' + 'A'))) {
            add(set->bytes, letter);
            add(set->bytes, letter - 'a' + 'A');
        }
    }
    for (size_t i = 0; negated && i < sizeof set->bytes; i++)
        set->bytes[i] ^= UINT8_MAX;
    set->bytes['\n' / 8] &= (uint8_t) ~(1 << '\n' % 8);
    return set;
}

static piece *read_group(compiler *c, uint32_t number);

static piece *read_atom(compiler *c, bool is_first) {
    bool is_modern = c->options.syntax >= REGEX_EXTENDED;
    if (c->options.syntax == REGEX_FIXED)
        return read_set(c);
    if (accept_operator(c, '(')) {
        bool is_numbered = !accept(c, LITERAL("?:"));
        c->failed |= byte_at(c->text, c->at) == '?' || ++c->depth > MAX_GROUP_DEPTH;
        piece *group = read_group(c, is_numbered ? ++c->groups : REGEX_GROUPS);
        c->failed |= !accept_operator(c, ')');
        c->depth--;
        return group;
    }
    if ((is_first || is_modern) && accept(c, LITERAL("^")))
        return new_piece(c, LINE_START);
    if (accept(c, LITERAL("$"))) {
        if (is_modern || ends_branch(c))
            return new_piece(c, LINE_END);
        c->at--;
    }
    if (accept(c, LITERAL("\\b")) || accept(c, LITERAL("\\<")) || accept(c, LITERAL("\\>")))
        return new_piece(c, WORD_EDGE);
    return accept(c, LITERAL("\\B")) ? new_piece(c, NO_WORD_EDGE) : read_set(c);
}

static uint32_t read_count(compiler *c, uint32_t otherwise) {
    uint32_t start = c->at;
    while (is_digit(byte_at(c->text, c->at)))
        c->at++;
    return c->at > start ? pg_number(slice(c->text, start, c->at)) : otherwise;
}

static bool read_repetition(compiler *c, piece *one) {
    if (accept_operator(c, '*') || accept_operator(c, '+')) {
        one->least = c->text.text[c->at - 1] == '+';
        one->most = UINT32_MAX;
    } else if (accept_operator(c, '?')) {
        one->least = 0;
    } else {
        uint32_t at = c->at;
        if (!accept_operator(c, '{'))
            return false;
        uint32_t least = read_count(c, 0);
        uint32_t most = accept(c, LITERAL(",")) ? read_count(c, UINT32_MAX) : least;
        if (!accept_operator(c, '}')) {
            c->at = at;
            return false;
        }
        one->least = least;
        one->most = most;
    }
    return true;
}

static piece *read_branch(compiler *c) {
    piece *first = NULL, **last = &first;
    while (!c->failed && !ends_branch(c)) {
        piece *one = *last = read_atom(c, !first);
        last = &one->next;
        if (one->kind > GROUP || !read_repetition(c, one))
            continue;
        /* Taken greedily, a lazy repetition matches the same lines. */
        if (c->options.syntax == REGEX_PERL)
            accept(c, LITERAL("?"));
        c->failed |= read_repetition(c, one);
    }
    return first;
}

static piece *read_group(compiler *c, uint32_t number) {
    piece *group = new_piece(c, GROUP);
    group->number = number;
    branch **last = &group->branches;
    do {
        *last = take(c->j, sizeof **last);
        **last = (branch){NULL, read_branch(c)};
        last = &(*last)->next;
    } while (!c->failed && (accept_operator(c, '|') || accept(c, LITERAL("\n"))));
    return group;
}

/* Returns whether the pieces can match without taking a byte. */
static bool add_openers(const piece *one, uint8_t *openers) {
    for (; one; one = one->next) {
        bool may_be_empty = one->kind > GROUP || one->least == 0;
        for (size_t i = 0; i < sizeof one->bytes; i++)
            openers[i] |= one->bytes[i];
        for (const branch *way = one->branches; way; way = way->next)
            may_be_empty |= add_openers(way->first, openers);
        if (!may_be_empty)
            return false;
    }
    return true;
}

const regex *pg_compile_regex(judge *j, value pattern, regex_options options) {
    if ((pattern.flags & VALUE_UNKNOWN) || pattern.length > MAX_PATTERN)
        return NULL;
    compiler c = {.j = j, .text = pattern, .options = options};
    if (options.syntax == REGEX_PERL && accept(&c, LITERAL("(?i)")))
        c.options.any_case = true;
    regex *made = take(j, sizeof *made);
    *made = (regex){.first = read_group(&c, 0), .work = take(j, sizeof *made->work)};
    *made->work = MAX_WORK;
    if (options.whole_lines || options.whole_words) {
        piece *whole = made->first;
        made->first = new_piece(&c, options.whole_lines ? LINE_START : NO_WORD_BEFORE);
        made->first->next = whole;
        whole->next = new_piece(&c, options.whole_lines ? LINE_END : NO_WORD_AFTER);
    }
    uint8_t openers[sizeof made->first->bytes] = {0};
    bool may_be_empty = add_openers(made->first, openers);
    for (size_t byte = 0; byte < COUNT_OF(made->openers); byte++)
        made->openers[byte] = may_be_empty || has(openers, (char)byte);
    return c.failed ? NULL : made;
}

typedef struct {
    value text;
    regex_match *match;
    long *work;
    uint32_t depth;
} matcher;

/* A round of a group that is under way. */
typedef struct round {
    const struct round *outer;
    const piece *group;
    uint32_t count, start;
} group_round;

static bool holds_at(value text, piece_kind kind, uint32_t at) {
    bool before = at && is_name_byte(text.text[at - 1]), next = is_name_byte(byte_at(text, at));
    if (kind == LINE_START)
        return at == 0 || text.text[at - 1] == '\n';
    if (kind == LINE_END)
        return at == text.length || text.text[at] == '\n';
    if (kind == NO_WORD_BEFORE || kind == NO_WORD_AFTER)
        return kind == NO_WORD_BEFORE ? !before : !next;
    return (before != next) == (kind == WORD_EDGE);
}

static bool match_from(matcher *m, const piece *one, uint32_t at, const group_round *within);

static bool match_group(matcher *m, group_round next, bool may_repeat) {
    const piece *group = next.group;
    for (const branch *way = group->branches; way && may_repeat && next.count < group->most;
         way = way->next)
        if (match_from(m, way->first, next.start, &next))
            return true;
    return (next.count >= group->least || !may_repeat) &&
           match_from(m, group->next, next.start, next.outer);
}

static bool end_round(matcher *m, uint32_t at, const group_round *done) {
    uint32_t number = done->group->number;
    if (!match_group(m, (group_round){done->outer, done->group, done->count + 1, at},
                     at > done->start))
        return false;
    if (number < REGEX_GROUPS && m->match->end[number] == 0) {
        m->match->start[number] = done->start;
        m->match->end[number] = at;
    }
    return true;
}

static bool match_pieces(matcher *m, const piece *one, uint32_t at, const group_round *within) {
    for (; one; one = one->next) {
        if (one->kind == GROUP)
            return match_group(m, (group_round){within, one, 0, at}, true);
        if (one->kind != ONE_OF) {
            if (!holds_at(m->text, one->kind, at))
                return false;
            continue;
        }
        uint32_t count = 0;
        while (count < one->most && at + count < m->text.length &&
               has(one->bytes, m->text.text[at + count]))
            count++;
        *m->work -= count;
        for (; count > one->least; count--)
            if (match_from(m, one->next, at + count, within))
                return true;
        if (count < one->least)
            return false;
        at += count;
    }
    return !within || end_round(m, at, within);
}

static bool match_from(matcher *m, const piece *one, uint32_t at, const group_round *within) {
    if (m->depth == MAX_MATCH_DEPTH)
        *m->work = 0;
    if (--*m->work < 0)
        return false;
    m->depth++;
    bool matches = match_pieces(m, one, at, within);
    m->depth--;
    return matches;
}

fact pg_find_regex(const regex *compiled, value text, uint32_t from, regex_match *match) {
    regex_match unused;
    if (!compiled)
        return FACT_UNKNOWN;
    matcher m = {text, match ? match : &unused, compiled->work, 0};
    *m.match = (regex_match){{0}, {0}};
    for (uint32_t at = from; at <= text.length && *m.work >= 0; at++) {
        while (at < text.length && !compiled->openers[(uint8_t)text.text[at]])
            at++;
        if (match_from(&m, compiled->first, at, NULL) && *m.work >= 0)
            return FACT_YES;
    }
    return *m.work < 0 ? FACT_UNKNOWN : FACT_NO;
}
