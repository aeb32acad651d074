/* The scripts of package.json, as npm, pnpm, yarn and bun run them: in the package's folder,
 * between their `pre` and `post` scripts, and with the arguments at their end. */
#include "judge/files/manifest.h"

typedef struct {
    const manifest *package;
    value name;
    word_list arguments; /* from $0 on */
} script_call;

/* Of two with one name, the last counts. */
static const pg_json_value *find_script(judge *j, const manifest *package, value name) {
    const pg_json_value *scripts = manifest_member(package, "scripts"), *found = NULL;
    const char *spelled = pg_terminated(j, name).text;
    if (pg_json_type_of(&package->json, scripts) != PG_JSON_OBJECT)
        return NULL;
    for (const pg_json_value *key = pg_json_first(scripts); key; key = pg_json_next(scripts, key))
        if (pg_json_equals(&package->json, key, spelled))
            found = pg_json_value_of(key);
    return found;
}

static void run_stage(judge *j, const script_call *call, value prefix) {
    const manifest *package = call->package;
    const pg_json_value *script = find_script(j, package, pg_concat(j, prefix, call->name));
    if (!script)
        return;
    value code = pg_trim(pg_manifest_text(j, package, script));
    word_list words = call->arguments;
    if (prefix.length)
        words.count = 1;
    if (words.count > 1)
        code = pg_concat(j, code, LITERAL(" \"$@\""));
    const char *source = pg_json_source(&package->json, script).bytes;
    pg_run_task_code(j, package->file, (uint32_t)(source - package->file->text.text), code, &words);
}

static outcome read_stages(judge *j, const void *context) {
    const script_call *call = context;
    pg_enter_folder(j, pg_dirname(call->package->file->path));
    run_stage(j, call, LITERAL("pre"));
    run_stage(j, call, EMPTY_VALUE);
    run_stage(j, call, LITERAL("post"));
    return either_way(j);
}

/* `words` are the script's name and its arguments. */
static void run_script(judge *j, const invocation *run, const manifest *package,
                       const word_list *words) {
    script_call call = {package, words->items[0], *words};
    origin self = {.file = package->file,
                   .task = pg_task_label(j, run, call.name),
                   .key = pg_run_key(j, call.name, words->items + 1, words->count - 1),
                   .is_brief = true};
    pg_read_within(j, self, read_stages, &call);
}

/* As npm-run-all takes them: * stops at a colon, and arguments may follow in the same word. */
static void run_matches(judge *j, const invocation *run, const manifest *package, value pattern) {
    const pg_json_value *scripts = manifest_member(package, "scripts");
    word_list words = {0};
    pg_split(j, (value){pattern.text, pattern.length, 0}, LITERAL(" "), &words);
    if (!words.count || pg_json_type_of(&package->json, scripts) != PG_JSON_OBJECT)
        return;
    pattern = words.items[0];
    bool is_deep = pg_search(pattern, LITERAL("**"), 0) != NOT_FOUND;
    uint32_t colons = pattern.length - pg_replace(j, pattern, LITERAL(":"), EMPTY_VALUE).length;
    for (const pg_json_value *key = pg_json_first(scripts); key; key = pg_json_next(scripts, key)) {
        value name = words.items[0] = pg_manifest_text(j, package, key);
        if (pg_glob(pattern, name, false) &&
            (is_deep ||
             name.length - pg_replace(j, name, LITERAL(":"), EMPTY_VALUE).length == colons))
            run_script(j, run, package, &words);
    }
}

static word_list script_words(judge *j, const invocation *run, pg_role role) {
    word_list words = {0};
    if (role == ROLE_OWN_TASK && run->first) {
        value name = run->arguments[run->first - 1].value;
        pg_push(j, &words, IS_AMONG(name, "t tst ") ? LITERAL("test") : name);
    }
    for (uint32_t i = 0; i < run->count; i++) {
        const argument *a = &run->arguments[i];
        if (a->role == role || (run->rest && a->kind == ARGUMENT_OPERAND && a->role == ROLE_FLAG))
            pg_push(j, &words, a->value);
    }
    return words;
}

/* Returns whether the package has the script. */
static bool run_in_package(judge *j, const invocation *run, pg_role role, code_file *file) {
    manifest package = pg_read_manifest(j, file);
    word_list words = script_words(j, run, role);
    if (!package.json.root)
        return false;
    if (role == ROLE_TASK_PATTERN || role == ROLE_WORKSPACE_TASK) {
        for (uint32_t i = 0; i < words.count; i++)
            run_matches(j, run, &package, words.items[i]);
    } else if (role == ROLE_PACKAGE) {
        run_script(j, run, &package, &(word_list){&LITERAL("install"), 1, 1});
        run_script(j, run, &package, &(word_list){&LITERAL("prepare"), 1, 1});
    } else if (words.count && find_script(j, &package, words.items[0])) {
        run_script(j, run, &package, &words);
        return true;
    }
    return false;
}

/* yarn workspace app build */
static void run_again_in(judge *j, const invocation *run, value folder) {
    const state *before = j->walk.state;
    word_list words = {0};
    pg_push(j, &words, run->name);
    for (uint32_t i = 0; i < run->rest_count; i++)
        pg_push(j, &words, run->rest[i]);
    pg_enter_folder(j, folder);
    pg_judge_words(j, words.items, words.count);
    j->walk.state = before;
}

void pg_run_package_scripts(judge *j, invocation *run) {
    pg_role role = pg_task_role(j, run);
    value folder = pg_resolve(j, LITERAL("."), true).path;
    word_list selectors = pg_arguments_in(j, run, ROLE_WORKSPACE);
    if (is_vague_path(folder) || (role == ROLE_PACKAGE && run->operands))
        return;
    word_list folders = {0};
    if (selectors.count || role == ROLE_WORKSPACE_TASK)
        folders = pg_find_workspaces(j, folder, &selectors);
    if (!folders.count && role != ROLE_WORKSPACE_TASK && role != ROLE_OWN_COMMAND)
        pg_push(j, &folders, folder);
    bool found = false;
    for (uint32_t i = 0; i < folders.count; i++) {
        if (role == ROLE_OWN_COMMAND)
            run_again_in(j, run, folders.items[i]);
        else
            found |= run_in_package(j, run, role,
                                    pg_load_nearest(j, folders.items[i], LITERAL("package.json ")));
    }
    if (run->rest && (found || (role == ROLE_OWN_COMMAND && folders.count))) {
        run->rest = NULL;
        run->rest_role = ROLE_FLAG;
        run->has_code = true;
    }
}
