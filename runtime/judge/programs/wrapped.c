/* The code and the commands that a program is given to run. */
#include "judge/files/files.h"
#include "judge/shell/builtins.h"

static word_list operands_after(judge *j, const invocation *run, uint32_t index) {
    word_list operands = {0};
    for (uint32_t i = index; i < run->count; i++)
        if (run->arguments[i].kind == ARGUMENT_OPERAND)
            pg_push(j, &operands, run->arguments[i].value);
    return operands;
}

static void run_code_arguments(judge *j, invocation *run) {
    pg_language language = (pg_language)run->command->language;
    for (uint32_t i = 0; i < run->count; i++) {
        if (run->arguments[i].role != ROLE_CODE)
            continue;
        word_list arguments = {0};
        if (language_has(language, TAKES_ARGUMENTS))
            arguments = operands_after(j, run, i + 1);
        run->has_code = true;
        pg_run_code(j, language, run->arguments[i].value, arguments.items, arguments.count);
    }
}

/* Runs the first file that the stem and one of the endings name. */
static void run_by_stem(judge *j, const invocation *run, value stem, value endings) {
    if (is_vague_path(stem) || stem.length > PG_MAX_NAME || !pg_can_look(j))
        return;
    code_file *file = NULL;
    while (endings.length && !file)
        file = pg_load_tasks(
            j, pg_resolve(j, pg_concat(j, stem, pg_next_field(&endings, ' ')), true).path);
    if (file)
        pg_run_script(j, file, (pg_language)run->command->language, run->rest, run->rest_count);
}

/* `node tools/reset` and `python tools` */
static void run_without_ending(judge *j, const invocation *run) {
    if (has_byte(pg_basename(run->rest[0]), '.') || IS(run->rest[0], "-"))
        return;
    if (run->command->language == LANGUAGE_JAVASCRIPT)
        run_by_stem(j, run, run->rest[0], LITERAL(".js .ts /index.js /index.ts"));
    else if (run->command->language == LANGUAGE_PYTHON)
        run_by_stem(j, run, run->rest[0], LITERAL("/__main__.py"));
}

static void run_script(judge *j, const invocation *run) {
    pg_run_code_file(j, (pg_language)run->command->language, run->rest, run->rest_count);
    run_without_ending(j, run);
    value script = run->rest[0];
    uint32_t row = script.flags & VALUE_UNKNOWN ? 0 : pg_find_program(j, script);
    const pg_command *described = &j->policy->commands[row];
    if (row && !described->builtin && described->language != LANGUAGE_SHELL) {
        pg_judge_words(j, run->rest, run->rest_count);
        return;
    }
    pg_save_likely_outputs(j, run->rest, run->rest_count);
    for (uint32_t i = 1; i < run->rest_count; i++) {
        value word = run->rest[i];
        bool attached = has_byte(word, '=');
        if (pg_is_path_option(j->policy, word))
            i += !attached;
        else if (attached || !STARTS(word, "--"))
            pg_judge_argument(j, ROLE_GUESS, word);
    }
}

static void run_own_command(judge *j, const invocation *run) {
    word_list words = {0};
    pg_push(j, &words, run->name);
    for (uint32_t i = 0; i < run->rest_count; i++)
        pg_push(j, &words, run->rest[i]);
    pg_judge_words(j, words.items, words.count);
}

/* To Python's runners, a command may be a script or a module. */
static void run_command(judge *j, invocation *run) {
    bool is_python = run->command->language == LANGUAGE_PYTHON;
    if (is_python && text_ends(as_text(run->rest[0]), text_of(".py"))) {
        run->rest_role = ROLE_SCRIPT;
        run_script(j, run);
        return;
    }
    if (is_python && !has_byte(run->rest[0], '/'))
        run_by_stem(j, run, pg_replace(j, run->rest[0], LITERAL("."), LITERAL("/")),
                    LITERAL(".py /__main__.py"));
    pg_judge_words(j, run->rest, run->rest_count);
}

static void run_rest(judge *j, invocation *run) {
    run->has_code = true;
    switch (run->rest_role) {
    case ROLE_SCRIPT:
        run_script(j, run);
        break;
    case ROLE_COMMAND:
        run_command(j, run);
        break;
    case ROLE_OWN_COMMAND:
        run_own_command(j, run);
        break;
    case ROLE_SHELL_WORDS:
    case ROLE_CODE_WORDS:
        pg_run_code(j,
                    run->rest_role == ROLE_CODE_WORDS ? (pg_language)run->command->language
                                                      : LANGUAGE_SHELL,
                    pg_join(j, run->rest, run->rest_count, LITERAL(" ")), NULL, 0);
        break;
    case ROLE_COMMAND_PER_INPUT:
        pg_run_per_input(j, run);
        break;
    case ROLE_JOB_TEMPLATE:
        pg_run_jobs(j, run);
        break;
    default:
        pg_judge_find(j, run->rest, run->rest_count);
    }
}

static void run_input(judge *j, const invocation *run) {
    pg_role role = (pg_role)run->form->input;
    pg_language language =
        role == ROLE_SHELL ? LANGUAGE_SHELL : (pg_language)run->command->language;
    bool reads_code =
        role == ROLE_CODE || (!run->has_code && (role == ROLE_SHELL || role == ROLE_FLAG));
    if (!reads_code || language == LANGUAGE_NONE || run->asks_help || run->asks_version)
        return;
    word_list arguments = {0};
    if (language == LANGUAGE_SHELL)
        pg_push(j, &arguments, run->name);
    word_list operands = operands_after(j, run, run->first);
    for (uint32_t i = 0; role != ROLE_SHELL && i < operands.count; i++)
        pg_push(j, &arguments, operands.items[i]);
    pg_run_input(j, language, arguments.items, arguments.count);
}

/* As `at`, `watch`, `git submodule foreach` and `pnpm -r exec` do. */
static bool may_defer(const invocation *run) {
    return run->form->input == ROLE_SHELL || run->rest_role == ROLE_SHELL_WORDS ||
           (run->rest_role == ROLE_COMMAND && run->command->parent);
}

bool pg_run_wrapped(judge *j, invocation *run) {
    pg_place outer = j->around.place;
    bool defers = may_defer(run);
    j->around.deferred += defers;
    bool started_zsh = j->around.starts_zsh;
    j->around.starts_zsh =
        run->command->language == LANGUAGE_SHELL && STARTS(pg_basename(run->name), "zsh");
    if (has_style(run, STYLE_ON_HOST)) {
        j->around.place = PG_PLACE_REMOTE;
        pg_enter_folder(j, pg_variable(j, LITERAL("HOME")));
    }
    if (has_style(run, STYLE_IN_CONTAINER))
        j->around.place = PG_PLACE_CONTAINER;
    if (run->command->language && has_role(run, ROLE_CODE))
        run_code_arguments(j, run);
    if (run->has_tasks || is_task_role(last_role(j->policy, run->form)))
        pg_run_tasks(j, run);
    if (run->rest)
        run_rest(j, run);
    pg_run_program_alias(j, run);
    run_input(j, run);
    j->around.place = outer;
    j->around.deferred -= defers;
    j->around.starts_zsh = started_zsh;
    return run->rest_role == ROLE_COMMAND || run->rest_role == ROLE_FIND_EXPRESSION;
}
