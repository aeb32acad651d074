/* The words of policy files as lists that end with NULL, indexed by their constants. */
#ifndef POLICYC_WORDS_H
#define POLICYC_WORDS_H

#include "base/memory.h"

extern const char *const role_words[];
extern const char *const output_words[];
extern const char *const language_words[];
extern const char *const finding_words[];
extern const char *const style_words[];
extern const char *const builtin_words[];
extern const char *const repository_words[];
extern const char *const decision_words[];
extern const char *const audit_words[];

/* Indexed by the number of a pg_effect's bit. */
extern const char *const effect_words[];

/* The keys of the four lists of rules, by rule_kind. */
extern const char *const rule_list_words[];

/* The words of a text, which spaces separate. */
strings split_words(const char *text);

#endif
