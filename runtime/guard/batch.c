/* `batch`: one JSON call a line in, exactly one answer a line out. */
#include <unistd.h>

#include "core/block.h"
#include "guard/guard.h"
#include "guard/input.h"
#include "hosts/paths.h"

enum { MAX_MATCHES = 1 << 16 };

/* The commonest first. */
typedef enum {
    KEY_COMMAND,
    KEY_CWD,
    KEY_WORKTREE,
    KEY_ID,
    KEY_HOME,
    KEY_TOOL,
    KEY_PATH,
    KEY_GLOB,
    KEY_URL,
    KEY_NAME,
    KEY_KEYSTROKES,
    KEY_COUNT
} line_key;

#define KEY(name)                                                                                  \
    { name, sizeof(name) - 1 }
static const pg_json_key keys[KEY_COUNT] = {KEY("command"),
                                            KEY("cwd"),
                                            KEY("worktree"),
                                            KEY("id"),
                                            KEY("home"),
                                            KEY("tool"),
                                            KEY("path"),
                                            KEY("glob"),
                                            KEY("url"),
                                            KEY("name"),
                                            KEY("unseen_keystrokes")};

typedef struct {
    const char *name;
    pg_tool tool;
    line_key subject;
} line_tool;

static const line_tool tools[] = {
    {"bash", PG_TOOL_SHELL, KEY_COMMAND}, {"read", PG_TOOL_READ, KEY_PATH},
    {"write", PG_TOOL_WRITE, KEY_PATH},   {"edit", PG_TOOL_EDIT, KEY_PATH},
    {"delete", PG_TOOL_DELETE, KEY_PATH}, {"search", PG_TOOL_SEARCH, KEY_PATH},
    {"fetch", PG_TOOL_FETCH, KEY_URL},    {"mcp", PG_TOOL_NAMED, KEY_NAME}};

typedef struct {
    pg_json json;
    const pg_json_value *values[KEY_COUNT + 1];
    pg_json_value tokens[KEY_COUNT + 1];
} line_members;

typedef struct {
    const char **ids;
    size_t count;
} matches;

/* The texts of a policy's own rules lie in its `prose`, which ends with a block of padding. */
static void put_advice(writer *out, const pg_verdict *verdict, const char *text) {
    size_t length = 0;
    unsigned nuls = 0;
    while (*verdict->file && !(nuls = marked(load_block(text + length) == 0)))
        length += BLOCK;
    put_escaped(out, nuls ? (pg_text){text, length + first_mark(nuls)} : text_of(text),
                pg_escape_json);
}

APART void put_ruling(writer *out, const pg_verdict *verdict) {
    if (verdict->decision == PG_DENY)
        put(out, ",\"decision\":\"deny\",\"rule\":\"");
    else if (verdict->decision == PG_ASK)
        put(out, ",\"decision\":\"ask\",\"rule\":\"");
    else
        put(out, ",\"decision\":\"allow\",\"rule\":\"");
    put_advice(out, verdict, verdict->rule);
    put(out, "\",\"reason\":\"");
    put_advice(out, verdict, verdict->reason);
    put(out, "\",\"instead\":\"");
    put_advice(out, verdict, verdict->instead);
    put(out, "\"");
}

void put_answer(writer *out, pg_text id, const pg_verdict *verdict) {
    put(out, "{\"id\":");
    if (id.length)
        put_text(out, id);
    else
        put(out, "null");
    if (verdict->decision == PG_ALLOW && !*verdict->rule)
        put(out, ",\"decision\":\"allow\",\"rule\":\"\",\"reason\":\"\",\"instead\":\"\"");
    else
        put_ruling(out, verdict);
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

static const line_tool *read_tool(request *r, const line_members *line) {
    if (!is_given(&line->json, line->values[KEY_TOOL]))
        return &tools[0];
    for (size_t i = 0; i < COUNT_OF(tools); i++)
        if (pg_json_equals(&line->json, line->values[KEY_TOOL], tools[i].name))
            return &tools[i];
    REFUSE_MALFORMED(r, "\"tool\" is not bash, read, write, edit, delete, search, fetch or mcp");
    return NULL;
}

INLINE bool read_place(request *r, const line_members *line, line_key key, pg_text *folder) {
    if (!line->values[key])
        return true;
    if (!read_folder(r, &line->json, line->values[key], keys[key].name, folder))
        return false;
    return !folder->length || folder->bytes[0] == '/' ||
           REFUSE_MALFORMED(r, "\"", keys[key].name, "\" is not an absolute path");
}

static bool read_member(request *r, const line_members *line, line_key key, pg_text *text) {
    return read_text(r, &line->json, line->values[key], keys[key].name, text);
}

static bool read_keystrokes(request *r, const line_members *line) {
    if (!is_given(&line->json, line->values[KEY_KEYSTROKES]))
        return true;
    pg_json_type type = pg_json_type_of(&line->json, line->values[KEY_KEYSTROKES]);
    r->call.unseen_keystrokes = type == PG_JSON_TRUE;
    return type == PG_JSON_TRUE || type == PG_JSON_FALSE ||
           REFUSE_MALFORMED(r, "\"unseen_keystrokes\" is not true or false");
}

static bool read_members(request *r, pg_text text, line_members *line) {
    clear(line->values, sizeof line->values);
    line->json.text = text.bytes;
    if (text.length <= MAX_PAYLOAD &&
        pg_json_pick_flat(text.bytes, text.length, keys, KEY_COUNT, line->tokens, line->values))
        return true;
    if (!read_object(r, text, &line->json))
        return false;
    pg_json_pick(&line->json, line->json.root, keys, KEY_COUNT, line->values);
    return true;
}

/* Returns the line's id as JSON, or nothing. */
static pg_text judge_line(request *r, pg_text text) {
    line_members line;
    if (!read_members(r, text, &line))
        return text_of("");
    const line_tool *tool = read_tool(r, &line);
    pg_text subject;
    if (tool && read_member(r, &line, tool->subject, &subject) &&
        read_place(r, &line, KEY_CWD, &r->call.cwd) &&
        read_place(r, &line, KEY_WORKTREE, &r->call.worktree) &&
        read_place(r, &line, KEY_HOME, &r->call.home) && read_keystrokes(r, &line) &&
        (tool->tool != PG_TOOL_SEARCH || !is_given(&line.json, line.values[KEY_GLOB]) ||
         read_member(r, &line, KEY_GLOB, &r->call.glob)))
        judge(r, tool->tool, subject);
    return line.values[KEY_ID] ? pg_json_source(&line.json, line.values[KEY_ID]) : text_of("");
}

int run_batch(char **words) {
    static const pg_observer match_observer = {.rule = note_match};
    bool lists_matches = *words && strcmp(*words, "--matches") == 0;
    if (words[lists_matches])
        return complain(EXIT_USAGE, "unexpected argument", words[lists_matches]);

    request r = {.memory = workspace()};
    line_reader lines = open_lines(&r.memory);
    writer out = {STDOUT_FILENO, take(&r, OUTPUT_BUFFER), OUTPUT_BUFFER, 0, false};
    matches seen = {0};
    pg_call common = surroundings();
    common.cwd = own_folder(&r);
    if (lists_matches) {
        seen.ids = (void *)take(&r, MAX_MATCHES * sizeof *seen.ids);
        common.observer = &match_observer;
        common.context = &seen;
    }
    arena memory = r.memory;
    for (pg_text line; next_line(&lines, &out, &line); seen.count = 0) {
        begin_request(&r, memory, &common);
        pg_text id = judge_line(&r, line);
        put_answer(&out, id, &r.verdict);
        if (lists_matches)
            put_matches(&out, &seen);
        put(&out, "}\n");
    }
    return close_lines(&lines, &out);
}
