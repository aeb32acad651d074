/* The table of hosts. Each entry has its host's fail-closed setting, and a timeout well above the
 * guard's own deadline. */
#include "manage/hosts/agents.h"
#include "base/child.h"
#include "base/files.h"
#include "compiler/diagnostics.h"
#include "manage/hosts/checkup.h"
#include <stdlib.h>
#include <string.h>

#ifdef __APPLE__
#define CLAUDE_SYSTEM "/Library/Application Support/ClaudeCode"
#define GEMINI_SYSTEM "/Library/Application Support/GeminiCli"
#define CURSOR_SYSTEM "/Library/Application Support/Cursor"
#else
#define CLAUDE_SYSTEM "/etc/claude-code"
#define GEMINI_SYSTEM "/etc/gemini-cli"
#define CURSOR_SYSTEM "/etc/cursor"
#endif

#define CLAUDE_MANAGED CLAUDE_SYSTEM "/managed-settings.json"
#define CLAUDE_DROP_INS CLAUDE_SYSTEM "/managed-settings.d/*.json"
#define EVEN_MANAGED .binds_managed = true

static const off_switch claude_switches[] = {
    {IN_HOST_FOLDER, "settings.json", "disableAllHooks", .value = "true"},
    {IN_PROJECT, ".claude/settings.json", "disableAllHooks", .value = "true"},
    {IN_PROJECT, ".claude/settings.local.json", "disableAllHooks", .value = "true"},
    {IN_SYSTEM, CLAUDE_MANAGED, "disableAllHooks", "true", EVEN_MANAGED},
    {IN_SYSTEM, CLAUDE_DROP_INS, "disableAllHooks", "true", EVEN_MANAGED},
    {IN_SYSTEM, CLAUDE_MANAGED, "allowManagedHooksOnly", .value = "true"},
    {IN_SYSTEM, CLAUDE_DROP_INS, "allowManagedHooksOnly", .value = "true"},
    {IN_ENVIRONMENT, .file = "CLAUDE_CODE_SAFE_MODE"},
    {IN_ENVIRONMENT, .file = "CLAUDE_CODE_SIMPLE", EVEN_MANAGED},
    {0}};

/* codex_hooks is the feature's older name. */
static const off_switch codex_switches[] = {
    {IN_HOST_FOLDER, "config.toml", "features.hooks", "false", EVEN_MANAGED},
    {IN_HOST_FOLDER, "config.toml", "features.codex_hooks", "false", EVEN_MANAGED},
    {IN_PROJECT, ".codex/config.toml", "features.hooks", "false", EVEN_MANAGED},
    {IN_PROJECT, ".codex/config.toml", "features.codex_hooks", "false", EVEN_MANAGED},
    {IN_SYSTEM, "/etc/codex/*.toml", "features.hooks", "false", EVEN_MANAGED},
    {IN_SYSTEM, "/etc/codex/*.toml", "features.codex_hooks", "false", EVEN_MANAGED},
    {IN_SYSTEM, "/etc/codex/requirements.toml", "allow_managed_hooks_only", .value = "true"},
    {0}};

static const off_switch gemini_switches[] = {
    {IN_HOST_FOLDER, "settings.json", "hooksConfig.enabled", "false", EVEN_MANAGED},
    {IN_HOST_FOLDER, "settings.json", "hooksConfig.disabled", "*policy-guard*", EVEN_MANAGED},
    {IN_PROJECT, ".gemini/settings.json", "hooksConfig.enabled", "false", EVEN_MANAGED},
    {IN_PROJECT, ".gemini/settings.json", "hooksConfig.disabled", "*policy-guard*", EVEN_MANAGED},
    {IN_SYSTEM, GEMINI_SYSTEM "/settings.json", "hooksConfig.enabled", "false", EVEN_MANAGED},
    {IN_SYSTEM, GEMINI_SYSTEM "/settings.json", "hooksConfig.disabled", "*policy-guard*",
     EVEN_MANAGED},
    {0}};

static const off_switch copilot_switches[] = {
    {IN_HOST_FOLDER, "hooks/policy-guard.json", "disableAllHooks", .value = "true"},
    {IN_HOST_FOLDER, "settings.json", "disableAllHooks", .value = "true"},
    {IN_HOST_FOLDER, "config.json", "disableAllHooks", .value = "true"},
    {IN_PROJECT, ".github/hooks/policy-guard.json", "disableAllHooks", .value = "true"},
    {IN_PROJECT, ".github/copilot/settings.json", "disableAllHooks", .value = "true"},
    {IN_PROJECT, ".github/copilot/settings.local.json", "disableAllHooks", .value = "true"},
    {IN_PROJECT, ".claude/settings.json", "disableAllHooks", .value = "true"},
    {IN_PROJECT, ".claude/settings.local.json", "disableAllHooks", .value = "true"},
    {IN_SYSTEM, "/etc/github-copilot/managed-settings.json", "allowManagedHooksOnly",
     .value = "true"},
    {0}};

static const off_switch pi_switches[] = {
    {IN_HOST_FOLDER, "settings.json", "extensions", .value = "[-!]*policy-guard*"},
    {IN_PROJECT, ".pi/settings.json", "extensions", .value = "[-!]*policy-guard*"},
    {0}};

static const off_switch opencode_switches[] = {{IN_ENVIRONMENT, .file = "OPENCODE_PURE"}, {0}};

static const off_switch no_switches[] = {{0}};

#define PROMPT "This is policyc doctor. Do nothing."

/* A user's settings could put another provider back, and --settings outranks them. */
static const char claude_trial_settings[] =
    "{\"env\":{\"ANTHROPIC_BASE_URL\":\"@url\",\"CLAUDE_CODE_USE_BEDROCK\":\"\","
    "\"CLAUDE_CODE_USE_VERTEX\":\"\",\"CLAUDE_CODE_USE_FOUNDRY\":\"\"}}";

static const trial_recipe claude_trial = {
    WORDS("--no-session-persistence", "--strict-mcp-config", "--settings", claude_trial_settings,
          "--tools=", "--print", PROMPT),
    .variables = WORDS("ANTHROPIC_BASE_URL=@url", "ANTHROPIC_API_KEY=dummy",
                       "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1")};

static const trial_recipe codex_trial = {
    WORDS("exec", "--ephemeral", "--skip-git-repo-check", "--sandbox=read-only", "-c",
          "model_provider=\"policyc\"", "-c",
          "model_providers.policyc={name=\"policyc\",base_url=\"@url/v1\",wire_api=\"responses\"}",
          "-c", "features.apps=false", "-c", "analytics.enabled=false", PROMPT),
    .variables = NULL};

static const trial_recipe gemini_trial = {
    WORDS("--model=gemini-2.5-pro", "--allowed-mcp-server-names=none", "--prompt", PROMPT),
    WORDS("GOOGLE_GEMINI_BASE_URL=@url", "GEMINI_API_KEY=dummy",
          "GOOGLE_GENAI_USE_GCA=", "GOOGLE_GENAI_USE_VERTEXAI="),
    .obstacle = gemini_obstacle};

static const trial_recipe copilot_trial = {
    WORDS("--prompt", PROMPT),
    .variables = WORDS("COPILOT_OFFLINE=true", "COPILOT_AUTO_UPDATE=false",
                       "COPILOT_PROVIDER_BASE_URL=@url/v1", "COPILOT_PROVIDER_TYPE=openai",
                       "COPILOT_PROVIDER_API_KEY=dummy", "COPILOT_PROVIDER_WIRE_API=completions",
                       "COPILOT_MODEL=claude-sonnet-4.5")};

static const trial_recipe pi_trial = {WORDS("--offline", "--no-session", "--mode", "rpc"),
                                      WORDS("ANTHROPIC_API_KEY=dummy"), .needs_no_model = true};

static const char opencode_trial_config[] =
    "OPENCODE_CONFIG_CONTENT={\"small_model\":\"policyc/none\",\"provider\":{\"policyc\":{"
    "\"npm\":\"@ai-sdk/openai-compatible\",\"models\":{\"none\":{}},"
    "\"options\":{\"baseURL\":\"@url/v1\",\"apiKey\":\"dummy\"}}}}";

static const trial_recipe opencode_trial = {
    WORDS("run", "--model", "policyc/none", PROMPT),
    .variables =
        WORDS(opencode_trial_config, "XDG_DATA_HOME=@folder", "OPENCODE_DISABLE_MODELS_FETCH=1",
              "OPENCODE_DISABLE_AUTOUPDATE=1", "OPENCODE_DISABLE_DEFAULT_PLUGINS=1",
              "OPENCODE_DISABLE_LSP_DOWNLOAD=1", "npm_config_offline=true")};

static const agent agents[] = {
    {.protocol = &host_protocols[HOST_CLAUDE],
     .title = "Claude Code",
     .program = "claude",
     .variable = "CLAUDE_CONFIG_DIR",
     .below_home = ".claude",
     .user_file = "settings.json",
     .project_file = ".claude/settings.local.json",
     .shared_file = ".claude/settings.json",
     .system_file = CLAUDE_SYSTEM "/managed-settings.d/policy-guard.json",
     .line_entry =
         "{\"type\":\"command\",\"command\":\"@line\",\"timeout\":10,\"onFailure\":\"block\"}",
     .former_project_file = ".claude/settings.json",
     .transcripts = "projects",
     .entry = "{\"type\":\"command\",\"command\":\"@guard\",\"args\":\"@arguments\","
              "\"timeout\":10,\"onFailure\":\"block\"}",
     .timeout_key = "timeout",
     .grouped = true,
     .reach = FROM_ALL_WORKTREES,
     .managed_files = WORDS(CLAUDE_MANAGED, CLAUDE_DROP_INS),
     .trial = &claude_trial,
     .usual_cause = "It drops a whole settings file for one value of the wrong type or range; "
                    "`claude doctor` names it.",
     .switches = claude_switches},
    {.protocol = &host_protocols[HOST_CODEX],
     .title = "Codex",
     .program = "codex",
     .variable = "CODEX_HOME",
     .below_home = ".codex",
     .user_file = "hooks.json",
     .project_file = ".codex/hooks.json",
     .shared_file = ".codex/hooks.json",
     .system_file = "/etc/codex/hooks.json",
     .trusts_managed = true,
     .transcripts = "sessions",
     .entry = "{\"type\":\"command\",\"command\":\"@line\",\"timeout\":10,\"onFailure\":\"block\"}",
     .timeout_key = "timeout",
     .grouped = true,
     .step_left =
         "Start codex, type /hooks, and review and trust all three policy-guard hooks. Until then "
         "Codex skips them without a word.",
     .step_after_removal = "If hooks of yours followed ours in that file, review them again in "
                           "/hooks: Codex knows a hook by its position.",
     .project_step_left = "Trust this project in Codex, or it does not read the file.",
     .managed_files = WORDS("/etc/codex/*.toml", "/etc/codex/hooks.json"),
     .reach = FROM_SUBFOLDERS,
     .trial = &codex_trial,
     .usual_cause = "It drops a whole hooks.json for one mistake; see /hooks.",
     .switches = codex_switches,
     .check_trust = check_codex_trust},
    {.protocol = &host_protocols[HOST_GEMINI],
     .title = "Gemini CLI",
     .program = "gemini",
     .variable = "GEMINI_CLI_HOME",
     .below_variable = ".gemini",
     .below_home = ".gemini",
     .user_file = "settings.json",
     .project_file = ".gemini/settings.json",
     .shared_file = ".gemini/settings.json",
     .system_file = GEMINI_SYSTEM "/settings.json",
     .entry = "{\"type\":\"command\",\"name\":\"policy-guard\",\"command\":\"@line\","
              "\"timeout\":60000}",
     /* It has no fail-closed setting, and refuses only on exit status 2 with some text. */
     .line_end = " || { echo 'policy-guard failed, so this call is refused.' >&2; exit 2; }",
     .timeout_key = "timeout",
     .grouped = true,
     .has_comments = true,
     .step_left = "Trust each folder in which Gemini CLI works: elsewhere it runs no hooks.",
     .managed_files = WORDS(GEMINI_SYSTEM "/settings.json", GEMINI_SYSTEM "/system-defaults.json"),
     .trial = &gemini_trial,
     .switches = gemini_switches,
     .check_trust = check_gemini_trust},
    {.protocol = &host_protocols[HOST_COPILOT],
     .title = "Copilot CLI",
     .program = "copilot",
     .variable = "COPILOT_HOME",
     .below_home = ".copilot",
     .user_file = "hooks/policy-guard.json",
     .project_file = ".github/hooks/policy-guard.json",
     .shared_file = ".github/hooks/policy-guard.json",
     .system_file = "/etc/github-copilot/policy.d/policy-guard.json",
     .owns_file = true,
     .entry =
         "{\"type\":\"command\",\"exec\":\"@guard\",\"args\":\"@arguments\",\"timeoutSec\":30}",
     .line_entry = "{\"type\":\"command\",\"bash\":\"@line\",\"timeoutSec\":30}",
     .timeout_key = "timeoutSec",
     .versioned = true,
     .project_step_left = "Trust this folder in Copilot CLI, or it skips the hook.",
     .managed_files = WORDS("/etc/github-copilot/policy.d/*.json"),
     .reach = FROM_SUBFOLDERS,
     .trial = &copilot_trial,
     .switches = copilot_switches,
     .check_trust = check_copilot_trust},
    {.protocol = &host_protocols[HOST_CURSOR],
     .title = "Cursor",
     .program = "cursor-agent",
     .below_home = ".cursor",
     .user_file = "hooks.json",
     .project_file = ".cursor/hooks.json",
     .shared_file = ".cursor/hooks.json",
     .system_file = CURSOR_SYSTEM "/hooks.json",
     .entry = "{\"command\":\"@line\",\"timeout\":10,\"failClosed\":true}",
     .timeout_key = "timeout",
     .versioned = true,
     .step_left = "Cursor's protocol is known only from its documents: check that an ordinary "
                  "command runs, and that `cat .env` is refused.",
     .project_step_left = "Trust this workspace in Cursor, or it skips the hook.",
     .managed_files = WORDS(CURSOR_SYSTEM "/hooks.json"),
     .switches = no_switches},
    {.protocol = &host_protocols[HOST_PI],
     .title = "Pi",
     .program = "pi",
     .variable = "PI_CODING_AGENT_DIR",
     .below_home = ".pi/agent",
     .user_file = "extensions/policy-guard.js",
     .project_file = ".pi/extensions/policy-guard.js",
     .transcripts = "sessions",
     .owns_file = true,
     .loader = "export default async (pi) => (await import(adapter)).guardPi(pi, settings);\n",
     .project_step_left = "Trust this project in Pi, or it skips the extension.",
     .trial = &pi_trial,
     .switches = pi_switches,
     .check_trust = check_pi_trust},
    {.protocol = &host_protocols[HOST_OPENCODE],
     .title = "OpenCode",
     .program = "opencode",
     .variable = "XDG_CONFIG_HOME",
     .below_variable = "opencode",
     .below_home = ".config/opencode",
     .user_file = "plugins/policy-guard.js",
     .project_file = ".opencode/plugins/policy-guard.js",
     .owns_file = true,
     .loader =
         "// OpenCode would drop a plugin that fails to start, and run every call.\n"
         "export const PolicyGuard = async (project) => {\n"
         "  const before = await import(adapter)\n"
         "    .then((module) => module.guardOpenCode(project, settings))\n"
         "    .catch((error) => () => {\n"
         "      throw new Error(`policy-guard did not load, so this call is refused: ${error}`);\n"
         "    });\n"
         "  return { \"tool.execute.before\": before, \"tool.execute.after\": before.after };\n"
         "};\n",
     .reach = FROM_SUBFOLDERS,
     .trial = &opencode_trial,
     .switches = opencode_switches}};

/* As the host finds it. OpenCode takes a relative XDG_CONFIG_HOME too, unlike xdg_folder(). */
char *agent_folder(const agent *host) {
    const char *base = host->variable ? getenv(host->variable) : NULL;
    if (!base || !*base)
        return join_path(home_folder(), host->below_home);
    return host->below_variable ? join_path(base, host->below_variable) : format("%s", base);
}

bool agent_is_found(const agent *host) {
    return is_folder(agent_folder(host)) || find_on_path(host->program);
}

agent_list all_agents(void) {
    agent_list all = {0};
    for (size_t i = 0; i < COUNT_OF(agents); i++)
        PUSH(all, &agents[i]);
    return all;
}

bool select_agents(strings names, agent_list *selected) {
    strings known = {0};
    push_string(&known, "all");
    for (const agent *host = agents; host < agents + COUNT_OF(agents); host++) {
        push_string(&known, host->protocol->name);
        if (is_among(host->protocol->name, names.items) ||
            (is_among("all", names.items) && agent_is_found(host)))
            PUSH(*selected, host);
    }
    for (size_t i = 0; i < names.count; i++) {
        if (!is_among(names.items[i], known.items)) {
            return complain("unknown host \"%s\"%s", names.items[i],
                            did_you_mean(names.items[i], known.items));
        }
    }
    return true;
}
