/* A user's JSON settings file, edited as text: all that an edit does not touch keeps its bytes, and
 * what it adds follows the file's indentation and line ends. An edit voids all earlier nodes. */
#ifndef POLICYC_SETTINGS_H
#define POLICYC_SETTINGS_H

#include "compiler/diagnostics.h"
#include <jansson.h>

typedef struct {
    const char *path;
    bool has_comments; /* its host allows them */
    buffer text;       /* with any byte order mark and comments */
    const node *root;  /* an object */
    diagnostics found;
} settings;

/* A file that is missing or blank reads as {}. Says on stderr what is wrong with any other. */
bool read_settings(settings *file, const char *path, bool has_comments);

/* These take over `value`. `key` is NULL for a list. */
void add_item(settings *file, const node *container, const char *key, json_t *value);
void replace_item(settings *file, const node *item, json_t *value);

void remove_item(settings *file, const node *container, const node *item);

/* A new reference. */
json_t *value_of(const node *item);

/* JSON text in policyc's own memory. Takes over `value`. */
char *dump_json(json_t *value, size_t flags);

#endif
