/* See policy_checks.h. */
#include "manage/grants/policy_checks.h"
#include "base/files.h"
#include "base/suggestion.h"
#include "compiler/policy.h"
#include "manage/hosts/installation.h"
#include "tables/tables.h"

/* The machine's is known by its tables alone, since a user may not be able to read its source. */
static const policy *policy_here(void) {
    const char *guard = deciding_guard(resolved_path(".")), *source = NULL;
    if (guard && !equal(guard, SYSTEM_GUARD))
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
    const pg_policy *machines = lent_policy(SYSTEM_GUARD, NULL);
    if (machines && machines->locks_roots)
        return complain("a further root would loosen a rule that this machine's policy locks");
    const policy *model = policy_here();
    const rule *locked = model ? locked_rule_that_spares(model, PATH_WORKTREE) : NULL;
    return model && (!locked || complain("a further root would loosen %s, and %s", locked->id,
                                         why_never_granted(locked)));
}

/* NULL if it has none of that id. `ids` gets those that it has. */
static const pg_rule *machines_rule(const char *id, strings *ids) {
    const pg_policy *machines = lent_policy(SYSTEM_GUARD, NULL);
    const pg_rule *found = NULL;
    for (size_t i = RULE_FIRST; machines && i < machines->rule_count; i++) {
        push_string(ids, machines->prose + machines->rules[i].id);
        if (equal(machines->prose + machines->rules[i].id, id))
            found = &machines->rules[i];
    }
    return found;
}

bool rule_takes_grant(const char *id) {
    const policy *model = policy_here();
    if (!model)
        return false;
    const rule *subject = map_get(&model->rule_ids, 0, id);
    if (subject && why_never_granted(subject))
        return complain("%s cannot be granted: %s", id, why_never_granted(subject));
    strings ids = {0};
    const pg_rule *machines = machines_rule(id, &ids);
    if (machines && !machines->is_grantable)
        return complain("%s cannot be granted: this machine's policy locks it", id);
    if (!subject && !machines) {
        for (size_t i = RULE_NONE + 1; i < model->rules.count; i++)
            push_string(&ids, model->rules.items[i]->id);
        const char *nearest = did_you_mean(id, ids.items);
        return complain("unknown rule \"%s\"%s", id,
                        *nearest ? nearest : "; `policyc rules` lists them");
    }
    return (subject && subject->decision != PG_ALLOW) ||
           (machines && machines->decision != PG_ALLOW) ||
           complain("%s refuses nothing, so it needs no grant", id);
}
