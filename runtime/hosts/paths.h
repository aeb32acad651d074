/* Paths as hosts read them, and the little that the guard asks of the file system. */
#ifndef PG_HOSTS_PATHS_H
#define PG_HOSTS_PATHS_H

#include "hosts/request.h"

/* The pg_probe for this machine. */
long probe_link(void *context, const char *path, char *target, size_t capacity);

typedef struct {
    pg_text path; /* NULL bytes until it is needed; empty if it is gone, or longer than the room */
    char room[192];
} own_path;

/* The same, for a process that ends at once; `context` is an own_path. A host mostly starts its
 * hook in the project, and one getcwd then says of each folder on the way there that it is no link.
 */
long probe_past_own_folder(void *context, const char *path, char *target, size_t capacity);

bool path_exists(request *r, pg_text path);

/* The process's working folder; empty if it is gone. */
pg_text own_folder(request *r);

/* FOLDER/NAME, terminated. */
pg_text join(request *r, pg_text folder, pg_text name);

/* `path` made absolute against `folder`, with . and .. removed by spelling alone. */
pg_text resolve_lexically(request *r, pg_text folder, pg_text path);

/* Whether `path` is `folder` or lies below it, by spelling. */
bool is_within(pg_text path, pg_text folder);

enum { MAX_READINGS = 16 };

typedef struct {
    pg_text paths[MAX_READINGS];
    size_t count;
} readings;

/* Every path that a host with these rewrites might open when given `path`, beginning with itself.
 * Refuses a path that is too long, or encoded too many times over. */
bool find_readings(request *r, unsigned rewrites, pg_text path, readings *found);

/* Judges a write to each file below cwd whose path ends with `suffix`. */
void judge_suffix_matches(request *r, pg_text suffix);

#endif
