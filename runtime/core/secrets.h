/* What a secret is, and how an env file is read. Both are pure, and take linear time. */
#ifndef PG_SECRETS_H
#define PG_SECRETS_H

#include "policyguard.h"

/* One NAME=VALUE. Each text lies in the file. */
typedef struct {
    pg_text name;
    pg_text value; /* as written, less its quotes and any comment; it may have several lines */
    pg_text lines; /* all of its lines, without the last one's end */
    char quote;    /* NUL if it has none */
} pg_env_entry;

/* Reads the next entry and moves `*rest` past it; false at the end. It takes what dotenv and a
 * shell take: a BOM, CRLF, `export`, blanks around the sign, NAME: VALUE as in YAML and JSON, and
 * three kinds of quotes. An entry that is commented out counts, as its key may still work. Other
 * lines are skipped. */
bool pg_env_next(pg_text *rest, pg_env_entry *entry);

/* The value as a program gets it: escapes undone, and CRLF as LF. `out` needs room for the value
 * as written. */
pg_text pg_env_value(const pg_env_entry *entry, char *out);

/* The part of `value` that is secret: all of it, or the password or token inside a URL or a
 * connection string. Empty if there is none, as in a short or plain value, a path or a placeholder.
 * `name` may be empty. */
pg_text pg_secret_part(pg_text name, pg_text value);

static inline bool pg_is_secret(pg_text name, pg_text value) {
    return pg_secret_part(name, value).length != 0;
}

/* Whether any word of the name, such as the `token` of X-Auth-Token, speaks of a secret. */
bool pg_name_suggests_secret(pg_text name);

#endif
