/* One run of a program: its words, read by its table into arguments with roles. */
#ifndef PG_PROGRAM_H
#define PG_PROGRAM_H

#include "judge/judge.h"

/* Doubtful words of one command that are read both ways in all combinations. Any more follow the
 * last. */
enum { MAX_DOUBTS = 4 };

typedef enum { ARGUMENT_OPTION, ARGUMENT_OPERAND, ARGUMENT_SUBCOMMAND } argument_kind;

typedef struct {
    value value;
    uint8_t kind;
    uint8_t role;
    uint16_t bit; /* of the option whose value it is */
} argument;

typedef struct {
    /* What the words are: arguments.c */
    value name;
    const value *words; /* after the name */
    uint32_t word_count;
    uint32_t row;
    const pg_command *command;
    const pg_form *form;
    argument *arguments;
    uint32_t count;
    uint32_t first;    /* the argument after the last subcommand */
    uint32_t operands; /* from there on */
    uint32_t dashes;   /* how many of those stand before --; NOT_FOUND without it */
    uint64_t options;  /* bits */

    const value *rest; /* the words of a role that takes all that follow */
    uint32_t rest_count;
    uint8_t rest_role;
    const value *unknown_subcommand; /* and the words after it; NULL if there is none */
    uint32_t unknown_count;
    uint8_t reading;     /* given: a bit for each doubtful word that is read the other way */
    uint8_t doubts;      /* how many of those bits were looked at */
    bool lacks_operands; /* under this reading, so that the program would not run */
    bool asks_help, asks_version;
    bool may_ask_help; /* with -h, to which some programs give another meaning */

    /* What came of them: roles.c */
    bool has_code, has_files, has_sources, made_folder, has_tasks;
    bool sends_secret, has_url, has_remote_url;
    value folder;     /* where it works, if its form has a "repository" */
    builder contents; /* of the files that it reads */
    builder files;    /* their paths, as `streams` has them; only if its output is read */
    uint32_t files_read;
    struct secret_text *secrets;    /* of those, if it is a filter: secrets/secrets.h */
    const struct grep_search *grep; /* its options, once it has met such a file */
    word_list written;              /* resolved paths that receive its output */
} invocation;

static inline bool has_style(const invocation *run, pg_style style) {
    return (run->command->styles >> style & 1) != 0;
}

static inline bool has_role(const invocation *run, pg_role role) {
    for (uint32_t i = 0; i < run->count; i++)
        if (run->arguments[i].role == role)
            return true;
    return false;
}

static inline pg_role last_role(const pg_policy *policy, const pg_form *form) {
    return form->role_count ? (pg_role)policy->roles[form->roles + form->role_count - 1]
                            : ROLE_FLAG;
}

static inline bool is_task_role(pg_role role) {
    return (role >= ROLE_TASK && role <= ROLE_PACKAGE) || role == ROLE_TASK_OR_COMMAND;
}

/* run.c */
outcome pg_run_words(judge *j, const value *words, uint32_t count);
void pg_apply_default(judge *j);

/* arguments.c: `words` follow the program's name. */
void pg_read_arguments(judge *j, invocation *run, const value *words, uint32_t count);
word_list pg_arguments_in(judge *j, const invocation *run, pg_role role);

/* conditions.c. pg_match_rules is false if no command rule matched. */
const pg_form *pg_choose_form(judge *j, const invocation *run);
bool pg_match_rules(judge *j, const invocation *run);

/* roles.c: false if the program is sure to succeed. */
bool pg_apply_roles(judge *j, invocation *run);
void pg_apply_role(judge *j, invocation *run, pg_role role, value word);
bool pg_names_a_path(judge *j, value word);

/* likely_outputs.c: files that may be replaced, and that meet no rule for it. */
void pg_save_if_small(judge *j, value word);
void pg_save_likely_outputs(judge *j, const value *words, uint32_t count); /* without a table */
void pg_save_namesakes(judge *j, value word); /* with one ending more, or less */

/* repository.c and branches.c */
void pg_judge_repository(judge *j, invocation *run);
bool pg_pushes_to_default(judge *j, const invocation *run);

/* aliases.c */
void pg_note_program_alias(judge *j, const invocation *run, value key, value text);
void pg_run_program_alias(judge *j, const invocation *run); /* if its subcommand is one */
void pg_run_alias_text(judge *j, const invocation *run, value text, const value *arguments,
                       uint32_t count);

/* processes.c */
bool pg_picks_shared_processes(judge *j, const invocation *run);
value pg_listed_processes(judge *j, const invocation *run);
/* Which of PROCESS_FLAGS hold of what a filter prints, given those of its input. */
#define PROCESS_FLAGS ((uint32_t)(VALUE_PROCESSES | TAINT_SHARED_PROCESSES))
uint32_t pg_narrow_processes(judge *j, const invocation *run, uint32_t flags);

/* copies.c */
void pg_judge_copies(judge *j, invocation *run);
void pg_judge_mount(judge *j, value mount);

/* network.c */
void pg_judge_url(judge *j, value url);
void pg_take_url(judge *j, invocation *run, value url, bool saved);
bool pg_has_local_endpoint(judge *j, const invocation *run);
void pg_take_message(judge *j, invocation *run, value text);
void pg_take_data(judge *j, invocation *run, value data);
void pg_send_file(judge *j, invocation *run, value path);
void pg_judge_sending(judge *j, const invocation *run);
bool pg_judge_name(judge *j, uint32_t marks, value name); /* whether any rule matched */

/* curl.c: both `given` and the result begin with its name. */
word_list pg_curl_words(judge *j, const value *given, uint32_t count);

/* code.c */
bool pg_refuse_origin(judge *j, value code); /* true if it is not known well enough to read */
void pg_run_code(judge *j, pg_language language, value code, const value *arguments,
                 uint32_t count);
void pg_run_code_file(judge *j, pg_language language, const value *words, uint32_t count);
void pg_run_input(judge *j, pg_language language, const value *arguments, uint32_t count);
pg_language pg_language_of(judge *j,
                           value code); /* by its #! line; without one, the shell runs it */
void pg_run_program_file(judge *j, const value *words, uint32_t count);

/* wrapped.c: what the program runs besides itself. True if that prints in its place. */
bool pg_run_wrapped(judge *j, invocation *run);

/* output.c */
value pg_output_of(judge *j, invocation *run);
value pg_program_path(judge *j, value name);

/* find.c and per_input.c */
void pg_judge_find(judge *j, const value *words, uint32_t count);
void pg_run_per_input(judge *j, invocation *run);
void pg_run_jobs(judge *j, const invocation *run);
void pg_run_with_item(judge *j, const value *words, uint32_t count, value placeholder, value item);

#endif
