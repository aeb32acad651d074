/* The report that `log` and `replay` share. */
#include "manage/hosts/tally.h"
#include "compiler/diagnostics.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { CALLS_SHOWN = 5, WIDTH_SHOWN = 160 };

typedef struct {
    const char *name;
    size_t count;
} project_total;

struct group {
    project_total *project; /* NULL when grouping by rule alone */
    json_t *calls;
};

const char *text_member(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

char *counted(size_t count, const char *noun) {
    return format("%zu %s%s", count, noun, count == 1 ? "" : "s");
}

static project_total *total_of(tally *refusals, const char *project) {
    project_total *total = map_get(&refusals->by_name, 0, project);
    if (!total) {
        total = allocate(1, sizeof *total);
        total->name = format("%s", project);
        map_put(&refusals->by_name, 0, total->name, total);
    }
    return total;
}

void tally_call(tally *refusals, const char *project, json_t *call) {
    project_total *total = project ? total_of(refusals, project) : NULL;
    const char *rule = text_member(call, "rule");
    group *calls = map_get(&refusals->by_name, (size_t)total, rule);
    if (!calls) {
        calls = allocate(1, sizeof *calls);
        *calls = (group){total, json_array()};
        map_put(&refusals->by_name, (size_t)total, format("%s", rule), calls);
        PUSH(refusals->groups, calls);
    }
    json_array_append_new(calls->calls, call);
    refusals->count++;
    if (total)
        total->count++;
}

static const char *shared_member(const group *calls, const char *key) {
    return text_member(json_array_get(calls->calls, 0), key);
}

static int larger_first(size_t a, size_t b) {
    return (a < b) - (a > b);
}

static int compare_groups(const void *left, const void *right) {
    const group *a = *(group *const *)left;
    const group *b = *(group *const *)right;
    if (a->project != b->project) {
        int order = larger_first(a->project->count, b->project->count);
        return order ? order : strcmp(a->project->name, b->project->name);
    }
    int order = larger_first(json_array_size(a->calls), json_array_size(b->calls));
    return order ? order : strcmp(shared_member(a, "rule"), shared_member(b, "rule"));
}

static void sort_groups(tally *refusals) {
    if (refusals->groups.count)
        qsort(refusals->groups.items, refusals->groups.count, sizeof(group *), compare_groups);
}

char *excerpt(const json_t *call) {
    const char *input = text_member(call, "input");
    const char *words = text_member(call, "words");
    const char *offence = *words ? strstr(input, words) : NULL;
    const char *start = input;
    if (offence && (size_t)(offence - input) + strlen(words) > WIDTH_SHOWN)
        start = offence;
    size_t length = strnlen(start, WIDTH_SHOWN);
    while ((start[length] & 0xc0) == 0x80)
        length--;
    return format("%s%.*s%s", start == input ? "" : "...", (int)length, start,
                  start[length] ? "..." : "");
}

static void print_call(const json_t *call, size_t times) {
    const char *time = text_member(call, "time");
    const char *when = *time ? format("%s %s ", time, text_member(call, "host")) : "";
    printf("      %s%s\n",
           printable(format("%s%s: %s", when, text_member(call, "tool"), excerpt(call))),
           times > 1 ? format("  (%zu times)", times) : "");
    if (!*text_member(call, "id"))
        return;
    const char *run = text_member(call, "session");
    const char *way_on = json_is_true(json_object_get(call, "grantable")) ? "allow" : "why";
    printf("        %s\n",
           printable(format("in %s%s%s; policyc %s %s", text_member(call, "cwd"),
                            *run ? ", run " : "", run, way_on, text_member(call, "id"))));
}

static bool is_same_call(const json_t *a, const json_t *b) {
    return strcmp(text_member(a, "input"), text_member(b, "input")) == 0 &&
           strcmp(text_member(a, "id"), text_member(b, "id")) == 0;
}

/* The latest first, and equal calls as one. */
static void print_calls(const json_t *calls) {
    const json_t *shown[CALLS_SHOWN];
    size_t times[CALLS_SHOWN] = {0};
    size_t count = 0;
    size_t hidden = 0;
    for (size_t i = json_array_size(calls); i-- > 0;) {
        const json_t *call = json_array_get(calls, i);
        size_t slot = 0;
        while (slot < count && !is_same_call(call, shown[slot]))
            slot++;
        if (slot == count && count < CALLS_SHOWN)
            shown[count++] = call;
        if (slot < count)
            times[slot]++;
        else
            hidden++;
    }
    for (size_t i = 0; i < count; i++)
        print_call(shown[i], times[i]);
    if (hidden)
        printf("      and %zu more; --json lists all\n", hidden);
}

void print_tally(tally *refusals) {
    sort_groups(refusals);
    const project_total *heading = NULL;
    for (size_t i = 0; i < refusals->groups.count; i++) {
        group *calls = refusals->groups.items[i];
        if (calls->project != heading) {
            heading = calls->project;
            printf("\n%s: %s\n", *heading->name ? printable(heading->name) : "(no project)",
                   counted(heading->count, "refusal"));
        }
        printf("%s%4zu  %s\n", heading ? "" : "\n", json_array_size(calls->calls),
               printable(format("%s (%s): %s", shared_member(calls, "rule"),
                                shared_member(calls, "decision"), shared_member(calls, "reason"))));
        print_calls(calls->calls);
        json_decref(calls->calls);
    }
    *refusals = (tally){0};
}

json_t *tally_as_json(tally *refusals) {
    sort_groups(refusals);
    json_t *list = json_array();
    for (size_t i = 0; i < refusals->groups.count; i++) {
        group *calls = refusals->groups.items[i];
        json_array_append_new(list, json_pack("{s:s*,s:s,s:s,s:s,s:I,s:o}", "project",
                                              calls->project ? calls->project->name : NULL, "rule",
                                              shared_member(calls, "rule"), "decision",
                                              shared_member(calls, "decision"), "reason",
                                              shared_member(calls, "reason"), "count",
                                              (json_int_t)json_array_size(calls->calls), "calls",
                                              calls->calls));
    }
    *refusals = (tally){0};
    return list;
}
