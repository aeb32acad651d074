/* Where the present command comes from, when that is a file that the call runs, and what that
 * means for the rules that it matches. */
#ifndef PG_ORIGIN_H
#define PG_ORIGIN_H

#include "judge/text.h"

/* Read once for a call. */
typedef struct code_file {
    struct code_file *next;
    value path; /* resolved */
    value text; /* terminated, and without NUL */
    bool asked_git, is_committed;
    uint32_t counted, newlines; /* so many lie before that offset */
} code_file;

/* One run of a file, or of a task or function in it. */
typedef struct origin {
    struct origin *outer;
    code_file *file;
    value task;       /* "npm run build"; empty if the file itself is run */
    value key;        /* what it was run with, by which recursion is noticed; may be empty */
    uint32_t offset;  /* of the present command; NOT_FOUND if that lies in another file */
    uint32_t nested;  /* the surroundings' `nested` at which words have the file's offsets */
    bool is_brief;    /* the task's name says enough, unless the chain ends here */
    bool is_indented; /* only its layout tells its main path */
    bool objected;    /* it is committed, and a rule matched somewhere in it */
} origin;

typedef struct {
    code_file *loaded;
    uint32_t count;
    long steps_spent;
} code_files;

/* Whether a rule that matches now stands. In a committed file it may be put off instead, for the
 * walk of the main path. */
bool pg_stands_in_file(judge *j, uint32_t rule);
bool pg_is_new_code(judge *j); /* the present file is not as it was committed */

uint32_t pg_origin_line(const origin *at);
const char *pg_origin_chain(judge *j); /* "npm run fresh -> scripts/db.sh:12"; it is kept */

#endif
