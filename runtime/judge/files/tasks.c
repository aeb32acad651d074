/* Hands a task runner's words to the reader of its file. */
#include "judge/files/files.h"

pg_role pg_task_role(const judge *j, const invocation *run) {
    pg_role role = last_role(j->policy, run->form);
    if (is_task_role(role) || (role == ROLE_OWN_COMMAND && run->rest))
        return role;
    return has_role(run, ROLE_TASK) ? ROLE_TASK : ROLE_FLAG;
}

value pg_task_label(judge *j, const invocation *run, value task) {
    word_list words = {0};
    pg_push(j, &words, pg_basename(run->name));
    for (uint32_t i = 0; i < run->first; i++)
        if (run->arguments[i].kind == ARGUMENT_SUBCOMMAND)
            pg_push(j, &words, run->arguments[i].value);
    if (task.length && !(task.flags & VALUE_UNKNOWN) &&
        (words.count == 1 || !same_text(task, words.items[words.count - 1])))
        pg_push(j, &words, task);
    return pg_join(j, words.items, words.count, LITERAL(" "));
}

void pg_run_tasks(judge *j, invocation *run) {
    pg_language language = (pg_language)run->command->language;
    if (pg_task_role(j, run) != ROLE_FLAG && !run->asks_help && !run->asks_version &&
        pg_can_look(j)) {
        if (language == LANGUAGE_MAKE)
            pg_run_make(j, run);
        else if (language == LANGUAGE_JUST)
            pg_run_just(j, run);
        else
            pg_run_package_scripts(j, run);
    }
    if (run->rest_role == ROLE_TASK_OR_COMMAND)
        run->rest_role = language ? ROLE_SCRIPT : ROLE_COMMAND;
}
