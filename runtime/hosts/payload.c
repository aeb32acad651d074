/* Finds the tool in its host's table, and judges each thing that its arguments name. */
#include "hosts/payload.h"

#include <ctype.h>
#include <strings.h>

#include "core/patch.h"
#include "core/path.h"
#include "hosts/mcp.h"
#include "hosts/paths.h"
#include "hosts/redact/redact.h"
#include "hosts/skills.h"

typedef struct {
    hook_call *hook;
    const host_tool *tool;
    pg_json json; /* that holds `arguments` */
    const pg_json_value *arguments;
    pg_text hunks; /* while a patch is judged, the lines for the present file */
} tool_use;

static const pg_json_value *argument(const tool_use *use, const char *key) {
    return key ? pg_json_get(&use->json, use->arguments, key) : NULL;
}

static bool judge_suffix_match(void *context, pg_text file) {
    judge_input(context, PG_TOOL_EDIT, file);
    return !is_denied(context);
}

/* Gemini CLI's edit tool, given a relative path that does not exist, looks through the project for
 * a file whose path ends that way: "settings.json" can mean .gemini/settings.json. */
static void judge_suffix_matches(request *r, pg_text suffix) {
    if (is_denied(r) || text_begins(suffix, "/") || r->world->exists(join(r, r->call.cwd, suffix)))
        return;
    pg_text folder = resolve_lexically(r, r->call.cwd, text_of("."));
    if (!r->world->find_by_suffix(r->memory, folder, suffix, judge_suffix_match, r))
        refuse_opaque(r, "No file has this path, so the host would choose one that ends with it.",
                      "Give the file's whole path.");
}

static void judge_new_content(const tool_use *use, pg_text path) {
    request *r = &use->hook->request;
    if (use->hunks.length)
        judge_skill_patch(r, path, use->hunks);
    else
        judge_skill_arguments(r, path, &use->json, use->arguments);
}

static void judge_path(const tool_use *use, pg_tool tool, pg_text path) {
    request *r = &use->hook->request;
    arena_position start = arena_tell(r->memory);
    readings found;
    if (memchr(path.bytes, '\0', path.length)) {
        REFUSE_MALFORMED(r, "a path holds a NUL");
    } else if (find_readings(r, use->hook->host->rewrites, path, &found)) {
        for (size_t i = 0; i < found.count; i++) {
            judge_input(r, tool, found.paths[i]);
            if (tool == PG_TOOL_WRITE || tool == PG_TOOL_EDIT)
                judge_new_content(use, found.paths[i]);
            if (use->tool->kind == EDITS_BY_SUFFIX &&
                !pg_json_equals(&use->json, argument(use, "old_string"), ""))
                judge_suffix_matches(r, found.paths[i]);
        }
    }
    release_to(r, start);
}

static void judge_patch(const tool_use *use, pg_text text) {
    request *r = &use->hook->request;
    patch_reader patch = {text, {"", 0}};
    patch_change change;
    bool names_a_file = false;
    while (!is_denied(r) && pg_next_change(&patch, &change)) {
        tool_use with_lines = *use;
        with_lines.hunks = patch.rest;
        if (change.written.length)
            judge_path(&with_lines, change.is_update ? PG_TOOL_EDIT : PG_TOOL_WRITE,
                       change.written);
        if (change.deleted.length)
            judge_path(use, PG_TOOL_DELETE, change.deleted);
        names_a_file |= change.written.length || change.deleted.length;
    }
    if (!names_a_file)
        REFUSE_MALFORMED(r, "the patch names no file");
}

/* Claude Code takes "*.c,*.h" and "*.c *.h" as two globs, so each part is judged too. */
static void judge_search(const tool_use *use, pg_text path) {
    request *r = &use->hook->request;
    pg_text glob = r->call.glob;
    judge_path(use, PG_TOOL_SEARCH, path);
    for (size_t at = 0, start = 0, braces = 0; at <= glob.length && !is_denied(r); at++) {
        char c = (char)(at < glob.length ? glob.bytes[at] : ' ');
        braces += (size_t)(c == '{') - (size_t)(c == '}' && braces);
        if (!isspace((unsigned char)c) && (c != ',' || braces))
            continue;
        r->call.glob = text_slice(glob, start, at);
        if (r->call.glob.length && r->call.glob.length < glob.length)
            judge_path(use, PG_TOOL_SEARCH, path);
        start = at + 1;
    }
    r->call.glob = glob;
}

/* A glob searches the folder that its literal start names. */
static void judge_glob(const tool_use *use, pg_text glob) {
    size_t literal = text_find_any(glob, "*?[{");
    size_t split = literal < glob.length ? text_name_offset(text_slice(glob, 0, literal)) : literal;
    use->hook->request.call.glob = text_from(glob, split);
    judge_path(use, PG_TOOL_SEARCH, split ? text_slice(glob, 0, split) : text_of("."));
}

static bool begins_url(pg_text text) {
    return text.length > strlen("https://") &&
           (!strncasecmp(text.bytes, "http://", 7) || !strncasecmp(text.bytes, "https://", 8));
}

static void judge_mentioned_urls(request *r, pg_text prose) {
    while (prose.length) {
        size_t length = 1;
        if (begins_url(prose)) {
            length = text_find_any(prose, " \t\r\n");
            judge_input(r, PG_TOOL_FETCH, text_slice(prose, 0, length));
        }
        prose = text_from(prose, length);
    }
}

static bool read_call_folder(const tool_use *use, pg_text *folder) {
    for (size_t i = 0; i < COUNT_OF(use->tool->folder) && !folder->length; i++) {
        const char *key = use->tool->folder[i];
        if (!read_folder(&use->hook->request, &use->json, argument(use, key), key, folder))
            return false;
    }
    return true;
}

static void judge_command(const tool_use *use, pg_text command) {
    request *r = &use->hook->request;
    pg_text base = r->call.cwd;
    pg_text folder = {"", 0};
    readings found;
    use->hook->command = command;
    if (!read_call_folder(use, &folder))
        return;
    if (!folder.length) {
        judge_input(r, PG_TOOL_SHELL, command);
    } else if (find_readings(r, use->hook->host->rewrites, folder, &found)) {
        /* Fixed before cwd moves, or the call's own folder would become its worktree. */
        r->call.worktree = project_of(r);
        for (size_t i = 0; i < found.count && !is_denied(r); i++) {
            pg_text path = found.paths[i];
            if (pg_path_is_inside(path, text_of("~")))
                path = join(r, r->call.home, text_from(path, 1));
            r->call.cwd = text_begins(path, "/") ? path : join(r, base, path);
            judge_input(r, PG_TOOL_SHELL, command);
        }
    }
}

/* Without discard_changes, Claude Code keeps a worktree that has work in it. */
static void judge_leaving(const tool_use *use, pg_text action) {
    request *r = &use->hook->request;
    const pg_json_value *discard = argument(use, "discard_changes");
    if (!text_equals(action, text_of("remove")) || !is_given(&use->json, discard) ||
        pg_json_type_of(&use->json, discard) == PG_JSON_FALSE)
        return;
    pg_text left = r->world->find_repository(r->call.cwd, r->call.home);
    left = left.length ? left : r->call.cwd;
    size_t room = 3 * PG_ESCAPED_SIZE(PG_MAX_PATH);
    writer out = {NO_DESCRIPTOR, take(r, room), room, 0, false};
    put(&out, "git worktree remove --force '");
    put_escaped(&out, left, pg_escape_shell);
    put(&out, "'; git branch -D 'worktree-");
    put_escaped(&out, text_from(left, text_name_offset(left)), pg_escape_shell);
    put(&out, "'");
    judge_instead(r, PG_TOOL_SHELL, written(&out), text_of("discard_changes"));
}

static void judge_subject(const tool_use *use, pg_text subject) {
    request *r = &use->hook->request;
    switch (use->tool->kind) {
    case RUNS:
        judge_command(use, subject);
        judge_skill_in_command(r, subject);
        break;
    case READS:
    case WRITES:
    case EDITS:
    case DELETES:
        judge_path(use, (pg_tool)use->tool->kind, subject);
        break;
    case SEARCHES:
        judge_search(use, subject.length ? subject : text_of("."));
        break;
    case FETCHES:
        judge_input(r, PG_TOOL_FETCH, subject);
        break;
    case CALLS_MCP:
        judge_mcp(r, subject, &use->json, argument(use, use->hook->host->arguments_key));
        break;
    case USES_SKILL:
        judge_skill_use(r, subject);
        break;
    case LEAVES_WORKTREE:
        judge_leaving(use, subject);
        break;
    case PATCHES:
        judge_patch(use, subject);
        break;
    case READS_GLOBS:
        judge_glob(use, subject);
        break;
    case FETCHES_MENTIONED:
        judge_mentioned_urls(r, subject);
        break;
    case VIEWS_OR_EDITS: {
        bool views = pg_json_equals(&use->json, argument(use, "command"), "view");
        judge_path(use, views ? PG_TOOL_READ : PG_TOOL_EDIT, subject);
        break;
    }
    case EDITS_BY_SUFFIX:
        judge_path(use, PG_TOOL_EDIT, subject);
        break;
    case RUNS_POWERSHELL:
        r->input = subject;
        refuse_opaque(r, "The guard reads bash, not PowerShell.", "Use the bash tool.");
        break;
    case TOUCHES_NOTHING:
        break;
    }
}

/* A patch holds files' contents and a prompt is prose: neither need be clean text throughout. */
static void judge_string(const tool_use *use, const pg_json_value *value, const char *key) {
    request *r = &use->hook->request;
    bool lenient = use->tool->kind == PATCHES || use->tool->kind == FETCHES_MENTIONED;
    pg_text subject;
    if (lenient && pg_json_type_of(&use->json, value) == PG_JSON_STRING)
        judge_subject(use, unescaped(r, &use->json, value));
    else if (read_text(r, &use->json, value, key, &subject))
        judge_subject(use, subject);
}

/* Returns whether the key named anything. */
static bool judge_key(const tool_use *use, const char *key) {
    const pg_json_value *value = argument(use, key);
    if (!is_given(&use->json, value))
        return false;
    tool_kind kind = use->tool->kind;
    bool takes_list = kind == READS || kind == SEARCHES || kind == READS_GLOBS;
    if (!takes_list || pg_json_type_of(&use->json, value) != PG_JSON_ARRAY) {
        judge_string(use, value, key);
        return true;
    }
    for (const pg_json_value *item = pg_json_first(value); item && !is_denied(&use->hook->request);
         item = pg_json_next(value, item))
        judge_string(use, item, key);
    return pg_json_first(value) != NULL;
}

static bool is_set(const tool_use *use, const char *key) {
    const pg_json_value *value = argument(use, key);
    return value && pg_json_type_of(&use->json, value) == PG_JSON_TRUE;
}

/* The hosts spell these differently, and none uses another's key for something else. */
static bool read_search_options(const tool_use *use) {
    request *r = &use->hook->request;
    pg_search_options *search = &r->call.search;
    const pg_json_value *mode = argument(use, "output_mode"), *pattern = argument(use, "pattern");
    bool shows_lines = is_given(&use->json, mode) ? pg_json_equals(&use->json, mode, "content")
                                                  : !use->tool->lists_names;
    if (!shows_lines || is_set(use, "names_only") || !is_given(&use->json, pattern))
        return true;
    search->any_case = is_set(use, "-i") || is_set(use, "ignoreCase") ||
                       (use->tool->any_case && !is_set(use, "case_sensitive"));
    search->is_literal = is_set(use, "literal") || is_set(use, "fixed_strings");
    static const char *const keys[] = {"-A", "-B", "-C", "context", "after", "before"};
    for (size_t i = 0; i < sizeof keys / sizeof *keys; i++) {
        const pg_json_value *value = argument(use, keys[i]);
        long long lines;
        if (value && pg_json_integer(&use->json, value, &lines) && lines > search->context)
            search->context = lines < PG_MAX_COMMAND ? (unsigned)lines : PG_MAX_COMMAND;
    }
    return read_text(r, &use->json, pattern, "pattern", &search->pattern);
}

static void judge_arguments(const tool_use *use) {
    request *r = &use->hook->request;
    const host_tool *tool = use->tool;
    const pg_json_value *glob = argument(use, tool->glob);
    if (is_given(&use->json, glob) && !read_text(r, &use->json, glob, tool->glob, &r->call.glob))
        return;
    if (tool->kind == SEARCHES && !read_search_options(use))
        return;
    bool named = false;
    for (size_t i = 0; i < MAX_KEYS && tool->subject[i]; i++)
        named |= judge_key(use, tool->subject[i]);
    const pg_json_value *url = pg_json_get(&use->json, argument(use, tool->socket), "url");
    pg_text address;
    if (url && read_text(r, &use->json, url, "url", &address))
        judge_input(r, PG_TOOL_FETCH, address);
    else if (!named && tool->kind == SEARCHES)
        judge_subject(use, text_of("."));
    else if (!named && !tool->optional)
        REFUSE_MALFORMED(r, "\"", tool->subject[0], "\" is missing");
}

/* Arguments may come as a string: JSON again, or the bare text of a patch. */
static void judge_tool(hook_call *hook, const host_tool *tool) {
    request *r = &hook->request;
    const char *key = hook->host->arguments_key;
    tool_use use = {hook, tool, hook->envelope,
                    .arguments = pg_json_get(&hook->envelope, hook->envelope.root, key)};
    pg_json_type type = pg_json_type_of(&use.json, use.arguments);
    if (type == PG_JSON_OBJECT) {
        judge_arguments(&use);
    } else if (type == PG_JSON_STRING) {
        pg_text text = unescaped(r, &use.json, use.arguments);
        if (!text_begins(text, "{") &&
            (tool->kind == PATCHES || tool->kind == WRITES || tool->kind == EDITS)) {
            judge_patch(&use, text);
        } else if (read_object(r, text, &use.json)) {
            use.arguments = use.json.root;
            judge_arguments(&use);
        }
    } else {
        REFUSE_MALFORMED(r, "\"", key, type ? "\" is not an object" : "\" is missing");
    }
}

static const host_tool *find_tool(const host_tool *tools, const pg_json *json,
                                  const pg_json_value *name) {
    for (; tools->name; tools++)
        if (pg_json_equals(json, name, tools->name))
            return tools;
    return NULL;
}

static bool is_mcp_name(pg_text name, const char *infix) {
    for (; name.length; name = text_from(name, 1))
        if (text_begins(name, infix))
            return true;
    return false;
}

static void judge_event(hook_call *hook) {
    request *r = &hook->request;
    const pg_json *json = &hook->envelope;
    const host_protocol *h = hook->host;
    if (hook->event->tool) {
        hook->tool_name = text_of(hook->event->name);
        judge_arguments(&(tool_use){hook, hook->event->tool, *json, .arguments = json->root});
        return;
    }
    const pg_json_value *name = pg_json_get(json, json->root, h->tool_key);
    if (!read_text(r, json, name, h->tool_key, &hook->tool_name))
        return;
    const host_tool *tool = find_tool(h->tools, json, name);
    if (!hook->tool_name.length)
        REFUSE_MALFORMED(r, "\"", h->tool_key, "\" is empty");
    else if (tool && tool->kind != TOUCHES_NOTHING)
        judge_tool(hook, tool);
    else if (!tool && is_mcp_name(hook->tool_name, h->mcp_infix))
        judge_mcp(r, hook->tool_name, json, pg_json_get(json, json->root, h->arguments_key));
    const pg_json_value *arguments = pg_json_get(json, json->root, h->arguments_key);
    if (arguments && may_hold_mark(pg_json_source(json, arguments)))
        judge_marks(hook, tool);
}

void judge_again(hook_call *hook) {
    hook->request.call = hook->located;
    forget_verdict(&hook->request);
    judge_event(hook);
}

void judge_payload(hook_call *hook, pg_text payload, const host_protocol *registered) {
    request *r = &hook->request;
    const pg_json *json = &hook->envelope;
    hook->host = NULL;
    hook->event = NULL;
    hook->is_answered = false;
    hook->tool_name = hook->command = hook->located.cwd = text_of("");
    if (!read_object(r, payload, &hook->envelope))
        return;
    const host_protocol *h = hook->host = host_of_payload(json, registered);
    if (!h) {
        REFUSE_MALFORMED(r, "it is the tool call of no known host");
        return;
    }
    r->call.unseen_keystrokes = h->unseen_keystrokes;
    r->call.ignores_errexit = h->ignores_errexit;
    hook->event = event_of_payload(json, h);
    if (!locate(hook) || hook->event->starts_run)
        return;
    if (r->choose_policy)
        r->choose_policy(r);
    if (is_denied(r) || hook->event->output)
        return;
    hook->located = r->call;
    judge_event(hook);
    if (r->verdict.decision == PG_ALLOW)
        return;
    /* Only now, so that an allowed call never pays for reading a transcript. */
    pg_call refused = r->call;
    r->call = hook->located;
    if (find_given_folders(hook)) {
        hook->located = r->call;
        judge_again(hook);
    } else {
        r->call = refused;
    }
}
