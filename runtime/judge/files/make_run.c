/* From make's goals, through their prerequisites, to the recipes that would run. */
#include "judge/files/make.h"

#define OVERRIDES LITERAL("make overrides") /* no variable can have this name */

/* Make's own, as a makefile would set them. */
static const char *const defaults[] = {"RM=rm -f", "MAKE=make", "CC=cc",         "CXX=g++",
                                       "AR=ar",    "LD=ld",     "SHELL=/bin/sh", "CPP=cc -E"};

typedef struct {
    word_list goals, overrides;
    code_file **files;
    uint32_t file_count;
} make_call;

/* What a target is made for: the rules for its own name, and perhaps a pattern's. */
typedef struct {
    value name, stem;
    const make_target *own, *pattern;
} make_job;

static value without_prefixes(value line) {
    while (line.length && strchr("@-+ \t", line.text[0]))
        line = after(line, 1);
    return line;
}

/* A variable of several lines makes several commands, each with its own prefixes and shell. */
static void run_line(makefile *m, const make_line *line, builder *one_shell) {
    judge *j = m->j;
    m->file = line->file;
    m->offset = line->offset;
    value rest = pg_make_expand(m, line->text);
    for (uint32_t end = 0; rest.length; rest = after(rest, smaller(end + 1, rest.length))) {
        end = find_byte(rest, 0, '\n');
        while (end && end < rest.length && rest.text[end - 1] == '\\')
            end = find_byte(rest, end + 1, '\n');
        value code = without_prefixes(slice(rest, 0, end));
        if (one_shell) {
            pg_append(j, one_shell, code);
            pg_append(j, one_shell, LITERAL("\n"));
        } else {
            pg_run_task_code(j, line->file, line->offset, code, &(word_list){0});
        }
    }
}

static void export_variables(makefile *m) {
    for (uint32_t i = 0; i < m->exported.count; i++) {
        value name = m->exported.items[i];
        if (pg_trie_find(m->variables, name))
            pg_store(m->j, pg_bind_scalar(m->j, name, pg_make_variable(m, name)), NAME_EXPORTED);
    }
}

static void run_recipe(makefile *m, const make_line *recipe) {
    judge *j = m->j;
    const state *before = j->walk.state;
    builder script = {.value = EMPTY_VALUE};
    bool is_one = pg_make_target(m, LITERAL(".ONESHELL"), false) != NULL;
    m->file = recipe->file;
    m->offset = recipe->offset;
    export_variables(m);
    for (const make_line *line = recipe; line; line = line->next)
        if (!line->is_aside || !j->around.main_path_only)
            run_line(m, line, is_one ? &script : NULL);
    if (is_one)
        pg_run_task_code(j, recipe->file, recipe->offset, script.value, &(word_list){0});
    j->walk.state = before;
}

static bool has_recipe(const make_target *target) {
    for (const rule_link *link = target ? target->rules : NULL; link; link = link->next)
        if (link->rule->recipe)
            return true;
    return false;
}

static bool is_on_disk(judge *j, value name) {
    return name.length <= PG_MAX_PATH && !pg_resolve(j, name, true).missing;
}

/* The pattern with the shortest stem. A bare % is taken only for a goal. */
static make_job find_job(makefile *m, value name, bool is_goal) {
    make_job job = {name, EMPTY_VALUE, pg_make_target(m, name, false), NULL};
    if (has_recipe(job.own) || (job.own && job.own->is_phony))
        return job;
    for (const make_target *target = m->patterns; target; target = target->next) {
        value stem = pg_make_stem(target->name, name);
        spend(m->j, 1);
        if (stem.length && has_recipe(target) && (is_goal || target->name.length > 1) &&
            (!job.pattern || stem.length <= job.stem.length)) {
            job.pattern = target;
            job.stem = stem;
        }
    }
    return job;
}

static void make_name(makefile *m, value name, bool is_goal);

/* `a.o b.o: %.o: %.c` has its pattern before the prerequisites. */
static void add_prerequisites(makefile *m, make_job *job, const make_target *target, builder *all) {
    for (const rule_link *link = target ? target->rules : NULL; link; link = link->next) {
        value names = link->rule->prerequisites;
        if (link->rule->assignment.length)
            pg_make_assign(m, link->rule->assignment, 0);
        if (link->rule->is_aside && m->j->around.main_path_only)
            continue;
        if (has_byte(names, ':')) {
            value stem = pg_make_stem(pg_trim(pg_next_field(&names, ':')), job->name);
            job->stem = stem.text ? stem : UNKNOWN_NAME;
        }
        pg_append(m->j, all, pg_replace(m->j, names, LITERAL("%"), job->stem));
        pg_append(m->j, all, LITERAL(" "));
    }
}

static void run_recipes(makefile *m, const make_job *job, value prerequisites) {
    const make_target *target = job->pattern ? job->pattern : job->own;
    value ordinary = pg_trim(pg_next_field(&prerequisites, '|'));
    pg_make_set(m, LITERAL("@"), job->name, MAKE_EXPANDED);
    pg_make_set(m, LITERAL("*"), job->stem.length ? job->stem : UNKNOWN_NAME, MAKE_EXPANDED);
    pg_make_set(m, LITERAL("^"), ordinary, MAKE_EXPANDED);
    pg_make_set(m, LITERAL("?"), ordinary, MAKE_EXPANDED);
    pg_make_set(m, LITERAL("<"), pg_make_word(&ordinary), MAKE_EXPANDED);
    for (const rule_link *link = target->rules; link; link = link->next) {
        if (link->rule->recipe)
            run_recipe(m, link->rule->recipe);
        if (link->rule->recipe && job->pattern)
            break;
    }
}

static void make_name(makefile *m, value name, bool is_goal) {
    judge *j = m->j;
    make_job job = find_job(m, name, is_goal);
    if ((!job.own && !job.pattern) || (job.own && job.own->visited) || has_byte(name, '%'))
        return;
    pg_make_target(m, name, true)->visited = true;
    /* A file that is there may well be up to date. */
    if (j->around.main_path_only && !is_goal && !(job.own && job.own->is_phony) &&
        is_on_disk(j, name))
        return;
    const trie *outer = m->variables;
    builder all = {.value = EMPTY_VALUE};
    add_prerequisites(m, &job, job.pattern, &all);
    add_prerequisites(m, &job, job.own, &all);
    descend(j);
    /* One pattern's prerequisites could fit another for ever. */
    for (value next, rest = all.value; (next = pg_make_word(&rest)).length;)
        if (!job.pattern || pg_make_target(m, next, false))
            make_name(m, next, false);
    ascend(j);
    if (job.pattern || has_recipe(job.own))
        run_recipes(m, &job, all.value);
    m->variables = outer;
}

static void set_given(makefile *m, const make_call *call) {
    judge *j = m->j;
    for (size_t i = 0; i < COUNT_OF(defaults); i++)
        pg_make_assign(m, as_value(text_of(defaults[i])), 0);
    pg_make_set(m, LITERAL("CURDIR"), pg_resolve(j, LITERAL("."), true).path, MAKE_EXPANDED);
    pg_make_set(m, LITERAL("MAKECMDGOALS"),
                pg_join(j, call->goals.items, call->goals.count, LITERAL(" ")), MAKE_EXPANDED);
    for (uint32_t i = 0; i < call->overrides.count; i++) {
        value text = call->overrides.items[i];
        pg_make_assign(m, text, MAKE_FIXED);
        pg_push(j, &m->exported, slice(text, 0, pg_name_length(text)));
    }
}

/* Returns whether a condition was not known. */
static bool read_one_way(judge *j, const make_call *call, bool takes_else) {
    size_t size = TARGET_BUCKETS * sizeof(make_target *);
    makefile m = {.j = j,
                  .targets = memset(take(j, size), 0, size),
                  .file = call->files[0],
                  .takes_else = takes_else};
    set_given(&m, call);
    for (uint32_t i = 0; i < call->file_count; i++)
        pg_make_parse(&m, call->files[i]);
    for (uint32_t i = 0; i < call->goals.count; i++)
        make_name(&m, call->goals.items[i], true);
    if (call->goals.count == 0) {
        const binding *chosen = pg_trie_find(m.variables, LITERAL(".DEFAULT_GOAL"));
        value goal = chosen ? pg_trim(pg_make_variable(&m, chosen->name)) : m.first_target;
        if (goal.length)
            make_name(&m, goal, true);
    }
    return m.met_unknown;
}

static outcome read_makefiles(judge *j, const void *context) {
    const make_call *call = context;
    j->walk.choices = NULL;
    /* As MAKEFLAGS hands them on to a make that a recipe starts. */
    pg_store(j, pg_bind_values(j, OVERRIDES, call->overrides.items, call->overrides.count),
             NAME_EXPORTED);
    if (read_one_way(j, call, true) && !j->around.main_path_only)
        read_one_way(j, call, false);
    return either_way(j);
}

static void find_makefiles(judge *j, const invocation *run, make_call *call) {
    word_list names = pg_arguments_in(j, run, ROLE_CODE_FILE);
    value usual = LITERAL("GNUmakefile makefile Makefile ");
    while (!names.count && usual.length) {
        value name = pg_next_field(&usual, ' ');
        resolution found = pg_resolve(j, name, true);
        if (!found.missing || find_made(j, found.path))
            pg_push(j, &names, name);
    }
    call->files = (code_file **)take(j, names.count * sizeof(code_file *));
    for (uint32_t i = 0; i < names.count; i++) {
        value name = names.items[i];
        code_file *file = NULL;
        if (IS(name, "-") || pg_is_standard_input(name))
            file = pg_load_input(j);
        else if (name.length <= PG_MAX_PATH)
            file = pg_load_tasks(j, pg_resolve(j, name, true).path);
        if (file)
            call->files[call->file_count++] = file;
    }
}

void pg_run_make(judge *j, const invocation *run) {
    make_call call = {0};
    find_makefiles(j, run, &call);
    if (call.file_count == 0)
        return;
    variable outer = pg_read_variable(j, OVERRIDES);
    for (uint32_t i = 0; !outer.inherited && i < outer.count; i++)
        pg_push(j, &call.overrides, outer.items[i]);
    word_list words = pg_arguments_in(j, run, ROLE_TASK);
    for (uint32_t i = 0; i < words.count; i++) {
        value word = words.items[i];
        word.flags &= VALUE_UNKNOWN | TAINTS;
        /* What follows -j or -l is a number, and no goal. */
        if (has_byte(word, '='))
            pg_push(j, &call.overrides, word);
        else if (word.length && pg_number(word) == NOT_FOUND && !is_unknown_byte(word.text[0]))
            pg_push(j, &call.goals, word);
    }
    value goals = pg_join(j, call.goals.items, call.goals.count, LITERAL(" "));
    origin self = {.file = call.files[0],
                   .task = pg_task_label(j, run, goals),
                   .key = pg_run_key(j, goals, words.items, words.count)};
    pg_read_within(j, self, read_makefiles, &call);
}
