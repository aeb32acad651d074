/* Checks globs and puts them in the form that the tables store. */
#ifndef POLICYC_GLOBS_H
#define POLICYC_GLOBS_H

#include "compiler/policy.h"

/* Whether the tables can hold `text` as a name. Errors are reported at `place`. */
bool check_name(const node *place, const char *text);

/* In lower case and without needless escapes, so that equal globs are equal text. After an error
 * the result is still a string. */
const char *check_glob(const node *place, const char *text);

/* The one text that a glob matches, or NULL if it has a wildcard. */
const char *glob_literal(const char *glob, size_t length);

bool check_path_glob(const node *value, path_glob *path);

#endif
