/* Names and arguments are copied into the payload as they were written, so the guard's own host
 * tables decide what they mean. */
#include "manage/hosts/transcript.h"
#include "base/files.h"
#include "hosts/folder_records.h"
#include "manage/hosts/payloads.h"
#include "manage/hosts/registration.h"
#include <string.h>
#include <sys/stat.h>

typedef struct {
    transcript *file;
    pg_json json;
    buffer *payloads;
    size_t calls;
} entry;

static const pg_json_value *get(const entry *e, const pg_json_value *object, const char *key) {
    return pg_json_get(&e->json, object, key);
}

static bool has_type(const entry *e, const pg_json_value *object, const char *type) {
    return pg_json_equals(&e->json, get(e, object, "type"), type);
}

static pg_text source_of(const pg_json *json, const pg_json_value *value) {
    return value ? pg_json_source(json, value) : text_of("null");
}

static char *string_of(const pg_json *json, const pg_json_value *value) {
    char *text = allocate(source_of(json, value).length, 1);
    if (pg_json_type_of(json, value) == PG_JSON_STRING)
        pg_json_unescape(json, value, text);
    return text;
}

static void set_folder(const entry *e, const pg_json_value *cwd, bool begins_run) {
    if (!pg_json_is_text(&e->json, cwd))
        return;
    pg_text text = pg_json_source(&e->json, cwd);
    transcript *file = e->file;
    file->cwd.length = 0;
    append_bytes(&file->cwd, text.bytes, text.length);
    if (begins_run || !file->started_in.length) {
        file->started_in.length = 0;
        append_bytes(&file->started_in, text.bytes, text.length);
    }
}

static void add_call(entry *e, host_id host, pg_text name, pg_text arguments) {
    const transcript *file = e->file;
    char *items = joined(file->given_folders.items, ",");
    char *folders = format("[%s]", items);
    payload_parts parts = {.tool = name,
                           .given_folders = text_of(folders),
                           .arguments = arguments,
                           .cwd = {file->cwd.bytes, file->cwd.length},
                           .started_in = {file->started_in.bytes, file->started_in.length}};
    append_payload(e->payloads, &host_protocols[host], &parts);
    release(folders);
    release(items);
    e->calls++;
}

static void read_message(entry *e, host_id host, const char *type, const char *key) {
    const pg_json_value *content = get(e, get(e, e->json.root, "message"), "content");
    for (const pg_json_value *part = pg_json_first(content); part;
         part = pg_json_next(content, part))
        if (has_type(e, part, type))
            add_call(e, host, source_of(&e->json, get(e, part, "name")),
                     source_of(&e->json, get(e, part, key)));
}

/* Earlier versions of Codex give a command as a list of words, most often bash -lc SCRIPT. */
static void add_word_list(entry *e, const pg_json *json, const pg_json_value *arguments) {
    const pg_json_value *list = pg_json_get(json, arguments, "command");
    const pg_json_value *first = pg_json_first(list);
    size_t count = pg_json_count(list);
    if (count == 2 && pg_json_equals(json, first, "apply_patch")) {
        add_call(e, HOST_CODEX, source_of(json, first), source_of(json, pg_json_next(list, first)));
        return;
    }
    bool is_script = count == 3 && pg_json_equals(json, pg_json_next(list, first), "-lc");
    buffer line = {0};
    for (const pg_json_value *word = first; word; word = pg_json_next(list, word)) {
        char *text = string_of(json, word);
        line.length = is_script ? 0 : line.length;
        append_format(&line, "%s%s", line.length ? " " : "", is_script ? text : shell_word(text));
        release(text);
    }
    const pg_json_value *folder = pg_json_get(json, arguments, "workdir");
    char *call =
        dump_json(json_pack("{s:s?,s:s}", "cmd", first ? line.bytes : string_of(json, list),
                            "workdir", string_of(json, folder)),
                  0);
    add_call(e, HOST_CODEX, text_of("\"exec_command\""), text_of(call));
    release(call);
    release(line.bytes);
}

static void add_shell_call(entry *e, const pg_json_value *arguments) {
    char *text = string_of(&e->json, arguments);
    size_t length = strlen(text);
    pg_json_value *tokens = allocate(PG_JSON_TOKENS(length), sizeof *tokens);
    pg_json inner;
    if (pg_json_parse(&inner, text, length, tokens, PG_JSON_TOKENS(length)) == PG_JSON_OK)
        add_word_list(e, &inner, inner.root);
    else
        e->file->damaged++;
    release(tokens);
    release(text);
}

static void read_codex_item(entry *e, const pg_json_value *item) {
    const pg_json_value *name = get(e, item, "name");
    if (has_type(e, item, "local_shell_call"))
        add_word_list(e, &e->json, get(e, item, "action"));
    else if (has_type(e, item, "custom_tool_call"))
        add_call(e, HOST_CODEX, source_of(&e->json, name),
                 source_of(&e->json, get(e, item, "input")));
    else if (has_type(e, item, "function_call") && pg_json_equals(&e->json, name, "shell"))
        add_shell_call(e, get(e, item, "arguments"));
    else if (has_type(e, item, "function_call"))
        add_call(e, HOST_CODEX, source_of(&e->json, name),
                 source_of(&e->json, get(e, item, "arguments")));
}

static void note_given_folders(const entry *e) {
    strings *known = &e->file->given_folders;
    folder_record record;
    if (!read_folder_record(&e->json, &record))
        return;
    if (record.replaces)
        *known = (strings){0};
    for (size_t i = 0; i < record.count && known->count < MAX_GIVEN_FOLDERS; i++) {
        pg_text source = pg_json_source(&e->json, record.folders[i]);
        char *folder = copy_text(source.bytes, source.length);
        if (is_among(folder, known->items))
            release(folder);
        else
            push_string(known, folder);
    }
}

static bool read_entry(entry *e) {
    note_given_folders(e);
    const pg_json_value *root = e->json.root;
    if (has_type(e, root, "assistant") || has_type(e, root, "user")) {
        set_folder(e, get(e, root, "cwd"), false);
        read_message(e, HOST_CLAUDE, "tool_use", "input");
    } else if (has_type(e, root, "session_meta") || has_type(e, root, "turn_context")) {
        set_folder(e, get(e, get(e, root, "payload"), "cwd"), true);
    } else if (has_type(e, root, "response_item")) {
        read_codex_item(e, get(e, root, "payload"));
    } else if (has_type(e, root, "session")) {
        set_folder(e, get(e, root, "cwd"), true);
    } else if (has_type(e, root, "message")) {
        read_message(e, HOST_PI, "toolCall", "arguments");
    } else {
        return false;
    }
    return true;
}

size_t read_transcript_line(transcript *file, pg_text line, buffer *payloads) {
    if (strspn(line.bytes, " \t\r\n") >= line.length)
        return 0;
    entry e = {.file = file, .payloads = payloads};
    pg_json_status status = PG_JSON_LIMIT;
    /* Most of a long line is one string, so the tokens grow only as they are needed. */
    for (size_t wanted = 1 << 10; status == PG_JSON_LIMIT && wanted <= 1 << 22; wanted <<= 4) {
        file->tokens.items =
            reserve(file->tokens.items, &file->tokens.capacity, wanted, sizeof *file->tokens.items);
        status = pg_json_parse(&e.json, line.bytes, line.length, file->tokens.items,
                               file->tokens.capacity);
    }
    if (status == PG_JSON_OK || status == PG_JSON_REPEATED_KEY)
        file->recognised |= read_entry(&e);
    else
        file->damaged++;
    return e.calls;
}

void close_transcript(transcript *file) {
    release(file->tokens.items);
    release(file->cwd.bytes);
    release(file->started_in.bytes);
}

/* Links to folders are not followed, so there can be no loop. */
bool find_transcripts(const char *folder, strings *files) {
    strings entries = {0};
    bool found = list_folder(folder, ".jsonl", files) && list_folder(folder, "", &entries);
    for (size_t i = 0; found && i < entries.count; i++) {
        struct stat status;
        if (lstat(entries.items[i], &status) == 0 && S_ISDIR(status.st_mode))
            found = find_transcripts(entries.items[i], files);
    }
    return found;
}
