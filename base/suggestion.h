/* The nearest known name, for a message about an unknown one. */
#ifndef BASE_SUGGESTION_H
#define BASE_SUGGESTION_H

/* `; did you mean "NEAREST"?`, or "" if no choice is near. The choices end with NULL. */
const char *did_you_mean(const char *word, const char *const *choices);

#endif
