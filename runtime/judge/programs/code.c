/* Text that reaches an interpreter: from an argument, a file or standard input. */
#include "judge/files/files.h"

enum { FOREIGN = TAINT_DOWNLOADED | TAINT_DECODED };

static void raise_or_refuse(judge *j, pg_finding finding) {
    pg_raise(j, finding);
    if (!pg_is_watched(j, finding))
        pg_hit_opaque(j, EMPTY_VALUE);
}

void pg_judge_origin(judge *j, unsigned origin) {
    if (origin & FOREIGN)
        raise_or_refuse(j,
                        origin & TAINT_DOWNLOADED ? FINDING_DOWNLOADED_CODE : FINDING_DECODED_CODE);
}

/* A downloaded version number inside a command is data; a downloaded line is code. */
bool pg_refuse_origin(judge *j, value code) {
    if (!(code.flags & VALUE_UNKNOWN))
        return false;
    bool line_start = true, unknown_line = false, any_known = false;
    for (uint32_t i = 0; i < code.length; i++) {
        char c = code.text[i];
        unknown_line |= line_start && c == PG_UNKNOWN_TEXT;
        any_known |= !is_blank(c) && c != PG_UNKNOWN_TEXT;
        line_start = c == '\n' || (line_start && is_blank(c));
    }
    if (unknown_line && (code.flags & FOREIGN))
        pg_judge_origin(j, code.flags);
    else if (!any_known)
        pg_hit_opaque(j, code);
    return !any_known || (unknown_line && (code.flags & FOREIGN));
}

bool pg_may_open_database(judge *j, value sql) {
    sql = pg_lower(j, sql);
    for (uint32_t at = 0; (at = pg_search(sql, LITERAL("attach"), at)) != NOT_FOUND; at++)
        if (!is_name_byte(byte_at(sql, at + sizeof "attach" - 1)))
            return true;
    return pg_search(sql, LITERAL(".op"), 0) != NOT_FOUND ||
           pg_search(sql, LITERAL(".conn"), 0) != NOT_FOUND;
}

void pg_run_code(judge *j, pg_language language, value code, const value *arguments,
                 uint32_t count) {
    if (language == LANGUAGE_SHELL) {
        pg_run_child_shell(j, code, arguments, count);
        return;
    }
    /* Unknown SQL or an unknown sed script is ordinary; an unknown program is not. */
    if (language == LANGUAGE_NONE ||
        (language_has(language, IS_GENERAL) && pg_refuse_origin(j, code)))
        return;
    if (language == LANGUAGE_SQLITE && j->ruling.scope && pg_may_open_database(j, code))
        j->ruling.scope->recovery = CANNOT_TELL;
    const state *before = j->walk.state;
    sink *output = j->around.io.output;
    j->around.io.output = NULL;
    spend(j, code.length / 16);
    descend(j);
    pg_read_code(j, language, pg_code_path(j, code).length ? code : pg_terminated(j, code),
                 arguments, count);
    ascend(j);
    j->around.io.output = output;
    j->walk.state = before;
}

void pg_run_on_sqlite_file(judge *j, value file, value sql) {
    scope hits;
    pg_open_scope(j, &hits);
    pg_open_database(j, file);
    pg_run_code(j, LANGUAGE_SQLITE, pg_terminated(j, sql), NULL, 0);
    pg_close_database(j);
    pg_close_scope(j, &hits);
}

/* False unless the input is that of files on the disk, and all of them are read. */
static bool run_input_files(judge *j, pg_language language, const value *arguments,
                            uint32_t count) {
    const streams outer = j->around.io;
    if (!outer.files.length || (outer.input.flags & FOREIGN) ||
        !(outer.input.flags & VALUE_UNKNOWN))
        return false;
    word_list words = {0};
    if (language != LANGUAGE_SHELL || count == 0)
        pg_push(j, &words, LITERAL("-"));
    for (uint32_t i = 0; i < count; i++)
        pg_push(j, &words, arguments[i]);
    bool all = true;
    j->around.io.input = j->around.io.files = EMPTY_VALUE;
    for (value rest = outer.files; rest.length;) {
        code_file *file = pg_load_script(j, pg_next_field(&rest, '\0'));
        all &= file != NULL;
        if (file)
            pg_run_script(j, file, language, words.items, words.count);
    }
    j->around.io = outer;
    return all;
}

void pg_run_input(judge *j, pg_language language, const value *arguments, uint32_t count) {
    value code = j->around.io.input;
    if (j->around.io.socket && language_has(language, IS_GENERAL))
        pg_raise(j, FINDING_SOCKET_SHELL);
    if ((code.flags & VALUE_TERMINAL) && j->call->unseen_keystrokes &&
        language_has(language, HAS_PROMPT))
        pg_raise(j, FINDING_INTERACTIVE_SHELL);
    if (run_input_files(j, language, arguments, count) ||
        (code.flags & (VALUE_TERMINAL | VALUE_FILE)))
        return;
    j->walk.inputs_read++;
    j->around.io.input = EMPTY_VALUE;
    pg_run_code(j, language, code, arguments, count);
    j->around.io.input = code;
}

/* A shell's arguments begin with $0, which a file also knows as BASH_SOURCE. */
static void run_file_text(judge *j, pg_language language, value code, const value *words,
                          uint32_t count) {
    const state *before = j->walk.state;
    uint32_t skipped = language != LANGUAGE_SHELL;
    if (!skipped)
        pg_store(j, pg_bind_scalar(j, LITERAL("BASH_SOURCE"), words[0]), NAME_EXPORTED);
    pg_run_code(j, language, code, words + skipped, count - skipped);
    j->walk.state = before;
}

/* As `for f in *.sh; do sh "$f"; done` does. With LANGUAGE_NONE, each file says its own. */
static void run_files_behind(judge *j, pg_language language, const value *words, uint32_t count) {
    word_list names = pg_files_behind(j, words[0]);
    for (uint32_t i = 0; i < names.count; i++) {
        code_file *file = pg_load_script(j, pg_resolve(j, names.items[i], true).path);
        if (!file)
            continue;
        spend(j, count);
        value *own = memcpy(take(j, count * sizeof *own), words, count * sizeof *own);
        own[0] = names.items[i];
        pg_run_script(j, file, language ? language : pg_language_of(j, file->text), own, count);
    }
}

void pg_run_code_file(judge *j, pg_language language, const value *words, uint32_t count) {
    uint32_t skipped = language != LANGUAGE_SHELL;
    bool is_input = IS(words[0], "-") || pg_is_standard_input(words[0]);
    value code = is_input ? j->around.io.input
                          : pg_read_file(j, words[0], PG_EFFECT_READ | PG_EFFECT_EXEC, 0);
    if (language_has(language, IS_FILE_DRIVEN))
        pg_judge_origin(j, code.flags);
    /* Which of their recipes run is for files/ to work out. */
    if (language == LANGUAGE_MAKE || language == LANGUAGE_JUST)
        return;
    run_files_behind(j, language, words, count);
    code_file *file = is_input ? NULL : pg_load_script(j, pg_path_on_disk(j, words[0], code));
    if (file)
        pg_run_script(j, file, language, words, count);
    else if (is_input)
        pg_run_input(j, language, words + skipped, count - skipped);
    else if (!(code.flags & VALUE_FILE))
        run_file_text(j, language, code, words, count);
}

void pg_include_file(judge *j, pg_language language, value name, bool is_beside) {
    if (is_beside && j->around.origin && byte_at(name, 0) != '/')
        name = pg_path_below(j, pg_dirname(j->around.origin->file->path), name);
    if (name.length && !is_vague_path(name))
        pg_run_code_file(j, language, &name, 1);
}

/* `#!/usr/bin/env -S uv run` tells it by a subcommand. */
pg_language pg_language_of(judge *j, value code) {
    if (!STARTS(code, "#!"))
        return LANGUAGE_SHELL;
    word_list words = {0};
    pg_split(j, slice(code, 2, find_byte(code, 0, '\n')), LITERAL(" \t\r"), &words);
    for (uint32_t i = 0, row = 0; i < words.count; i++) {
        const pg_key *below =
            row ? pg_lookup(j->policy, KEY_SUBCOMMAND, row, words.items[i]) : NULL;
        row = below ? below->target : pg_find_program(j, words.items[i]);
        if (j->policy->commands[row].language)
            return (pg_language)j->policy->commands[row].language;
    }
    return LANGUAGE_OTHER;
}

void pg_run_program_file(judge *j, const value *words, uint32_t count) {
    value path = pg_judge_use(j, words[0], PG_EFFECT_EXEC, PATH_FOLLOW);
    const made_file *made = find_made(j, path);
    if (made && made->text.value.length) {
        run_file_text(j, pg_language_of(j, made->text.value), made->text.value, words, count);
        return;
    }
    run_files_behind(j, LANGUAGE_NONE, words, count);
    code_file *file = runs_here(j) ? pg_load_script(j, path) : NULL;
    if (file)
        pg_run_script(j, file, pg_language_of(j, file->text), words, count);
}
