/* Makes any bytes safe to write into a JSON string, to a terminal or into a shell's command.
 *
 * Each routine escapes as much of `*text` as fits in `out`, in whole characters, advances `*text`
 * past it, and returns the bytes written. It writes no quotes and no terminator. A capacity of
 * PG_ESCAPED_SIZE(length) takes all of a text, and PG_ESCAPED_SIZE(1) always takes some. */
#ifndef PG_ESCAPE_H
#define PG_ESCAPE_H

#include "policyguard.h"

#define PG_ESCAPED_SIZE(length) (6 * (size_t)(length) + 4)

typedef size_t pg_escaper(pg_text *text, char *out, size_t capacity);

/* A byte that is not UTF-8 becomes U+FFFD, so the result is always valid JSON. */
size_t pg_escape_json(pg_text *text, char *out, size_t capacity);

/* The result is one line that shows all that it holds. Controls, bytes that are not UTF-8, and
 * characters that are invisible or reorder text become \n, \t, \r, \xNN, \uNNNN or \UNNNNNNNN. */
size_t pg_escape_terminal(pg_text *text, char *out, size_t capacity);

/* For between single quotes, which a word needs unless pg_is_shell_word. A $ is parted from what
 * follows it, because some hosts expand $NAME in their settings before any shell sees it. */
size_t pg_escape_shell(pg_text *text, char *out, size_t capacity);
bool pg_is_shell_word(const char *word);

#endif
