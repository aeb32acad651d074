/* What a program prints, as far as its table says. */
#include "judge/disk/disk.h"
#include "judge/expand/expand.h"
#include "judge/programs/listing.h"
#include "judge/secrets/secrets.h"

static value line(judge *j, value text) {
    return pg_concat(j, text, LITERAL("\n"));
}

/* No text if there are not that many. */
static value operand(const invocation *run, uint32_t index) {
    for (uint32_t i = run->first; i < run->count; i++)
        if (run->arguments[i].kind == ARGUMENT_OPERAND && index-- == 0)
            return run->arguments[i].value;
    return (value){NULL, 0, 0};
}

static value contents(const judge *j, const invocation *run) {
    return run->has_files ? run->contents.value : j->around.io.input;
}

/* A selection from a list of all files is some files. */
static value some_lines(judge *j, const invocation *run) {
    value text = contents(j, run);
    if (run->form->output != OUTPUT_MOST_LINES)
        text.flags = (text.flags & ~PROCESS_FLAGS) | pg_narrow_processes(j, run, text.flags);
    if (!(text.flags & VALUE_SPREAD))
        return with_flags(text, VALUE_UNCERTAIN);
    if (run->count == 0 || run->form->output == OUTPUT_MOST_LINES || !(text.flags & VALUE_PATTERN))
        return text;
    return pg_replace(j, text, LITERAL("/*\n"), with_flags(LITERAL("/\xfe\n"), VALUE_UNKNOWN));
}

/* Such names stand for files of the present folder, unless the call puts the operand before them.
 */
static bool prints_bare_names(judge *j, const invocation *run, value operand) {
    return run->form->output == OUTPUT_ALL_NAMES && run->operands == 1 && operand.length &&
           operand.length <= PG_MAX_PATH && !is_vague_path(operand) && pg_can_look(j) &&
           pg_inspect(j, pg_resolve(j, operand, true).path).kind == PG_FILE_FOLDER;
}

static value files_below(judge *j, const invocation *run, bool all) {
    value member = all ? with_flags(LITERAL("*"), VALUE_PATTERN) : UNKNOWN_NAME;
    builder list = {.value = {"", 0, VALUE_SPREAD}};
    for (uint32_t i = run->first; i < run->count; i++) {
        const argument *a = &run->arguments[i];
        if (a->kind != ARGUMENT_OPERAND ||
            (a->role != ROLE_PATH && a->role != ROLE_READ_TREE && a->role != ROLE_READ))
            continue;
        /* A pattern that the shell left alone is one that the program matches: ls-files '*.c'. */
        bool is_pattern = pg_has_wildcard(a->value);
        if (is_pattern || a->role == ROLE_READ || pg_looks_like_file(a->value))
            pg_append(j, &list, line(j, with_flags(a->value, is_pattern ? VALUE_PATTERN : 0)));
        if (!is_pattern && a->role != ROLE_READ && !prints_bare_names(j, run, a->value))
            pg_append(j, &list, line(j, pg_path_below(j, a->value, member)));
    }
    if (list.value.length == 0)
        pg_append(j, &list, line(j, pg_path_below(j, LITERAL("."), member)));
    list.value.flags &= ~(uint32_t)VALUE_LISTED;
    return list.value;
}

static bool lacks_parent(judge *j, value path) {
    value above = pg_dirname(path);
    return byte_at(path, 0) == '/' && !is_vague_path(above) && pg_can_look(j) &&
           !find_made(j, above) && pg_inspect(j, above).kind == PG_FILE_MISSING;
}

static value temp_path(judge *j, const invocation *run) {
    value name = operand(run, 0);
    word_list folders = pg_arguments_in(j, run, ROLE_TEMP_FOLDER);
    value folder = folders.count ? folders.items[0] : EMPTY_VALUE;
    if (folder.length == 0 && (folders.count || !name.text)) {
        if (j->call->tmpdir.length || pg_trie_find(j->walk.state->variables, LITERAL("TMPDIR")))
            folder = pg_variable(j, LITERAL("TMPDIR"));
        folder = folder.length ? folder : LITERAL("/tmp");
    }
    bool may_fail = name.text && pg_search(name, LITERAL("XXX"), 0) == NOT_FOUND && !folders.count;
    if (!name.text) {
        /* Two in one command are two files; the same one in a loop stays one value. */
        long place =
            j->ruling.site && j->ruling.site->words ? (long)j->ruling.site->words->start : 0;
        name = pg_concat(j, LITERAL("tmp."), pg_decimal(j, place, 0));
    }
    while (last_byte(name) == 'X')
        name.length--;
    value path = pg_concat(j, folder.length ? pg_path_below(j, folder, name) : name, UNKNOWN_NAME);
    value made = pg_judge_write(j, path, PG_LOSS_NONE, 0);
    if (made.length)
        pg_note_file(j, made)->is_folder = true;
    return with_flags(path, may_fail || lacks_parent(j, made) ? VALUE_MAY_BE_EMPTY : 0);
}

static value repository(judge *j) {
    value folder = pg_resolve(j, LITERAL("."), true).path;
    value found =
        is_vague_path(folder) || !runs_here(j) ? EMPTY_VALUE : pg_repository_of(j, folder);
    bool may_fail = found.length == 0 && pg_can_look(j) && !pg_may_have_changed(j, folder);
    if (found.length == 0)
        found = pg_root_of(j, folder);
    return with_flags(found.length ? found : folder,
                      VALUE_SPREAD | (may_fail ? VALUE_MAY_BE_EMPTY : 0));
}

static value base_name(judge *j, value path, value suffix) {
    value name = pg_basename(path);
    if (suffix.text && name.length > suffix.length &&
        same_text(after(name, name.length - suffix.length), suffix))
        name = slice(name, 0, name.length - suffix.length);
    if (name.flags & VALUE_PATTERN)
        name = pg_replace(j, name, LITERAL("*"), UNKNOWN_NAME);
    return pg_replace(j, name, UNKNOWN_VALUE, UNKNOWN_NAME);
}

value pg_program_path(judge *j, value name) {
    value path = has_byte(name, '/') ? name : pg_path_below(j, LITERAL("/usr/bin"), name);
    return line(j, with_flags(path, VALUE_SPREAD));
}

static value of_operand(judge *j, const invocation *run, pg_output kind) {
    value path = operand(run, 0);
    if (!path.text || path.length > PG_MAX_PATH ||
        run->operands > (kind == OUTPUT_BASENAME ? 2u : 1u))
        return UNKNOWN_VALUE;
    path.flags &= ~(uint32_t)VALUE_LISTED;
    if (kind == OUTPUT_PROGRAM_PATH)
        return pg_program_path(j, path);
    if (kind == OUTPUT_BASENAME)
        return line(j, base_name(j, path, operand(run, 1)));
    if (kind == OUTPUT_DIRNAME)
        return line(j, pg_dirname(path));
    path = pg_resolve(j, path, true).path;
    return line(j, with_flags(path, lacks_parent(j, path) ? VALUE_MAY_BE_EMPTY : 0));
}

static uint32_t taints_passed_on(const judge *j, const invocation *run) {
    uint32_t taints = j->around.io.input.flags | run->contents.value.flags;
    /* A build that is given a downloaded version number does not write downloaded code. */
    for (uint32_t i = 0; run->written.count == 0 && i < run->count; i++)
        taints |= run->arguments[i].value.flags;
    /* A program that is handed a token uses it; only a filter is taken to print it. */
    return taints & TAINTS & ~(uint32_t)(TAINT_SECRET | TAINT_SECRET_FILE);
}

/* As `jq -n --arg q 'mutation {...}'` wraps a query for curl. */
static uint32_t mutation_passed_on(const invocation *run) {
    for (uint32_t i = 0; i < run->count; i++)
        if (pg_has_deleting_mutation(run->arguments[i].value))
            return TAINT_DELETING_MUTATION;
    return 0;
}

static value any_text(judge *j, const invocation *run) {
    uint32_t hidden_secret = j->around.io.shown ? 0 : j->around.io.input.flags & TAINT_SECRET;
    uint32_t processes = pg_narrow_processes(j, run, j->around.io.input.flags);
    return with_flags(UNKNOWN_VALUE, (taints_passed_on(j, run) & ~PROCESS_FLAGS) | processes |
                                         hidden_secret | mutation_passed_on(run));
}

value pg_output_of(judge *j, invocation *run) {
    pg_output kind = (pg_output)run->form->output;
    switch (kind) {
    case OUTPUT_DOWNLOAD:
        return with_flags(UNKNOWN_VALUE, TAINT_DOWNLOADED);
    case OUTPUT_CONTENTS:
        return contents(j, run);
    case OUTPUT_SOME_LINES:
    case OUTPUT_MOST_LINES:
    case OUTPUT_EXCERPT:
        return pg_mark_grep_output(j, run, some_lines(j, run));
    case OUTPUT_ALL_NAMES:
    case OUTPUT_ALL_FILES:
    case OUTPUT_SOME_FILES:
        return pg_mark_grep_output(j, run, files_below(j, run, kind != OUTPUT_SOME_FILES));
    case OUTPUT_NAME:
        return with_flags(LITERAL("\xfe\n"), VALUE_UNKNOWN);
    case OUTPUT_TEMP_PATH:
        return line(j, temp_path(j, run));
    case OUTPUT_WORKTREE:
        return line(j, repository(j));
    case OUTPUT_GIT_FOLDER:
        return line(j, pg_path_below(j, repository(j), LITERAL(".git")));
    case OUTPUT_DIRNAME:
    case OUTPUT_BASENAME:
    case OUTPUT_ABSOLUTE_PATH:
    case OUTPUT_PROGRAM_PATH:
        return of_operand(j, run, kind);
    case OUTPUT_TOOL_FOLDER:
        return with_flags(LITERAL("/opt/\xfe\n"), VALUE_UNKNOWN);
    case OUTPUT_PROCESSES:
        return pg_listed_processes(j, run);
    case OUTPUT_RESPELLED:
        return unknown_like(with_flags(contents(j, run), taints_passed_on(j, run)));
    case OUTPUT_DECODED:
        return with_flags(UNKNOWN_VALUE, TAINT_DECODED | taints_passed_on(j, run));
    case OUTPUT_SECRET:
        return with_flags(UNKNOWN_VALUE, TAINT_SECRET);
    case OUTPUT_ENVIRONMENT:
        return pg_list_environment(j, run->words, run->word_count,
                                   run->operands && !has_role(run, ROLE_ASSIGN));
    case OUTPUT_SETUP:
        return with_flags(UNKNOWN_VALUE, VALUE_SETUP | taints_passed_on(j, run));
    default:
        return any_text(j, run);
    }
}
