/* See refusals.h. */
#include "launcher/refusals.h"
#include "base/files.h"
#include "launcher/git_gate.h"
#include "launcher/places.h"
#include "store/audit_log.h"
#include <string.h>

/* The agent can write that log, so only whole records count, and no link is followed. */
static strings whole_records(const journal *run, const char *name, const char *needed_key) {
    const char *path =
        format("%s/" GUARD_STATE "/%s.jsonl", text_field(run->facts, "run_state"), name);
    char *rest = equal(resolved_path(path), path) ? read_regular_file(path, NULL) : NULL;
    strings lines = {0};
    for (const char *line; (line = strsep(&rest, "\n"));) {
        if (strlen(line) >= PG_AUDIT_MAX_RECORD)
            continue;
        json_t *record = json_loads(line, JSON_REJECT_DUPLICATES | JSON_ALLOW_NUL, NULL);
        if (json_integer_value(field(record, "version")) == PG_AUDIT_VERSION &&
            text_field(record, needed_key))
            push_string(&lines, line);
    }
    return lines;
}

static strings guard_records(const journal *run) {
    strings lines = {0};
    for (unsigned age = PG_AUDIT_OLDEST; age > 0; age--)
        push_strings(&lines,
                     whole_records(run, format(PG_AUDIT_CALLS ".%u", age), "decision").items);
    push_strings(&lines, whole_records(run, PG_AUDIT_CALLS, "decision").items);
    return lines;
}

/* `policyc allow` grants in a record's project, so one from here may name no other. */
static void log_call(const journal *run, const char *line) {
    json_t *record = json_loads(line, JSON_ALLOW_NUL, NULL);
    if (field(record, "project")) {
        json_object_set(record, "project", field(run->facts, "worktree"));
        line = json_dumps(record, JSON_COMPACT);
    }
    if (strlen(line) < PG_AUDIT_MAX_RECORD)
        pg_audit_append(PG_AUDIT_CALLS, format("%s\n", line), strlen(line) + 1);
}

void log_refusals(const journal *run) {
    EACH (line, guard_records(run).items)
        log_call(run, line);
    EACH (line, whole_records(run, PG_AUDIT_RUNS, "session").items)
        pg_audit_append(PG_AUDIT_RUNS, format("%s\n", line), strlen(line) + 1);
}

static const char *or_empty(const char *text) {
    return text ? text : "";
}

/* `seen` has each row of `rows` by its request. A query is left out, as it may carry a secret. */
static void count_request(json_t *rows, json_t *seen, const json_t *event) {
    const char *path = or_empty(text_field(event, "path")), *method = text_field(event, "method");
    json_int_t port = json_integer_value(field(event, "port"));
    const char *request = masked(
        format("%s %s%s%.*s", method ? method : "CONNECT", or_empty(text_field(event, "target")),
               port ? format(":%d", (int)port) : "", (int)strcspn(path, "?"), path));
    json_t *row = json_object_get(seen, request);
    if (!row) {
        row = json_pack("{sssssi}", "request", request, "reason",
                        masked(or_empty(text_field(event, "reason"))), "count", 0);
        json_object_set(seen, request, row);
        json_array_append(rows, row);
    }
    json_integer_set(field(row, "count"), json_integer_value(field(row, "count")) + 1);
}

/* The events in Nono's audit trail whose line has this text. */
static json_t *events_with(const journal *run, const char *text) {
    const char *folder =
        format("%s/private/state/nono/audit", text_field(run->facts, "run_folder"));
    json_t *events = json_array();
    EACH (session, folder_names(folder).items) {
        char *rest = read_regular_file(format("%s/%s/audit-events.ndjson", folder, session), NULL);
        for (const char *line; (line = strsep(&rest, "\n"));)
            if (strstr(line, text))
                json_array_append(events, field(json_loads(line, 0, NULL), "event.event"));
    }
    return events;
}

static json_t *proxy_refusals(const journal *run) {
    json_t *events = events_with(run, "\"deny\""), *event;
    json_t *rows = json_array(), *seen = json_object();
    size_t i;
    json_array_foreach (events, i, event) {
        const char *target = text_field(event, "target");
        /* The C library tries that socket at each look-up of a user. */
        if (equal(text_field(event, "decision"), "deny") && target &&
            !ends_with(target, "/nscd/socket"))
            count_request(rows, seen, event);
    }
    return rows;
}

/* Where git is a controlled command. The guard's own questions are not the agent's. */
static json_t *gate_refusals(const journal *run) {
    json_t *events = events_with(run, format("\"exit_code\":%d", EXIT_NOT_PERMITTED)), *event;
    json_t *calls = json_array();
    size_t i;
    json_array_foreach (events, i, event) {
        strings words = list_field(event, "argv_display");
        if (equal(text_field(event, "command"), "git") && words.count &&
            !is_among("core.fsmonitor=false", words.items))
            json_array_append_new(
                calls, json_string(masked(format("git %s", joined(words.items + 1, " ")))));
    }
    return calls;
}

json_t *read_refusals(const journal *run) {
    json_t *guard = json_array();
    EACH (line, guard_records(run).items) {
        json_t *record = json_loads(line, JSON_ALLOW_NUL, NULL);
        if (!equal(text_field(record, "decision"), "allow"))
            json_array_append(guard, record);
    }
    return json_pack("{sososo}", "guard", guard, "git", gate_refusals(run), "proxy",
                     proxy_refusals(run));
}
