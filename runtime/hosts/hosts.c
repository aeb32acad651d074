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
    {"Grep", SEARCHES, .subject = {"path", "paths"}, .glob = "glob", .lists_names = true},
    {"Monitor", RUNS, .subject = {"command"}, .socket = "ws"},
    {"MultiEdit", EDITS, .subject = {"file_path"}},
    {"NotebookEdit", EDITS, .subject = {"notebook_path"}},
    {"NotebookRead", READS, .subject = {"notebook_path"}},
    {"Artifact", READS, .optional = true, .subject = {"file_path", "file_paths"}},
    {"Workflow", READS, .optional = true, .subject = {"scriptPath"}},
    {"WebFetch", FETCHES, .subject = {"url"}},
    {"Skill", USES_SKILL, .optional = true, .subject = {"skill"}},
    {"ExitWorktree", LEAVES_WORKTREE, .optional = true, .subject = {"action"}},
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
    {"grep_search", SEARCHES, .subject = {"dir_path"}, .glob = "include_pattern", .any_case = true},
    {"search_file_content", SEARCHES, .subject = {"dir_path", "path"}, .glob = "include",
     .any_case = true},
    {"read_many_files", READS_GLOBS, .subject = {"include", "paths"}},
    {"web_fetch", FETCHES_MENTIONED, .subject = {"prompt", "url"}},
    {0}};

static const host_tool copilot_tools[] = {
    {"bash", RUNS, .subject = {"command"}},
    {"view", READS, .subject = {"path"}},
    {"create", WRITES, .subject = {"path"}},
    {"edit", EDITS, .subject = {"path"}},
    {"apply_patch", PATCHES, .subject = {"input", "patch"}},
    {"grep", SEARCHES, .subject = {"paths", "path"}, .glob = "glob", .lists_names = true},
    {"rg", SEARCHES, .subject = {"paths", "path"}, .glob = "glob", .lists_names = true},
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
#define CONTEXT "\"additionalContext\":\"%\""
#define CLAUDE_NOTE "{\"hookSpecificOutput\":{\"hookEventName\":\"PreToolUse\"," CONTEXT "}}"
#define ADAPTER_NOTE "{\"note\":\"%\"}"
#define ADAPTER_REPLY "{\"block\":true,\"reason\":\"%\"}"

static const host_replies claude_replies = {"{}", CLAUDE_REPLY("deny"), CLAUDE_REPLY("ask"),
                                            CLAUDE_NOTE};
static const host_replies codex_replies = {"{}", .deny = CLAUDE_REPLY("deny"), .note = CLAUDE_NOTE};
static const host_replies gemini_replies = {
    "{}", .deny = "{\"decision\":\"deny\",\"reason\":\"%\"}", .note = "{\"systemMessage\":\"%\"}"};
static const host_replies copilot_replies = {"{}", "{" PERMISSION("deny") "}",
                                             "{" PERMISSION("ask") "}", "{" CONTEXT "}"};
static const host_replies cursor_replies = {
    "{}", .deny = "{\"permission\":\"deny\",\"user_message\":\"%\",\"agent_message\":\"%\"}"};
static const host_replies pi_replies = {
    "{}", ADAPTER_REPLY, "{\"block\":true,\"ask\":true,\"reason\":\"%\"}", ADAPTER_NOTE};
static const host_replies opencode_replies = {"{}", .deny = ADAPTER_REPLY, .note = ADAPTER_NOTE};

/* Nothing can be refused at the start of a run, nor where an output cannot be replaced. */
static const host_replies silent_replies = {"{}", .deny = "{}"};
#define START(name) name, &silent_replies, .starts_run = true

#define CLAUDE_AFTER(event, member)                                                                \
    "\"hookSpecificOutput\":{\"hookEventName\":\"" event "\"," member "}"
#define CLAUDE_OUTPUT(value) CLAUDE_AFTER("PostToolUse", "\"updatedToolOutput\":" value)
#define CLAUDE_SHELL_OUTPUT "{\"stdout\":\"%\",\"stderr\":\"\",\"interrupted\":false}"
#define CODEX_OUTPUT(text) "\"decision\":\"block\",\"reason\":\"" text "\""
#define COPILOT_OUTPUT "\"modifiedResult\":{\"resultType\":\"success\",\"textResultForLlm\":\"%\"}"

/* Codex and Gemini CLI present a new output as a refusal, and the model might call again. */
#define DID_RUN "%\\n[policy-guard: the call ran, and this is its output with secrets redacted."

static const host_output claude_output = {"tool_response", REPLACES_JSON,
                                          .reply = "{" CLAUDE_OUTPUT("%") "}"};
static const host_output claude_failure = {
    "error", CANNOT_REPLACE,
    .reply = "{" CLAUDE_AFTER("PostToolUseFailure",
                              "\"additionalContext\":\"policy-guard: % Do not repeat or use the "
                              "value, and tell the user to replace it.\"") "}"};
static const host_output codex_output = {
    "tool_response", REPLACES_TEXT,
    .reply = "{" CODEX_OUTPUT(DID_RUN " Codex does not pass on its exit status.]") "}"};
static const host_output gemini_output = {"tool_response", REPLACES_TEXT,
                                          "{\"decision\":\"deny\",\"reason\":\"" DID_RUN "]\"}",
                                          "llmContent"};
static const host_output copilot_output = {"toolResult", REPLACES_TEXT, "{" COPILOT_OUTPUT "}",
                                           "textResultForLlm"};
static const host_output cursor_output = {"tool_output", CANNOT_REPLACE, .reply = "{}"};
static const host_output adapter_output = {"output", REPLACES_JSON, .reply = "{\"output\":%}"};

static const host_replies claude_withheld = {
    "{}", .deny = "{" CODEX_OUTPUT("%") "," CLAUDE_OUTPUT(CLAUDE_SHELL_OUTPUT) "}"};
static const host_replies codex_withheld = {"{}", .deny = "{" CODEX_OUTPUT("%") "}"};
/* A payload that does not parse could be either event's. */
static const host_replies copilot_withheld = {
    "{}", .deny = "{" PERMISSION("deny") "," COPILOT_OUTPUT "}"};

static const host_event claude_events[] = {
    {"PreToolUse", &claude_replies, .in_settings = true},
    {START("SessionStart"), .in_settings = true},
    {"PostToolUse", &claude_withheld, .in_settings = true, .output = &claude_output},
    {"PostToolUseFailure", &silent_replies, .in_settings = true, .output = &claude_failure},
    {0}};
static const host_event codex_events[] = {
    {"PreToolUse", &codex_replies, .in_settings = true},
    {START("SessionStart"), .in_settings = true},
    {"PostToolUse", &codex_withheld, .in_settings = true, .output = &codex_output},
    {0}};
static const host_event gemini_events[] = {
    {"BeforeTool", &gemini_replies, .in_settings = true},
    {START("SessionStart"), .in_settings = true},
    {"AfterTool", &gemini_replies, .in_settings = true, .output = &gemini_output},
    {0}};
static const host_event copilot_events[] = {
    {"preToolUse", &copilot_replies, .in_settings = true},
    {START("sessionStart"), .in_settings = true, .own_key = "source"},
    {"postToolUse", &copilot_withheld, .in_settings = true, .own_key = "toolResult",
     .output = &copilot_output},
    {0}};
static const host_event pi_events[] = {{"tool_call", .replies = &pi_replies},
                                       {START("session_start")},
                                       {"tool_result", &pi_replies, .output = &adapter_output},
                                       {0}};
static const host_event opencode_events[] = {
    {"tool.execute.before", .replies = &opencode_replies},
    {START("start")},
    {"tool.execute.after", &opencode_replies, .output = &adapter_output},
    {0}};

static const host_tool cursor_shell = {.kind = RUNS, .subject = {"command"}};
static const host_tool cursor_read = {.kind = READS, .subject = {"file_path"}};
static const host_tool cursor_mcp = {.kind = CALLS_MCP, .subject = {"tool_name"}};

static const host_event cursor_events[] = {
    {"preToolUse", &cursor_replies, .in_settings = true},
    {"beforeReadFile", &cursor_replies, .in_settings = true, .tool = &cursor_read},
    {"beforeShellExecution", &cursor_replies, .tool = &cursor_shell},
    {"beforeMCPExecution", &cursor_replies, .tool = &cursor_mcp},
    {START("sessionStart"), .in_settings = true},
    /* Cursor also runs the hooks of Claude Code's settings. */
    {"postToolUse", &silent_replies, .output = &cursor_output},
    {"postToolUseFailure", &silent_replies, .output = &cursor_output},
    {0}};

const host_protocol host_protocols[HOST_COUNT] = {
    [HOST_CURSOR] = {.name = "cursor",
                     .events = cursor_events,
                     .event_key = "hook_event_name",
                     .signature_key = "cursor_version",
                     .tool_key = "tool_name",
                     .arguments_key = "tool_input",
                     .session_key = "conversation_id",
                     .tools = cursor_tools,
                     .mcp_infix = "MCP:",
                     .project = PROJECT_IN_ROOTS,
                     .project_key = "workspace_roots",
                     .unseen_keystrokes = true},
    [HOST_PI] = {.name = "pi",
                 .events = pi_events,
                 .event_key = "type",
                 .tool_key = "toolName",
                 .arguments_key = "input",
                 .session_key = "session",
                 .tools = pi_tools,
                 .mcp_infix = "mcp_",
                 .rewrites = PLAINS_SPACES | DROPS_AT | READS_FILE_URLS},
    [HOST_OPENCODE] = {.name = "opencode",
                       .events = opencode_events,
                       .event_key = "type",
                       .tool_key = "tool",
                       .arguments_key = "args",
                       .session_key = "sessionID",
                       .tools = opencode_tools,
                       .mcp_infix = "_"},
    [HOST_COPILOT] = {.name = "copilot",
                      .events = copilot_events,
                      .signature_key = "toolName",
                      .tool_key = "toolName",
                      .arguments_key = "toolArgs",
                      .session_key = "sessionId",
                      .tools = copilot_tools,
                      .mcp_infix = "-",
                      .folder_option = {.name = "--add-dir"}},
    [HOST_GEMINI] = {.name = "gemini",
                     .events = gemini_events,
                     .event_key = "hook_event_name",
                     .tool_key = "tool_name",
                     .arguments_key = "tool_input",
                     .session_key = "session_id",
                     .tools = gemini_tools,
                     .folder_option = {"--include-directories", true, ','},
                     .mcp_infix = "mcp_",
                     .rewrites = DROPS_AT | DROPS_AT_SLASHES | READS_FILE_URLS | DECODES_PERCENT},
    [HOST_CODEX] = {.name = "codex",
                    .events = codex_events,
                    .event_key = "hook_event_name",
                    .signature_key = "turn_id",
                    .tool_key = "tool_name",
                    .arguments_key = "tool_input",
                    .session_key = "session_id",
                    .tools = codex_tools,
                    .folder_option = {.name = "--add-dir"},
                    .records_folders = true,
                    .mcp_infix = "mcp__",
                    .project = PROJECT_IN_OWN_FOLDER,
                    .unseen_keystrokes = true},
    [HOST_CLAUDE] = {.name = "claude",
                     .ignores_errexit = true,
                     .events = claude_events,
                     .event_key = "hook_event_name",
                     .tool_key = "tool_name",
                     .arguments_key = "tool_input",
                     .session_key = "session_id",
                     .tools = claude_tools,
                     .folder_option = {"--add-dir", .takes_many = true},
                     .records_folders = true,
                     .mcp_infix = "mcp__",
                     .project = PROJECT_IN_VARIABLE,
                     .project_key = "CLAUDE_PROJECT_DIR"}};

const host_protocol *host_named(const char *name) {
    for (size_t i = 0; i < HOST_COUNT; i++)
        if (strcmp(host_protocols[i].name, name) == 0)
            return &host_protocols[i];
    return NULL;
}

const host_event *start_event(const host_protocol *host) {
    const host_event *event = host->events;
    while (!event->starts_run)
        event++;
    return event;
}

static bool has_member(const pg_json *payload, const char *key) {
    return key && pg_json_get(payload, payload->root, key);
}

/* NULL if the payload names none of the host's events. */
static const host_event *named_event(const pg_json *payload, const host_protocol *host) {
    const pg_json_value *name =
        host->event_key ? pg_json_get(payload, payload->root, host->event_key) : NULL;
    for (const host_event *event = host->events; event->name; event++)
        if (pg_json_equals(payload, name, event->name) || has_member(payload, event->own_key))
            return event->starts_run && has_member(payload, host->tool_key) ? NULL : event;
    return NULL;
}

/* Several hosts call their start as Claude Code does, so that name tells only the last of them. */
static bool is_from(const pg_json *payload, const host_protocol *host) {
    if (host->signature_key)
        return has_member(payload, host->signature_key);
    const host_event *event = named_event(payload, host);
    return event && (!event->starts_run || host == &host_protocols[HOST_CLAUDE]);
}

const host_protocol *host_of_payload(const pg_json *payload, const host_protocol *registered) {
    if (registered && registered != &host_protocols[HOST_CLAUDE] &&
        (has_member(payload, registered->tool_key) ||
         named_event(payload, registered) == start_event(registered)))
        return registered;
    for (size_t i = 0; i < HOST_COUNT; i++)
        if (is_from(payload, &host_protocols[i]))
            return &host_protocols[i];
    return registered;
}

const host_event *event_of_payload(const pg_json *payload, const host_protocol *host) {
    const host_event *named = named_event(payload, host);
    return named ? named : tool_event(host);
}
