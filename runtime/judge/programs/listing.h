/* What a search would print. The text of a call gives only stand-ins for it, such as *.pyc, and
 * each carries a mark in its flags. The search is recorded under that mark, and is run on the real
 * disk only when a verdict depends on its files. */
#ifndef PG_LISTING_H
#define PG_LISTING_H

#include "judge/disk/tree.h"
#include "judge/programs/program.h"
#include "judge/readers/regex.h"

typedef struct listed_file {
    struct listed_file *next;
    value spelled;
    pg_file_kind kind;
    bool is_doubtful; /* it is saved, but no rule is held against it */
} listed_file;

typedef struct listing {
    struct listing *older;
    uint32_t mark;
    value stand_ins;      /* one a line */
    value folder;         /* where the search runs */
    const sh_word *typed; /* its command's words in the call's own text, or NULL */

    void (*evaluate)(judge *j, struct listing *self);
    const void *search;
    value input; /* the stand-ins of another listing, if this one filters it */

    bool is_evaluated, is_incomplete;
    listed_file *files;
    uint32_t count;
    value judged; /* tells the last effect on it from any other */
} listing;

/* listing.c. Returns the mark, which is 0 where there is no disk to look at. */
uint32_t pg_note_listing(judge *j, listing made);
bool pg_add_listed(judge *j, listing *to, listed_file file); /* false once it is full */

/* Visits the files that `text` stands for, by the listings from `newest` back. False if there are
 * none such, or they are not known in full. */
typedef void listed_visitor(judge *j, const listed_file *file, void *context);
bool pg_each_listed(judge *j, listing *newest, value text, listed_visitor *visit, void *context);

/* find_tests.c */
typedef struct {
    const value *words; /* all of find's */
    uint32_t count;
    word_list starts;
    uint32_t expression; /* where it begins */
    uint32_t action;     /* the word whose files are wanted; `count` for the implied -print */
} find_search;

void pg_evaluate_find(judge *j, listing *self);

/* grep.c */
typedef struct grep_search {
    word_list patterns, operands;
    word_list included, excluded, excluded_folders, types;
    regex_options syntax;
    uint32_t before, after, most_depth;
    bool is_ripgrep, has_pattern_file;
    bool inverts, only_matching, lists_files, lists_others, lists_all, is_silent, rewrites;
    bool numbers, shows_names, hides_names;
    bool recurses, follows_links, skips_hidden, skips_ignored, skips_binary;
} grep_search;

/* NULL if the program is no grep. */
const grep_search *pg_read_grep(judge *j, const invocation *run);
void pg_add_search_glob(judge *j, grep_search *search, value glob); /* ! excludes */
const regex *pg_grep_regex(judge *j, const grep_search *search);
fact pg_grep_takes(judge *j, const grep_search *search, const tree_file *file); /* by its name */
bool pg_grep_ignores(judge *j, const grep_search *search, const tree_file *file);

/* `printed`, with the mark of the run's own listing if it is a grep that lists files or filters a
 * listing. */
value pg_mark_grep_output(judge *j, const invocation *run, value printed);

#endif
