/* Runs the text of a file in its language. */
#include "judge/files/files.h"

enum { MAX_PARSES = 24, PARSES_BY_LINE = 12 };

typedef struct {
    pg_language language;
    const value *words;
    uint32_t count;
} script_run;

/* The start of the last line before `end` that is not indented. */
static uint32_t outer_line_before(value text, uint32_t end) {
    while (end-- > 1)
        if (text.text[end - 1] == '\n' && !is_blank(text.text[end]))
            return end;
    return 0;
}

/* A shell runs the commands before the first that it cannot parse. */
static const sh_node *parse_start(judge *j, value text) {
    for (unsigned tries = 0; tries < MAX_PARSES && text.length; tries++) {
        arena_position taken = taken_so_far(j);
        value source = tries ? pg_terminated(j, text) : text;
        sh_script script =
            pg_parse_shell(source.text, source.length, j->budget.depth, &j->budget.memory);
        if (script.status == PARSE_OK)
            return script.commands;
        discard(j, taken);
        uint32_t end = smaller(script.error_offset + 1, text.length);
        text.length = outer_line_before(text, tries < PARSES_BY_LINE ? end : end / 2);
    }
    return NULL;
}

static const sh_node *enter_shell_text(judge *j) {
    origin *self = j->around.origin;
    spend(j, self->file->text.length / 8);
    self->nested = j->around.nested;
    return parse_start(j, self->file->text);
}

static outcome read_script(judge *j, const void *context) {
    const script_run *run = context;
    j->around.io.output = NULL;
    if (run->language == LANGUAGE_SHELL) {
        pg_store(j, pg_bind_scalar(j, LITERAL("BASH_SOURCE"), run->words[0]), NAME_EXPORTED);
        pg_walk_child_shell(j, enter_shell_text(j), run->words, run->count);
    } else {
        pg_run_code(j, run->language, j->around.origin->file->text, run->words + 1, run->count - 1);
    }
    return either_way(j);
}

void pg_run_script(judge *j, code_file *file, pg_language language, const value *words,
                   uint32_t count) {
    origin self = {.file = file,
                   .key = pg_run_key(j, LITERAL("run"), words + 1, count - 1),
                   .is_indented = language != LANGUAGE_SHELL && language_has(language, IS_GENERAL)};
    pg_read_within(j, self, read_script, &(script_run){language, words, count});
}

static outcome read_sourced(judge *j, const void *name) {
    const trie *saved = pg_save_variable(j, NULL, LITERAL("BASH_SOURCE"));
    pg_set_scalar(j, LITERAL("BASH_SOURCE"), *(const value *)name);
    return pg_restore_all(j, pg_walk_list(j, enter_shell_text(j), j->walk.state), saved);
}

outcome pg_source_script(judge *j, code_file *file, value name) {
    return pg_read_within(j, (origin){.file = file, .key = LITERAL("source")}, read_sourced, &name);
}

static outcome read_trap(judge *j, const void *code) {
    return pg_eval(j, *(const value *)code);
}

outcome pg_run_file_trap(judge *j, const trap *set) {
    origin *present = j->around.origin;
    if (!present || present->file != set->file)
        return pg_read_within(j, (origin){.file = set->file, .offset = set->offset}, read_trap,
                              &set->code);
    present->offset = set->offset;
    return pg_eval(j, set->code);
}

typedef struct {
    value code;
    const word_list *words;
} task_code;

static outcome read_task_code(judge *j, const void *context) {
    const task_code *task = context;
    sink *output = j->around.io.output;
    j->around.io.output = NULL;
    pg_run_child_shell(j, task->code, task->words->items, task->words->count);
    j->around.io.output = output;
    return either_way(j);
}

void pg_run_task_code(judge *j, code_file *file, uint32_t offset, value code,
                      const word_list *words) {
    task_code task = {code, words};
    j->around.origin->offset = file == j->around.origin->file ? offset : NOT_FOUND;
    if (file == j->around.origin->file)
        read_task_code(j, &task);
    else
        pg_read_within(j, (origin){.file = file, .offset = offset}, read_task_code, &task);
}

value pg_code_path(const judge *j, value code) {
    const origin *from = j->around.origin;
    return from && from->file->text.text == code.text ? from->file->path : EMPTY_VALUE;
}

void pg_note_place(judge *j, const char *at) {
    origin *from = j->around.origin;
    if (from && (uintptr_t)at - (uintptr_t)from->file->text.text < from->file->text.length)
        from->offset = (uint32_t)(at - from->file->text.text);
}
