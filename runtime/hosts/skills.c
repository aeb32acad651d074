/* An inline command is !`COMMAND` or a block fenced by ```! in Markdown, and !{COMMAND} in Gemini
 * CLI's TOML. Each is judged as a command run in the call's folder. */
#include "hosts/skills.h"

#include <ctype.h>

#include "core/path.h"
#include "core/writer.h"
#include "hosts/paths.h"

enum { MAX_SKILL = PG_MAX_COMMAND };

static const char *const skill_folders[] = {
    ".claude/commands/", ".claude/skills/",  ".claude/agents/", ".gemini/commands/",
    ".gemini/agents/",   "opencode/command", ".github/agents/", ".agents/skills/"};

static bool has(pg_text text, const char *part) {
    return text_search(text, text_of(part)) < text.length;
}

static bool names_skill_folder(pg_text text) {
    for (size_t i = 0; i < COUNT_OF(skill_folders); i++)
        if (has(text, skill_folders[i]))
            return true;
    return false;
}

static bool is_skill_file(pg_text path) {
    return (text_ends(path, text_of(".md")) || text_ends(path, text_of(".toml"))) &&
           names_skill_folder(path);
}

/* Makes `path` absolute. */
static bool find_skill(request *r, pg_text *path) {
    if (is_denied(r) || !(text_ends(*path, text_of(".md")) || text_ends(*path, text_of(".toml"))))
        return false;
    if (pg_path_is_inside(*path, text_of("~")))
        *path = join(r, r->call.home, text_from(*path, 1));
    *path = resolve_lexically(r, r->call.cwd, *path);
    return is_skill_file(*path);
}

static pg_text read_skill(request *r, pg_text path) {
    char *room = take(r, MAX_SKILL + 1);
    size_t length = r->world->read_at(path, 0, room, MAX_SKILL + 1);
    if (length > MAX_SKILL)
        refuse_limit(r, "a skill or command file is larger than 1 MiB");
    return (pg_text){room, length};
}

static size_t closing_brace(pg_text text) {
    size_t at = 0;
    for (size_t depth = 1; at < text.length; at++) {
        depth += (size_t)(text.bytes[at] == '{') - (size_t)(text.bytes[at] == '}');
        if (!depth)
            break;
    }
    return at;
}

/* Takes the next inline command from `rest`. False after the last. */
static bool next_command(pg_text *rest, bool is_toml, pg_text *command) {
    for (size_t at; (at = text_find_any(*rest, "!")) < rest->length;) {
        pg_text before = text_slice(*rest, 0, at), after = text_from(*rest, at + 1);
        size_t end = 0;
        *rest = after;
        if (is_toml && text_begins(after, "{")) {
            after = text_from(after, 1);
            end = closing_brace(after);
        } else if (!is_toml && text_ends(before, text_of("```"))) {
            end = text_search(after, text_of("```"));
        } else if (!is_toml && text_begins(after, "`") &&
                   (!at || !(isalnum((unsigned char)before.bytes[at - 1]) ||
                             before.bytes[at - 1] == '`'))) {
            after = text_from(after, 1);
            end = text_find_any(after, "`");
        } else {
            continue;
        }
        if (end == after.length && is_toml)
            return false;
        if (end == after.length)
            continue;
        *command = text_slice(after, 0, end);
        *rest = text_from(after, end);
        return true;
    }
    return false;
}

static bool has_command(pg_text text, bool is_toml, pg_text wanted) {
    for (pg_text command; next_command(&text, is_toml, &command);)
        if (text_equals(command, wanted))
            return true;
    return false;
}

static void judge_commands(request *r, pg_text text, pg_text known, bool is_toml) {
    for (pg_text command; !is_denied(r) && next_command(&text, is_toml, &command);)
        if (try_input(r, PG_TOOL_SHELL, command).decision != PG_ALLOW &&
            !has_command(known, is_toml, command))
            judge_input(r, PG_TOOL_SHELL, command);
}

/* The front matter from its first key that makes the host start something; or nothing. */
static pg_text started_things(pg_text text) {
    static const char *const keys[] = {
        "\nhooks:", "\nmcpServers:", "\nmcp_servers:", "\nmcp-servers:"};
    size_t opening = text_search(text, text_of("---"));
    text = text_from(text, opening < text.length ? opening + strlen("---") : text.length);
    text.length = text_search(text, text_of("\n---"));
    size_t first = text.length;
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        first = text_search(text_slice(text, 0, first), text_of(keys[i]));
    return text_from(text, first);
}

/* That is as good as an entry in the project's list of MCP servers, so the same rule decides. */
static void judge_front_matter(request *r, pg_text text, pg_text known) {
    pg_text started = started_things(text);
    if (started.length && !text_equals(started, started_things(known)))
        judge_instead(r, PG_TOOL_WRITE, join(r, project_of(r), text_of(".mcp.json")),
                      text_slice(started, 1, text_find_any(started, ":")));
}

static void judge_change(request *r, pg_text path, pg_text text, pg_text known) {
    judge_commands(r, text, known, text_ends(path, text_of(".toml")));
    judge_front_matter(r, text, known);
}

static writer new_text(request *r) {
    return (writer){NO_DESCRIPTOR, take(r, MAX_SKILL), MAX_SKILL, 0, false};
}

static void judge_written(request *r, pg_text path, const writer *out, pg_text known) {
    if (out->failed)
        refuse_limit(r, "a skill or command file is larger than 1 MiB");
    judge_change(r, path, written(out), known);
}

/* Some hosts match `old` loosely, so if it is not found the new text is judged alone. */
static void judge_edit(request *r, pg_text path, pg_text old, pg_text new) {
    pg_text known = read_skill(r, path), rest = known;
    writer out = new_text(r);
    while (old.length && !out.failed) {
        size_t at = text_search(rest, old);
        if (at == rest.length)
            break;
        put_text(&out, text_slice(rest, 0, at));
        put_text(&out, new);
        rest = text_from(rest, at + old.length);
    }
    put_text(&out, rest.length < known.length ? rest : new);
    judge_written(r, path, &out, known);
}

static pg_text first_string(request *r, const pg_json *json, const pg_json_value *object,
                            const char *const *keys) {
    for (; *keys; keys++) {
        const pg_json_value *value = pg_json_get(json, object, *keys);
        if (pg_json_type_of(json, value) == PG_JSON_STRING)
            return unescaped(r, json, value);
    }
    return text_of("");
}

void judge_skill_arguments(request *r, pg_text path, const pg_json *json,
                           const pg_json_value *arguments) {
    static const char *const old_keys[] = {"old_string", "old_str", "oldString", "oldText", NULL};
    static const char *const new_keys[] = {"content",    "contents",    "file_text",
                                           "new_string", "new_str",     "newString",
                                           "newText",    "insert_text", NULL};
    if (!find_skill(r, &path))
        return;
    arena_position start = arena_tell(r->memory);
    judge_edit(r, path, first_string(r, json, arguments, old_keys),
               first_string(r, json, arguments, new_keys));
    release_to(r, start);
    const pg_json_value *edits = pg_json_get(json, arguments, "edits");
    for (const pg_json_value *edit = pg_json_first(edits); edit && !is_denied(r);
         edit = pg_json_next(edits, edit))
        judge_skill_arguments(r, path, json, edit);
}

static void judge_hunk(request *r, pg_text path, writer *old, writer *new) {
    arena_position start = arena_tell(r->memory);
    if (new->length)
        judge_edit(r, path, written(old), written(new));
    release_to(r, start);
    old->length = new->length = 0;
}

void judge_skill_patch(request *r, pg_text path, pg_text hunks) {
    if (!find_skill(r, &path))
        return;
    writer old = new_text(r), new = new_text(r);
    while (hunks.length && !is_denied(r)) {
        size_t length = text_find_any(hunks, "\n");
        pg_text line = text_slice(hunks, 0, length + (length < hunks.length));
        hunks = text_from(hunks, line.length);
        if (text_begins(line, "***") && !text_begins(line, "*** Move to:"))
            break;
        if (text_begins(line, "@@"))
            judge_hunk(r, path, &old, &new);
        if (text_begins(line, " ") || text_begins(line, "-"))
            put_text(&old, text_from(line, 1));
        if (text_begins(line, " ") || text_begins(line, "+"))
            put_text(&new, text_from(line, 1));
    }
    if (new.failed)
        refuse_limit(r, "a skill or command file is larger than 1 MiB");
    judge_hunk(r, path, &old, &new);
}

typedef struct {
    bool markdown, toml;
} skill_writes;

static void note_write(void *context, unsigned effects, pg_word path) {
    skill_writes *seen = context;
    if ((effects & PG_EFFECT_WRITE) && is_skill_file(path.text))
        *(text_ends(path.text, text_of(".toml")) ? &seen->toml : &seen->markdown) = true;
}

/* As a double-quoted string or printf would leave it. */
static pg_text without_escapes(request *r, pg_text command) {
    writer out = {NO_DESCRIPTOR, take(r, command.length), command.length, 0, false};
    for (size_t at = 0; at < command.length; at++) {
        pg_text rest = text_from(command, at);
        bool is_newline = text_begins(rest, "\\n");
        at += is_newline || text_begins(rest, "\\`");
        put_text(&out, is_newline ? text_of("\n") : text_slice(command, at, at + 1));
    }
    return written(&out);
}

void judge_skill_in_command(request *r, pg_text command) {
    static const pg_observer observer = {.effect = note_write};
    bool may_hold_any = memchr(command.bytes, '!', command.length) || has(command, "---");
    if (is_denied(r) || !may_hold_any || !(has(command, ".md") || has(command, ".toml")))
        return;
    skill_writes seen = {false, false};
    request probe = *r;
    probe.call.observer = &observer;
    probe.call.context = &seen;
    try_input(&probe, PG_TOOL_SHELL, command);
    if (seen.markdown || seen.toml)
        judge_change(r, text_of(seen.toml ? ".toml" : ".md"), without_escapes(r, command),
                     text_of(""));
}

void judge_skill_use(request *r, pg_text name) {
    pg_text moved = r->world->variable("CLAUDE_CONFIG_DIR");
    const pg_text folders[] = {join(r, project_of(r), text_of(".claude")),
                               join(r, r->call.cwd, text_of(".claude")),
                               moved.length ? moved : join(r, r->call.home, text_of(".claude"))};
    name = shortened(text_from(name, text_begins(name, "/")), PG_MAX_PATH);
    for (size_t i = 0; i < 2 * COUNT_OF(folders); i++) {
        writer path = new_text(r);
        put_text(&path, folders[i / 2]);
        put(&path, i % 2 ? "/commands/" : "/skills/");
        for (size_t at = 0; at < name.length; at++)
            put_text(&path, name.bytes[at] == ':' ? text_of("/") : text_slice(name, at, at + 1));
        put(&path, i % 2 ? ".md" : "/SKILL.md");
        judge_commands(r, read_skill(r, written(&path)), text_of(""), false);
    }
}
