/* `batch`: one JSON call a line in, exactly one answer a line out. */
#include "guard/audit.h"
#include "guard/guard.h"
#include "guard/input.h"
#include "hosts/mcp.h"
#include "hosts/skills.h"

enum { MAX_MATCHES = 1 << 16 };

typedef struct {
    const char *name;
    pg_tool tool;
    const char *subject_key;
} line_tool;

static const line_tool tools[] = {
    {"bash", PG_TOOL_SHELL, "command"}, {"read", PG_TOOL_READ, "path"},
    {"write", PG_TOOL_WRITE, "path"},   {"edit", PG_TOOL_EDIT, "path"},
    {"delete", PG_TOOL_DELETE, "path"}, {"search", PG_TOOL_SEARCH, "path"},
    {"fetch", PG_TOOL_FETCH, "url"},    {"mcp", PG_TOOL_NAMED, "name"}};

typedef struct {
    const char **ids;
    size_t count;
} matches;

void put_answer(writer *out, pg_text id, const pg_verdict *verdict) {
    put(out, "{\"id\":");
    put_text(out, id.length ? id : text_of("null"));
    put_json_member(out, "decision", text_of(pg_decision_name(verdict->decision)));
    put_json_member(out, "rule", text_of(verdict->rule));
    put_json_member(out, "reason", text_of(verdict->reason));
    put_json_member(out, "instead", text_of(verdict->instead));
    if (*verdict->origin)
        put_json_member(out, "origin", text_of(verdict->origin));
}

static void note_match(void *context, const char *id) {
    matches *seen = context;
    for (size_t i = 0; i < seen->count; i++)
        if (strcmp(seen->ids[i], id) == 0)
            return;
    if (seen->count < MAX_MATCHES)
        seen->ids[seen->count++] = id;
}

static void put_matches(writer *out, const matches *seen) {
    put(out, ",\"matched\":[");
    for (size_t i = 0; i < seen->count; i++) {
        put(out, i ? "," : "");
        put_json_string(out, text_of(seen->ids[i]));
    }
    put(out, "]");
}

static const pg_json_value *member(const pg_json *line, const char *key) {
    return pg_json_get(line, line->root, key);
}

static const line_tool *read_tool(request *r, const pg_json *line) {
    const pg_json_value *name = member(line, "tool");
    if (!is_given(line, name))
        return &tools[0];
    for (size_t i = 0; i < COUNT_OF(tools); i++)
        if (pg_json_equals(line, name, tools[i].name))
            return &tools[i];
    REFUSE_MALFORMED(r, "\"tool\" is not bash, read, write, edit, delete, search, fetch or mcp");
    return NULL;
}

static bool read_place(request *r, const pg_json *line, const char *key, pg_text *folder) {
    const pg_json_value *value = member(line, key);
    if (!value)
        return true;
    if (!read_folder(r, line, value, key, folder))
        return false;
    return !folder->length || folder->bytes[0] == '/' ||
           REFUSE_MALFORMED(r, "\"", key, "\" is not an absolute path");
}

static bool read_roots(request *r, const pg_json *line) {
    const pg_json_value *list = member(line, "roots");
    if (!is_given(line, list))
        return true;
    if (pg_json_type_of(line, list) != PG_JSON_ARRAY)
        return REFUSE_MALFORMED(r, "\"roots\" is not a list");
    pg_text *roots = (void *)take(r, pg_json_count(list) * sizeof *roots);
    r->call.roots = roots;
    for (const pg_json_value *item = pg_json_first(list); item; item = pg_json_next(list, item)) {
        pg_text folder = {"", 0};
        if (!read_folder(r, line, item, "roots", &folder))
            return false;
        if (!text_begins(folder, "/"))
            return REFUSE_MALFORMED(r, "one of \"roots\" is not an absolute path");
        roots[r->call.root_count++] = folder;
    }
    return true;
}

static bool read_keystrokes(request *r, const pg_json *line) {
    const pg_json_value *value = member(line, "unseen_keystrokes");
    if (!is_given(line, value))
        return true;
    pg_json_type type = pg_json_type_of(line, value);
    r->call.unseen_keystrokes = type == PG_JSON_TRUE;
    return type == PG_JSON_TRUE || type == PG_JSON_FALSE ||
           REFUSE_MALFORMED(r, "\"unseen_keystrokes\" is not true or false");
}

static bool read_search(request *r, const pg_json *line) {
    const pg_json_value *glob = member(line, "glob"), *pattern = member(line, "pattern");
    return (!is_given(line, glob) || read_text(r, line, glob, "glob", &r->call.glob)) &&
           (!is_given(line, pattern) ||
            read_text(r, line, pattern, "pattern", &r->call.search.pattern));
}

static void judge_subject(request *r, const pg_json *line, pg_tool tool, pg_text subject) {
    if (tool == PG_TOOL_NAMED)
        judge_mcp(r, subject, line, member(line, "arguments"));
    else
        judge_input(r, tool, subject);
    if (tool == PG_TOOL_SHELL)
        judge_skill_in_command(r, subject);
    if (tool == PG_TOOL_WRITE || tool == PG_TOOL_EDIT)
        judge_skill_arguments(r, subject, line, line->root);
}

/* Returns the line's id as JSON, or nothing. A line that asks to be masked is not judged. */
static pg_text judge_line(request *r, pg_text text, bool *masks) {
    pg_json line;
    if (!read_object(r, text, &line))
        return text_of("");
    const line_tool *tool = read_tool(r, &line);
    pg_text subject;
    if (tool &&
        read_text(r, &line, member(&line, tool->subject_key), tool->subject_key, &subject) &&
        read_place(r, &line, "cwd", &r->call.cwd) &&
        read_place(r, &line, "worktree", &r->call.worktree) &&
        read_place(r, &line, "home", &r->call.home) && read_roots(r, &line) &&
        read_keystrokes(r, &line) && (tool->tool != PG_TOOL_SEARCH || read_search(r, &line))) {
        *masks = pg_json_type_of(&line, member(&line, "mask")) == PG_JSON_TRUE;
        if (*masks) {
            r->tool = tool->tool;
            r->input = subject;
            refuse_with(r, "", "The call was masked, and not judged.", "");
        } else {
            judge_subject(r, &line, tool->tool, subject);
        }
    }
    const pg_json_value *id = member(&line, "id");
    return id ? pg_json_source(&line, id) : text_of("");
}

int run_batch(const request_setting *setting, const guard_options *options) {
    static const pg_observer match_observer = {.rule = note_match, .save = hear_save};
    line_reader lines = open_lines(setting->memory);
    writer out = open_output(setting->memory);
    matches seen = {0};
    request_setting each = *setting;
    each.call.cwd = setting->world->own_folder(setting->memory);
    if (options->matches) {
        seen.ids = (const char **)arena_take(setting->memory, MAX_MATCHES * sizeof *seen.ids);
        assert(seen.ids);
        each.call.observer = &match_observer;
        each.call.context = &seen;
    }
    pg_text line;
    while (next_line(&lines, &out, &line)) {
        request r;
        begin_request(&r, &each);
        seen.count = 0;
        saving saves;
        begin_saving(&r, &saves, options->save ? MAKES_SAVES : LISTS_SAVES);
        bool masks = false;
        pg_text id = judge_line(&r, line, &masks);
        finish_saving(&r, &saves, text_of("batch"), !is_denied(&r));
        put_answer(&out, id, &r.verdict);
        if (masks)
            put_json_member(&out, "masked", masked_input(&r));
        if (options->matches)
            put_matches(&out, &seen);
        put_saving_members(&out, &saves);
        put(&out, "}\n");
        tidy_after_saving(&r, &saves, &out);
        end_request(&r);
    }
    return close_lines(&lines, &out);
}
