/* Checks a policy as a whole: its own keys, the packs that it chooses, and the rule ids that
 * "regrade" and "overrides" refer to. */
#include "compiler/check/check.h"
#include "compiler/words.h"
#include <stdlib.h>
#include <string.h>

#define RULE_LISTS "rules", "paths", "hosts", "tools"

/* The ids in packs that are switched off, to their packs' names. */
typedef map dormant_ids;

static bool *choose_packs(const policy_files *packs, const node *choice) {
    bool all = !choice || (choice->kind == NODE_STRING && strcmp(choice->text, "all") == 0);
    bool *chosen = allocate(packs->count, sizeof *chosen);
    strings names = {0};
    for (size_t i = 0; i < packs->count; i++) {
        chosen[i] = all;
        PUSH(names, packs->items[i].name);
    }
    PUSH(names, NULL);
    if (!all && choice->kind != NODE_ARRAY) {
        error_at(choice, "\"packs\" must be \"all\" or a list of pack names");
        return chosen;
    }
    FOR_EACH (name, choice) {
        int pack = expect_choice(name, "pack", names.items);
        if (pack >= 0)
            chosen[pack] = true;
    }
    return chosen;
}

static void note_dormant_ids(dormant_ids *dormant, const policy_file *pack) {
    for (const char *const *key = rule_list_words; *key; key++) {
        FOR_EACH (object, member(pack->root, *key)) {
            if (member(object, "id"))
                map_put(dormant, 0, member(object, "id")->text, (void *)pack->name);
        }
    }
}

static void check_packs(policy *model, dormant_ids *dormant) {
    const policy_files *packs = &model->sources.packs;
    const bool *chosen = choose_packs(packs, member(model->sources.main.root, "packs"));
    for (size_t i = 0; i < packs->count; i++) {
        const policy_file *pack = &packs->items[i];
        if (!chosen[i]) {
            note_dormant_ids(dormant, pack);
            continue;
        }
        check_keys(pack->root,
                   WORDS("$schema", "version", "description", RULE_LISTS, LIST_KEYS NULL));
        check_version(pack->root);
        required_member(pack->root, "description", NODE_STRING);
        check_rule_lists(model, pack);
        add_to_lists(model, pack);
    }
}

static rule *find_rule(const policy *model, const dormant_ids *dormant, const node *id) {
    rule *found = map_get(&model->rule_ids, 0, id->text);
    if (found)
        return found;
    const char *pack = map_get(dormant, 0, id->text);
    if (pack) {
        if (id->source == model->sources.main.root->source)
            warning_at(id, "\"%s\" is in the pack \"%s\", which \"packs\" leaves out", id->text,
                       pack);
        return NULL;
    }
    strings ids = {0};
    for (size_t i = RULE_NONE + 1; i < model->rules.count; i++)
        PUSH(ids, model->rules.items[i]->id);
    PUSH(ids, NULL);
    error_at(id, "unknown rule id \"%s\"%s", id->text, did_you_mean(id->text, ids.items));
    release((void *)ids.items);
    return NULL;
}

/* Whoever names a rule's decision gets it always, copy or none. */
static void regrade(rule *subject, pg_decision decision) {
    subject->decision = decision;
    subject->yields = false;
}

static void check_regrades(policy *model, const dormant_ids *dormant) {
    const node *regrades = optional_member(model->sources.main.root, "regrade", NODE_OBJECT);
    FOR_EACH (value, regrades) {
        rule *subject = find_rule(model, dormant, value->key);
        int decision = expect_choice(value, "decision", decision_words);
        if (subject && subject->index == RULE_DEFAULT)
            error_at(value->key, "\"policy.default\" is set by the key \"default\"");
        else if (subject && subject->kind == BUILT_IN_RULE && subject->index != RULE_OPAQUE)
            error_at(value->key, "\"%s\" cannot be regraded: what cannot be read is refused",
                     subject->id);
        else if (subject && decision >= 0)
            regrade(subject, (pg_decision)decision);
    }
}

static void check_overrides(policy *model, const dormant_ids *dormant, rule *subject) {
    const node *ids = optional_member(subject->place, "overrides", NODE_ARRAY);
    FOR_EACH (id, ids) {
        rule *beaten = expect(id, NODE_STRING) ? find_rule(model, dormant, id) : NULL;
        if (beaten && beaten->kind == BUILT_IN_RULE) {
            error_at(id, "a built-in rule cannot be overridden%s",
                     beaten->index == RULE_OPAQUE ? "; \"regrade\" can change this one" : "");
        } else if (beaten && beaten->decision <= subject->decision) {
            /* Regrading may have made it the laxer one, which loses anyway. */
            PUSH(subject->overrides, beaten);
            beaten->overridden = true;
        }
    }
}

/* Rules in a circle would cancel each other, and so allow what each of them refuses. Taking away
 * the rules that nothing overrides, again and again, leaves only those in or behind one. */
static void check_override_circles(const policy *model) {
    size_t *beaten_by = allocate(model->rules.count, sizeof *beaten_by);
    VECTOR(const rule *) unbeaten = {0};
    for (size_t i = 0; i < model->rules.count; i++) {
        const rule *subject = model->rules.items[i];
        for (size_t k = 0; k < subject->overrides.count; k++)
            beaten_by[subject->overrides.items[k]->index]++;
        if (!subject->overridden)
            PUSH(unbeaten, subject);
    }
    while (unbeaten.count) {
        const rule *subject = unbeaten.items[--unbeaten.count];
        for (size_t k = 0; k < subject->overrides.count; k++)
            if (--beaten_by[subject->overrides.items[k]->index] == 0)
                PUSH(unbeaten, subject->overrides.items[k]);
    }
    for (size_t i = 0; i < model->rules.count; i++)
        if (beaten_by[i] && model->rules.items[i]->overrides.count)
            error_at(member(model->rules.items[i]->place, "overrides"),
                     "these overrides go round in a circle");
}

static uint32_t check_saved_limit(const node *limit) {
    enum { DEFAULT_MIB = 5120, MAX_DIGITS = 9 };
    if (!limit)
        return DEFAULT_MIB;
    size_t digits = strspn(limit->text, "0123456789");
    if (limit->text[digits] || digits > MAX_DIGITS || limit->text[0] == '0')
        error_at(limit, "the limit of saved copies is a whole number of MiB, from 1 to 999999999");
    return (uint32_t)strtoul(limit->text, NULL, 10);
}

static void check_settings(policy *model, const node *root) {
    check_keys(root, WORDS("$schema", "version", "description", "packs", "default", "regrade",
                           "audit", "saved_limit_mib", RULE_LISTS, LIST_KEYS NULL));
    check_version(root);
    optional_member(root, "description", NODE_STRING);
    int decision = expect_choice(member(root, "default"), "decision", decision_words);
    model->default_decision = decision < 0 ? PG_ALLOW : (pg_decision)decision;
    int audit = expect_choice(member(root, "audit"), "audit setting", audit_words);
    model->audit = audit < 0 ? PG_AUDIT_REFUSALS : (pg_audit)audit;
    model->saved_limit_mib =
        check_saved_limit(optional_member(root, "saved_limit_mib", NODE_NUMBER));
}

policy *check_policy(const policy_sources *sources) {
    policy *model = allocate(1, sizeof *model);
    model->sources = *sources;
    const node *root = sources->main.root;
    if (!root)
        return model;
    dormant_ids dormant = {0};
    check_settings(model, root);
    check_programs(model);
    check_libraries(model);
    check_list_files(model);
    add_to_lists(model, &model->sources.main);
    add_built_in_rules(model);
    check_rule_lists(model, &model->sources.main);
    check_packs(model, &dormant);
    check_regrades(model, &dormant);
    for (size_t i = RULE_FIRST; i < model->rules.count; i++)
        check_overrides(model, &dormant, model->rules.items[i]);
    check_override_circles(model);
    inherit_options(model);
    assign_option_bits(model);
    /* A rule that was read in part would draw false warnings. */
    if (root->source->diagnostics->errors == 0)
        warn_of_idle_rules(model);
    return model;
}
