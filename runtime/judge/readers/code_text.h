/* What the readers share in handling the text of code.
 *
 * They do not keep VALUE_UNKNOWN up to date as they cut and join: pg_as_value works it out once,
 * for the few texts that are judged. */
#ifndef PG_CODE_TEXT_H
#define PG_CODE_TEXT_H

#include "judge/readers/reader.h"
#include "judge/text.h"
#include <assert.h>
#include <string.h>

static inline value text_between(const char *start, const char *end) {
    assert(start <= end);
    return (value){start, (uint32_t)(end - start), 0};
}

static inline bool begins_known(value text) {
    return text.length > 0 && !is_unknown_byte(text.text[0]);
}

/* The text as the judge takes it: with VALUE_UNKNOWN, and without the readers' own flags. */
value pg_as_value(value text);

/* Replaces a leading ~ or $HOME. */
value pg_with_home(judge *j, value path);

/* Judges a file that code names. A name that is decided at run time is passed over, unless it is
 * only read: its known end may still give a secret away. */
void pg_judge_named_file(judge *j, pg_role role, value path);

/* Past the slash that closes a regular expression of awk or JavaScript, or at the line's end. */
const char *pg_end_of_regex(const char *at);

/* Decodes the C-like escape whose backslash is at *cursor, and steps over it. One that means
 * nothing stands for the byte after the backslash. In grammar/backslash.re. */
char pg_lex_backslash(const char **cursor);

#endif
