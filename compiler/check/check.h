/* The parts of check_policy. Each reports what is wrong and carries on with what it could read. */
#ifndef POLICYC_CHECK_H
#define POLICYC_CHECK_H

#include "compiler/policy.h"

/* commands.c: the graph of programs and subcommands. */
command *add_command(policy *model, command *parent, const char *name, command_origin origin);
command_name *add_name(policy *model, command *owner, const char *name, const node *place);
command_name *find_name(const policy *model, const command *owner, const char *name);
void link_name(command_name *name, command *target);
const char *nearest_subcommand(const command *owner, const char *name);

/* The spelling under which `owner` keys an option. */
const char *option_key(const command *owner, const char *name);
command_option *find_option(const policy *model, const command *owner, const char *name);
void add_spelling(policy *model, command *owner, const char *name, command_option *option);

/* option_bits.c */
void assign_option_bits(policy *model);

/* check_description.c */
void check_description(policy *model, command *owner, const node *object);

/* check_programs.c */
void check_programs(policy *model);

/* check_conditions.c. These add to `when`. */
#define CONDITION_KEYS "options", "operands", "variables", "code", "finds", "count", "and", "unless"
/* check_matchable.c: each is false after an error. */
bool check_host_glob(const node *value);
bool check_tool_glob(const node *value);
bool check_path_spelling(const node *value);
bool check_operand_glob(const node *place, const char *text);
bool check_variable_glob(const node *place);

void check_condition(policy *model, command *subject, const node *object, condition *when);

/* Whether only rules name the option, so that nothing says whether it takes a value. */
bool is_undeclared(const policy *model, const command *subject, const char *name);

/* Tests for `name`=`value`, without changing how the words of the command are read. */
void check_attached_value(policy *model, command *subject, const node *place, const char *name,
                          const char *value, condition *when);

/* Makes the options of a rule's "command" conditions. Returns how many of the words it took. */
size_t check_option_words(policy *model, command *subject, const node *place,
                          const char *const *words, size_t count, condition *when);

/* Adds an entry of a rule's "flags": the spellings of an option that the table lacks. */
void declare_flag(policy *model, command *subject, const node *entry);

/* check_command_rule.c */
void check_command_rule(policy *model, rule *subject);
void inherit_options(policy *model);

/* check_rules.c */
void add_built_in_rules(policy *model);
void check_rule_lists(policy *model, const policy_file *file, bool in_pack);

/* check_libraries.c */
void check_libraries(policy *model);

/* check_meaning.c. Any meaning but a reference to an object; sets the row's meaning and roles. */
bool check_meaning(const node *value, library_member *row);

/* check_lists.c */
void check_list_files(policy *model);
void add_to_lists(policy *model, const policy_file *file);

/* locks.c. `depth` is that of the file in which `place` stands. */
void check_locks(policy *model, const policy_file *layer);
bool may_loosen(const rule *subject, unsigned depth, const node *place);
void check_against_default(const policy *model, const rule *subject, unsigned depth,
                           const node *place);
void check_redefinition(const policy *model, const policy_files *files, const node *place);
void check_scratch_against_locks(const policy *model, const policy_files *files);

/* warnings.c */
void warn_of_idle_rules(const policy *model);

#endif
