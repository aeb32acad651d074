/* A program's own aliases, as git has them: judged when they are defined, and again with the
 * arguments that they get later in the call. */
#include "judge/programs/program.h"
#include "judge/shell/walk.h"

typedef struct alias {
    struct alias *earlier;
    uint32_t program;
    value name, text;
    bool running; /* so `git config alias.blame 'blame -w'` does not lead back to itself */
} alias;

void pg_run_alias_text(judge *j, const invocation *run, value text, const value *arguments,
                       uint32_t count) {
    bool is_shell = byte_at(text, 0) == '!';
    if (!is_shell && run->name.length == 0)
        return;
    value code = is_shell ? after(text, 1)
                          : pg_concat(j, pg_concat(j, pg_basename(run->name), LITERAL(" ")), text);
    if (count > 1)
        code = pg_concat(j, pg_trim(code), LITERAL(" \"$@\""));
    sink *output = j->around.io.output;
    j->around.io.output = NULL;
    j->around.deferred++;
    pg_run_child_shell(j, code, arguments, count);
    j->around.deferred--;
    j->around.io.output = output;
}

/* Its name is the last part of the key: alias.NAME. */
void pg_note_program_alias(judge *j, const invocation *run, value key, value text) {
    uint32_t start = key.length;
    while (start && key.text[start - 1] != '.')
        start--;
    key = after(key, start);
    alias *added = take(j, sizeof *added);
    *added = (alias){j->disk.aliases, pg_find_program(j, run->name), pg_lower(j, key), text, false};
    j->disk.aliases = added;
    keep(j);
}

/* Any of a name's definitions may be the one that holds. */
void pg_run_program_alias(judge *j, const invocation *run) {
    if (!run->unknown_subcommand || !j->disk.aliases)
        return;
    uint32_t program = pg_find_program(j, run->name);
    value name = pg_lower(j, run->unknown_subcommand[0]);
    for (alias *at = j->disk.aliases; at; at = at->earlier) {
        spend(j, 1);
        if (at->running || at->program != program || !same_text(at->name, name))
            continue;
        at->running = true;
        pg_run_alias_text(j, run, at->text, run->unknown_subcommand, run->unknown_count);
        at->running = false;
    }
}
