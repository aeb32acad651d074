/* Comparing, cutting and building the texts that readers hand to the judge.
 *
 * Readers do not keep VALUE_UNKNOWN up to date as they cut and join: pg_settled works it out once,
 * for the few texts that are judged. */
#ifndef PG_READER_TEXT_H
#define PG_READER_TEXT_H

#include "reader.h"
#include <string.h>

#define NO_TEXT LITERAL("")
#define IS(text, word) same_text(text, LITERAL(word))

static inline value text_between(const char *start, const char *end) {
    return (value){start, (uint32_t)(end - start), 0};
}

static inline value text_from(value text, size_t offset) {
    return (value){text.text + offset, text.length - (uint32_t)offset, text.flags};
}

static inline bool same_text(value a, value b) {
    return a.length == b.length && memcmp(a.text, b.text, a.length) == 0;
}

static inline bool begins_with(value text, value prefix) {
    return text.length >= prefix.length && memcmp(text.text, prefix.text, prefix.length) == 0;
}

static inline bool has_byte(value text, char byte) {
    return memchr(text.text, byte, text.length) != NULL;
}

static inline bool is_blank(char byte) {
    return byte == ' ' || (byte >= '\t' && byte <= '\r');
}

static inline bool is_unknown(char byte) {
    return byte == PG_UNKNOWN_TEXT || byte == PG_UNKNOWN_NAME;
}

static inline bool begins_known(value text) {
    return text.length > 0 && !is_unknown(text.text[0]);
}

/* Starts as {.judge = j}, and grows in scratch. */
typedef struct {
    judge *judge;
    char *bytes;
    size_t length, capacity;
    unsigned flags; /* of all that was added */
} text_builder;

void pg_text_add(text_builder *builder, value text);

/* What was added, followed by a NUL. */
value pg_text_built(text_builder *builder);

/* A copy that is followed by a NUL, as the lexers need. */
value pg_text_terminated(judge *j, value text);

value pg_text_trimmed(value text);

/* Replaces a leading ~ or $HOME. */
value pg_text_expand_home(judge *j, value path);

value pg_settled(value text);

/* Judges a file that code names. A name that is decided at run time is passed over, unless it is
 * only read: its known end may still give a secret away. */
void pg_judge_named_file(judge *j, pg_role role, value path);

/* Past the slash that closes a regular expression of awk or JavaScript, or at the line's end. */
const char *pg_end_of_regex(const char *at);

/* Decodes the C-like escape whose backslash is at *cursor, and steps over it. One that means
 * nothing stands for the byte after the backslash. In grammar/backslash.re. */
char pg_lex_backslash(const char **cursor);

#endif
