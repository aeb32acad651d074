/* A JSON source file as a tree whose nodes know their place, and the checks that every kind of
 * source needs. A check that fails records an error at the node and returns false or NULL.
 * Any `const node *` argument may be NULL, for a value that is absent or already found wrong:
 * then nothing is reported, so one mistake gives one message and reading can go on.
 *
 * policyc has three forms of JSON, and each has a job that the others cannot do:
 *   - core/json.h's tokens are the guard's reader, which has no heap. They cannot hold decoded
 * text, so here they only feed this tree, and a policy is read as strictly as a call.
 *   - A node is for what a person wrote: its place serves diagnostics, and edits that keep the rest
 *     of a settings file. It is read-only, and lasts as long as the program.
 *   - jansson's json_t is for what programs write: reports, records, logs and transcripts. It can
 *     be built, compared, printed and freed line by line, but knows no places. */
#ifndef POLICYC_SOURCE_H
#define POLICYC_SOURCE_H

#include "base/memory.h"
#include "base/strings.h"
#include <stdbool.h>

typedef struct diagnostics diagnostics;

typedef struct {
    const char *path;
    const char *bytes; /* terminated, without a byte order mark */
    size_t length;
    diagnostics *diagnostics;
} source;

typedef enum {
    NODE_NULL,
    NODE_BOOLEAN,
    NODE_NUMBER,
    NODE_STRING,
    NODE_ARRAY,
    NODE_OBJECT
} node_kind;

typedef struct node {
    node_kind kind;
    const char *text; /* a string, unescaped; a number, true, false or null as written; else "" */
    const struct node *key;          /* of an object's member: a string */
    const struct node *first, *next; /* an array's items or an object's members, in order */
    size_t count;
    const source *source;
    size_t offset, length; /* with its quotes or brackets */
    unsigned line;
} node;

#define FOR_EACH(item, parent)                                                                     \
    for (const node *item = (parent) ? (parent)->first : NULL; item; item = item->next)

/* The root, or NULL after an error. A repeated key is an error that still gives a tree. */
const node *read_source(const char *path, diagnostics *found);
const node *parse_source(const char *path, const char *bytes, size_t length, diagnostics *found);

/* NULL if absent; never an error. */
const node *member(const node *object, const char *key);

/* The value, if it is of this kind. */
const node *expect(const node *value, node_kind kind);
const node *optional_member(const node *object, const char *key, node_kind kind);
const node *required_member(const node *object, const char *key, node_kind kind);

/* Whether it is an object that has no other keys. */
bool check_keys(const node *object, const char *const *allowed);

/* The index of a string among `choices`, or -1: `unknown WHAT "x"; did you mean "y"?`. */
int expect_choice(const node *value, const char *what, const char *const *choices);

bool expect_integer(const node *value, long least, long most, long *number);

/* Whether the object's "version" is 1. */
bool check_version(const node *object);

#endif
