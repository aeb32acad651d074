/* Paths as hosts read them. */
#ifndef PG_HOSTS_PATHS_H
#define PG_HOSTS_PATHS_H

#include "hosts/request.h"

/* FOLDER/NAME, terminated. */
pg_text join(request *r, pg_text folder, pg_text name);

/* `path` made absolute against `folder`, with . and .. removed by spelling alone. */
pg_text resolve_lexically(request *r, pg_text folder, pg_text path);

enum { MAX_READINGS = 16 };

typedef struct {
    pg_text paths[MAX_READINGS];
    size_t count;
} readings;

/* Every path that a host with these rewrites might open when given `path`, beginning with itself.
 * Refuses a path that is too long, or encoded too many times over. */
bool find_readings(request *r, unsigned rewrites, pg_text path, readings *found);

#endif
