/* Tells a pattern that picks particular processes from one that picks all of a runtime, be it
 * given to pkill, or to pgrep or `ps | grep` on the way to kill. */
#include "judge/expand/expand.h"
#include "judge/programs/program.h"
#include "tables/lists.h"
#include <string.h>

/* ^node$, [n]ode, node.* and /usr/bin/node all come to "node". */
static value plain_name(judge *j, value pattern) {
    static const char *const noise[] = {".*", "\\b", "\\<", "\\>", "\\", "^", "$",
                                        "[",  "]",   "(",   ")",   "*",  "?"};
    for (size_t i = 0; i < sizeof noise / sizeof *noise; i++)
        pattern = pg_replace(j, pattern, pg_value(noise[i], strlen(noise[i])), EMPTY_VALUE);
    pattern = pg_trim(pattern);
    if (pg_glob(LITERAL("*.exe"), pattern, true))
        pattern.length -= (uint32_t)strlen(".exe");
    /* A path of the project's, such as .venv/bin/python, is particular. */
    bool is_installed = STARTS(pattern, "/usr/") || STARTS(pattern, "/bin/") ||
                        STARTS(pattern, "bin/") || STARTS(pattern, "/opt/homebrew/");
    return is_installed && !has_byte(pattern, ' ') ? pg_basename(pattern) : pattern;
}

static bool is_shared_name(judge *j, value name) {
    bool has_arguments = has_byte(name, ' ');
    for (const pg_name *glob = pg_list(j->policy, LIST_SHARED_PROCESSES); *glob; glob++) {
        spend(j, 1);
        if (has_arguments == has_byte(name_value(j->policy, *glob), ' ') && !has_byte(name, '/') &&
            pg_fits(j->policy, *glob, name))
            return true;
    }
    return false;
}

static bool is_shared_pattern(judge *j, value pattern) {
    word_list choices = {0};
    if (pattern.length <= PG_MAX_PATH)
        pg_split(j, pattern, LITERAL("|"), &choices);
    for (uint32_t i = 0; i < choices.count; i++) {
        /* python3.*app.py names an argument too. */
        value choice = choices.items[i];
        uint32_t gap = pg_search(choice, LITERAL(".*"), 1);
        if ((gap == NOT_FOUND || plain_name(j, after(choice, gap)).length == 0) &&
            is_shared_name(j, plain_name(j, choice)))
            return true;
    }
    return false;
}

bool pg_picks_shared_processes(judge *j, const invocation *run) {
    for (const argument *a = run->arguments; a < run->arguments + run->count; a++)
        if ((a->value.flags & PROCESS_FLAGS) ||
            (a->role == ROLE_PROCESS && is_shared_pattern(j, a->value)))
            return true;
    return false;
}

value pg_listed_processes(judge *j, const invocation *run) {
    if (has_role(run, ROLE_PROCESS)) {
        value ids = with_flags(LITERAL("\xfe\n"), VALUE_UNKNOWN);
        return with_flags(ids, pg_picks_shared_processes(j, run) ? TAINT_SHARED_PROCESSES : 0);
    }
    /* `ps aux` lists all, and `ps "$pid"` one. */
    for (const argument *a = run->arguments; a < run->arguments + run->count; a++)
        if (a->kind == ARGUMENT_OPERAND && !is_letter(byte_at(a->value, 0)))
            return UNKNOWN_VALUE;
    return with_flags(UNKNOWN_VALUE, VALUE_PROCESSES);
}

/* What picks lines: a `text` operand, as grep has, or the first /pattern/ of a script. No text if
 * the argument picks none, as '{print $2}'. */
static value filter_pattern(const argument *a) {
    if (a->role == ROLE_TEXT && a->kind == ARGUMENT_OPERAND)
        return a->value;
    value code = pg_trim(a->value);
    if (a->role != ROLE_CODE || (byte_at(code, 0) == '{' && !has_byte(code, '(')))
        return (value){NULL, 0, 0};
    uint32_t start = smaller(find_byte(code, 0, '/') + 1, code.length);
    return slice(code, start, find_byte(code, start, '/'));
}

/* A filter that is particular narrows the listing for good. One that is given in an option, as
 * `grep -e`, or that takes the first lines, leaves less than all. */
uint32_t pg_narrow_processes(judge *j, const invocation *run, uint32_t flags) {
    flags &= PROCESS_FLAGS;
    bool is_shared = flags & TAINT_SHARED_PROCESSES;
    for (const argument *a = run->arguments; flags && a < run->arguments + run->count; a++) {
        value pattern = filter_pattern(a);
        if (pattern.text && !is_shared_pattern(j, pattern))
            return 0;
        is_shared |= pattern.text || (a->role == ROLE_TEXT && is_shared_pattern(j, a->value));
    }
    bool keeps_all = run->form->output == OUTPUT_TEXT ? has_role(run, ROLE_CODE) : run->count == 0;
    if (is_shared)
        return flags | TAINT_SHARED_PROCESSES;
    return keeps_all && run->form->output != OUTPUT_EXCERPT ? flags : 0;
}
