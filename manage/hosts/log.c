/* `policyc log`: the morning report. It says that nothing was refused only if it can know that. */
#include "base/files.h"
#include "hosts/hosts.h"
#include "manage/hosts/old_records.h"
#include "manage/hosts/runs.h"
#include "manage/hosts/settings.h"
#include "manage/hosts/tally.h"
#include "manage/saved/list.h"
#include "manage/since.h"
#include "manage/subcommands.h"
#include "store/audit_log.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

typedef struct {
    log_period period;
    run_count runs;
    tally refusals;
    json_t *shown; /* the records whose input is in the report */
    size_t allowed, redacted;
    json_t *saved, *granted;
    const char *project, *rule, *run; /* NULL: any */
    json_t *exposed;                  /* the records of secrets that reached a model */
} report;

static bool names_rule(const json_t *record, const char *rule) {
    const json_t *grants = json_object_get(record, "grants");
    for (size_t i = 0; i < json_array_size(grants); i++)
        if (names_rule(json_array_get(grants, i), rule))
            return true;
    const char *own = text_member(record, "rule");
    return equal(own, rule) || (starts_with(own, rule) && own[strlen(rule)] == '.');
}

static bool is_wanted(const report *r, const json_t *record) {
    const char *project = text_member(record, "project");
    return is_in_period(&r->period, text_member(record, "time")) &&
           (!r->project || (*project && is_inside(resolved_path(project), r->project))) &&
           (!r->rule || names_rule(record, r->rule)) &&
           (!r->run || starts_with(text_member(record, "session"), r->run));
}

static void note_call(void *context, json_t *record) {
    report *r = context;
    note_session(&r->runs, record);
    if (!is_wanted(r, record))
        return;
    if (json_object_get(record, "grants"))
        json_array_append(r->granted, record);
    if (equal(text_member(record, "rule"), RULE_REDACTED))
        r->redacted++;
    else if (equal(text_member(record, "rule"), RULE_EXPOSED))
        json_array_append(r->exposed, record);
    else if (strcmp(text_member(record, "decision"), "allow") == 0)
        r->allowed++;
    else if (json_array_append(r->shown, record) == 0)
        tally_call(&r->refusals, text_member(record, "project"), json_incref(record));
}

static void read_report(report *r) {
    r->runs.period = &r->period;
    read_starts(&r->runs);
    r->shown = json_array();
    read_records(&r->period, PG_AUDIT_CALLS, note_call, r);
    mask_old_records(r->shown);
    json_decref(r->shown);
    find_unguarded_runs(&r->runs);
    find_losses(&r->period);
    if (!r->runs.guarded && !r->refusals.count && !r->allowed && !r->redacted &&
        !json_array_size(r->exposed))
        GAP(&r->period, "no-run",
            "No guard reported a run. If an agent did run, and your policy keeps a log, run "
            "`policyc doctor` in its project.");
}

static void print_granted(const json_t *calls) {
    if (json_array_size(calls))
        printf("\nPermitted by a grant: %s\n", counted(json_array_size(calls), "call"));
    for (size_t i = 0; i < json_array_size(calls); i++) {
        const json_t *call = json_array_get(calls, i);
        const json_t *first = json_array_get(json_object_get(call, "grants"), 0);
        printf("      %s\n",
               printable(format("%s %s %s: %s  (%s%s)", text_member(call, "time"),
                                text_member(call, "host"), text_member(call, "tool"), excerpt(call),
                                text_member(first, "rule"), text_member(first, "root"))));
    }
}

static void print_report(report *r, const char *period) {
    if (r->refusals.count)
        printf("%s %s", counted(r->refusals.count, "refusal"), period);
    else
        printf("%s %s",
               r->project || r->rule || r->run ? "No such refusal is recorded"
               : r->period.gaps.count          ? "No refusal is recorded"
                                               : "Nothing was refused",
               period);
    if (r->allowed)
        printf("; %s allowed", counted(r->allowed, "call"));
    if (r->redacted)
        printf("; secrets redacted in %s", counted(r->redacted, "output"));
    printf("; %s.\n", counted(r->runs.guarded, "guarded run"));
    for (size_t i = 0; i < json_array_size(r->exposed); i++) {
        const json_t *record = json_array_get(r->exposed, i);
        printf("Exposed: %s\n",
               printable(format("%s %s: %s", text_member(record, "time"),
                                text_member(record, "project"), text_member(record, "reason"))));
    }
    for (size_t i = 0; i < r->period.gaps.count; i++)
        printf("Gap: %s\n", printable(r->period.gaps.items[i].text));
    print_tally(&r->refusals);
    print_granted(r->granted);
    print_discarded(r->saved);
}

static void print_json(report *r) {
    json_t *gaps = json_array();
    for (size_t i = 0; i < r->period.gaps.count; i++) {
        log_gap gap = r->period.gaps.items[i];
        json_array_append_new(
            gaps, json_pack("{s:s,s:s}", "kind", gap.kind, "text", printable(gap.text)));
    }
    json_int_t refused = (json_int_t)r->refusals.count;
    puts(
        dump_json(json_pack("{s:i,s:s,s:I,s:I,s:I,s:o,s:o,s:O?,s:O,s:I,s:O}", "version", 1, "since",
                            r->period.since, "refused", refused, "allowed", (json_int_t)r->allowed,
                            "runs", (json_int_t)r->runs.guarded, "gaps", gaps, "groups",
                            tally_as_json(&r->refusals), "saved", r->saved, "granted", r->granted,
                            "redacted", (json_int_t)r->redacted, "exposed", r->exposed),
                  JSON_COMPACT));
}

int run_log(char **words) {
    const char *since = NULL;
    bool as_json = false;
    report r = {0};
    const option accepted[] = {{"--since", .value = &since}, {"--project", .value = &r.project},
                               {"--rule", .value = &r.rule}, {"--run", .value = &r.run},
                               {"--json", .flag = &as_json}, {0}};
    time_t moment = 0;
    if (!read_arguments(words, accepted, 0, 0, &(strings){0}) ||
        !read_since(since ? since : "24h", &moment))
        return EXIT_USAGE;
    r.period.since = log_time(moment);
    if (r.project) {
        r.project = resolved_path(r.project);
        const char *repository = nearest_repository(r.project, home_folder());
        r.project = repository ? repository : r.project;
    }
    r.granted = json_array();
    r.exposed = json_array();
    r.saved = saved_since(moment);
    read_report(&r);
    if (as_json)
        print_json(&r);
    else
        print_report(&r,
                     equal(since, "all") ? "in the whole log" : format("since %s", r.period.since));
    bool is_whole = r.saved && !r.period.failed;
    json_decref(r.saved);
    json_decref(r.granted);
    json_decref(r.exposed);
    return !is_whole;
}
