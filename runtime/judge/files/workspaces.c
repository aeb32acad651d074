/* Reads package.json, and finds the packages of a monorepo. */
#include "judge/files/manifest.h"

manifest pg_read_manifest(judge *j, code_file *file) {
    manifest read = {.file = file};
    size_t capacity = file ? PG_JSON_TOKENS(file->text.length) : 0;
    if (!file || capacity * sizeof(pg_json_value) > arena_room(&j->budget.memory) / 4)
        return read;
    pg_json_status status = pg_json_parse(&read.json, file->text.text, file->text.length,
                                          take(j, capacity * sizeof(pg_json_value)), capacity);
    if (status != PG_JSON_OK && status != PG_JSON_REPEATED_KEY)
        read.json.root = NULL;
    return read;
}

value pg_manifest_text(judge *j, const manifest *from, const pg_json_value *string) {
    if (!pg_json_is_text(&from->json, string))
        return EMPTY_VALUE;
    char *text = take(j, pg_json_source(&from->json, string).length);
    return pg_value(text, pg_json_unescape(&from->json, string, text));
}

static value trim_bytes(value text, const char *bytes) {
    while (text.length && strchr(bytes, text.text[0]))
        text = after(text, 1);
    while (text.length && strchr(bytes, last_byte(text)))
        text.length--;
    return text;
}

/* The list under `packages:`, in either of YAML's spellings. */
static void add_yaml_patterns(judge *j, value text, word_list *patterns) {
    for (bool listing = false; text.length;) {
        value line = pg_next_field(&text, '\n');
        line = pg_next_field(&line, '#');
        if (is_letter(byte_at(line, 0)))
            listing = IS(pg_next_field(&line, ':'), "packages");
        while (listing && line.length)
            pg_push(j, patterns, trim_bytes(pg_next_field(&line, ','), " \t-[]'\""));
    }
}

static word_list patterns_in(judge *j, value folder) {
    word_list patterns = {0};
    code_file *yaml = pg_load_tasks(j, pg_path_below(j, folder, LITERAL("pnpm-workspace.yaml")));
    if (yaml)
        add_yaml_patterns(j, yaml->text, &patterns);
    manifest root =
        pg_read_manifest(j, pg_load_tasks(j, pg_path_below(j, folder, LITERAL("package.json"))));
    const pg_json_value *list = manifest_member(&root, "workspaces");
    if (pg_json_type_of(&root.json, list) == PG_JSON_OBJECT)
        list = pg_json_get(&root.json, list, "packages");
    if (pg_json_type_of(&root.json, list) == PG_JSON_ARRAY)
        for (const pg_json_value *item = pg_json_first(list); item; item = pg_json_next(list, item))
            pg_push(j, &patterns, pg_manifest_text(j, &root, item));
    return patterns;
}

typedef struct {
    value start;
    const word_list *selectors;
    word_list found;
} workspace_search;

/* By name, with or without its scope, or by folder. One that adds what a package depends on, or
 * picks by git's history, is taken to pick all. */
static bool picks(judge *j, value selector, value start, value folder, value name) {
    if (selector.length == 0 || (selector.flags & VALUE_UNKNOWN) || has_byte(selector, '[') ||
        pg_search(selector, LITERAL("..."), 0) != NOT_FOUND)
        return true;
    selector = trim_bytes(selector, "{}");
    value place = pg_normalize(j, pg_path_below(j, start, selector));
    return pg_glob(selector, name, false) || pg_glob(selector, pg_basename(name), false) ||
           pg_glob(place, folder, false) || is_within(folder, place);
}

static void consider(judge *j, value path, void *context) {
    workspace_search *search = context;
    manifest package = pg_read_manifest(j, pg_load_tasks(j, path));
    value name = pg_manifest_text(j, &package, manifest_member(&package, "name"));
    value folder = pg_dirname(package.file ? package.file->path : path);
    bool picked = false, only_excludes = true;
    for (uint32_t i = 0; i < search->selectors->count; i++) {
        value selector = search->selectors->items[i];
        bool excludes = byte_at(selector, 0) == '!';
        bool fits = picks(j, after(selector, excludes), search->start, folder, name);
        if (excludes && fits)
            return;
        picked |= fits && selector.length;
        only_excludes &= excludes || selector.length == 0;
    }
    if (package.file && (picked || only_excludes)) {
        pg_push(j, &search->found, folder);
        keep(j);
    }
}

/* ** is followed three folders deep. */
static void search_pattern(judge *j, value root, value pattern, workspace_search *search) {
    static const char levels[] = "*/*/*";
    bool is_deep = pg_search(pattern, LITERAL("**"), 0) != NOT_FOUND;
    for (uint32_t length = 1; length < (is_deep ? sizeof levels : 2); length += 2) {
        value folders = pg_replace(j, pattern, LITERAL("**"), (value){levels, length, 0});
        value files = pg_path_below(j, pg_path_below(j, root, folders), LITERAL("package.json"));
        pg_each_match(j, with_flags(pg_normalize(j, files), VALUE_PATTERN), consider, search);
    }
}

word_list pg_find_workspaces(judge *j, value folder, const word_list *selectors) {
    workspace_search search = {.start = folder, .selectors = selectors};
    word_list patterns = patterns_in(j, folder);
    while (!patterns.count && folder.length > 1 && pg_is_ours(j, pg_dirname(folder)))
        patterns = patterns_in(j, folder = pg_dirname(folder));
    for (uint32_t i = 0; i < patterns.count; i++)
        if (patterns.items[i].length && patterns.items[i].text[0] != '!')
            search_pattern(j, folder, patterns.items[i], &search);
    return search.found;
}
