/* No schema says what an argument is, so that is told from the words of its key and of the tool's
 * name. It is then judged as the built-in call that would do the same. */
#include "hosts/mcp.h"

#include <ctype.h>
#include <strings.h>

#include "core/path.h"
#include "core/writer.h"
#include "hosts/paths.h"
#include "hosts/skills.h"

/* Each list is of words, parted by spaces. These are looked for in the tool's name. */
#define DATABASES                                                                                  \
    "sql postgres postgresql pg psql mysql mariadb mssql sqlite sqlite3 duckdb db dbhub database " \
    "supabase neon planetscale turso d1 snowflake bigquery clickhouse redshift athena databricks " \
    "oracle cockroachdb mongo mongodb redis migration query"
#define SEARCHERS "search docs documentation"
#define CHECKERS "explain validate lint format describe"
#define SHELLS "shell bash sh zsh terminal ssh"
#define RUNNERS "exec execute run command process cli"
#define PYTHONS "python ipython jupyter ide"
#define SECURE_SHELLS "ssh remote"
#define CONTAINERS "docker container pod pods sandbox"
#define DELETERS "delete remove rm rmdir unlink trash"
#define MOVERS "move rename mv"
#define COPIERS "copy cp"
#define WRITERS "write create edit append save update patch replace insert mkdir download export"
#define LISTERS "list ls tree find glob info stat exists"

/* These are looked for as the last word of a key. */
#define SQL_KEYS "sql ddl statement statements"
#define QUERY_KEYS "query queries"
#define COMMAND_KEYS "command commands cmd cmdline commandline"
#define SCRIPT_KEYS "script input line"
#define PATH_KEYS                                                                                  \
    "path paths file files filename filepath directory dir folder source src destination dest "    \
    "target"
#define URL_KEYS "url urls uri"
#define CODE_KEYS "code"

/* And these anywhere in one. */
#define ACTION_KEYS "action operation method op"
#define DESTINATIONS "destination dest dst target to new output"
#define SOURCES "source src from input"

enum { MAX_NAME = 1024 };

#define FILE_URL "file://"

/* Beside one of these, a path is not of this machine. */
static const char *const remote_keys[] = {"repo",   "repository", "owner",  "project_id",
                                          "bucket", "host",       "method", "url"};
static const char *const folder_keys[] = {"cwd", "workdir", "working_directory",
                                          "workingDirectory"};

/* A command that takes a text as its last word, and a text with which it does nothing. */
typedef struct {
    const char *words; /* in the tool's name; NULL for any */
    const char *command, *harmless;
} stand_in;

static const stand_in clients[] = {{"mysql mariadb planetscale", "mysql -e ", "SELECT 1"},
                                   {"mongo mongodb", "mongosh --eval ", "1"},
                                   {"redis", "redis-cli <<< ", "PING"},
                                   {NULL, "psql -c ", "SELECT 1"}};
static const stand_in python = {NULL, "python3 -c ", "1"};
static const stand_in graphql = {NULL, "gh api graphql -f query=", "{a}"};

typedef struct {
    request *request;
    pg_text name;
    const pg_json *json;
    const pg_json_value *object; /* that holds the argument */

    /* What stands beside the argument, found once for each object. */
    const pg_json_value *words, *folder;
    bool is_remote, analyzes;
} mcp_call;

/* Takes the next word of a name in snake, kebab or camel case. Empty after the last. */
static pg_text next_word(pg_text *rest) {
    size_t start = 0;
    while (start < rest->length && !isalnum((unsigned char)rest->bytes[start]))
        start++;
    size_t end = start;
    while (end < rest->length && isalnum((unsigned char)rest->bytes[end]) &&
           !(end > start && isupper((unsigned char)rest->bytes[end]) &&
             islower((unsigned char)rest->bytes[end - 1])))
        end++;
    pg_text word = text_slice(*rest, start, end);
    *rest = text_from(*rest, end);
    return word;
}

static bool is_listed(pg_text word, const char *list) {
    pg_text rest = text_of(list);
    for (pg_text listed; (listed = next_word(&rest)).length;)
        if (listed.length == word.length && strncasecmp(listed.bytes, word.bytes, word.length) == 0)
            return true;
    return false;
}

static bool has_word(pg_text name, const char *list) {
    for (pg_text word; (word = next_word(&name)).length;)
        if (is_listed(word, list))
            return true;
    return false;
}

static bool ends_with_word(pg_text name, const char *list) {
    pg_text last = {"", 0};
    for (pg_text word; (word = next_word(&name)).length;)
        last = word;
    return is_listed(last, list);
}

static const pg_json_value *sibling(const mcp_call *call, const char *key) {
    return pg_json_get(call->json, call->object, key);
}

static writer new_command(request *r, size_t length) {
    size_t room = PG_ESCAPED_SIZE(length < PG_MAX_COMMAND ? length : PG_MAX_COMMAND);
    return (writer){NO_DESCRIPTOR, take(r, room), room, 0, false};
}

static void put_quoted(writer *out, pg_text word) {
    put(out, "'");
    put_escaped(out, word, pg_escape_shell);
    put(out, "'");
}

static pg_text command_with(request *r, const char *command, pg_text word) {
    writer out = new_command(r, strlen(command) + word.length);
    put(&out, command);
    put_quoted(&out, word);
    return written(&out);
}

/* Whether a text that was taken for code may be none. */
static bool is_unreadable(pg_verdict verdict) {
    return strcmp(verdict.rule, "shell.syntax") == 0 || strcmp(verdict.rule, "shell.opaque") == 0;
}

/* A rule that also refuses `control` objects to the stand-in, and not to the argument. */
static void judge_stand_in(request *r, pg_tool tool, pg_text input, pg_text control,
                           pg_text shown) {
    pg_verdict verdict = try_input(r, tool, input);
    if (verdict.decision != PG_ALLOW && !is_unreadable(verdict) &&
        strcmp(verdict.rule, try_input(r, tool, control).rule) != 0)
        judge_instead(r, tool, input, shown);
}

static void judge_through(request *r, const stand_in *client, pg_text text) {
    judge_stand_in(r, PG_TOOL_SHELL, command_with(r, client->command, text),
                   command_with(r, client->command, text_of(client->harmless)), text);
}

static void judge_query(const mcp_call *call, pg_text text) {
    const stand_in *client = clients;
    while (client->words && !has_word(call->name, client->words))
        client++;
    judge_through(call->request, client, text);
}

static void put_words(const mcp_call *call, writer *out, const pg_json_value *list) {
    for (const pg_json_value *item = pg_json_first(list); item; item = pg_json_next(list, item)) {
        put(out, out->length ? " " : "");
        put_quoted(out, pg_json_is_text(call->json, item)
                            ? unescaped(call->request, call->json, item)
                            : pg_json_source(call->json, item));
    }
}

/* `line`, then each of a list's items as a word. */
static pg_text with_words(const mcp_call *call, pg_text line, const pg_json_value *list) {
    if (pg_json_type_of(call->json, list) != PG_JSON_ARRAY)
        return line;
    writer out = new_command(call->request, line.length + pg_json_source(call->json, list).length);
    put_text(&out, line);
    put_words(call, &out, list);
    return written(&out);
}

static void enter_own_folder(const mcp_call *call) {
    request *r = call->request;
    if (!call->folder)
        return;
    pg_text folder = unescaped(r, call->json, call->folder);
    if (pg_path_is_inside(folder, text_of("~")))
        folder = join(r, r->call.home, text_from(folder, 1));
    r->call.worktree = project_of(r);
    r->call.cwd = resolve_lexically(r, r->call.cwd, folder);
}

static void judge_command(const mcp_call *call, pg_text command) {
    request *r = call->request;
    pg_text base = r->call.cwd;
    command = with_words(call, command, call->words);
    if (has_word(call->name, SECURE_SHELLS)) {
        judge_through(r, &(stand_in){NULL, "ssh server.example.com ", "true"}, command);
    } else if (has_word(call->name, CONTAINERS)) {
        judge_through(r, &(stand_in){NULL, "docker exec container sh -c ", "true"}, command);
    } else {
        enter_own_folder(call);
        if (has_word(call->name, SHELLS " " RUNNERS) ||
            !is_unreadable(try_input(r, PG_TOOL_SHELL, command)))
            judge_input(r, PG_TOOL_SHELL, command);
        r->call.cwd = base;
    }
}

/* "/v1/users" is no file: an absolute path counts only if its first folder is on this machine. */
static bool is_local(const mcp_call *call, pg_text path) {
    const request *r = call->request;
    if (call->is_remote || !path.length || path.length > PG_MAX_PATH ||
        has_word(call->name, SECURE_SHELLS " " CONTAINERS))
        return false;
    return !text_begins(path, "/") || pg_path_is_inside(path, r->call.home) ||
           r->world->exists(text_slice(path, 0, 1 + text_find_any(text_from(path, 1), "/")));
}

static void judge_path(const mcp_call *call, pg_text key, pg_text path) {
    pg_text name = call->name;
    bool is_destination = has_word(key, DESTINATIONS);
    pg_tool tool = PG_TOOL_READ;
    if (has_word(name, DELETERS) || (has_word(name, MOVERS) && !is_destination))
        tool = PG_TOOL_DELETE;
    else if (has_word(name, MOVERS " " COPIERS)
                 ? is_destination
                 : has_word(name, WRITERS) && !has_word(key, SOURCES))
        tool = PG_TOOL_WRITE;
    else if (has_word(name, LISTERS))
        return;
    if (text_begins(path, FILE_URL "/"))
        path = text_from(path, strlen(FILE_URL));
    else if (!is_local(call, path))
        return;
    judge_input(call->request, tool, path);
    if (tool == PG_TOOL_WRITE)
        judge_skill_arguments(call->request, path, call->json, call->object);
}

/* Some servers have one tool for a kind of thing, and take the verb as an argument. */
static void judge_action(const mcp_call *call, pg_text action) {
    request *r = call->request;
    writer out = new_command(r, call->name.length + action.length);
    put_text(&out, call->name);
    put(&out, "_");
    pg_text control = written(&out);
    put_text(&out, action);
    judge_stand_in(r, PG_TOOL_NAMED, written(&out), control, action);
}

static bool is_mutation(pg_text text) {
    return text_equals(next_word(&text), text_of("mutation"));
}

static bool is_sql(const mcp_call *call, pg_text key, pg_text text) {
    if (has_word(call->name, CHECKERS) && !call->analyzes)
        return false;
    if (ends_with_word(key, SQL_KEYS))
        return true;
    pg_text verb = next_word(&text);
    bool is_in_capitals = verb.length && isupper((unsigned char)verb.bytes[verb.length - 1]);
    return ends_with_word(key, QUERY_KEYS) && !has_word(call->name, SEARCHERS) &&
           (is_in_capitals || has_word(call->name, DATABASES " execute exec"));
}

static bool is_command(const mcp_call *call, pg_text key) {
    return ends_with_word(key, COMMAND_KEYS) ||
           (ends_with_word(key, SCRIPT_KEYS) && has_word(call->name, SHELLS " process command"));
}

static void judge_text(const mcp_call *call, pg_text key, pg_text text) {
    pg_text name = call->name;
    bool is_one_word = text_find_any(text, " \t\n/.") == text.length;
    if (ends_with_word(key, QUERY_KEYS) && is_mutation(text) && !has_word(name, SEARCHERS)) {
        judge_through(call->request, &graphql, text);
    } else if (is_sql(call, key, text)) {
        judge_query(call, text);
    } else if (is_command(call, key)) {
        if (has_word(name, DATABASES))
            judge_query(call, text);
        if (!has_word(name, DATABASES) || has_word(name, SHELLS " cli"))
            judge_command(call, text);
        if (is_one_word && !has_word(name, SHELLS) && !call->words)
            judge_action(call, text);
    } else if (ends_with_word(key, CODE_KEYS) && has_word(name, PYTHONS)) {
        judge_through(call->request, &python, text);
    } else if (ends_with_word(key, URL_KEYS) && text_begins(text, "http")) {
        judge_input(call->request, PG_TOOL_FETCH, text);
    } else if (ends_with_word(key, PATH_KEYS) ||
               (ends_with_word(key, URL_KEYS) && text_begins(text, FILE_URL))) {
        judge_path(call, key, text);
    } else if (has_word(key, ACTION_KEYS) && is_one_word) {
        judge_action(call, text);
    }
}

static void judge_object(mcp_call call, const pg_json_value *object);

static void judge_value(const mcp_call *call, pg_text key, const pg_json_value *value) {
    request *r = call->request;
    arena_position start = arena_tell(r->memory);
    pg_json_type type = pg_json_type_of(call->json, value);
    if (type == PG_JSON_OBJECT) {
        judge_object(*call, value);
    } else if (type == PG_JSON_ARRAY && ends_with_word(key, "command cmd argv")) {
        judge_command(call, with_words(call, text_of(""), value));
    } else if (type == PG_JSON_ARRAY) {
        for (const pg_json_value *item = pg_json_first(value); item && !is_denied(r);
             item = pg_json_next(value, item))
            judge_value(call, key, item);
    } else if (type == PG_JSON_STRING) {
        judge_text(call, key, unescaped(r, call->json, value));
    }
    release_to(r, start);
}

/* An inner object is as remote as the one around it. */
static void look_around(mcp_call *call) {
    for (size_t i = 0; i < COUNT_OF(remote_keys); i++)
        call->is_remote |= sibling(call, remote_keys[i]) != NULL;
    for (size_t i = 0; i < COUNT_OF(folder_keys); i++)
        if (pg_json_is_text(call->json, sibling(call, folder_keys[i])))
            call->folder = sibling(call, folder_keys[i]);
    call->words = sibling(call, "args");
    call->analyzes = pg_json_type_of(call->json, sibling(call, "analyze")) == PG_JSON_TRUE;
}

static void judge_object(mcp_call call, const pg_json_value *object) {
    call.object = object;
    look_around(&call);
    for (const pg_json_value *key = pg_json_first(object); key && !is_denied(call.request);
         key = pg_json_next(object, key))
        judge_value(&call, unescaped(call.request, call.json, key), pg_json_value_of(key));
}

void judge_mcp(request *r, pg_text name, const pg_json *json, const pg_json_value *arguments) {
    pg_json inner;
    judge_input(r, PG_TOOL_NAMED, name);
    if (name.length > MAX_NAME) {
        refuse_limit(r, "the tool's name is longer than 1024 bytes");
        return;
    }
    if (pg_json_type_of(json, arguments) == PG_JSON_STRING) {
        pg_text text = unescaped(r, json, arguments);
        if (!text_begins(text, "{") || !read_object(r, text, &inner))
            return;
        json = &inner;
        arguments = inner.root;
    }
    if (pg_json_type_of(json, arguments) == PG_JSON_OBJECT)
        judge_object((mcp_call){.request = r, .name = name, .json = json}, arguments);
}
