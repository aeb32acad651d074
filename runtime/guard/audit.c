/* Builds one record in memory, so that it reaches the log in one write. */
#include "guard/audit.h"

#include <time.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/syscall.h>
#endif

#include "store/audit_log.h"
#include "store/mask.h"
#include "tables/own/own.h"

/* With every byte escaped sixfold, a record still fits PG_AUDIT_MAX_RECORD. */
enum { MAX_INPUT = 2048, MAX_FIELD = 1024, MAX_NAME = 128, LEADING_CONTEXT = 512 };

enum { SECONDS_A_DAY = 86400, FIRST_YEAR = 1970 };

bool wants_record(const pg_verdict *verdict) {
    pg_audit wanted = pg_policy_audit(pg_own_policy());
    return wanted == PG_AUDIT_ALL || (wanted != PG_AUDIT_OFF && verdict->decision != PG_ALLOW);
}

/* The C library's clock saves a system call, but its first use costs several page faults. */
static size_t now(void) {
#ifdef SYS_time
    return (size_t)syscall(SYS_time, NULL);
#else
    return (size_t)time(NULL);
#endif
}

static size_t days_in(size_t year) {
    return year % 4 == 0 && (year % 100 != 0 || year % 400 == 0) ? 366 : 365;
}

/* Not gmtime_r: the GNU one reads the time zone's file, with stdio and the heap. */
static void put_time(writer *out, size_t seconds) {
    unsigned char months[] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    size_t days = seconds / SECONDS_A_DAY;
    size_t year = FIRST_YEAR;
    size_t month = 0;
    while (days >= days_in(year))
        days -= days_in(year++);
    months[1] += days_in(year) > 365;
    while (month + 1 < COUNT_OF(months) && days >= months[month])
        days -= months[month++];
    const size_t fields[] = {
        year, month + 1, days + 1, seconds / 3600 % 24, seconds / 60 % 60, seconds % 60};
    for (size_t i = 0; i < COUNT_OF(fields); i++) {
        put_number(out, fields[i], 2);
        put_text(out, (pg_text){&"--T::Z"[i], 1});
    }
}

/* Of a long command, the part around the offending words. It is masked from its start all the same,
 * or a secret could lose the name that gives it away. */
static pg_text masked_input(request *r) {
    size_t offset = r->verdict.offset < r->input.length ? r->verdict.offset : 0;
    size_t room = 2 * offset + MAX_INPUT;
    writer out = {NO_DESCRIPTOR, take(r, room + sizeof "..."), room, 0, false};
    size_t skipped = 0;
    if (offset > MAX_INPUT / 2) {
        put_masked(&out, &pg_compiled_policy, text_slice(r->input, 0, offset - LEADING_CONTEXT));
        skipped = shortened(written(&out), out.length - 1).length;
        out.length = 0;
    }
    out.capacity = skipped + MAX_INPUT < room ? skipped + MAX_INPUT : room;
    put_masked(&out, &pg_compiled_policy, r->input);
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

typedef struct {
    pg_text project, input;
} shown_call;

static shown_call show(request *r) {
    pg_text project = project_of(r);
    return (shown_call){project, masked_input(r)};
}

static void put_shown(writer *out, const hook_call *hook, shown_call shown) {
    const request *r = &hook->request;
    put_json_member(out, "project", shortened(shown.project, MAX_FIELD));
    put_json_member(out, "cwd", shortened(r->call.cwd, MAX_FIELD));
    put_json_member(out, "tool", shortened(hook->tool_name, MAX_NAME));
    put_json_member(out, "input", shown.input);
    put_json_member(out, "words", offending_words(r, shown.input));
}

void put_call_members(writer *out, hook_call *hook) {
    put_shown(out, hook, show(&hook->request));
}

static pg_text session_of(hook_call *hook) {
    if (!hook->host)
        return text_of("");
    const pg_json *json = &hook->envelope;
    const pg_json_value *session = pg_json_get(json, json->root, hook->host->session_key);
    return pg_json_is_text(session) ? unescaped(&hook->request, json, session) : text_of("");
}

void record_call(hook_call *hook, const host *registered) {
    request *r = &hook->request;
    const host *from = hook->host ? hook->host : registered;
    pg_text session = session_of(hook);
    shown_call shown = show(r);
    /* Taken last: whatever came after this mostly unused room would be on a fresh page. */
    writer out = {NO_DESCRIPTOR, take(r, PG_AUDIT_MAX_RECORD), PG_AUDIT_MAX_RECORD, 0, false};
    put(&out, "{\"version\":");
    put_number(&out, PG_AUDIT_VERSION, 1);
    put(&out, ",\"time\":\"");
    put_time(&out, now());
    put(&out, "\"");
    put_json_member(&out, "host", text_of(from ? from->name : ""));
    put_json_member(&out, "session", shortened(session, MAX_NAME));
    put_shown(&out, hook, shown);
    put_json_member(&out, "decision", text_of(pg_decision_name(r->verdict.decision)));
    put_json_member(&out, "rule", shortened(text_of(r->verdict.rule), MAX_FIELD));
    put_json_member(&out, "reason", shortened(text_of(r->verdict.reason), MAX_FIELD));
    put(&out, "}\n");
    if (flush(&out))
        pg_audit_append(out.bytes, out.length);
}
