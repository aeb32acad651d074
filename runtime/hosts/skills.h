/* Skills, slash commands and subagents are files of prose, but a host runs the commands that stand
 * inline in them and starts what their front matter names, and shows neither to its hook. */
#ifndef PG_HOSTS_SKILLS_H
#define PG_HOSTS_SKILLS_H

#include "hosts/request.h"

/* Judges what a file tool's arguments would add to the file at `path`: new contents, or edits.
 * Any other kind of file passes. */
void judge_skill_arguments(request *r, pg_text path, const pg_json *json,
                           const pg_json_value *arguments);

/* The same, for the lines of a patch that follow the file's header. */
void judge_skill_patch(request *r, pg_text path, pg_text hunks);

/* For a shell command that names such a file and has the text in it, as a here-document does. */
void judge_skill_in_command(request *r, pg_text command);

/* For Claude Code's use of a skill or command of the project's or the user's, however it got there.
 */
void judge_skill_use(request *r, pg_text name);

#endif
