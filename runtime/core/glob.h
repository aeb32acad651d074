/* Shell globs on plain text: *, ?, classes and backslash. A slash is an ordinary byte. */
#ifndef PG_GLOB_H
#define PG_GLOB_H

#include "policyguard.h"

/* With `fold`, the glob is in lower case and the text may be in any. */
bool pg_glob_matches(pg_text glob, pg_text text, bool fold);

/* Whether the text has a *, a ? or a closed [ ]. */
bool pg_is_glob(pg_text text);

/* Whether, at either end of a glob, the byte matches only itself. */
static inline bool is_plain(char c) {
    return c != '*' && c != '?' && c != '[' && c != ']' && c != '\\';
}

#endif
