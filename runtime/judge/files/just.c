/* The recipes of a justfile, with their parameters, dependencies and variables. Of its expressions,
 * strings, names, + and / and the functions that name a folder are evaluated. */
#include "judge/files/make.h"

enum { MAX_IMPORTS = 32 };

typedef struct recipe {
    struct recipe *next;
    value name, parameters, dependencies, body;
    code_file *file;
    bool stays; /* [no-cd] */
    bool is_running;
} recipe;

typedef struct {
    makefile scope; /* for its variables, and for commands in backquotes */
    recipe *recipes, *first;
    const trie *aliases;
    value start; /* where just was called */
} justfile;

typedef struct {
    code_file *file;
    value folder;
    word_list words, overrides;
} just_call;

static bool skip(value *rest, value mark) {
    *rest = pg_trim(*rest);
    bool found = begins_with(*rest, mark);
    *rest = after(*rest, found ? mark.length : 0);
    return found;
}

static value next_name(value *rest) {
    *rest = pg_trim(*rest);
    uint32_t end = 0;
    while (is_name_byte(byte_at(*rest, end)) || (end && byte_at(*rest, end) == '-'))
        end++;
    value name = slice(*rest, 0, end);
    *rest = after(*rest, end);
    return name;
}

static value evaluate(justfile *f, value *rest);

static value read_variable(justfile *f, value name) {
    const binding *entry = pg_trie_find(f->scope.variables, name);
    if (!entry)
        return UNKNOWN_VALUE;
    value text = entry->each[0].items[0];
    return entry->attributes & MAKE_EXPANDED ? text : evaluate(f, &text);
}

static value call_function(justfile *f, value name, value *rest) {
    judge *j = f->scope.j;
    value first = evaluate(f, rest);
    value second = skip(rest, LITERAL(",")) ? evaluate(f, rest) : UNKNOWN_VALUE;
    pg_next_field(rest, ')');
    if (IS_AMONG(name, "justfile_directory justfile_dir source_directory source_dir "))
        return pg_dirname(f->scope.file->path);
    if (STARTS(name, "invocation_dir"))
        return f->start;
    if (STARTS(name, "home_dir"))
        return pg_variable(j, LITERAL("HOME"));
    if (IS(name, "just_executable"))
        return LITERAL("just");
    if (IS(name, "quote"))
        return pg_concat(j, pg_concat(j, LITERAL("'"), first), LITERAL("'"));
    if (!IS_AMONG(name, "env env_var env_var_or_default ") || !pg_name_length(first))
        return IS_AMONG(name, "os arch os_family num_cpus uuid ") ? UNKNOWN_NAME : UNKNOWN_VALUE;
    variable set = pg_read_variable(j, first);
    return set.inherited || !set.count ? second : set.items[0];
}

static value read_operand(justfile *f, value *rest) {
    if (skip(rest, LITERAL("("))) {
        value inner = evaluate(f, rest);
        skip(rest, LITERAL(")"));
        return inner;
    }
    char quote = byte_at(*rest, 0);
    if (quote == '"' || quote == '\'' || quote == '`') {
        *rest = after(*rest, 1);
        value text = pg_next_field(rest, quote);
        if (quote == '`')
            return pg_make_shell(&f->scope, text);
        return quote == '"' && has_byte(text, '\\') ? UNKNOWN_VALUE : text;
    }
    value name = next_name(rest);
    if (IS(name, "if"))
        *rest = EMPTY_VALUE;
    if (byte_at(*rest, 0) != '(' || !skip(rest, LITERAL("(")))
        return name.length ? read_variable(f, name) : EMPTY_VALUE;
    return call_function(f, name, rest);
}

static value evaluate(justfile *f, value *rest) {
    judge *j = f->scope.j;
    descend(j);
    value text = read_operand(f, rest);
    for (bool is_path; (is_path = skip(rest, LITERAL("/"))) || skip(rest, LITERAL("+"));) {
        text =
            pg_concat(j, is_path ? pg_concat(j, text, LITERAL("/")) : text, read_operand(f, rest));
        spend(j, text.length / BYTES_PER_STEP);
    }
    spend(j, 1);
    ascend(j);
    return text;
}

static value interpolate(justfile *f, value text) {
    builder out = {.value = EMPTY_VALUE};
    for (uint32_t start, end; (start = pg_search(text, LITERAL("{{"), 0)) != NOT_FOUND &&
                              (end = pg_search(text, LITERAL("}}"), start)) != NOT_FOUND;) {
        value inner = slice(text, start + 2, end);
        pg_append(f->scope.j, &out, slice(text, 0, start));
        pg_append(f->scope.j, &out,
                  STARTS(inner, "{{") ? slice(text, start + 2, end + 2) : evaluate(f, &inner));
        text = after(text, end + 2);
    }
    pg_append(f->scope.j, &out, text);
    out.value.flags &= VALUE_UNKNOWN | TAINTS;
    return out.value;
}

/* Outside quotes; the length if there is none. */
static uint32_t find_unquoted(value line, char byte) {
    uint32_t at = 0;
    for (; at < line.length && line.text[at] != byte; at++)
        if (strchr("\"'`", line.text[at]))
            at = find_byte(line, at + 1, line.text[at]);
    return smaller(at, line.length);
}

static value take_body(value *rest) {
    uint32_t end = 0;
    while (end < rest->length && is_blank(rest->text[end]))
        end = smaller(find_byte(*rest, end, '\n') + 1, rest->length);
    value body = slice(*rest, 0, end);
    *rest = after(*rest, end);
    return body;
}

static void add_recipe(justfile *f, value line, value body, code_file *file, bool stays) {
    uint32_t colon = find_unquoted(line, ':');
    value head = slice(line, 0, colon);
    skip(&head, LITERAL("@"));
    value name = next_name(&head);
    recipe *added = take(f->scope.j, sizeof *added);
    *added = (recipe){f->recipes, name, head, after(line, colon + 1), body, file, stays, false};
    f->recipes = added;
    f->first = f->first ? f->first : added;
}

static void add_setting(justfile *f, value head, value text) {
    judge *j = f->scope.j;
    value keyword = next_name(&head), name = next_name(&head);
    if (IS(keyword, "alias") && name.length)
        f->aliases = pg_trie_put(j, f->aliases, pg_bind_scalar(j, name, pg_trim(text)));
    else if (name.length == 0 || IS(keyword, "export"))
        pg_make_set(&f->scope, name.length ? name : keyword, text, 0);
    if (IS(keyword, "export") && name.length)
        pg_push(j, &f->scope.exported, name);
}

static void parse(justfile *f, code_file *file) {
    judge *j = f->scope.j;
    bool stays = false;
    for (value rest = file->text; rest.length; spend(j, 1)) {
        value line = pg_next_field(&rest, '\n');
        line = slice(line, 0, find_unquoted(line, '#'));
        uint32_t colon = find_unquoted(line, ':');
        if (byte_at(line, 0) == '[') {
            stays |= pg_search(line, LITERAL("no-cd"), 0) != NOT_FOUND;
        } else if (byte_at(line, colon + 1) == '=') {
            add_setting(f, slice(line, 0, colon), after(line, colon + 2));
        } else if (colon < line.length) {
            add_recipe(f, line, take_body(&rest), file, stays);
            stays = false;
        } else if (IS(next_name(&line), "import") && f->scope.includes++ < MAX_IMPORTS) {
            skip(&line, LITERAL("?"));
            value path = pg_path_below(j, pg_dirname(file->path), evaluate(f, &line));
            code_file *imported = path.length <= PG_MAX_PATH
                                      ? pg_load_tasks(j, pg_resolve(j, path, true).path)
                                      : NULL;
            if (imported)
                parse(f, imported);
        }
    }
}

static void set_exported(judge *j, value name, value text) {
    pg_store(j, pg_bind_scalar(j, name, text), NAME_EXPORTED);
}

/* Returns how many of the arguments the recipe takes. */
static uint32_t bind_parameters(justfile *f, value rest, const value *arguments, uint32_t count) {
    judge *j = f->scope.j;
    for (uint32_t used = 0;;) {
        bool takes_all = skip(&rest, LITERAL("*")) || skip(&rest, LITERAL("+"));
        bool exports = skip(&rest, LITERAL("$"));
        value name = next_name(&rest);
        if (name.length == 0)
            return used;
        value text = skip(&rest, LITERAL("=")) ? read_operand(f, &rest) : EMPTY_VALUE;
        uint32_t taken = takes_all ? count - used : used < count;
        if (taken)
            text = pg_join(j, arguments + used, taken, LITERAL(" "));
        used += taken;
        pg_make_set(&f->scope, name, text, MAKE_EXPANDED);
        if (exports)
            set_exported(j, name, text);
    }
}

/* The body is one script, in the language that its first line names. */
static void run_script_body(justfile *f, const recipe *r, const word_list *words) {
    judge *j = f->scope.j;
    value code = interpolate(f, r->body), indent = r->body;
    indent.length = (uint32_t)(pg_trim(r->body).text - r->body.text);
    code = pg_trim(pg_replace(j, code, pg_concat(j, LITERAL("\n"), indent), LITERAL("\n")));
    pg_language language = pg_language_of(j, code);
    if (language == LANGUAGE_SHELL)
        pg_run_task_code(j, r->file, f->scope.offset, code, words);
    else
        pg_run_code(j, language, code, words->items + 1, words->count - 1);
}

static void run_body(justfile *f, const recipe *r, const word_list *words) {
    judge *j = f->scope.j;
    for (value rest = r->body; rest.length;) {
        uint32_t end = find_byte(rest, 0, '\n');
        while (end && end < rest.length && rest.text[end - 1] == '\\')
            end = find_byte(rest, end + 1, '\n');
        value line = pg_trim(slice(rest, 0, end));
        j->around.origin->offset = f->scope.offset = (uint32_t)(rest.text - r->file->text.text);
        if (rest.text == r->body.text && STARTS(line, "#!")) {
            run_script_body(f, r, words);
            return;
        }
        while (skip(&line, LITERAL("@")) || skip(&line, LITERAL("-")))
            continue;
        pg_run_task_code(j, r->file, f->scope.offset, interpolate(f, line), words);
        rest = after(rest, smaller(end + 1, rest.length));
    }
}

static uint32_t run_named(justfile *f, const value *words, uint32_t count);

/* Up to && or the end. */
static void run_dependencies(justfile *f, value *rest) {
    while (!skip(rest, LITERAL("&&")) && rest->length) {
        bool has_arguments = skip(rest, LITERAL("("));
        word_list words = {0};
        pg_push(f->scope.j, &words, next_name(rest));
        if (words.items[0].length == 0)
            return;
        while (has_arguments && !skip(rest, LITERAL(")")) && rest->length)
            pg_push(f->scope.j, &words, evaluate(f, rest));
        run_named(f, words.items, words.count);
    }
}

static uint32_t run_recipe(justfile *f, recipe *r, const value *words, uint32_t count) {
    judge *j = f->scope.j;
    const state *before = j->walk.state;
    const trie *outer = f->scope.variables;
    value dependencies = r->dependencies;
    r->is_running = true;
    descend(j);
    uint32_t used = 1 + bind_parameters(f, r->parameters, words + 1, count - 1);
    run_dependencies(f, &dependencies);
    if (r->stays)
        pg_enter_folder(j, f->start);
    f->scope.file = r->file;
    run_body(f, r, &(word_list){(value *)words, used, used});
    j->walk.state = before;
    run_dependencies(f, &dependencies);
    ascend(j);
    r->is_running = false;
    f->scope.variables = outer;
    return used;
}

/* Returns how many words it takes. A name may have a recipe for each system. */
static uint32_t run_named(justfile *f, const value *words, uint32_t count) {
    const binding *alias = pg_trie_find(f->aliases, words[0]);
    value name = alias ? alias->each[0].items[0] : words[0];
    uint32_t used = count;
    for (recipe *r = f->recipes; r; r = r->next, spend(f->scope.j, 1))
        if (same_text(r->name, name) && !r->is_running)
            used = run_recipe(f, r, words, count);
    return used;
}

static outcome read_justfile(judge *j, const void *context) {
    const just_call *call = context;
    justfile f = {.scope = {.j = j, .file = call->file}, .start = pg_folder(j)};
    j->walk.choices = NULL;
    pg_enter_folder(j, call->folder);
    parse(&f, call->file);
    for (uint32_t i = 0; i < call->overrides.count; i++) {
        value text = call->overrides.items[i], name = pg_next_field(&text, '=');
        pg_make_set(&f.scope, name, text, MAKE_EXPANDED);
    }
    for (uint32_t i = 0; i < f.scope.exported.count; i++)
        set_exported(j, f.scope.exported.items[i], read_variable(&f, f.scope.exported.items[i]));
    if (call->words.count == 0 && f.first)
        run_named(&f, &f.first->name, 1);
    for (uint32_t i = 0; i < call->words.count;)
        i += run_named(&f, call->words.items + i, call->words.count - i);
    return either_way(j);
}

static code_file *find_justfile(judge *j, const invocation *run) {
    word_list named = pg_arguments_in(j, run, ROLE_CODE_FILE);
    value word = named.count ? named.items[0] : LITERAL(".");
    if (word.length > PG_MAX_PATH)
        return NULL;
    value path = pg_resolve(j, word, true).path;
    return named.count ? pg_load_tasks(j, path)
                       : pg_load_nearest(j, path, LITERAL("justfile Justfile .justfile "));
}

void pg_run_just(judge *j, const invocation *run) {
    just_call call = {.file = find_justfile(j, run)};
    if (!call.file)
        return;
    call.folder = pg_dirname(call.file->path);
    for (const argument *a = run->arguments; a < run->arguments + run->count; a++) {
        if (a->role == ROLE_WORKSPACE && a->value.length <= PG_MAX_PATH)
            call.folder = a->value;
        else if (a->role == ROLE_SETTING && a + 1 < run->arguments + run->count)
            pg_push(j, &call.overrides,
                    pg_concat(j, pg_concat(j, a->value, LITERAL("=")), a[1].value));
        else if (a->role == ROLE_TASK)
            pg_push(j, !call.words.count && has_byte(a->value, '=') ? &call.overrides : &call.words,
                    a->value);
    }
    value name = call.words.count ? call.words.items[0] : EMPTY_VALUE;
    origin self = {.file = call.file,
                   .task = pg_task_label(j, run, name),
                   .key = pg_run_key(j, name, call.words.items, call.words.count)};
    pg_read_within(j, self, read_justfile, &call);
}
