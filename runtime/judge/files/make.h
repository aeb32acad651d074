/* A makefile, read as GNU make would, as far as its text and the disk tell.
 *
 *   make_parse.c  lines, to variables and rules      make_functions.c  $(subst ...) and its kin
 *   make_expand.c references                         make_run.c        goals, to recipes */
#ifndef PG_MAKE_H
#define PG_MAKE_H

#include "judge/files/files.h"

/* The attributes of a variable's binding. */
enum { MAKE_EXPANDED = 1, MAKE_FIXED = 2 /* by the command line or `override` */ };

typedef struct make_line {
    struct make_line *next;
    value text;
    code_file *file;
    uint32_t offset;
    bool is_aside; /* under a condition that is not known */
} make_line;

typedef struct {
    value prerequisites;
    make_line *recipe, *last;
    value assignment; /* in place of those, for its targets alone */
    bool is_aside;
} make_rule;

typedef struct rule_link {
    struct rule_link *next;
    make_rule *rule;
} rule_link;

typedef struct make_target {
    struct make_target *next; /* in its bucket, or among the patterns */
    value name;
    rule_link *rules, *last;
    bool is_phony, visited;
} make_target;

enum { TARGET_BUCKETS = 256 };

typedef struct {
    judge *j;
    const trie *variables;
    make_target **targets, *patterns;
    word_list exported;
    value first_target;
    code_file *file; /* with `offset`, what is being read */
    uint32_t offset;
    unsigned includes;
    bool is_partial;  /* something that may define variables was not read */
    bool takes_else;  /* given: which side of an unknown condition sets variables */
    bool met_unknown; /* such a condition */
} makefile;

/* make_parse.c */
void pg_make_parse(makefile *m, code_file *file);
bool pg_make_assign(makefile *m, value line,
                    unsigned attributes); /* false if it is no assignment */
void pg_make_set(makefile *m, value name, value text, unsigned attributes);
make_target *pg_make_target(makefile *m, value name, bool adds);

/* make_expand.c */
value pg_make_expand(makefile *m, value text);
value pg_make_variable(makefile *m, value name);
value pg_make_shell(makefile *m, value code);
uint32_t pg_make_find(value text, const char *bytes); /* outside brackets; else the length */
value pg_make_word(value *rest);                      /* takes the next one off; empty at the end */

/* make_functions.c. The stem is without text if the name does not fit. */
value pg_make_function(makefile *m, value name, value arguments);
value pg_make_stem(value pattern, value name);
value pg_make_substitute(judge *j, value pattern, value replacement, value words);

#endif
