/* One question put to the guard. It may need several calls of pg_judge, as a patch names many paths
 * and a path can be read in several ways; the strictest verdict stands, and nothing loosens it. */
#ifndef PG_HOSTS_REQUEST_H
#define PG_HOSTS_REQUEST_H

#include "core/arena.h"
#include "core/json.h"
#include "core/text.h"

#define MAX_PAYLOAD ((size_t)32 << 20) /* bytes in a hook's payload, or in one line */
#define MAX_VALUES ((size_t)1 << 20)   /* keys and values in it */

/* Memory for the worst request: a payload whose arguments are again JSON in a string. What the
 * request leaves is pg_judge's scratch. */
#define REQUEST_MEMORY ((size_t)144 << 20)

typedef struct {
    arena memory;
    char *kept;   /* the memory below this holds `input` */
    pg_call call; /* the setting of every call; judge fills in the tool and the input */
    pg_verdict verdict;
    pg_tool tool; /* with `input`, the call that earned the verdict, or else the first */
    pg_text input;
} request;

/* `surroundings` gives what all requests share: HOME, TMPDIR and the probe. */
void begin_request(request *r, arena memory, const pg_call *surroundings);

void judge(request *r, pg_tool tool, pg_text input);

/* These deny, and return false. A reason is the text of its parts, which end with NULL. */
bool refuse_malformed(request *r, const char *const *parts);
bool refuse_limit(request *r, const char *reason);
bool refuse_opaque(request *r, const char *reason, const char *instead);
#define REFUSE_MALFORMED(r, ...) refuse_malformed(r, (const char *const[]){__VA_ARGS__, NULL})

static inline bool is_denied(const request *r) {
    return r->verdict.decision == PG_DENY;
}

/* Never NULL: REQUEST_MEMORY is enough, and were it not, the process would trap. */
char *take(request *r, size_t size);

/* Gives back what was taken since memory.next was `mark`, but for the verdict's input. */
void release_to(request *r, char *mark);

/* Parses a JSON object, or refuses. */
bool read_object(request *r, pg_text text, pg_json *json);

/* Whether a member is there and is not null. */
bool is_given(const pg_json *json, const pg_json_value *value);

/* Any string's bytes. */
pg_text unescaped(request *r, const pg_json *json, const pg_json_value *string);

/* The text of the member `key`, or a refusal if it is missing or is not text. */
bool read_text(request *r, const pg_json *json, const pg_json_value *value, const char *key,
               pg_text *text);

/* The same, but a member that is not given or is empty leaves `folder` as it is. */
bool read_folder(request *r, const pg_json *json, const pg_json_value *value, const char *key,
                 pg_text *folder);

#endif
