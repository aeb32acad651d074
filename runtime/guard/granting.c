/* See granting.h. */
#include "guard/granting.h"

#include <time.h>

#include "guard/guard.h"
#include "store/audit_log.h"
#include "store/installed.h"
#include "store/launched.h"
#include "tables/tables.h"

/* Further ones grant nothing. */
enum { MAX_HELD = 256, MAX_SHOWN = 12, MAX_SUBJECT = 192, MAX_RECORD = 64 << 10 };

struct held_grant {
    held_grant *next;
    short_id id;
    grant_kind kind;
    pg_text subject; /* the rule, or the root */
    bool is_needed;
};

void name_call(request *r, granting *g, pg_text tool_name, pg_text arguments) {
    g->request = r;
    g->project = real_folder(r, project_of(r));
    pg_audit_key key;
    const pg_text parts[] = {g->project,
                             real_folder(r, r->call.cwd),
                             tool_name,
                             arguments,
                             {key.bytes, sizeof key.bytes}};
    if (pg_audit_read_key(&key))
        g->call = pg_sha256(parts, COUNT_OF(parts));
    keep_taken(r);
}

/* Of a shell tool's arguments only the command and its folder count: a model words the others anew
 * each time. */
void name_hook_call(hook_call *hook, granting *g) {
    request *r = &hook->request;
    const pg_json *json = &hook->envelope;
    const pg_json_value *arguments =
        hook->host ? pg_json_get(json, json->root, hook->host->arguments_key) : NULL;
    if (hook->command.length)
        name_call(r, g, text_of(""), hook->command);
    else
        name_call(r, g, hook->tool_name, arguments ? pg_json_source(json, arguments) : r->input);
}

static size_t count_held(const granting *g) {
    size_t count = 0;
    for (const held_grant *one = g->held; one; one = one->next)
        count++;
    return count;
}

static bool locks_roots(const request *r) {
    return r->policy->locks_roots || (r->second_policy && r->second_policy->locks_roots);
}

static bool bears_on(const granting *g, const grant *found) {
    if (found->fault || found->expires <= time(NULL) ||
        (found->kind == GRANT_ROOT && locks_roots(g->request)))
        return false;
    if (found->kind != GRANT_CALL)
        return text_equals(text_of(found->project), g->project);
    /* The digest comes from a record, which a sandboxed agent can write for its own project. */
    return strcmp(found->call, g->call.hex) == 0 &&
           text_equals(real_folder(g->request, text_of(found->project)), g->project);
}

static void hold(void *context, const grant *found) {
    granting *g = context;
    if (!bears_on(g, found) || count_held(g) == MAX_HELD)
        return;
    pg_text subject = text_of(found->kind == GRANT_ROOT ? found->root : found->rule);
    subject.bytes = memcpy(take(g->request, subject.length + 1), subject.bytes, subject.length + 1);
    /* A root that has since become a link would lead to a folder that nobody granted. */
    if (found->kind == GRANT_ROOT && !text_equals(real_folder(g->request, subject), subject))
        return;
    held_grant **place = &g->held;
    while (*place && strcmp((*place)->id.text, found->id.text) < 0)
        place = &(*place)->next;
    held_grant *one = (void *)take(g->request, sizeof *one);
    *one = (held_grant){*place, found->id, found->kind, subject, found->kind == GRANT_ROOT};
    *place = one;
}

/* A grant of the rule comes before one that would be spent. */
static bool covers(void *context, const char *rule) {
    held_grant *best = NULL;
    for (held_grant *one = ((granting *)context)->held; one; one = one->next)
        if (one->kind != GRANT_ROOT && text_equals(one->subject, text_of(rule)) &&
            (!best || one->kind == GRANT_RULE))
            best = one;
    if (best)
        best->is_needed = true;
    return best != NULL;
}

static bool lie_in_project(request *r) {
    char folder[PG_MAX_PATH];
    return find_grants_folder(folder) && lies_in_project(r, folder);
}

static void add_roots(request *r, const granting *g, pg_call *call) {
    pg_text *roots = (void *)take(r, (call->root_count + count_held(g)) * sizeof *roots);
    for (size_t i = 0; i < call->root_count; i++)
        roots[i] = call->roots[i];
    call->roots = roots;
    for (const held_grant *one = g->held; one; one = one->next)
        if (one->kind == GRANT_ROOT)
            roots[call->root_count++] = one->subject;
}

bool find_grants(request *r, granting *g, pg_call *call) {
    assert(g->request && r->verdict.decision != PG_ALLOW);
    if (!pg_can_be_granted(r->verdicts_policy, r->verdict.rule))
        return false;
    if (is_launched_guard(g->program))
        each_launched_grant(g->program, hold, g);
    else
        each_grant(hold, g);
    if (g->held && lie_in_project(r))
        g->held = NULL;
    if (!g->held)
        return false;
    g->refused = *r;
    g->asked = (pg_grants){covers, g};
    call->grants = &g->asked;
    add_roots(r, g, call);
    keep_taken(r);
    return true;
}

static bool spend(const granting *g, short_id id) {
    return is_launched_guard(g->program) ? spend_launched_grant(g->program, id) : remove_grant(id);
}

/* Racing calls go in the same order, so whichever gets the first grant gets them all. */
void spend_grants(request *r, granting *g, bool may_run) {
    if (!may_run)
        g->held = NULL;
    for (const held_grant *one = g->held; one; one = one->next) {
        if (one->is_needed && one->kind == GRANT_CALL && !spend(g, one->id)) {
            r->verdict = g->refused.verdict;
            r->verdicts_policy = g->refused.verdicts_policy;
            r->tool = g->refused.tool;
            r->input = g->refused.input;
            g->held = NULL;
            return;
        }
    }
}

static const held_grant *next_needed(const held_grant *one) {
    while (one && !one->is_needed)
        one = one->next;
    return one;
}

bool is_granted(const granting *g) {
    return next_needed(g->held) != NULL;
}

void put_grants_member(writer *out, const granting *g) {
    size_t shown = 0;
    for (const held_grant *one = g->held; shown < MAX_SHOWN && (one = next_needed(one));
         one = one->next) {
        put(out, shown++ ? ",{\"id\":" : ",\"grants\":[{\"id\":");
        put_json_string(out, text_of(one->id.text));
        put_json_member(out, "kind", text_of(grant_kind_words[one->kind]));
        put_json_member(out, one->kind == GRANT_ROOT ? "root" : "rule",
                        shortened(one->subject, MAX_SUBJECT));
        put(out, "}");
    }
    put(out, shown ? "]" : "");
}

void put_grant_lines(writer *out, const granting *g) {
    static const char *const leads[] = {[GRANT_CALL] = ": this call, once, despite ",
                                        [GRANT_RULE] = ": the rule ",
                                        [GRANT_ROOT] = ": the root "};
    for (const held_grant *one = g->held; (one = next_needed(one)); one = one->next) {
        put(out, "  Grant ");
        put(out, one->id.text);
        put(out, leads[one->kind]);
        put_escaped(out, one->subject, pg_escape_terminal);
        put(out, "\n");
    }
}

static pg_text read_record_at(request *r, const char *path) {
    char *bytes = take(r, MAX_RECORD);
    return (pg_text){bytes, r->world->read_at(text_of(path), 0, bytes, MAX_RECORD)};
}

static pg_text read_installed_record(request *r, pg_text project) {
    char path[PG_MAX_PATH];
    return find_installed(project, INSTALLED_RECORD, path) ? read_record_at(r, path) : text_of("");
}

void mention_installed_policy(request *r) {
    pg_text record = read_installed_record(r, real_folder(r, project_of(r)));
    if (!record.length)
        record = read_installed_record(r, text_of(""));
    if (!record.length)
        record = read_record_at(r, SYSTEM_INSTALLATION INSTALLED_RECORD);
    if (record.length && text_search(record, text_of(pg_policy_digest(r->policy))) == record.length)
        complain(0, "the installed guard has another policy; `policyc explain` gives its answer",
                 NULL);
}
