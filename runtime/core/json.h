/* The one JSON reader: strict RFC 8259, no heap, linear time.
 *
 * A leading BOM is skipped. Invalid UTF-8 and repeated keys are errors. \u0000 and half a surrogate
 * pair are valid JSON but not text, so they parse, and pg_json_is_text tells whoever cares.
 *
 * A value is a pointer to its token. Functions that look for or test a value accept NULL. */
#ifndef PG_JSON_H
#define PG_JSON_H

#define JSMN_PARENT_LINKS
#ifndef JSMN_STATIC
#define JSMN_HEADER
#endif
#include <jsmn.h>

#include "policyguard.h"

#define PG_JSON_MAX_DEPTH 512
#define PG_JSON_MAX_LENGTH ((size_t)1 << 30)

/* Tokens enough for any valid text of this length. */
#define PG_JSON_TOKENS(length) ((length) / 2 + 2)

typedef jsmntok_t pg_json_value;

typedef enum {
    PG_JSON_ABSENT,
    PG_JSON_OBJECT,
    PG_JSON_ARRAY,
    PG_JSON_STRING,
    PG_JSON_NUMBER,
    PG_JSON_TRUE,
    PG_JSON_FALSE,
    PG_JSON_NULL
} pg_json_type;

typedef enum {
    PG_JSON_OK,
    PG_JSON_CUT_OFF,     /* empty, or more text could complete it */
    PG_JSON_INVALID,     /* no further text could */
    PG_JSON_LIMIT,       /* too long, too deep or out of tokens */
    PG_JSON_REPEATED_KEY /* the only fault, so the values can still be read */
} pg_json_status;

typedef struct {
    const char *text;
    const pg_json_value *root;
    size_t error_offset; /* in text; set, like the next, unless the status is PG_JSON_OK */
    const char *error;   /* a constant phrase in lower case */
} pg_json;

/* `text` needs no terminator. It and `tokens` must outlive `json`. */
pg_json_status pg_json_parse(pg_json *json, const char *text, size_t length, pg_json_value *tokens,
                             size_t capacity);

pg_json_type pg_json_type_of(const pg_json *json, const pg_json_value *value);

/* The elements of an array, or the keys of an object, in order; NULL after the last. */
const pg_json_value *pg_json_first(const pg_json_value *container);
const pg_json_value *pg_json_next(const pg_json_value *container, const pg_json_value *item);
size_t pg_json_count(const pg_json_value *container);

static inline const pg_json_value *pg_json_value_of(const pg_json_value *key) {
    return key + 1;
}

/* The value under `key`, or NULL. */
const pg_json_value *pg_json_get(const pg_json *json, const pg_json_value *object, const char *key);

/* Whether `value` is a string that unescapes to `text`. */
bool pg_json_equals(const pg_json *json, const pg_json_value *value, const char *text);

/* The value as written, quotes included. Its offset is bytes - json->text. */
pg_text pg_json_source(const pg_json *json, const pg_json_value *value);

/* Whether `value` is a string that has neither \u0000 nor half a surrogate pair. */
bool pg_json_is_text(const pg_json *json, const pg_json_value *value);

/* Writes a string's bytes and a terminator, and returns the length without it. Half a surrogate
 * pair becomes U+FFFD. `out` needs room for the source's length. */
size_t pg_json_unescape(const pg_json *json, const pg_json_value *string, char *out);

/* Whether a string has no escapes, so that its bytes can be used where they stand. */
bool pg_json_plain_string(const pg_json *json, const pg_json_value *string, pg_text *bytes);

/* False unless `value` is a whole number, without fraction or exponent, of at most 18 digits. */
bool pg_json_integer(const pg_json *json, const pg_json_value *value, long long *number);

#endif
