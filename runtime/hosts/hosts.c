/* The host tables. A tool that is not listed touches no file and runs nothing, or only lists names,
 * which the policy never refuses. */
#include "hosts/hosts.h"

#include "core/text.h"

/* Copilot sends this dialect too, with its own names for the arguments. */
static const host_tool claude_tools[] = {
    {"Bash", RUNS, .subject = {"command"}},
    {"Read", READS, .subject = {"file_path", "path"}},
    {"Edit", EDITS, .subject = {"file_path", "path"}},
    {"Write", WRITES, .subject = {"file_path", "path"}},
    {"Grep", SEARCHES, .subject = {"path", "paths"}, .glob = "glob"},
    {"Monitor", RUNS, .subject = {"command"}, .socket = "ws"},
    {"MultiEdit", EDITS, .subject = {"file_path"}},
    {"NotebookEdit", EDITS, .subject = {"notebook_path"}},
    {"NotebookRead", READS, .subject = {"notebook_path"}},
    {"Artifact", READS, .optional = true, .subject = {"file_path", "file_paths"}},
    {"Workflow", READS, .optional = true, .subject = {"scriptPath"}},
    {"WebFetch", FETCHES, .subject = {"url"}},
    {"PowerShell", RUNS_POWERSHELL, .subject = {"command"}},
    {0}};

static const host_tool codex_tools[] = {
    {"Bash", RUNS, .subject = {"command"}},
    {"apply_patch", PATCHES, .subject = {"command", "input"}},
    {"view_image", READS, .subject = {"path"}},
    /* The model's own names, which its transcripts record. */
    {"exec_command", RUNS, .subject = {"cmd"}, .folder = {"workdir"}},
    {"shell_command", RUNS, .subject = {"command"}, .folder = {"workdir"}},
    {0}};

static const host_tool gemini_tools[] = {
    {"run_shell_command", RUNS, .subject = {"command"}, .folder = {"dir_path", "directory"}},
    {"read_file", READS, .subject = {"file_path", "absolute_path"}},
    {"write_file", WRITES, .subject = {"file_path"}},
    {"replace", EDITS_BY_SUFFIX, .subject = {"file_path"}},
    {"grep_search", SEARCHES, .subject = {"dir_path"}, .glob = "include_pattern"},
    {"search_file_content", SEARCHES, .subject = {"dir_path", "path"}, .glob = "include"},
    {"read_many_files", READS_GLOBS, .subject = {"include", "paths"}},
    {"web_fetch", FETCHES_MENTIONED, .subject = {"prompt", "url"}},
    {0}};

static const host_tool copilot_tools[] = {
    {"bash", RUNS, .subject = {"command"}},
    {"view", READS, .subject = {"path"}},
    {"create", WRITES, .subject = {"path"}},
    {"edit", EDITS, .subject = {"path"}},
    {"apply_patch", PATCHES, .subject = {"input", "patch"}},
    {"grep", SEARCHES, .subject = {"paths", "path"}, .glob = "glob"},
    {"rg", SEARCHES, .subject = {"paths", "path"}, .glob = "glob"},
    {"str_replace_editor", VIEWS_OR_EDITS, .subject = {"path"}},
    {"write_bash", RUNS, .subject = {"input"}},
    {"web_fetch", FETCHES, .subject = {"url"}},
    {"powershell", RUNS_POWERSHELL, .subject = {"command"}},
    {0}};

static const host_tool cursor_tools[] = {
    {"Shell", RUNS, .subject = {"command"}, .folder = {"working_directory", "cwd"}},
    {"Read", READS, .subject = {"file_path", "path"}},
    {"Write", WRITES, .subject = {"file_path", "path"}},
    {"Delete", DELETES, .subject = {"file_path", "path"}},
    {"Grep", SEARCHES, .subject = {"file_path", "path", "target_directory"}, .glob = "glob"},
    {"WebFetch", FETCHES, .subject = {"url"}},
    {0}};

static const host_tool cursor_events[] = {
    {"beforeShellExecution", RUNS, .subject = {"command"}},
    {"beforeReadFile", READS, .subject = {"file_path"}},
    {"beforeMCPExecution", CALLS_MCP, .subject = {"tool_name"}},
    {0}};

static const host_tool pi_tools[] = {{"bash", RUNS, .subject = {"command"}},
                                     {"read", READS, .subject = {"path"}},
                                     {"write", WRITES, .subject = {"path"}},
                                     {"edit", EDITS, .subject = {"path"}},
                                     {"grep", SEARCHES, .subject = {"path"}, .glob = "glob"},
                                     {"powershell", RUNS_POWERSHELL, .subject = {"command"}},
                                     {0}};

static const host_tool opencode_tools[] = {
    {"bash", RUNS, .subject = {"command"}, .folder = {"workdir"}},
    {"read", READS, .subject = {"filePath"}},
    {"write", WRITES, .subject = {"filePath"}},
    {"edit", EDITS, .subject = {"filePath"}},
    {"multiedit", EDITS, .subject = {"filePath"}},
    {"apply_patch", PATCHES, .subject = {"patchText"}},
    {"grep", SEARCHES, .subject = {"path"}, .glob = "include"},
    {"webfetch", FETCHES, .subject = {"url"}},
    /* Its own, though they are spelled like MCP tools. */
    {"plan_enter", .kind = TOUCHES_NOTHING},
    {"plan_exit", .kind = TOUCHES_NOTHING},
    {0}};

#define PERMISSION(decision)                                                                       \
    "\"permissionDecision\":\"" decision "\",\"permissionDecisionReason\":\"%\""
#define CLAUDE_REPLY(decision)                                                                     \
    "{\"hookSpecificOutput\":{\"hookEventName\":\"PreToolUse\"," PERMISSION(decision) "}}"
#define ADAPTER_REPLY "{\"block\":true,\"reason\":\"%\"}"

/* In the order of detection. Claude Code comes last, for the others copy its envelope. */
static const host hosts[] = {
    {.name = "cursor",
     .mark_key = "cursor_version",
     .tool_key = "tool_name",
     .arguments_key = "tool_input",
     .session_key = "conversation_id",
     .tools = cursor_tools,
     .events = cursor_events,
     .mcp_mark = "MCP:",
     .project = PROJECT_IN_ROOTS,
     .unseen_keystrokes = true,
     .deny = "{\"permission\":\"deny\",\"user_message\":\"%\",\"agent_message\":\"%\"}"},
    {.name = "pi",
     .mark_key = "type",
     .mark_value = "tool_call",
     .tool_key = "toolName",
     .arguments_key = "input",
     .session_key = "session",
     .tools = pi_tools,
     .mcp_mark = "mcp_",
     .rewrites = PLAINS_SPACES | DROPS_AT | READS_FILE_URLS,
     .deny = ADAPTER_REPLY,
     .ask = "{\"block\":true,\"ask\":true,\"reason\":\"%\"}"},
    {.name = "opencode",
     .mark_key = "type",
     .mark_value = "tool.execute.before",
     .tool_key = "tool",
     .arguments_key = "args",
     .session_key = "sessionID",
     .tools = opencode_tools,
     .mcp_mark = "_",
     .deny = ADAPTER_REPLY},
    {.name = "copilot",
     .mark_key = "toolName",
     .tool_key = "toolName",
     .arguments_key = "toolArgs",
     .session_key = "sessionId",
     .tools = copilot_tools,
     .mcp_mark = "-",
     .deny = "{" PERMISSION("deny") "}",
     .ask = "{" PERMISSION("ask") "}"},
    {.name = "gemini",
     .mark_key = "hook_event_name",
     .mark_value = "BeforeTool",
     .tool_key = "tool_name",
     .arguments_key = "tool_input",
     .session_key = "session_id",
     .tools = gemini_tools,
     .mcp_mark = "mcp_",
     .rewrites = DROPS_AT | DROPS_AT_SLASHES | READS_FILE_URLS | DECODES_PERCENT,
     .deny = "{\"decision\":\"deny\",\"reason\":\"%\"}"},
    {.name = "codex",
     .mark_key = "turn_id",
     .tool_key = "tool_name",
     .arguments_key = "tool_input",
     .session_key = "session_id",
     .tools = codex_tools,
     .mcp_mark = "mcp__",
     .project = PROJECT_IN_OWN_FOLDER,
     .unseen_keystrokes = true,
     .deny = CLAUDE_REPLY("deny")},
    {.name = "claude",
     .mark_key = "hook_event_name",
     .mark_value = "PreToolUse",
     .tool_key = "tool_name",
     .arguments_key = "tool_input",
     .session_key = "session_id",
     .tools = claude_tools,
     .mcp_mark = "mcp__",
     .project = PROJECT_IN_VARIABLE,
     .deny = CLAUDE_REPLY("deny"),
     .ask = CLAUDE_REPLY("ask")}};

const host *host_named(const char *name) {
    for (size_t i = COUNT_OF(hosts); i-- > 0;)
        if (strcmp(hosts[i].name, name) == 0)
            return &hosts[i];
    return NULL;
}

static const host *host_by_mark(const pg_json *payload) {
    for (const host *h = hosts; h < hosts + COUNT_OF(hosts); h++) {
        const pg_json_value *mark = pg_json_get(payload, payload->root, h->mark_key);
        if (mark && (!h->mark_value || pg_json_equals(payload, mark, h->mark_value)))
            return h;
    }
    return NULL;
}

const host *host_of_payload(const pg_json *payload, const host *registered) {
    const host *claude = &hosts[COUNT_OF(hosts) - 1];
    if (registered && registered != claude &&
        pg_json_get(payload, payload->root, registered->tool_key))
        return registered;
    const host *marked = host_by_mark(payload);
    return marked ? marked : registered;
}
