/* The files that a call runs: scripts, and the tasks of package.json, make and just. Nothing is
 * ever run to find out what they do. */
#ifndef PG_FILES_H
#define PG_FILES_H

#include "judge/disk/disk.h"
#include "judge/programs/program.h"
#include "judge/shell/builtins.h"

/* load.c. Paths are resolved. NULL for what is not read: docs/disk.md lists that. */
code_file *pg_load_script(judge *j, value path);
code_file *pg_load_tasks(judge *j, value path); /* also one that the call itself has written */
code_file *pg_load_input(judge *j);             /* tasks that come on standard input */
code_file *pg_load_nearest(judge *j, value folder, value names); /* each name ends with a space */

/* The files that a pattern, or what a search prints, stands for. None for any other word. */
word_list pg_files_behind(judge *j, value word);

/* within.c. Calls `read` with `self` as the origin. A limit that is met there ends only that. */
typedef outcome file_reader(judge *j, const void *context);
outcome pg_read_within(judge *j, origin self, file_reader *read, const void *context);
value pg_run_key(judge *j, value task, const value *arguments, uint32_t count);

/* scripts.c. `words` begin with the file's name. */
void pg_run_script(judge *j, code_file *file, pg_language language, const value *words,
                   uint32_t count);
outcome pg_source_script(judge *j, code_file *file, value name);
outcome pg_run_file_trap(judge *j, const trap *set);

/* Runs a task's shell code, which stands at `offset` in the file. */
void pg_run_task_code(judge *j, code_file *file, uint32_t offset, value code,
                      const word_list *words);

/* tasks.c. It may find that the words are a command after all, and give them that role. */
void pg_run_tasks(judge *j, invocation *run);
pg_role pg_task_role(const judge *j, const invocation *run); /* ROLE_FLAG if it runs none */
value pg_task_label(judge *j, const invocation *run, value task);

/* packages.c, workspaces.c, make_run.c and just.c */
void pg_run_package_scripts(judge *j, invocation *run);
void pg_run_make(judge *j, const invocation *run);
void pg_run_just(judge *j, const invocation *run);

/* The folders of the workspaces that a selector picks. An empty selector picks all. */
word_list pg_find_workspaces(judge *j, value folder, const word_list *selectors);

#endif
