/* A file is judged less strictly than a typed command: what is unknown in it passes, and one that
 * is as it was committed answers only for its main path. Git is asked once something objects. */
#include "judge/disk/git_state.h"
#include "judge/readers/main_path.h"

static bool is_committed(judge *j, code_file *file) {
    if (!file->asked_git)
        file->is_committed = pg_is_committed(j, file->path) == FACT_YES;
    file->asked_git = true;
    return file->is_committed;
}

bool pg_is_new_code(judge *j) {
    return !j->around.main_path_only && !pg_is_denied(j) &&
           !is_committed(j, j->around.origin->file);
}

static bool is_on_main_path(judge *j) {
    for (const origin *at = j->around.origin; at && !j->around.aside; at = at->outer) {
        spend(j, at->is_indented ? at->file->text.length / 8 : 0);
        if (at->is_indented && !pg_is_on_main_path(at->file->text, at->offset))
            return false;
    }
    return !j->around.aside;
}

bool pg_stands_in_file(judge *j, uint32_t rule) {
    if (j->policy->rules[rule].decision == PG_ALLOW || pg_is_denied(j))
        return true;
    if (j->around.main_path_only)
        return is_on_main_path(j);
    /* The main path begins where new code, or the call itself, runs committed code. */
    origin *first = NULL;
    for (origin *at = j->around.origin; at && is_committed(j, at->file); at = at->outer)
        first = at;
    if (first)
        first->objected = true;
    return !first;
}

uint32_t pg_origin_line(const origin *at) {
    code_file *file = at->file;
    uint32_t offset = at->offset < file->text.length ? at->offset : 0;
    while (file->counted < offset)
        file->newlines += file->text.text[file->counted++] == '\n';
    while (file->counted > offset)
        file->newlines -= file->text.text[--file->counted] == '\n';
    return file->newlines + 1;
}

static void add_link(judge *j, builder *chain, value link) {
    if (chain->value.length)
        pg_append(j, chain, LITERAL(" -> "));
    pg_append(j, chain, link);
}

static value shown_path(judge *j, value path) {
    value start = pg_resolve_before_call(j, j->disk.start, true);
    return start.length > 1 && is_within(path, start) ? after(path, start.length + 1) : path;
}

static void add_origin(judge *j, builder *chain, const origin *at) {
    if (at->outer)
        add_origin(j, chain, at->outer);
    if (at->task.length)
        add_link(j, chain, at->task);
    if (at != j->around.origin && (at->is_brief || at->offset == NOT_FOUND))
        return;
    add_link(j, chain, shown_path(j, at->file->path));
    pg_append(j, chain, LITERAL(":"));
    pg_append(j, chain, pg_decimal(j, pg_origin_line(at), 0));
}

const char *pg_origin_chain(judge *j) {
    builder chain = {.value = EMPTY_VALUE};
    add_origin(j, &chain, j->around.origin);
    value text = chain.value;
    if (text.length >= PG_MAX_ORIGIN) {
        uint32_t from = text.length - (PG_MAX_ORIGIN - sizeof "...");
        while ((byte_at(text, from) & 0xc0) == 0x80)
            from++;
        text = pg_concat(j, LITERAL("..."), after(text, from));
    }
    text = pg_terminated(j, text);
    keep(j);
    return text.text;
}
