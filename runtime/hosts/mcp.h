/* A call of an MCP tool: its name, and those of its arguments that are SQL, commands, paths or
 * URLs.
 */
#ifndef PG_HOSTS_MCP_H
#define PG_HOSTS_MCP_H

#include "hosts/request.h"

/* `arguments` is an object, a string that holds one, or absent. */
void judge_mcp(request *r, pg_text name, const pg_json *json, const pg_json_value *arguments);

#endif
