/* The commands of a sed script that reach beyond its own input and output. */
#ifndef PG_SED_H
#define PG_SED_H

#include "judge/readers/code_text.h"

typedef enum {
    SED_END,        /* of the script, or of what sed would accept */
    SED_SUBSTITUTE, /* s: the cursor is at its delimiter */
    SED_TRANSLATE,  /* y: likewise */
    SED_ADDRESS,    /* /regex/ or \cregexc: likewise */
    SED_READ,       /* r, R: the argument is the rest of the line */
    SED_WRITE,      /* w, W: likewise */
    SED_EXECUTE     /* e: likewise */
} sed_command;

/* Skips all other commands. In grammar/sed.re. */
sed_command pg_lex_sed(const char **cursor, value *argument);

/* Reads the flags of an s command, up to a w. True if the result is run as a command. */
bool pg_lex_sed_flags(const char **cursor);

/* Steps over one element of a regular expression: a byte, an escape or a bracket expression. */
const char *pg_lex_regex_element(const char *cursor);

#endif
