/* See refusals.h. */
#include "manage/grants/refusals.h"
#include "base/complaints.h"
#include "base/strings.h"
#include "base/suggestion.h"
#include "manage/hosts/old_records.h"
#include "manage/hosts/records.h"
#include "manage/hosts/tally.h"
#include "store/audit_log.h"

extern char **environ;

/* A shorter one could be any variable's value by chance. */
enum { SHORTEST_SESSION_ID = 16 };

typedef struct {
    const char *id;
    json_t *newest;
    strings other_ids;
    bool is_ambiguous;
} refusal_search;

static void consider(void *context, json_t *record) {
    refusal_search *search = context;
    const char *id = text_member(record, "id");
    if (search->id ? !*id || !equal(id, search->id)
                   : equal(text_member(record, "decision"), "allow")) {
        if (search->id && *id)
            push_string(&search->other_ids, format("%s", id));
        return;
    }
    EACH (key, WORDS("call", "rule"))
        search->is_ambiguous |= search->id && search->newest &&
                                !equal(text_member(record, key), text_member(search->newest, key));
    json_decref(search->newest);
    search->newest = json_incref(record);
}

json_t *find_refusal(const char *id) {
    refusal_search search = {.id = id};
    log_period period = {.since = ""};
    read_records(&period, PG_AUDIT_CALLS, consider, &search);
    if (search.newest && !search.is_ambiguous && !period.failed) {
        json_t *records = json_pack("[O]", search.newest);
        mask_old_records(records);
        json_decref(records);
        return search.newest;
    }
    json_decref(search.newest);
    const char *nearest =
        id && search.other_ids.count ? did_you_mean(id, search.other_ids.items) : "";
    if (search.is_ambiguous)
        complain("two different calls in the log have the id %s, so it names neither", id);
    else if (id && !period.failed)
        complain("the log has no call with the id \"%s\"%s", id,
                 *nearest ? nearest : "; `policyc log` lists them");
    else if (!period.failed)
        complain("the log has no refusal");
    return NULL;
}

const char *why_not_grantable(const json_t *record) {
    if (equal(text_member(record, "decision"), "allow"))
        return "it was allowed";
    if (!*text_member(record, "call"))
        return "its guard is older than grants, or could not write " PG_AUDIT_KEY_FILE;
    if (!json_is_true(json_object_get(record, "grantable")))
        return format("no grant reaches the rule %s", text_member(record, "rule"));
    return NULL;
}

static void look_for_session(void *is_found, json_t *record) {
    const char *session = text_member(record, "session");
    for (char **entry = environ; *entry && strlen(session) >= SHORTEST_SESSION_ID; entry++)
        *(bool *)is_found |= strchr(*entry, '=') && equal(strchr(*entry, '=') + 1, session);
}

bool runs_in_guarded_session(void) {
    bool is_found = false;
    EACH (log, WORDS(PG_AUDIT_RUNS, PG_AUDIT_CALLS))
        read_records(&(log_period){.since = ""}, log, look_for_session, &is_found);
    return is_found;
}
