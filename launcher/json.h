/* jansson's values in the launcher. Its work is short and bounded, so they come from base/'s pool
 * and are never freed: a string that one holds stays valid. */
#ifndef LAUNCH_JSON_H
#define LAUNCH_JSON_H

#include "base/strings.h"
#include <jansson.h>

/* For a loop over unbounded input. A value must be made and released under one setting. */
void free_json_values(bool freed);

/* A member by dotted path, as "network.block"; NULL if it is absent or of another kind. */
json_t *field(const json_t *object, const char *path);
const char *text_field(const json_t *object, const char *path);
strings list_field(const json_t *object, const char *path);
json_t *json_list(const char *const *words);

#endif
