/* The checks of each kind of input. Every key is on an allowlist, since many of Nono's keys run
 * code outside the sandbox or widen it. As in source.h, any node may be NULL. */
#ifndef POLICYC_LAUNCH_INPUTS_H
#define POLICYC_LAUNCH_INPUTS_H

#include "compiler/diagnostics.h"

/* `name` is the file's, without .json. */
void check_core(const node *root, const char *name);
void check_provider(const node *root, const char *name);
void check_broker(const node *root, const char *name);
void check_registry(const node *root, const char *name);
void check_agent(const node *root, const char *name);
void check_launch_config(const node *root, const char *name);

bool spelled_with(const char *text, const char *characters);
#define LOWER_CASE_AND_DIGITS "abcdefghijklmnopqrstuvwxyz0123456789"

/* A member that is an object with no other keys; else NULL. */
const node *section(const node *object, const char *key, bool required, const char *const *keys);

/* A member that is a list of strings; else NULL. */
const node *string_list(const node *object, const char *key, bool required);

bool lists(const node *list, const char *word);
void require_listed(const node *list, const char *word, const char *why);

/* Requires a member with exactly this value, a string or a boolean. */
void require_value(const node *object, const char *key, const char *value, const char *why);

/* A path that Nono will take literally, once the launcher has replaced one of `starts`. */
void check_path(const node *path, const char *const *starts, bool pattern);

void check_meta(const node *root);

/* The names and values of "set_vars". */
void check_variables(const node *variables, const char *const *reserved);

#endif
