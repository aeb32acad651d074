/* Readers turn an argument that is a language of its own into effects, commands and findings.
 * This is all that they see of the judge. Like it, they use no heap, globals or I/O, and take time
 * in proportion to their input. */
#ifndef PG_READER_H
#define PG_READER_H

#include "judge/value.h"
#include "policyguard.h"
#include "tables/vocabulary.h"

typedef struct judge judge;

/* `code` is followed by a NUL and holds none. Where the shell put something unknown into it, it
 * holds PG_UNKNOWN_TEXT or PG_UNKNOWN_NAME. `arguments` are the script's own (sys.argv[1:]). */
void pg_read_code(judge *j, pg_language language, value code, const value *arguments, size_t count);

const pg_policy *pg_policy_of(const judge *j);

/* Scratch that lasts until the present command has been judged. Never NULL: when there is no more,
 * judging ends at once with input.limit. */
void *pg_take(judge *j, size_t size);

/* Ends judging with input.limit. `reason` is a constant sentence that names the limit. */
_Noreturn void pg_stop_at_limit(judge *j, const char *reason);

/* Judges `word` as if a program had taken it in this role: ROLE_READ, ROLE_READ_TREE,
 * ROLE_WRITE, ROLE_WRITE_TREE, ROLE_MAKE_FOLDER, ROLE_ATTRIBUTES, ROLE_DELETE, ROLE_DELETE_EMPTY,
 * ROLE_CHDIR (for the rest of the code), ROLE_URL, ROLE_DATA, ROLE_SEND or ROLE_SHELL. Paths are
 * relative to the command's folder, and ~ is not expanded. Writing or deleting a path that begins
 * with unknown text is shell.opaque. */
void pg_judge_argument(judge *j, pg_role role, value word);

/* Judges a program started without a shell. */
void pg_judge_words(judge *j, const value *words, size_t count);

/* Reads a file as more code. `is_beside` takes its name from the folder of the present file. */
void pg_include_file(judge *j, pg_language language, value name, bool is_beside);

/* The code is run: raises downloaded-code or decoded-code if `origin` has that taint. */
void pg_judge_origin(judge *j, unsigned origin);

void pg_raise(judge *j, pg_finding finding);

/* For inline code that changes a file of unknown name: saves the edited files of the repository. */
void pg_save_edits(judge *j);

/* As `sqlite3 FILE SQL` would, so that a table which can be saved may be dropped. */
void pg_run_on_sqlite_file(judge *j, value file, value sql);

/* Whether SQLite's code may go on to another database than the one that it was given. */
bool pg_may_open_database(judge *j, value sql);

bool pg_is_local_url(value url);

/* Whether the text holds a GraphQL mutation that deletes. */
bool pg_has_deleting_mutation(value text);

/* For code that is a file: its path, or else an empty text; and the place in it that is being read.
 */
value pg_code_path(const judge *j, value code);
void pg_note_place(judge *j, const char *at);

/* What the command sees. Each is unknown text where it cannot be known. */
value pg_standard_input(judge *j);
bool pg_environment_has_secret(judge *j);
value pg_variable(judge *j, value name); /* HOME and PWD too */

#endif
