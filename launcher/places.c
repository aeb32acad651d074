/* See places.h. */
#include "launcher/places.h"
#include "base/files.h"
#include <string.h>

const char *real_home(void) {
    return resolved_path(home_folder());
}

const char *data_folder(void) {
    return resolved_path(join_path(xdg_folder(PG_XDG_DATA), "policy-launch"));
}

const char *state_folder(void) {
    return resolved_path(join_path(xdg_folder(PG_XDG_STATE), "policy-launch"));
}

const char *config_home(void) {
    return resolved_path(xdg_folder(PG_XDG_CONFIG));
}

const char *keys_folder(void) {
    return resolved_path(join_path(config_home(), "policy-launch/keys"));
}

const char *guard_path(void) {
    return resolved_path(join_path(parent_folder(own_executable()), "policy-guard"));
}

const char *with_home(const char *path) {
    EACH (spelling, WORDS("~", "$HOME"))
        if (is_inside(path, spelling))
            return format("%s%s", real_home(), path + strlen(spelling));
    return path;
}

json_t *reviewed(const char *kind, const char *name) {
    strings known = {0};
    for (const launch_input *input = own_inputs(); input->kind; input++) {
        if (!equal(input->kind, kind))
            continue;
        if (equal(input->name, name))
            return json_loadb(input->bytes, input->length, 0, NULL);
        push_string(&known, input->name);
    }
    refuse("there is no %s \"%s\"; choose one of %s, or add yours with `policyc init` and "
           "`policyc build`",
           kind, name, joined(known.items, ", "));
}
