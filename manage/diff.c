/* policyc diff OLD NEW CALLS: builds a guard for each policy, has both judge the calls, and lists
 * those whose decision differs under the rule that makes the difference. */
#include "base/files.h"
#include "core/utf8.h"
#include "manage/generate.h"
#include "manage/subcommands.h"
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    size_t line;
    const char *text;
} call;

typedef VECTOR(call) call_list;

typedef struct {
    const char *rule, *from, *to;
    call_list calls;
} change;

typedef VECTOR(change *) change_list;

static bool read_calls(const char *path, call_list *calls, buffer *lines) {
    buffer file = {0};
    if (strcmp(path, "-") != 0 ? !read_file(path, &file)
                               : !read_to_end(STDIN_FILENO, &file) &&
                                     !complain("cannot read stdin: %s", strerror(errno)))
        return false;
    if (strlen(file.bytes) < file.length)
        return complain("%s holds a NUL byte; calls are JSON Lines in UTF-8", path);
    const char *at = file.bytes + utf8_bom_length(file.bytes, file.length);
    for (size_t line = 1; *at; line++) {
        size_t length = strcspn(at, "\n");
        if (strspn(at, " \t\r") < length) {
            PUSH(*calls, (call){line, copy_text(at, length)});
            append_format(lines, "%s\n", calls->items[calls->count - 1].text);
        }
        at += length + (at[length] == '\n');
    }
    return true;
}

static json_t *judge_under(const char *path, const buffer *lines, size_t count) {
    generated out;
    if (!generate_tables(path, NULL, false, &out))
        return NULL;
    json_t *answers = stamp_guard(&out) ? judge_lines(out.work, lines, count, false) : NULL;
    remove_work_folder(out.work);
    return answers;
}

static void add_change(change_list *changes, map *index, const json_t *before, const json_t *after,
                       call changed) {
    change key = {answer_text(after, "rule"),
                  answer_text(before, "decision"),
                  answer_text(after, "decision"),
                  {0}};
    bool by_default = !*key.rule || strcmp(key.rule, "policy.default") == 0;
    bool loosened = strcmp(key.from, "deny") == 0 || strcmp(key.to, "allow") == 0;
    if (by_default && loosened)
        key.rule = answer_text(before, "rule");
    const char *name = format("%s %s %s", key.from, key.to, key.rule);
    change *group = map_get(index, 0, name);
    if (!group) {
        group = allocate(1, sizeof *group);
        *group = key;
        map_put(index, 0, name, group);
        PUSH(*changes, group);
    }
    PUSH(group->calls, changed);
}

static int largest_first(const void *left, const void *right) {
    const change *a = *(const change *const *)left, *b = *(const change *const *)right;
    if (a->calls.count != b->calls.count)
        return a->calls.count > b->calls.count ? -1 : 1;
    return a->calls.items[0].line < b->calls.items[0].line ? -1 : 1;
}

static json_t *parse_call(const call *item) {
    return json_loads(item->text, JSON_ALLOW_NUL, NULL);
}

static void print_call(const call *item) {
    json_t *parsed = parse_call(item);
    const char *text = answer_text(parsed, "command"), *path = answer_text(parsed, "path");
    if (!*text)
        text = *path ? format("%s %s", answer_text(parsed, "tool"), path) : item->text;
    printf("  line %zu: %s\n", item->line, printable(text));
    json_decref(parsed);
}

static void print_text(const change_list *changes, size_t total) {
    size_t changed = 0;
    for (size_t i = 0; i < changes->count; i++) {
        const change *group = changes->items[i];
        printf("%s: %s -> %s (%zu)\n", printable(group->rule), group->from, group->to,
               group->calls.count);
        for (size_t k = 0; k < group->calls.count; k++)
            print_call(&group->calls.items[k]);
        putchar('\n');
        changed += group->calls.count;
    }
    printf("%zu of %zu calls would change.\n", changed, total);
}

static void print_json(const change_list *changes, size_t total) {
    json_t *groups = json_array();
    for (size_t i = 0; i < changes->count; i++) {
        const change *group = changes->items[i];
        json_t *calls = json_array();
        for (size_t at = 0; at < group->calls.count; at++) {
            const call *item = &group->calls.items[at];
            json_array_append_new(calls, json_pack("{sIso?}", "line", (json_int_t)item->line,
                                                   "call", parse_call(item)));
        }
        json_array_append_new(groups, json_pack("{ssssssso}", "rule", group->rule, "from",
                                                group->from, "to", group->to, "calls", calls));
    }
    json_t *report =
        json_pack("{sisIso}", "version", 1, "judged", (json_int_t)total, "changes", groups);
    json_dumpf(report, stdout, JSON_INDENT(2) | JSON_ENSURE_ASCII);
    putchar('\n');
    json_decref(report);
}

static bool report(const char *path, const call_list *calls, const json_t *before,
                   const json_t *after, bool as_json) {
    change_list changes = {0};
    map index = {0};
    size_t judged = 0;
    for (size_t i = 0; i < calls->count; i++) {
        const json_t *old = json_array_get(before, i), *new = json_array_get(after, i);
        if (strcmp(answer_text(new, "rule"), "input.malformed") == 0) {
            complain("%s:%zu: left out: %s", path, calls->items[i].line,
                     answer_text(new, "reason"));
            continue;
        }
        judged++;
        if (strcmp(answer_text(old, "decision"), answer_text(new, "decision")) != 0)
            add_change(&changes, &index, old, new, calls->items[i]);
    }
    if (judged == 0)
        return complain("%s has no calls; each line is one, as {\"command\": \"ls\"}", path);
    if (changes.items)
        qsort((void *)changes.items, changes.count, sizeof(change *), largest_first);
    (as_json ? print_json : print_text)(&changes, judged);
    return true;
}

int run_diff(char **words) {
    bool as_json = false;
    strings operands = {0};
    if (!read_arguments(words, (option[]){{"--json", .flag = &as_json}, {0}}, 3, 3, &operands))
        return EXIT_USAGE;
    call_list calls = {0};
    buffer lines = {0};
    if (!read_calls(operands.items[2], &calls, &lines))
        return 1;
    json_t *before = judge_under(operands.items[0], &lines, calls.count);
    json_t *after = judge_under(operands.items[1], &lines, calls.count);
    bool done = before && after && report(operands.items[2], &calls, before, after, as_json);
    json_decref(before);
    json_decref(after);
    return done ? 0 : 1;
}
