/* Checks a policy as a whole: its own keys, the packs that it chooses, and the rule ids that
 * "regrade" and "overrides" refer to. */
#include "compiler/check/check.h"
#include "compiler/words.h"
#include <stdlib.h>
#include <string.h>

#define RULE_LISTS "rules", "paths", "hosts", "tools"

/* The ids in packs that are switched off, to their packs' names. */
typedef map dormant_ids;

/* The policy, with what it extends and its chosen project: the deepest first. */
typedef VECTOR(const policy_file *) layer_list;

/* A layer only adds to the packs of those below it. Without a word, it adds its own. */
static void choose_packs(const policy_files *packs, const policy_file *layer, bool *chosen) {
    const node *choice = member(layer->root, "packs");
    bool all = !choice || (choice->kind == NODE_STRING && strcmp(choice->text, "all") == 0);
    bool only_own = !choice && (layer->depth == PROJECT_DEPTH || member(layer->root, "extends"));
    strings names = {0};
    for (size_t i = 0; i < packs->count; i++) {
        unsigned depth = packs->items[i].depth;
        chosen[i] |= all && (only_own ? depth == layer->depth : depth >= layer->depth);
        PUSH(names, packs->items[i].name);
    }
    PUSH(names, NULL);
    if (!all && choice->kind != NODE_ARRAY) {
        error_at(choice, "\"packs\" must be \"all\" or a list of pack names");
        return;
    }
    FOR_EACH (name, choice) {
        int pack = expect_choice(name, "pack", names.items);
        if (pack >= 0)
            chosen[pack] = true;
    }
}

static void note_dormant_ids(dormant_ids *dormant, const policy_file *pack) {
    for (const char *const *key = rule_list_words; *key; key++) {
        FOR_EACH (object, member(pack->root, *key)) {
            if (member(object, "id"))
                map_put(dormant, 0, member(object, "id")->text, (void *)pack->name);
        }
    }
}

static void check_packs(policy *model, const layer_list *layers, dormant_ids *dormant) {
    const policy_files *packs = &model->sources.packs;
    bool *chosen = allocate(packs->count, sizeof *chosen);
    for (size_t i = 0; i < layers->count; i++)
        choose_packs(packs, layers->items[i], chosen);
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
        check_rule_lists(model, pack, true);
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
static void regrade(policy *model, rule *subject, pg_decision decision, unsigned depth,
                    const node *place) {
    bool loosens = decision > subject->decision;
    if (loosens && !may_loosen(subject, depth, place))
        return;
    subject->decision = decision;
    subject->yields = false;
    if (loosens)
        check_against_default(model, subject, depth, place);
}

static void check_regrades(policy *model, const policy_file *layer, const dormant_ids *dormant) {
    const node *regrades = optional_member(layer->root, "regrade", NODE_OBJECT);
    FOR_EACH (value, regrades) {
        rule *subject = find_rule(model, dormant, value->key);
        int decision = expect_choice(value, "decision", decision_words);
        if (subject && subject->index == RULE_DEFAULT)
            error_at(value->key, "\"policy.default\" is set by the key \"default\"");
        else if (subject && subject->kind == BUILT_IN_RULE && subject->index != RULE_OPAQUE)
            error_at(value->key, "\"%s\" cannot be regraded: what cannot be read is refused",
                     subject->id);
        else if (subject && decision >= 0)
            regrade(model, subject, (pg_decision)decision, layer->depth, value->key);
    }
}

static void check_overrides(policy *model, const dormant_ids *dormant, rule *subject) {
    const node *ids = optional_member(subject->place, "overrides", NODE_ARRAY);
    FOR_EACH (id, ids) {
        rule *beaten = expect(id, NODE_STRING) ? find_rule(model, dormant, id) : NULL;
        if (beaten && beaten->kind == BUILT_IN_RULE) {
            error_at(id, "a built-in rule cannot be overridden%s",
                     beaten->index == RULE_OPAQUE ? "; \"regrade\" can change this one" : "");
        } else if (beaten && beaten->decision <= subject->decision &&
                   may_loosen(beaten, subject->file->depth, id)) {
            /* Regrading may have made it the laxer one, which loses anyway. */
            PUSH(subject->overrides, beaten);
            beaten->overridden = true;
            beaten->overridden_by_command |= subject->kind == COMMAND_RULE;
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
    enum { MAX_DIGITS = 9 };
    size_t digits = strspn(limit->text, "0123456789");
    if (limit->text[digits] || digits > MAX_DIGITS || limit->text[0] == '0')
        error_at(limit, "the limit of saved copies is a whole number of MiB, from 1 to 999999999");
    return (uint32_t)strtoul(limit->text, NULL, 10);
}

static void check_projects(const policy_file *layer) {
    const node *projects = optional_member(layer->root, "projects", NODE_OBJECT);
    if (projects && layer->depth > OWN_DEPTH)
        warning_at(projects->key, "a policy that extends this one does not inherit \"projects\"");
    FOR_EACH (section, projects) {
        const char *folder = section->key->text;
        if ((*folder != '/' && !starts_with(folder, "~/")) || strpbrk(folder, "*?$") ||
            ends_with(folder, "/"))
            error_at(
                section->key,
                "a project is one folder, with no final slash, as \"~/work/api\" or \"/srv/site\"");
        check_keys(section, WORDS("description", "default", "regrade", RULE_LISTS));
    }
}

static void check_settings(policy *model, const policy_file *layer) {
    const node *root = layer->root;
    if (layer->depth != PROJECT_DEPTH) {
        check_keys(root, WORDS("$schema", "version", "description", "extends", "locked", "projects",
                               "packs", "default", "regrade", "audit", "saved_limit_mib",
                               RULE_LISTS, LIST_KEYS NULL));
        check_version(root);
        check_projects(layer);
    }
    optional_member(root, "description", NODE_STRING);
    int audit = expect_choice(member(root, "audit"), "audit setting", audit_words);
    model->audit = audit < 0 ? model->audit : (pg_audit)audit;
    const node *limit = optional_member(root, "saved_limit_mib", NODE_NUMBER);
    model->saved_limit_mib = limit ? check_saved_limit(limit) : model->saved_limit_mib;
}

static void check_default(policy *model, const policy_file *layer) {
    const node *place = member(layer->root, "default");
    rule *fallback = model->rules.items[RULE_DEFAULT];
    int decision = expect_choice(place, "decision", decision_words);
    if (decision >= 0 &&
        (decision <= (int)fallback->decision || may_loosen(fallback, layer->depth, place)))
        model->default_decision = fallback->decision = fallback->written_decision =
            (pg_decision)decision;
}

static layer_list layers_of(const policy_sources *sources) {
    layer_list layers = {0};
    for (size_t i = sources->bases.count; i-- > 0;)
        PUSH(layers, &sources->bases.items[i]);
    PUSH(layers, &sources->main);
    if (sources->project.root)
        PUSH(layers, &sources->project);
    return layers;
}

static void check_what_rules_loosen(policy *model, const dormant_ids *dormant) {
    for (size_t i = RULE_FIRST; i < model->rules.count; i++) {
        rule *subject = model->rules.items[i];
        check_overrides(model, dormant, subject);
        check_against_default(model, subject, subject->file->depth, member(subject->place, "id"));
    }
    policy_sources *sources = &model->sources;
    check_scratch_against_locks(model, &(policy_files){&sources->main, 1, 1});
    check_scratch_against_locks(model, &sources->bases);
    check_scratch_against_locks(model, &sources->packs);
    check_scratch_against_locks(model, &sources->lists);
}

policy *check_policy(const policy_sources *sources) {
    enum { DEFAULT_SAVED_MIB = 5120 };
    policy *model = allocate(1, sizeof *model);
    *model = (policy){
        .sources = *sources, .default_decision = PG_ALLOW, .saved_limit_mib = DEFAULT_SAVED_MIB};
    const node *root = sources->main.root;
    if (!root)
        return model;
    dormant_ids dormant = {0};
    layer_list layers = layers_of(&model->sources);
    for (size_t i = 0; i < layers.count; i++)
        check_settings(model, layers.items[i]);
    check_programs(model);
    check_libraries(model);
    check_list_files(model);
    add_built_in_rules(model);
    for (size_t i = layers.count; i-- > 0;) {
        add_to_lists(model, layers.items[i]);
        check_rule_lists(model, layers.items[i], false);
    }
    check_packs(model, &layers, &dormant);
    check_rule_lists(model, &model->sources.protection, false);
    for (size_t i = 0; i < layers.count; i++) {
        check_default(model, layers.items[i]);
        check_regrades(model, layers.items[i], &dormant);
        check_locks(model, layers.items[i]);
    }
    check_what_rules_loosen(model, &dormant);
    check_override_circles(model);
    inherit_options(model);
    assign_option_bits(model);
    /* A rule that was read in part would draw false warnings. */
    if (root->source->diagnostics->errors == 0)
        warn_of_idle_rules(model);
    return model;
}
