/* Dispatches the builtins, and models those that run code or change the flow. */
#include "judge/shell/builtins.h"
#include "judge/files/files.h"
#include "judge/secrets/secrets.h"

builtin_arguments pg_builtin_options(const value *words, uint32_t count, const char *valued,
                                     char wanted, value *found) {
    uint64_t letters = 0;
    uint32_t i = 1;
    for (; i < count && words[i].length > 1 && words[i].text[0] == '-'; i++) {
        value cluster = words[i];
        if (IS(cluster, "--")) {
            i++;
            break;
        }
        for (uint32_t k = 1; k < cluster.length; k++) {
            letters |= LETTER_BIT(cluster.text[k]);
            if (!strchr(valued, cluster.text[k]))
                continue;
            value argument = after(cluster, k + 1);
            if (argument.length == 0 && i + 1 < count)
                argument = words[++i];
            if (found && cluster.text[k] == wanted)
                *found = argument;
            break;
        }
    }
    return (builtin_arguments){words + i, count - i, letters};
}

static builtin_arguments operands_of(const value *words, uint32_t count, const char *valued) {
    return pg_builtin_options(words, count, valued, '\0', NULL);
}

/* Set-up code of a tool's own runs no more than the tool could have run itself. */
static outcome eval_unless_setup(judge *j, value code) {
    if ((code.flags & VALUE_SETUP) && !(code.flags & (TAINT_DOWNLOADED | TAINT_DECODED)))
        return either_way(j);
    return pg_eval(j, code);
}

static outcome builtin_eval(judge *j, const value *words, uint32_t count) {
    uint32_t first = count > 1 && IS(words[1], "--") ? 2 : 1;
    value code = pg_join(j, words + first, count - first, LITERAL(" "));
    /* Whoever writes eval wants the values parsed again, so an unknown one is unknown code. */
    const uint32_t names = VALUE_PATTERN | VALUE_SPREAD;
    if (!(code.flags & VALUE_SETUP) && code.length > 1 &&
        (has_byte(code, PG_UNKNOWN_TEXT) || (code.flags & names) == names))
        pg_hit_opaque(j, code);
    return eval_unless_setup(j, code);
}

static outcome builtin_source(judge *j, const value *words, uint32_t count) {
    builtin_arguments a = operands_of(words, count, "p");
    if (a.count == 0 || pg_load_env_file(j, a.words[0]))
        return either_way(j);
    value code = pg_read_file(j, a.words[0], PG_EFFECT_READ | PG_EFFECT_EXEC, 0);
    code_file *file = pg_load_script(j, pg_path_on_disk(j, a.words[0], code));
    if (!file && (code.flags & (VALUE_FILE | VALUE_TERMINAL)))
        return either_way(j);
    const trie *saved = a.count > 1 ? pg_save_variable(j, NULL, LITERAL("@")) : NULL;
    const state *before = j->walk.state;
    if (saved)
        pg_store(j, pg_bind_values(j, LITERAL("@"), a.words + 1, a.count - 1), 0);
    outcome o = pg_restore_all(
        j, file ? pg_source_script(j, file, a.words[0]) : eval_unless_setup(j, code), saved);
    return (outcome){o.ok ? o.ok : before, merge(j, o.failed, before)};
}

static bool traps_exit(builtin_arguments a) {
    for (uint32_t i = 1; i < a.count; i++)
        if (IS_AMONG(a.words[i], "EXIT exit 0 "))
            return true;
    return false;
}

static outcome builtin_trap(judge *j, const value *words, uint32_t count) {
    builtin_arguments a = operands_of(words, count, "");
    if (a.letters || a.count < 2 || IS(a.words[0], "-") || pg_number(a.words[0]) != NOT_FOUND)
        return succeeds(j);
    if (j->around.main_path_only && (j->around.aside || !traps_exit(a)))
        return succeeds(j);
    const origin *from = j->around.origin;
    trap *entry = take(j, sizeof *entry);
    *entry = (trap){j->around.shell->traps, a.words[0], from ? from->file : NULL,
                    from ? from->offset : 0};
    keep(j);
    j->around.shell->traps = entry;
    j->around.shell->trapped = j->walk.state;
    return succeeds(j);
}

static outcome leave(judge *j) {
    pg_leave_shell_at(j, j->walk.state);
    return (outcome){NULL, NULL};
}

static outcome builtin_exec(judge *j, const value *words, uint32_t count) {
    builtin_arguments a = operands_of(words, count, "a");
    j->walk.keeps_input = a.count == 0 && !j->around.unreachable && !j->around.branches;
    if (a.count == 0)
        return succeeds(j);
    pg_judge_words(j, a.words, a.count);
    return leave(j);
}

static outcome builtin_command(judge *j, const value *words, uint32_t count) {
    builtin_arguments a = operands_of(words, count, "");
    if (a.count == 0)
        return succeeds(j);
    if (has_letter(a, 'v') || has_letter(a, 'V')) {
        pg_print(j, pg_program_path(j, a.words[0]));
        return either_way(j);
    }
    descend(j);
    outcome o = pg_run_words(j, a.words, a.count);
    ascend(j);
    return o;
}

static outcome builtin_return(judge *j) {
    if (!j->around.function)
        return either_way(j);
    if (j->around.function == j->around.shell->outer_function)
        return leave(j);
    gather(j, &j->around.function->returns, j->walk.state);
    return (outcome){NULL, NULL};
}

static outcome leave_loop(judge *j, pg_builtin builtin, const value *words, uint32_t count) {
    if (!j->around.loop)
        return either_way(j);
    uint32_t levels = count > 1 ? pg_number(words[1]) : 1;
    for (loop *at = j->around.loop; at; at = at->outer) {
        bool is_target = levels <= 1 || !at->outer;
        if (is_target || levels == NOT_FOUND)
            gather(j, builtin == BUILTIN_BREAK ? &at->broken : &at->continued, j->walk.state);
        if (is_target)
            break;
        levels -= levels != NOT_FOUND;
    }
    return (outcome){NULL, NULL};
}

static outcome builtin_alias(judge *j, const value *words, uint32_t count) {
    for (uint32_t i = 1; i < count; i++) {
        uint32_t equals = find_byte(words[i], 0, '=');
        if (equals && equals < words[i].length)
            pg_define_alias(j, slice(words[i], 0, equals), after(words[i], equals + 1));
    }
    return either_way(j);
}

/* hash -p /bin/rm ls makes ls run rm. */
static outcome builtin_hash(judge *j, const value *words, uint32_t count) {
    value path = EMPTY_VALUE;
    builtin_arguments a = pg_builtin_options(words, count, "p", 'p', &path);
    for (uint32_t i = 0; path.length && i < a.count; i++)
        pg_define_alias(j, a.words[i], path);
    return either_way(j);
}

static outcome judge_expressions(judge *j, const value *words, uint32_t count, bool all) {
    j->disk.has_tested |= !all;
    for (uint32_t i = 1; i < count; i++)
        if (all || IS(words[i - 1], "-v"))
            pg_judge_arithmetic(j, words[i]);
    return either_way(j);
}

static outcome builtin_getopts(judge *j, const value *words, uint32_t count) {
    if (count > 2)
        pg_set_named(j, words[2], UNKNOWN_NAME);
    pg_set_scalar(j, LITERAL("OPTARG"), UNKNOWN_VALUE);
    pg_set_scalar(j, LITERAL("OPTIND"), UNKNOWN_NAME);
    return either_way(j);
}

static outcome builtin_print(judge *j, const value *words, uint32_t count) {
    builtin_arguments a = operands_of(words, count, "CfuvxX");
    value text = pg_join(j, a.words, a.count, has_letter(a, 'l') ? LITERAL("\n") : LITERAL(" "));
    bool is_plain_text = !has_letter(a, 'f') && (has_letter(a, 'r') || !has_byte(text, '\\'));
    pg_print(j, is_plain_text ? pg_concat(j, text, LITERAL("\n")) : unknown_like(text));
    return either_way(j);
}

outcome pg_run_builtin(judge *j, pg_builtin builtin, const value *words, uint32_t count) {
    j->walk.pauses += builtin == BUILTIN_READ || builtin == BUILTIN_EXIT ||
                      builtin == BUILTIN_RETURN || builtin == BUILTIN_BREAK;
    switch (builtin) {
    case BUILTIN_CD:
        return pg_builtin_cd(j, words, count);
    case BUILTIN_CHDIR:
        return reads_as_zsh(j) ? pg_builtin_cd(j, words, count) : (outcome){NULL, j->walk.state};
    case BUILTIN_PUSHD:
        return pg_builtin_pushd(j, words, count);
    case BUILTIN_POPD:
        return pg_builtin_popd(j, count);
    case BUILTIN_PWD:
        return pg_builtin_pwd(j, count);
    case BUILTIN_ECHO:
        return pg_builtin_echo(j, words, count);
    case BUILTIN_PRINT:
        return builtin_print(j, words, count);
    case BUILTIN_PRINTF:
        return pg_builtin_printf(j, words, count);
    case BUILTIN_EVAL:
        return builtin_eval(j, words, count);
    case BUILTIN_SOURCE:
    case BUILTIN_DOT:
        return builtin_source(j, words, count);
    case BUILTIN_TRAP:
        return builtin_trap(j, words, count);
    case BUILTIN_EXEC:
        return builtin_exec(j, words, count);
    case BUILTIN_COMMAND:
    case BUILTIN_BUILTIN:
        return builtin_command(j, words, count);
    case BUILTIN_EXPORT:
    case BUILTIN_DECLARE:
    case BUILTIN_TYPESET:
    case BUILTIN_LOCAL:
    case BUILTIN_READONLY:
        return pg_builtin_declare(j, builtin, words, count);
    case BUILTIN_UNSET:
        return pg_builtin_unset(j, words, count);
    case BUILTIN_READ:
        return pg_builtin_read(j, words, count);
    case BUILTIN_MAPFILE:
    case BUILTIN_READARRAY:
        return pg_builtin_mapfile(j, words, count);
    case BUILTIN_GETOPTS:
        return builtin_getopts(j, words, count);
    case BUILTIN_LET:
    case BUILTIN_TEST:
    case BUILTIN_BRACKET:
        return judge_expressions(j, words, count, builtin == BUILTIN_LET);
    case BUILTIN_SET:
        return pg_builtin_set(j, words, count);
    case BUILTIN_SHOPT:
        return pg_builtin_shopt(j, words, count);
    case BUILTIN_SHIFT:
        return pg_builtin_shift(j, words, count);
    case BUILTIN_ALIAS:
        return builtin_alias(j, words, count);
    case BUILTIN_HASH:
        return builtin_hash(j, words, count);
    case BUILTIN_EXIT:
        return leave(j);
    case BUILTIN_RETURN:
        return builtin_return(j);
    case BUILTIN_BREAK:
    case BUILTIN_CONTINUE:
        return leave_loop(j, builtin, words, count);
    default:
        return either_way(j);
    }
}
