/* The nearest known name, for a message about an unknown one. */
#ifndef BASE_SUGGESTION_H
#define BASE_SUGGESTION_H

#include <stdbool.h>

/* `; did you mean "NEAREST"?`, or "" if no choice is near. The choices end with NULL. */
const char *did_you_mean(const char *word, const char *const *choices);

/* Whether one letter that is added, dropped, changed or swapped makes it a choice. */
bool is_one_slip_from(const char *word, const char *const *choices);

#endif
