/* The code and the commands that a program is given to run. */
#include "judge/programs/program.h"
#include "judge/shell/builtins.h"

static word_list operands_after(judge *j, const invocation *call, uint32_t index) {
    word_list operands = {0};
    for (uint32_t i = index; i < call->count; i++)
        if (call->arguments[i].kind == ARGUMENT_OPERAND)
            pg_push(j, &operands, call->arguments[i].value);
    return operands;
}

static void run_code_arguments(judge *j, invocation *call) {
    pg_language language = (pg_language)call->command->language;
    for (uint32_t i = 0; i < call->count; i++) {
        if (call->arguments[i].role != ROLE_CODE)
            continue;
        word_list arguments = {0};
        if (language <= LANGUAGE_PERL)
            arguments = operands_after(j, call, i + 1);
        call->has_code = true;
        pg_run_code(j, language, call->arguments[i].value, arguments.items, arguments.count);
    }
}

static void run_script(judge *j, const invocation *call) {
    pg_run_code_file(j, (pg_language)call->command->language, call->rest, call->rest_count);
    value script = call->rest[0];
    uint32_t row = script.flags & VALUE_UNKNOWN ? 0 : pg_find_program(j, script);
    const pg_command *described = &j->policy->commands[row];
    if (row && !described->builtin && described->language != LANGUAGE_SHELL) {
        pg_judge_words(j, call->rest, call->rest_count);
        return;
    }
    for (uint32_t i = 1; i < call->rest_count; i++) {
        value word = call->rest[i];
        bool attached = has_byte(word, '=');
        if (pg_is_path_option(j->policy, word))
            i += !attached;
        else if (attached || !STARTS(word, "--"))
            pg_judge_argument(j, ROLE_GUESS, word);
    }
}

static void run_command(judge *j, const invocation *call) {
    pg_judge_words(j, call->rest, call->rest_count);
    /* The word that was taken for the command may be an unlisted option's value. */
    if (call->doubtful && call->rest_count > 1 && !pg_find_program(j, call->rest[0]) &&
        !(call->rest[1].flags & (VALUE_UNKNOWN | VALUE_PATTERN)) &&
        pg_find_program(j, call->rest[1]))
        pg_judge_words(j, call->rest + 1, call->rest_count - 1);
}

static void run_per_input(judge *j, invocation *call) {
    word_list placeholders = pg_arguments_in(j, call, ROLE_PLACEHOLDER);
    value placeholder = placeholders.count ? placeholders.items[0] : EMPTY_VALUE;
    if (placeholders.count && placeholder.length == 0)
        placeholder = LITERAL("{}");
    value input = call->has_files ? call->contents.value : j->io.input;
    if (call->form->output == OUTPUT_ALL_FILES || call->form->output == OUTPUT_SOME_FILES)
        input = pg_output_of(j, call);
    pg_run_per_input(j, call->rest, call->rest_count, placeholder, input);
}

static void run_rest(judge *j, invocation *call) {
    call->has_code = true;
    switch (call->rest_role) {
    case ROLE_SCRIPT:
        run_script(j, call);
        break;
    case ROLE_COMMAND:
        run_command(j, call);
        break;
    case ROLE_SHELL_WORDS:
    case ROLE_CODE_WORDS:
        pg_run_code(j,
                    call->rest_role == ROLE_CODE_WORDS ? (pg_language)call->command->language
                                                       : LANGUAGE_SHELL,
                    pg_join(j, call->rest, call->rest_count, LITERAL(" ")), NULL, 0);
        break;
    case ROLE_COMMAND_PER_INPUT:
        run_per_input(j, call);
        break;
    case ROLE_JOB_TEMPLATE:
        pg_run_jobs(j, call->rest, call->rest_count);
        break;
    default:
        pg_judge_find(j, call->rest, call->rest_count);
    }
}

static void run_input(judge *j, const invocation *call) {
    pg_role role = (pg_role)call->form->input;
    pg_language language =
        role == ROLE_SHELL ? LANGUAGE_SHELL : (pg_language)call->command->language;
    bool reads_code =
        role == ROLE_CODE || (!call->has_code && (role == ROLE_SHELL || role == ROLE_FLAG));
    if (!reads_code || language == LANGUAGE_NONE || call->asks_help || call->asks_version)
        return;
    word_list arguments = {0};
    if (language == LANGUAGE_SHELL)
        pg_push(j, &arguments, call->name);
    word_list operands = operands_after(j, call, call->first);
    for (uint32_t i = 0; role != ROLE_SHELL && i < operands.count; i++)
        pg_push(j, &arguments, operands.items[i]);
    pg_run_input(j, language, arguments.items, arguments.count);
}

bool pg_run_wrapped(judge *j, invocation *call) {
    bool elsewhere = has_style(call, STYLE_ON_HOST) || has_style(call, STYLE_IN_CONTAINER);
    uint32_t contained = j->contained;
    j->remote += elsewhere;
    j->contained = elsewhere ? has_style(call, STYLE_IN_CONTAINER) : contained;
    if (has_style(call, STYLE_ON_HOST))
        pg_enter_folder(j, pg_variable(j, LITERAL("HOME")));
    if (call->command->language && has_role(call, ROLE_CODE))
        run_code_arguments(j, call);
    if (call->rest)
        run_rest(j, call);
    run_input(j, call);
    j->remote -= elsewhere;
    j->contained = contained;
    return call->rest_role == ROLE_COMMAND || call->rest_role == ROLE_FIND_EXPRESSION;
}
