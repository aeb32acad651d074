/* What cannot be loosened. */
#include "compiler/check/check.h"

const char *why_never_granted(const rule *subject) {
    if (subject->kind == BUILT_IN_RULE && subject->index != RULE_DEFAULT)
        return "the guard cannot tell what such a call does";
    return starts_with(subject->id, "self-protection.") ? "it protects the guard itself" : NULL;
}
