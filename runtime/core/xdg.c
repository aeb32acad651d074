/* See xdg.h. */
#include "core/xdg.h"

#include <stdlib.h>
#include <string.h>

static const struct {
    const char *variable, *below_home;
} folders[] = {[PG_XDG_CONFIG] = {"XDG_CONFIG_HOME", "/.config"},
               [PG_XDG_DATA] = {"XDG_DATA_HOME", "/.local/share"},
               [PG_XDG_STATE] = {"XDG_STATE_HOME", "/.local/state"},
               [PG_XDG_CACHE] = {"XDG_CACHE_HOME", "/.cache"}};

static const char *absolute_variable(const char *name) {
    const char *value = getenv(name);
    return value && *value == '/' ? value : NULL;
}

bool pg_xdg_folder(pg_xdg_kind kind, char path[PG_MAX_PATH]) {
    const char *chosen = absolute_variable(folders[kind].variable);
    const char *base = chosen ? chosen : absolute_variable("HOME");
    const char *rest = chosen ? "" : folders[kind].below_home;
    if (!base || strlen(base) + strlen(rest) >= PG_MAX_PATH)
        return false;
    stpcpy(stpcpy(path, base), rest);
    return true;
}
