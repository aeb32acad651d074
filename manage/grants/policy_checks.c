/* See policy_checks.h. */
#include "manage/grants/policy_checks.h"
#include "base/files.h"
#include "base/suggestion.h"
#include "compiler/policy.h"
#include "manage/hosts/installation.h"

static const policy *policy_here(void) {
    const char *guard = deciding_guard(resolved_path(".")), *source = NULL;
    if (guard)
        recorded_policy(guard, &source);
    return load_policy(source);
}

bool rule_takes_grant(const char *id) {
    const policy *model = policy_here();
    if (!model)
        return false;
    const rule *subject = map_get(&model->rule_ids, 0, id);
    if (!subject) {
        strings ids = {0};
        for (size_t i = RULE_NONE + 1; i < model->rules.count; i++)
            push_string(&ids, model->rules.items[i]->id);
        const char *nearest = did_you_mean(id, ids.items);
        return complain("unknown rule \"%s\"%s", id,
                        *nearest ? nearest : "; `policyc rules` lists them");
    }
    if (why_never_granted(subject))
        return complain("%s cannot be granted: %s", id, why_never_granted(subject));
    return subject->decision != PG_ALLOW ||
           complain("%s refuses nothing, so it needs no grant", id);
}
