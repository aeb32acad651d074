/* One question put to the guard. It may need several calls of pg_judge, as a patch names many paths
 * and a path can be read in several ways; the strictest verdict stands, and nothing loosens it. */
#ifndef PG_HOSTS_REQUEST_H
#define PG_HOSTS_REQUEST_H

#include "core/arena.h"
#include "core/json.h"
#include "core/text.h"
#include "core/world.h"

#define MAX_PAYLOAD ((size_t)32 << 20) /* bytes in a hook's payload, or in one line */
#define MAX_VALUES ((size_t)1 << 20)   /* keys and values in it */

/* Memory for the worst request: a payload whose arguments are again JSON in a string. What the
 * request leaves is pg_judge's scratch. */
#define REQUEST_MEMORY ((size_t)144 << 20)

/* Time for a request's runs of git and its copying, well within the hook's deadline. */
enum { REQUEST_MILLISECONDS = 4000 };

typedef struct request request;

/* Once the request's project is known, it may change the request's policy, or refuse. */
typedef void policy_chooser(request *r);

/* What all the requests of a process share. */
typedef struct {
    const pg_policy *policy, *second_policy; /* as a request's */
    const world_access *world;
    arena *memory;
    pg_call call; /* HOME, TMPDIR, the probe, and whatever else each call starts with */
    policy_chooser *choose_policy; /* may be NULL */
} request_setting;

struct request {
    policy_chooser *choose_policy;
    const pg_policy *policy;
    const pg_policy *second_policy;   /* one that judges each call too, or NULL */
    const pg_policy *verdicts_policy; /* that of the two which has the verdict's rule */
    const world_access *world;
    arena *memory;
    arena_position began; /* all memory from here on is this request's */
    arena_position kept;  /* the memory before this must last as long as the request */
    pg_call call;         /* judge_input fills in the tool and the input */
    pg_verdict verdict;
    pg_tool tool; /* with `input`, the call that earned the verdict, or else the first */
    pg_text input;
    pg_text id; /* by which the user can look the call up; empty unless it is logged */
};

void begin_request(request *r, const request_setting *setting);

/* Releases the request's memory, and with it the texts of its verdict. */
void end_request(request *r);

/* Begins again, for the same question with more known. */
void forget_verdict(request *r);

/* Calls pg_judge, and keeps the stricter verdict. */
void judge_input(request *r, pg_tool tool, pg_text input);

/* The same, for a call that stands for something else: a refusal quotes `shown`. */
void judge_instead(request *r, pg_tool tool, pg_text input, pg_text shown);

/* The verdict on a call, which does not count. */
pg_verdict try_input(const request *r, pg_tool tool, pg_text input);

/* The call's worktree as pg_judge finds it. */
pg_text project_of(const request *r);

/* Without links, if it exists. */
pg_text real_folder(request *r, pg_text folder);

/* Whether a repository could have brought this file or folder, whatever it has made of the XDG
 * variables. A project that holds HOME holds all of the user's own, so there it is false. */
bool lies_in_project(request *r, const char *path);

/* These deny, and return false. A reason is the text of its parts, which end with NULL. */
bool refuse_malformed(request *r, const char *const *parts);
bool refuse_limit(request *r, const char *reason);
bool refuse_opaque(request *r, const char *reason, const char *instead);
bool refuse_with(request *r, const char *rule, const char *reason, const char *instead);
#define REFUSE_MALFORMED(r, ...) refuse_malformed(r, (const char *const[]){__VA_ARGS__, NULL})

static inline bool is_denied(const request *r) {
    return r->verdict.decision == PG_DENY;
}

/* Never NULL: REQUEST_MEMORY is enough, and were it not, the process would abort. */
char *take(request *r, size_t size);

/* Makes all that has been taken so far last as long as the request. */
void keep_taken(request *r);

/* Gives back what was taken since `position`, unless it is kept. */
void release_to(request *r, arena_position position);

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
