/* See places.h. */
#include "launcher/places.h"
#include "base/digest.h"
#include "base/files.h"
#include "store/mask.h"
#include "tables/own/own.h"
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

const char *state_of(const char *worktree) {
    return format("%s/worktrees/%.16s", state_folder(), text_digest(worktree));
}

const char *masked(const char *text) {
    enum { LONGEST = 200 };
    char shown[LONGEST];
    writer out = WRITER(NO_DESCRIPTOR, shown);
    put_masked(&out, pg_own_policy(), (pg_text){text, strlen(text)});
    return printable_bytes(shown, out.length);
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
    refuse(
        "there is no %s \"%s\"; choose one of %s, or add yours with `policyc init --launcher` and "
        "`policyc build`",
        kind, name, joined(known.items, ", "));
}
