/* See loosened.h. */
#include "manage/loosened.h"
#include "base/files.h"
#include "compiler/policy.h"
#include "compiler/words.h"
#include <stdio.h>

static const policy *load_quietly(const char *path, const char *project) {
    diagnostics *found = allocate(1, sizeof *found);
    policy_sources sources;
    if (!read_sources(path, found, &sources))
        return NULL;
    choose_project(&sources, project);
    const policy *model = check_policy(&sources);
    return found->errors ? NULL : model;
}

static bool has_override(const policy *model, const rule *beater, const rule *beaten) {
    const rule *same = map_get(&model->rule_ids, 0, beater->id);
    for (size_t i = 0; same && same->decision >= beater->decision && i < same->overrides.count; i++)
        if (equal(same->overrides.items[i]->id, beaten->id))
            return true;
    return false;
}

static const char *text_of_rule(const rule *subject) {
    return copy_text(subject->place->source->bytes + subject->place->offset,
                     subject->place->length);
}

static void compare_rules(const policy *before, const policy *after, strings *lines) {
    for (size_t i = RULE_NONE + 1; i < before->rules.count; i++) {
        const rule *old = before->rules.items[i], *now = map_get(&after->rule_ids, 0, old->id);
        if (!now)
            push_string(lines, format("%s: left out", old->id));
        else if (now->decision > old->decision)
            push_string(lines, format("%s: %s, was %s", old->id, decision_words[now->decision],
                                      decision_words[old->decision]));
        else if (old->file && now->file && !equal(text_of_rule(old), text_of_rule(now)))
            push_string(lines, format("%s: rewritten in %s", old->id, now->file->label));
    }
    for (size_t i = RULE_FIRST; i < after->rules.count; i++) {
        const rule *beater = after->rules.items[i];
        for (size_t k = 0; k < beater->overrides.count; k++) {
            const rule *beaten = beater->overrides.items[k];
            if (beater->decision > beaten->decision && map_get(&before->rule_ids, 0, beaten->id) &&
                !has_override(before, beater, beaten))
                push_string(lines, format("%s: %s where %s matches", beaten->id,
                                          decision_words[beater->decision], beater->id));
        }
    }
}

static void print_changes(const char *heading, const policy *before, const policy *after) {
    strings lines = {0};
    if (!before || !after)
        return;
    compare_rules(before, after, &lines);
    for (size_t i = 0; i < after->lists[LIST_SCRATCH_FOLDERS].count; i++) {
        const char *folder = after->lists[LIST_SCRATCH_FOLDERS].items[i];
        if (!map_get(&before->listed, LIST_SCRATCH_FOLDERS, folder))
            push_string(&lines, format("%s: scratch, where anything may be deleted", folder));
    }
    if (lines.count)
        printf("%s:\n", printable(heading));
    for (size_t i = 0; i < lines.count; i++)
        printf("  %s\n", printable(lines.items[i]));
}

void print_loosened(const char *path) {
    const policy *model = path ? load_quietly(path, NULL) : NULL;
    if (!model)
        return;
    const policy *before = load_quietly(NULL, NULL);
    const char *name = "the default policy";
    for (size_t i = model->sources.bases.count; i-- > 0;) {
        const char *file = model->sources.bases.items[i].root->source->path;
        const policy *base = load_quietly(file, NULL);
        print_changes(format("%s loosens %s", file, name), before, base);
        before = base;
        name = file;
    }
    print_changes(format("The policy loosens %s", name), before, model);
    const node *projects = member(model->sources.main.root, "projects");
    FOR_EACH (section, projects)
        print_changes(format("In %s it also loosens", section->key->text), model,
                      load_quietly(path, section->key->text));
}
