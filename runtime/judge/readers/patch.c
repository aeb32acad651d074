/* The files that a patch for Codex's apply_patch would change. */
#include "core/patch.h"
#include "judge/readers/languages.h"
#include "judge/text.h"

/* A path of just - is a file here. */
static value file_named(judge *j, pg_text path) {
    value name = pg_value(path.bytes, path.length);
    return IS(name, "-") ? pg_concat(j, LITERAL("./"), name) : name;
}

void pg_read_patch(judge *j, value code) {
    patch_reader patch = {as_text(code), text_of("")};
    for (patch_change change; pg_next_change(&patch, &change);) {
        if (change.written.length)
            pg_judge_argument(j, change.is_update ? ROLE_EDIT : ROLE_WRITE,
                              file_named(j, change.written));
        if (change.deleted.length)
            pg_judge_argument(j, ROLE_DELETE, file_named(j, change.deleted));
    }
}
