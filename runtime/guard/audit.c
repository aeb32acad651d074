/* Builds one record in memory, so that it reaches the log in one write. */
#include "guard/audit.h"

#include <time.h>

#include "guard/masking.h"
#include "store/audit_log.h"
#include "store/mask.h"

/* With every byte escaped sixfold, a record still fits PG_AUDIT_MAX_RECORD. */
enum {
    MAX_INPUT = 2048,
    MAX_FIELD = 1024,
    MAX_ADVICE = 512,
    MAX_NAME = 128,
    LEADING_CONTEXT = 512
};

static void put_time_member(writer *out) {
    char spelling[sizeof "2000-01-01T00:00:00Z"];
    time_t now = time(NULL);
    struct tm fields;
    size_t length = 0;
    if (gmtime_r(&now, &fields))
        length = strftime(spelling, sizeof spelling, "%Y-%m-%dT%H:%M:%SZ", &fields);
    put_json_member(out, "time", (pg_text){spelling, length});
}

/* Of a long command, the part around the offending words. It is masked from its start all the same,
 * or a secret could lose the name that gives it away. */
pg_text masked_input(request *r) {
    size_t offset = r->verdict.offset < r->input.length ? r->verdict.offset : 0;
    pg_text input = without_parsed_secrets(r, &offset);
    size_t room = 2 * offset + MAX_INPUT;
    writer out = {NO_DESCRIPTOR, take(r, room + sizeof "..."), room, 0, false};
    size_t skipped = 0;
    if (offset > MAX_INPUT / 2) {
        put_masked(&out, r->policy, text_slice(input, 0, offset - LEADING_CONTEXT));
        skipped = shortened(written(&out), out.length - 1).length;
        out.length = 0;
    }
    out.capacity = skipped + MAX_INPUT < room ? skipped + MAX_INPUT : room;
    put_masked(&out, r->policy, input);
    if (out.failed) {
        out.capacity += strlen("...");
        put(&out, "...");
    }
    if (skipped < strlen("...") || skipped > out.length)
        return shortened(written(&out), MAX_INPUT + strlen("..."));
    skipped -= strlen("...");
    memset(out.bytes + skipped, '.', strlen("..."));
    return text_from(written(&out), skipped);
}

/* The offending words, if `shown` has them as they were: so masking cannot be undone here. */
static pg_text offending_words(const request *r, pg_text shown) {
    if (r->verdict.offset + r->verdict.length > r->input.length)
        return text_of("");
    pg_text words = shortened(
        text_slice(r->input, r->verdict.offset, r->verdict.offset + r->verdict.length), MAX_NAME);
    for (size_t at = 0; at + words.length <= shown.length; at++)
        if (text_equals(text_slice(shown, at, at + words.length), words))
            return words;
    return text_of("");
}

void put_call_members(writer *out, hook_call *hook) {
    request *r = &hook->request;
    pg_text input = masked_input(r);
    put_json_member(out, "project", shortened(project_of(r), MAX_FIELD));
    put_json_member(out, "cwd", shortened(r->call.cwd, MAX_FIELD));
    put_json_member(out, "tool", shortened(hook->tool_name, MAX_NAME));
    put_json_member(out, "input", input);
    put_json_member(out, "words", offending_words(r, input));
}

static pg_text session_of(hook_call *hook) {
    if (!hook->host)
        return text_of("");
    const pg_json *json = &hook->envelope;
    const pg_json_value *session = pg_json_get(json, json->root, hook->host->session_key);
    return pg_json_is_text(json, session) ? unescaped(&hook->request, json, session) : text_of("");
}

static writer begin_record(hook_call *hook, const host_protocol *registered) {
    request *r = &hook->request;
    const host_protocol *from = hook->host ? hook->host : registered;
    writer out = {NO_DESCRIPTOR, take(r, PG_AUDIT_MAX_RECORD), PG_AUDIT_MAX_RECORD, 0, false};
    put(&out, "{\"version\":");
    put_number(&out, PG_AUDIT_VERSION);
    put_time_member(&out);
    put_json_member(&out, "host", text_of(from ? from->name : ""));
    put_json_member(&out, "session", shortened(session_of(hook), MAX_NAME));
    return out;
}

static void end_record(writer *out, const char *log) {
    put(out, "}\n");
    assert(!out->failed);
    pg_audit_append(log, out->bytes, out->length);
}

static void put_names(writer *out, hook_call *hook, granting *grants) {
    request *r = &hook->request;
    if (!*grants->call.hex && pg_audit_make_key(&(pg_audit_key){0}))
        name_hook_call(hook, grants);
    if (!*grants->call.hex)
        return;
    short_id *id = (void *)take(r, sizeof *id);
    *id = id_of(text_of(grants->call.hex), text_of(r->verdict.rule));
    r->id = text_of(id->text);
    put_json_member(out, "id", r->id);
    put_json_member(out, "call", text_of(grants->call.hex));
}

/* What `policyc why` and `policyc allow` need. */
static void put_exception_members(writer *out, hook_call *hook, granting *grants) {
    request *r = &hook->request;
    const pg_verdict *verdict = &r->verdict;
    put_names(out, hook, grants);
    put_grants_member(out, grants);
    if (verdict->decision == PG_ALLOW)
        return;
    put_json_member(out, "policy", text_of(pg_policy_digest(r->verdicts_policy)));
    put_json_member(out, "instead", shortened(text_of(verdict->instead), MAX_ADVICE));
    if (*verdict->file) {
        put(out, ",\"place\":\"");
        put_escaped(out, shortened(text_of(verdict->file), MAX_NAME), pg_escape_json);
        put(out, ":");
        put_number(out, verdict->line);
        put(out, "\"");
    }
    put(out, pg_can_be_granted(r->verdicts_policy, verdict->rule) ? ",\"grantable\":true" : "");
    bool is_whole = hook->command.length && text_equals(masked_input(r), hook->command);
    put(out, is_whole ? ",\"whole\":true" : "");
}

static void record_call(hook_call *hook, granting *grants, const host_protocol *registered) {
    const pg_verdict *verdict = &hook->request.verdict;
    writer out = begin_record(hook, registered);
    put_call_members(&out, hook);
    put(&out, ",\"masking\":2");
    put_json_member(&out, "decision", text_of(pg_decision_name(verdict->decision)));
    put_json_member(&out, "rule", shortened(text_of(verdict->rule), MAX_FIELD));
    put_json_member(&out, "reason", shortened(text_of(verdict->reason), MAX_FIELD));
    put_exception_members(&out, hook, grants);
    if (*verdict->origin) {
        char bytes[PG_MAX_ORIGIN];
        writer masked = WRITER(NO_DESCRIPTOR, bytes);
        put_masked(&masked, hook->request.policy, text_of(verdict->origin));
        put_json_member(&out, "origin", written(&masked));
    }
    if (!hook->is_answered)
        end_record(&out, PG_AUDIT_CALLS);
}

static void record_run(hook_call *hook) {
    writer out = begin_record(hook, NULL);
    put_json_member(&out, "project", shortened(project_of(&hook->request), MAX_FIELD));
    end_record(&out, PG_AUDIT_RUNS);
}

void record(hook_call *hook, granting *grants, const guard_options *options) {
    pg_audit wanted = pg_policy_audit(hook->request.policy);
    if (hook->event && hook->event->starts_run) {
        if (!pg_trial_answer(options->program) && wanted != PG_AUDIT_OFF)
            record_run(hook);
    } else if (wanted == PG_AUDIT_ALL ||
               (wanted != PG_AUDIT_OFF &&
                (hook->request.verdict.decision != PG_ALLOW || is_granted(grants) ||
                 (hook->event && hook->event->output)))) {
        record_call(hook, grants, options->host);
    }
}
