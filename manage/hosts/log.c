/* `policyc log`: the morning report. Times in the log are UTC, in a form that sorts as text. */
#include "base/files.h"
#include "manage/hosts/settings.h"
#include "manage/hosts/tally.h"
#include "manage/subcommands.h"
#include "store/audit_log.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { TIME_SIZE = 32, MAX_DIGITS = 9 };

typedef struct {
    char since[TIME_SIZE];
    tally refusals;
    size_t allowed, damaged, later_version;
} report;

static bool read_duration(const char *text, time_t *moment) {
    static const char units[] = "smhdw";
    static const time_t seconds[] = {1, 60, 3600, 86400, 604800};
    size_t digits = strspn(text, "0123456789");
    const char *unit = text[digits] ? strchr(units, text[digits]) : NULL;
    if (!digits || digits > MAX_DIGITS || !unit || text[digits + 1])
        return false;
    time_t ago = strtol(text, NULL, 10) * seconds[unit - units];
    *moment = ago < time(NULL) ? time(NULL) - ago : 0;
    return true;
}

/* In local time, unless it ends with Z. */
static bool read_date(const char *text, time_t *moment) {
    for (const char *const *form = WORDS("%Y-%m-%dT%H:%M:%S", "%Y-%m-%d %H:%M:%S", "%Y-%m-%dT%H:%M",
                                         "%Y-%m-%d %H:%M", "%Y-%m-%d");
         *form; form++) {
        struct tm fields = {.tm_isdst = -1};
        const char *rest = strptime(text, *form, &fields);
        if (rest && (!*rest || strcmp(rest, "Z") == 0)) {
            *moment = *rest ? timegm(&fields) : mktime(&fields);
            return true;
        }
    }
    return false;
}

static bool read_since(const char *text, char since[TIME_SIZE]) {
    time_t moment = 0;
    struct tm fields;
    if (strcmp(text, "all") != 0 && !read_duration(text, &moment) && !read_date(text, &moment))
        return complain("--since takes a span such as 90m, 12h or 7d, a time such as 2026-01-31 or "
                        "2026-01-31T22:00, or all; not \"%s\"",
                        text);
    return gmtime_r(&moment, &fields) && strftime(since, TIME_SIZE, "%Y-%m-%dT%H:%M:%SZ", &fields);
}

static void read_record(report *r, const char *line, size_t length) {
    json_t *record = json_loadb(line, length, JSON_ALLOW_NUL, NULL);
    json_int_t version = json_integer_value(json_object_get(record, "version"));
    if (version > PG_AUDIT_VERSION)
        r->later_version++;
    else if (version != PG_AUDIT_VERSION)
        r->damaged++;
    else if (strcmp(text_member(record, "time"), r->since) < 0)
        ; /* before the period */
    else if (strcmp(text_member(record, "decision"), "allow") == 0)
        r->allowed++;
    else
        tally_call(&r->refusals, text_member(record, "project"), json_incref(record));
    json_decref(record);
}

static bool read_log(report *r, const char *name) {
    char path[PG_MAX_PATH];
    buffer text = {0};
    if (!pg_audit_path(name, path))
        return complain("neither XDG_STATE_HOME nor HOME is set to an absolute path");
    if (path_exists(path) && !read_file(path, &text))
        return false;
    for (size_t at = 0, length = 0; at < text.length; at += length + 1) {
        const char *line = text.bytes + at;
        const char *newline = memchr(line, '\n', text.length - at);
        length = newline ? (size_t)(newline - line) : text.length - at;
        if (strspn(line, " \t\r") < length)
            read_record(r, line, length);
    }
    return true;
}

static void print_report(report *r, const char *period) {
    if (r->refusals.count)
        printf("%s %s", counted(r->refusals.count, "refusal"), period);
    else
        printf("Nothing was refused %s", period);
    if (r->allowed)
        printf("; %s allowed", counted(r->allowed, "call"));
    puts(".");
    print_tally(&r->refusals);
}

int run_log(char **words) {
    const char *since = NULL;
    bool as_json = false;
    const option accepted[] = {{"--since", .value = &since}, {"--json", .flag = &as_json}, {0}};
    report r = {0};
    if (!read_arguments(words, accepted, 0, 0, &(strings){0}) ||
        !read_since(since ? since : "24h", r.since))
        return EXIT_USAGE;
    bool whole = read_log(&r, PG_AUDIT_OLDER_LOG) && read_log(&r, PG_AUDIT_LOG);
    if (as_json) {
        json_int_t refused = (json_int_t)r.refusals.count;
        puts(dump_json(json_pack("{s:i,s:s,s:I,s:I,s:o}", "version", 1, "since", r.since, "refused",
                                 refused, "allowed", (json_int_t)r.allowed, "groups",
                                 tally_as_json(&r.refusals)),
                       JSON_COMPACT));
    } else if (whole || r.refusals.count) {
        print_report(&r, since && strcmp(since, "all") == 0 ? "in the whole log"
                                                            : format("since %s", r.since));
    }
    if (r.damaged)
        complain("passed over %s in the log", counted(r.damaged, "damaged line"));
    if (r.later_version)
        complain("passed over %s from a later version", counted(r.later_version, "record"));
    return whole ? 0 : 1;
}
