/* Finds where a run of bytes that mean nothing to the shell ends, a block at a time. Each run ends
 * at a NUL too, and syntax.h says why the rest of that block can be read. */
#ifndef PG_RUNS_H
#define PG_RUNS_H

#include "core/block.h"
#include "policyguard.h"
#include "syntax/syntax.h"

/* What a byte does outside quotes: these, or the WORD_ flag that it sets. */
enum {
    BYTE_ENDS_WORD = 16, /* whatever follows it; a | in a regex does not */
    BYTE_EQUALS = 32,
    BYTE_OPENS = 64, /* quotes, an expansion, a parenthesis or a redirection */
    BYTE_BACKSLASH = 128,
    BYTE_WORD_FLAGS = WORD_GLOB | WORD_BRACE | WORD_TILDE | WORD_UNKNOWN,
    BYTE_NOT_PLAIN = 255 & ~BYTE_EQUALS
};

extern const uint8_t pg_byte_classes[256];

INLINE unsigned class_of(char byte) {
    return pg_byte_classes[(unsigned char)byte];
}

/* The first byte that is no letter, digit or + , - . / : or else the one after a block of those.
 * They are the bytes above * whose low five bits are 1 to 26. */
INLINE const char *ordinary_end(const char *at) {
    block bytes = load_block(at);
    block low = (block)((unsigned_block)bytes + 5) & 31;
    return at + first_mark(marked((bytes > '*') & (low > 5)) + 1);
}

/* The first byte that has one of the classes, which include BYTE_ENDS_WORD. */
INLINE const char *unquoted_end(const char *at, unsigned classes) {
    while (!(class_of(*(at = ordinary_end(at))) & classes))
        at++;
    return at;
}

INLINE block unknown_or_nul(block bytes) {
    return (block)((unsigned_block)bytes + 2 < 3);
}

/* The first quote, unknown byte or NUL; in double quotes, also the first \, ` or $. */
INLINE const char *quoted_end(const char *at, char quote) {
    for (;; at += BLOCK) {
        block bytes = load_block(at);
        block stops = (bytes == (signed char)quote) | unknown_or_nul(bytes);
        if (quote == '"')
            stops |= (bytes == '\\') | (bytes == '`') | (bytes == '$');
        if (marked(stops))
            return at + first_mark(marked(stops));
    }
}

INLINE const char *newline_or_nul(const char *at) {
    for (;; at += BLOCK) {
        block bytes = load_block(at);
        unsigned found = marked((bytes == '\n') | (bytes == 0));
        if (found)
            return at + first_mark(found);
    }
}

INLINE bool holds_unknown(pg_text text) {
    for (size_t at = 0; at < text.length; at += BLOCK) {
        unsigned found = marked((load_block(text.bytes + at) | 1) == (signed char)PG_UNKNOWN_TEXT);
        if (found)
            return at + first_mark(found) < text.length;
    }
    return false;
}

#endif
