/* Small operations on values. The loops are inline because words are a few bytes long. */
#ifndef PG_TEXT_H
#define PG_TEXT_H

#include "judge/bytes.h"
#include "judge/value.h"

typedef struct judge judge;

#define EMPTY_VALUE ((value){"", 0, 0})
#define NOT_FOUND UINT32_MAX
#define BEGINS_AS(v, literal)                                                                      \
    (sizeof(literal) <= BLOCK + 1                                                                  \
         ? same_as_constant((v).text, PADDED(literal), sizeof(literal) - 1)                        \
         : !memcmp((v).text, literal, sizeof(literal) - 1))
#define IS(v, literal) ((v).length == sizeof(literal) - 1 && BEGINS_AS(v, literal))
#define STARTS(v, literal) ((v).length >= sizeof(literal) - 1 && BEGINS_AS(v, literal))

static inline bool same_text(value a, value b) {
    return a.length == b.length && same_bytes(a.text, b.text, a.length);
}

static inline bool is_upper(char c) {
    return c >= 'A' && c <= 'Z';
}

static inline char to_lower(char c) {
    return is_upper(c) ? (char)(c + 32) : c;
}

static inline bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

static inline bool is_name_byte(char c) {
    return ((c | 32) >= 'a' && (c | 32) <= 'z') || is_digit(c) || c == '_';
}

static inline bool is_blank(char c) {
    return c == ' ' || c == '\t' || c == '\n';
}

/* In a glob, it matches only itself. */
static inline bool is_plain(char c) {
    return c > ']' || (c != '*' && c != '?' && c < '[');
}

static inline bool is_unknown_byte(char c) {
    return (unsigned char)c >= (unsigned char)PG_UNKNOWN_NAME;
}

/* NUL where there is no such byte. */
static inline char byte_at(value v, uint32_t index) {
    return index < v.length ? v.text[index] : '\0';
}

static inline char last_byte(value v) {
    return byte_at(v, v.length - 1);
}

/* The length, where the byte is absent. */
uint32_t pg_find_byte(const char *text, uint32_t length, uint32_t from, char byte);

static inline uint32_t find_byte(value v, uint32_t from, char byte) {
    return pg_find_byte(v.text, v.length, from, byte);
}

static inline bool has_byte(value v, char byte) {
    return find_byte(v, 0, byte) < v.length;
}

static inline value slice(value v, uint32_t from, uint32_t to) {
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

INLINE void begin_text(builder *empty, value piece) {
    empty->value = with_flags(piece, empty->value.flags & ~VALUE_SETUP);
    empty->capacity = 0;
}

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
uint32_t pg_search(value text, value needle, uint32_t from);

/* pg_lower, without a call for a short text that has no capitals. */
INLINE value to_lower_text(judge *j, value text) {
    unsigned capitals = marked(capitals_of(load_block(text.text))) | 1u << BLOCK;
    return first_mark(capitals) < text.length ? pg_lower(j, text) : text;
}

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

/* Whether the text has a *, a ? or a closed [ ]. */
bool pg_has_wildcard(value text);

/* With `fold`, the glob is in lower case and the text may be in any. */
bool pg_glob(value glob, value text, bool fold);

#endif
