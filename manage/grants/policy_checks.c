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
    diagnostics *found = allocate(1, sizeof *found);
    policy_sources sources;
    if (!read_sources(source, found, &sources))
        return NULL;
    const char *nearest = "";
    const node *projects = member(sources.main.root, "projects");
    FOR_EACH (section, projects) {
        const char *folder = resolved_path(from_home(section->key->text));
        if (is_inside(resolved_path("."), folder) &&
            is_inside(folder, *nearest ? nearest : folder)) {
            nearest = folder;
            choose_project(&sources, section->key->text);
        }
    }
    const policy *model = check_policy(&sources);
    return !found->errors || print_diagnostics(found) ? model : NULL;
}

bool takes_further_roots(void) {
    const policy *model = policy_here();
    const rule *locked = model ? locked_rule_that_spares(model, PATH_WORKTREE) : NULL;
    return model && (!locked || complain("a further root would loosen %s, and %s", locked->id,
                                         why_never_granted(locked)));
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
