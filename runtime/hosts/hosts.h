/* The agent hosts, as data: how each names its tools and arguments, where it runs them, and which
 * reply it honours. docs/hosts.md says how each fact was established. */
#ifndef PG_HOSTS_H
#define PG_HOSTS_H

#include "core/json.h"

/* What a tool's subject is. The first ones are judged as the pg_tool of the same value. */
typedef enum {
    RUNS = PG_TOOL_SHELL,
    READS = PG_TOOL_READ,
    WRITES = PG_TOOL_WRITE,
    EDITS = PG_TOOL_EDIT,
    DELETES = PG_TOOL_DELETE,
    SEARCHES = PG_TOOL_SEARCH, /* without a subject, the working folder */
    FETCHES = PG_TOOL_FETCH,
    CALLS_MCP = PG_TOOL_NAMED, /* no subject: the tool's own name is judged */
    PATCHES,
    READS_GLOBS,
    FETCHES_MENTIONED, /* prose with URLs in it */
    VIEWS_OR_EDITS,    /* by its "command" argument */
    EDITS_BY_SUFFIX,   /* a relative path that does not exist stands for one that ends so */
    RUNS_POWERSHELL,
    TOUCHES_NOTHING
} tool_kind;

enum { MAX_KEYS = 3 };

/* A subject is a string or a list of strings. Each of its keys that is present is judged. */
typedef struct {
    const char *name;
    tool_kind kind;
    bool optional; /* it has uses without a subject */
    const char *subject[MAX_KEYS];
    const char *socket;    /* an object whose "url" it may connect to instead */
    const char *glob;      /* narrows a search */
    const char *folder[2]; /* where it runs: the first that is not empty, relative to cwd */
} host_tool;

/* What a host does to a path after the hook has seen it. */
enum {
    DROPS_AT = 1,         /* @a is a */
    DROPS_AT_SLASHES = 2, /* @/a is a too */
    READS_FILE_URLS = 4,  /* file:///a is /a */
    DECODES_PERCENT = 8,  /* %61 is a */
    PLAINS_SPACES = 16    /* U+00A0 and its like are spaces */
};

/* What tells the project, which the agent must not be able to choose. */
typedef enum {
    PROJECT_IN_CWD,        /* the payload's cwd never moves */
    PROJECT_IN_VARIABLE,   /* CLAUDE_PROJECT_DIR */
    PROJECT_IN_OWN_FOLDER, /* the hook starts where the run began */
    PROJECT_IN_ROOTS       /* workspace_roots */
} project_source;

typedef struct {
    const char *name;
    const char *mark_key, *mark_value; /* the member that tells its payloads; NULL: any value */
    const char *tool_key, *arguments_key, *session_key;
    const host_tool *tools;  /* ends with a row without a name */
    const host_tool *events; /* likewise: hook_event_name values whose payload is the arguments */
    const char *mcp_mark;    /* in the name of any other tool that comes from an MCP server */
    project_source project;
    unsigned rewrites;
    bool unseen_keystrokes;
    const char *deny, *ask; /* replies, with % for the message; `ask` is NULL if it cannot ask */
} host;

/* NULL if there is none. */
const host *host_named(const char *name);

/* The host that sent a payload, or NULL. Hosts run each other's hooks, so it may not be the one
 * that the hook was `registered` for, which may be NULL. */
const host *host_of_payload(const pg_json *payload, const host *registered);

#endif
