/* See places.h. */
#include "launcher/places.h"
#include "launcher/files.h"
#include <stdlib.h>
#include <string.h>

const char *home_folder(void) {
    const char *home = getenv("HOME");
    if (!home || home[0] != '/')
        refuse("HOME is not set to an absolute path; set it to your home folder");
    return resolved(home);
}

static const char *xdg_folder(const char *variable, const char *fallback, const char *name) {
    const char *base = getenv(variable);
    return resolved(join(base && base[0] == '/' ? base : join(home_folder(), fallback), name));
}

const char *data_folder(void) {
    return xdg_folder("XDG_DATA_HOME", ".local/share", "policy-launch");
}

const char *state_folder(void) {
    return xdg_folder("XDG_STATE_HOME", ".local/state", "policy-launch");
}

const char *config_home(void) {
    return xdg_folder("XDG_CONFIG_HOME", ".config", "");
}

const char *keys_folder(void) {
    return resolved(join(config_home(), "policy-launch/keys"));
}

const char *launcher_path(void) {
    return resolved("/proc/self/exe");
}

const char *guard_path(void) {
    return resolved(join(parent_of(launcher_path()), "policy-guard"));
}

const char *with_home(const char *path) {
    EACH (spelling, WORDS("~", "$HOME"))
        if (contains(spelling, path))
            return format("%s%s", home_folder(), path + strlen(spelling));
    return path;
}

json_t *reviewed(const char *kind, const char *name) {
    list known = {0};
    for (const launch_input *input = launch_inputs; input->kind; input++) {
        if (!equal(input->kind, kind))
            continue;
        if (equal(input->name, name))
            return json_loadb(input->bytes, input->length, 0, NULL);
        push(&known, input->name);
    }
    refuse("there is no %s \"%s\"; choose one of %s, or add yours with `policyc init` and "
           "`policyc build`",
           kind, name, joined(known.items, ", "));
}
