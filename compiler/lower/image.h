/* A policy in the layout of tables/tables.h, between lowering and emitting. */
#ifndef POLICYC_IMAGE_H
#define POLICYC_IMAGE_H

#include "compiler/policy.h"

/* What a field's number means, and so how it is shown. */
typedef enum {
    FIELD_NUMBER,
    FIELD_BITS,
    FIELD_NAME,
    FIELD_RULE,
    FIELD_ROLE,
    FIELD_OUTPUT,
    FIELD_LANGUAGE,
    FIELD_BUILTIN,
    FIELD_TERM,
    FIELD_DECISION,
    FIELD_SPACE,
    FIELD_TEXT
} field_kind;

typedef struct {
    const char *name; /* NULL if the row is a plain number */
    size_t offset, size;
    field_kind kind;
} field;

typedef struct {
    const char *name, *type;
    size_t row_size;
    const field *fields; /* to one of size 0 */
} table_layout;

extern const table_layout table_layouts[TABLE_COUNT];

/* The numbers of a pg_policy. */
extern const field head_fields[];

uint64_t field_value(const void *row, const field *part);

typedef struct {
    buffer rows;
    strings notes; /* one a row, or NULL: where it came from. A table of text has none. */
} table;

typedef struct {
    pg_key key;
    const char *name, *note;
} pending_key;

typedef struct {
    const policy *model;
    pg_policy head; /* but for its pointers */
    table tables[TABLE_COUNT];
    VECTOR(pending_key) keys;
    map stored; /* strings and lists, to their places */
} image;

/* image.c. Each returns the place of what it stored, or of an equal that was stored before. */
image *new_image(const policy *model);
pg_name store_name(image *out, const char *text);
uint32_t store_prose(image *out, const char *text);
uint32_t store_list(image *out, pg_table_id id, const void *rows, size_t count);
#define STORE_LIST(out, id, vector) store_list(out, id, (vector).items, (vector).count)

uint32_t add_row(image *out, pg_table_id id, const void *row, const char *note);
void add_key(image *out, pg_key_kind kind, uint32_t owner, const char *name, uint32_t target,
             const char *note);

/* The parts of lower_policy. */
uint32_t lower_condition(image *out, const condition *when);
uint32_t lower_settings(image *out, const settings *list);
void lower_commands(image *out);
void lower_libraries(image *out);
void lower_lists(image *out);
void lower_paths(image *out);
bool place_keys(image *out);

/* NULL, after complaining, if the policy is too large for the layout. */
image *lower_policy(const policy *model);

#endif
