/* The user's grants: one small JSON file each, in $XDG_STATE_HOME/policy-guard/grants.
 * `policyc allow` writes them, and docs/exceptions.md describes them. */
#ifndef PG_STORE_GRANTS_H
#define PG_STORE_GRANTS_H

#include "policyguard.h"

#define GRANTS_FOLDER "/policy-guard/grants"
#define GRANT_SUFFIX ".json"

enum { GRANT_VERSION = 1, GRANT_ID_LENGTH = 8, MAX_GRANT_FILE = 64 << 10 };

typedef enum { GRANT_CALL, GRANT_RULE, GRANT_ROOT } grant_kind;

/* By grant_kind; ends with NULL. */
extern const char *const grant_kind_words[];

typedef struct {
    char text[GRANT_ID_LENGTH + 1];
} short_id;

/* A text that its kind does not have is empty. */
typedef struct {
    short_id id;
    const char *fault; /* why the file is no grant, and then only `id` is set; else NULL */
    grant_kind kind;
    const char *project; /* a real path, like `root` */
    const char *rule, *root;
    const char *call;  /* the digest of a call, as in its record */
    const char *input; /* that call as its record shows it */
    long long expires; /* seconds since 1970 */
} grant;

/* A refusal's id is that of its call and rule, and so is the id of the grant that permits it. */
short_id id_of(pg_text subject, pg_text rule);

/* False if neither XDG_STATE_HOME nor HOME is usable. */
bool find_grants_folder(char path[PG_MAX_PATH]);

/* Fills in all but the id. Returns the fault, or NULL. The texts last until the next call. */
const char *parse_grant(pg_text json, grant *found);

/* Shows each file, in no order, the expired ones too. The texts last until `visit` returns. False
 * if the folder is there and cannot be read. */
typedef void grant_visitor(void *context, const grant *found);
bool each_grant(grant_visitor *visit, void *context);

/* Of several processes that remove the same grant, exactly one gets true. */
bool remove_grant(short_id id);

#endif
