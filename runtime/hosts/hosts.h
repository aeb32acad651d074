/* The agent hosts' protocols, as data: each one's hook events and the replies that it honours, how
 * it names its tools and arguments, and where it runs them. The guard reads payloads by these
 * tables; policyc registers the events, and writes payloads of its own by them. docs/hosts.md says
 * how each fact was established. */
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
    USES_SKILL,
    LEAVES_WORKTREE, /* and, by its subject, may discard it */
    TOUCHES_NOTHING
} tool_kind;

enum { MAX_KEYS = 3 };

/* A subject is a string or a list of strings. Each of its keys that is present is judged. */
typedef struct {
    const char *name;
    tool_kind kind;
    bool optional; /* it has uses without a subject */
    const char *subject[MAX_KEYS];
    const char *socket; /* an object whose "url" it may connect to instead */
    const char *glob;   /* narrows a search */
    bool lists_names;   /* a search shows lines only if its "output_mode" says so */
    bool any_case;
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
    PROJECT_IN_VARIABLE,   /* the variable that project_key names */
    PROJECT_IN_OWN_FOLDER, /* the hook starts where the run began */
    PROJECT_IN_ROOTS       /* the list that project_key names */
} project_source;

/* The option by which a user gives the host a further folder. */
typedef struct {
    const char *name; /* NULL if it has none */
    bool takes_many;  /* every word up to the next option */
    char separator;   /* of several folders in one word; or NUL */
} folder_option;

/* In the log, the rules of allowed calls whose output had secrets. */
#define RULE_REDACTED "secrets.redacted"
#define RULE_EXPOSED "secrets.exposed"

#define MESSAGE_SLOT '%'

/* Each is a line of JSON, with MESSAGE_SLOT where the message goes. */
typedef struct {
    const char *no_objection; /* never "allow", which would skip the user's own prompts */
    const char *deny;
    const char *ask;  /* NULL if the host cannot ask */
    const char *note; /* no objection either; NULL if the host passes none on */
} host_replies;

/* How a host shows a tool's output to its hook, and takes another in its place. The event's `deny`
 * reply withholds an output whose shape is not known. */
typedef struct {
    const char *key;
    enum { REPLACES_JSON, REPLACES_TEXT, CANNOT_REPLACE } form;
    const char *reply;    /* MESSAGE_SLOT takes that JSON, that text, or else a warning */
    const char *text_key; /* the member of the output that the model gets, if not all of it */
} host_output;

/* An occasion on which a host runs its hook. */
typedef struct {
    const char *name;
    const host_replies *replies;
    bool in_settings;          /* policyc registers the guard for it in the host's settings */
    const host_tool *tool;     /* the event implies it, and the payload is its arguments; or NULL */
    bool starts_run;           /* nothing is judged, and the run is logged */
    const char *own_key;       /* if payloads name no event: a member that only this one's have */
    const host_output *output; /* it comes after a tool; or NULL */
} host_event;

typedef struct {
    const char *name;

    /* The first is the one before any tool, and a payload that names none of them is taken for it.
     * They end with a row without a name. */
    const host_event *events;
    const char *event_key; /* NULL if its payloads name no event */

    /* A member that tells its payloads from other hosts'. NULL: the names of its events do. */
    const char *signature_key;
    const char *tool_key, *arguments_key, *session_key;

    const host_tool *tools; /* the first is its shell; they end with a row without a name */
    const char *mcp_infix;  /* in the name of any other tool that comes from an MCP server */
    project_source project;
    const char *project_key;
    folder_option folder_option;
    bool records_folders; /* in its transcript; see folder_records.h */
    unsigned rewrites;
    bool unseen_keystrokes;
    bool ignores_errexit;
} host_protocol;

/* In the order of detection. Claude Code comes last, for the others copy its envelope. */
typedef enum {
    HOST_CURSOR,
    HOST_PI,
    HOST_OPENCODE,
    HOST_COPILOT,
    HOST_GEMINI,
    HOST_CODEX,
    HOST_CLAUDE,
    HOST_COUNT
} host_id;

extern const host_protocol host_protocols[HOST_COUNT];

static inline const host_event *tool_event(const host_protocol *host) {
    return &host->events[0];
}

static inline const host_tool *shell_tool(const host_protocol *host) {
    return &host->tools[0];
}

static inline bool host_can_ask(const host_protocol *host) {
    return tool_event(host)->replies->ask != NULL;
}

/* Each host has one. */
const host_event *start_event(const host_protocol *host);

/* NULL if there is none. */
const host_protocol *host_named(const char *name);

/* The host that sent a payload, or NULL. Hosts run each other's hooks, so it may not be the one
 * that the hook was `registered` for, which may be NULL. */
const host_protocol *host_of_payload(const pg_json *payload, const host_protocol *registered);

/* Never NULL. */
const host_event *event_of_payload(const pg_json *payload, const host_protocol *host);

#endif
