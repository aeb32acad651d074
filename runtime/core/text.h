/* Small operations on pg_text. */
#ifndef PG_TEXT_H
#define PG_TEXT_H

#include <assert.h>
#include <string.h>

#include "policyguard.h"

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

/* An initialiser, from a string literal. */
#define TEXT(literal)                                                                              \
    { "" literal, sizeof(literal) - 1 }

/* These take ASCII alone, whatever the locale. */
static inline bool is_upper(char c) {
    return c >= 'A' && c <= 'Z';
}

static inline char to_lower(char c) {
    return is_upper(c) ? (char)(c - 'A' + 'a') : c;
}

static inline bool is_letter(char c) {
    return is_upper(c) || (c >= 'a' && c <= 'z');
}

static inline bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

static inline bool is_blank(char c) {
    return c == ' ' || c == '\t' || c == '\n';
}

/* NULL gives an empty text. */
static inline pg_text text_of(const char *string) {
    return string ? (pg_text){string, strlen(string)} : (pg_text){"", 0};
}

static inline pg_text text_slice(pg_text text, size_t from, size_t to) {
    assert(from <= to && to <= text.length);
    /* An empty text may be NULL, to which not even 0 can be added. */
    return (pg_text){from ? text.bytes + from : text.bytes, to - from};
}

static inline pg_text text_from(pg_text text, size_t from) {
    return text_slice(text, from, text.length);
}

static inline bool text_equals(pg_text a, pg_text b) {
    return a.length == b.length && (a.length == 0 || memcmp(a.bytes, b.bytes, a.length) == 0);
}

static inline bool text_begins(pg_text text, const char *prefix) {
    size_t length = strlen(prefix);
    return text.length >= length && memcmp(text.bytes, prefix, length) == 0;
}

static inline bool text_ends(pg_text text, pg_text suffix) {
    return text.length >= suffix.length &&
           text_equals(text_from(text, text.length - suffix.length), suffix);
}

/* NUL where there is no such byte. */
static inline char text_at(pg_text text, size_t index) {
    return index < text.length ? text.bytes[index] : '\0';
}

/* The offset of the byte at or after `from`, or else the text's length. */
static inline size_t text_find(pg_text text, size_t from, char byte) {
    const char *found =
        from < text.length ? memchr(text.bytes + from, byte, text.length - from) : NULL;
    return found ? (size_t)(found - text.bytes) : text.length;
}

/* The offset of the first of these bytes, or else the text's length. */
static inline size_t text_find_any(pg_text text, const char *bytes) {
    for (size_t at = 0; at < text.length; at++)
        for (const char *one = bytes; *one; one++)
            if (text.bytes[at] == *one)
                return at;
    return text.length;
}

/* The offset of the first `part`, which is not empty, or else the text's length. */
size_t text_search(pg_text text, pg_text part);

/* The offset just past the last slash, or else 0. */
static inline size_t text_name_offset(pg_text path) {
    while (path.length && path.bytes[path.length - 1] != '/')
        path.length--;
    return path.length;
}

#endif
