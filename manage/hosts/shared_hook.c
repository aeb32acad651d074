/* Gemini CLI fills in $NAME before the shell sees the line, so each stands in double quotes. */
#include "manage/hosts/shared_hook.h"
#include "base/paths.h"
#include "base/strings.h"

static const char *user_settings(const agent *host) {
    if (!host->variable)
        return format("$HOME/%s/%s", host->below_home, host->user_file);
    if (host->below_variable)
        return format("${%s:-$HOME}/%s/%s", host->variable, host->below_variable, host->user_file);
    return format("${%s:-$HOME/%s}/%s", host->variable, host->below_home, host->user_file);
}

char *shared_hook_line(const agent *host, const char *event) {
    const char *name = host->protocol->name;
    buffer line = {0};
    append_format(&line, "if grep -qs policy-guard/installed \"%s\" \"%s\"", user_settings(host),
                  host->system_file);
    if (!equal(host->shared_file, host->project_file))
        append_format(&line, " \"${CLAUDE_PROJECT_DIR:-.}/%s\"", host->project_file);
    append_format(&line,
                  "; then cat >/dev/null; echo '{}'; exit 0; fi; "
                  "pg_data=\"${XDG_DATA_HOME:-$HOME/.local/share}/policy-guard\"; "
                  "\"$pg_data/installed/user/policy-guard\" hook %s && exit 0; "
                  "echo '" SHARED_MARK ", and yours is missing or failed, so calls are refused. "
                  "Install its package, or in a clone of it run ./dev build and "
                  "sudo cmake --install build. Then run: policyc install %s' >&2; ",
                  name, name);
    /* Codex ends a run whose start is refused, and does not say why. Copilot CLI says why only
     * there. */
    bool lets_start = host->protocol == &host_protocols[HOST_CODEX] &&
                      equal(event, start_event(host->protocol)->name);
    append_text(&line, lets_start ? "echo '{}'" : "exit 2");
    return line.bytes;
}
