/* Regular expressions as grep, sed, awk and find write them, matched byte by byte. No match spans
 * lines. Back-references and look-around are not read. */
#ifndef PG_REGEX_H
#define PG_REGEX_H

#include "judge/disk/git_state.h"

typedef enum { REGEX_BASIC, REGEX_EMACS, REGEX_EXTENDED, REGEX_PERL, REGEX_FIXED } regex_syntax;

typedef struct {
    regex_syntax syntax;
    bool any_case, whole_words, whole_lines;
} regex_options;

typedef struct regex regex;

enum { REGEX_GROUPS = 10 };

/* The first is the whole match. */
typedef struct {
    uint32_t start[REGEX_GROUPS], end[REGEX_GROUPS];
} regex_match;

/* Each line of the pattern is an alternative. NULL if it cannot be read. */
const regex *pg_compile_regex(judge *j, value pattern, regex_options options);

/* The first match at or after `from`. Unknown for NULL, and once the expression has used up its
 * share of work. */
fact pg_find_regex(const regex *compiled, value text, uint32_t from, regex_match *match);

#endif
