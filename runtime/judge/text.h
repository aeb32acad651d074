/* Small operations on values. */
#ifndef PG_JUDGE_TEXT_H
#define PG_JUDGE_TEXT_H

#include "core/glob.h"
#include "core/text.h"
#include "judge/value.h"

typedef struct judge judge;

#define EMPTY_VALUE ((value){"", 0, 0})
#define NOT_FOUND UINT32_MAX
#define IS(v, literal) same_text(v, LITERAL(literal))
#define STARTS(v, literal) begins_with(v, LITERAL(literal))

static inline uint32_t smaller(uint32_t a, uint32_t b) {
    return a < b ? a : b;
}

static inline pg_text as_text(value v) {
    return (pg_text){v.text, v.length};
}

/* For a text that holds nothing unknown. */
static inline value as_value(pg_text text) {
    assert(text.length <= UINT32_MAX);
    return (value){text.length ? text.bytes : "", (uint32_t)text.length, 0};
}

static inline bool same_text(value a, value b) {
    return text_equals(as_text(a), as_text(b));
}

static inline bool begins_with(value text, value start) {
    return text.length >= start.length && same_text((value){text.text, start.length, 0}, start);
}

static inline bool is_name_byte(char c) {
    return is_letter(c) || is_digit(c) || c == '_';
}

static inline bool is_unknown_byte(char c) {
    return (unsigned char)c >= (unsigned char)PG_UNKNOWN_NAME;
}

/* NUL where there is no such byte. */
static inline char byte_at(value v, uint32_t index) {
    return text_at(as_text(v), index);
}

static inline char last_byte(value v) {
    return byte_at(v, v.length - 1);
}

/* The length, where the byte is absent. */
static inline uint32_t find_byte(value v, uint32_t from, char byte) {
    return (uint32_t)text_find(as_text(v), from, byte);
}

static inline bool has_byte(value v, char byte) {
    return find_byte(v, 0, byte) < v.length;
}

static inline value slice(value v, uint32_t from, uint32_t to) {
    assert(from <= to && to <= v.length);
    value part = {v.text + from, to - from, v.flags};
    if (v.flags & VALUE_UNKNOWN)
        part.flags = (v.flags & ~VALUE_UNKNOWN) | pg_value(part.text, part.length).flags;
    return part;
}

static inline value after(value v, uint32_t from) {
    return slice(v, from, v.length);
}

static inline value with_flags(value v, uint32_t flags) {
    v.flags |= flags;
    return v;
}

static inline value unknown_like(value v) {
    return with_flags(UNKNOWN_VALUE, v.flags & TAINTS);
}

static inline bool is_plain_unknown(value text) {
    return text.length == 1 && text.text[0] == PG_UNKNOWN_TEXT;
}

/* Text that grows. Zeroed, it is empty; its first piece is not copied. */
typedef struct {
    value value;
    char *room;
    uint32_t capacity;
} builder;

/* A list that grows. Zeroed, it is empty. */
typedef struct {
    value *items;
    uint32_t count, capacity;
} word_list;

void pg_append(judge *j, builder *text, value piece);
void pg_push(judge *j, word_list *list, value item);
value pg_join(judge *j, const value *items, uint32_t count, value separator);
value pg_concat(judge *j, value a, value b);
value pg_path_below(judge *j, value folder, value name); /* terminated */
value pg_terminated(judge *j, value text);
value pg_lower(judge *j, value text);
value pg_replace(judge *j, value text, value old, value replacement);
value pg_basename(value path);
value pg_dirname(value path);
bool pg_looks_like_file(value path); /* its name has a dot */
value pg_trim(value text);
value pg_next_field(value *rest, char end); /* takes it off `rest`, with the byte that ends it */
uint32_t pg_search(value text, value needle, uint32_t from);

/* Whether the word is in a list of words that each end with a space. */
bool pg_is_among(value word, value list);
#define IS_AMONG(word, list) pg_is_among(word, LITERAL(list))

/* The length of the variable name that begins the text. */
uint32_t pg_name_length(value text);

/* NOT_FOUND unless the text is one to nine digits. */
uint32_t pg_number(value text);
value pg_decimal(judge *j, long number, uint32_t width);

/* Whether expanding the text once more could run a command. */
static inline bool pg_may_substitute(value text) {
    return has_byte(text, '`') || pg_search(text, LITERAL("$("), 0) != NOT_FOUND;
}

static inline bool pg_has_wildcard(value text) {
    return pg_is_glob(as_text(text));
}

static inline bool pg_glob(value glob, value text, bool fold) {
    return pg_glob_matches(as_text(glob), as_text(text), fold);
}

#endif
