/* What cannot be loosened. A policy's "locked" binds every layer that builds on it. */
#include "base/suggestion.h"
#include "compiler/check/check.h"
#include <fnmatch.h>

const char *why_never_granted(const rule *subject) {
    if (subject->kind == BUILT_IN_RULE && subject->index != RULE_DEFAULT)
        return "the guard cannot tell what such a call does";
    if (subject->lock)
        return format("%s locks it", subject->lock->root->source->path);
    return starts_with(subject->id, "self-protection.") ? "it protects the guard itself" : NULL;
}

static unsigned depth_of(const rule *subject) {
    return subject->file ? subject->file->depth : SHIPPED_DEPTH;
}

static void lock_rules(policy *model, const policy_file *layer, const node *glob) {
    strings ids = {0};
    bool has_locked = false;
    for (size_t i = RULE_NONE + 1; i < model->rules.count; i++) {
        rule *subject = model->rules.items[i];
        if (depth_of(subject) < layer->depth)
            continue;
        push_string(&ids, subject->id);
        if (fnmatch(glob->text, subject->id, 0) != 0)
            continue;
        has_locked = true;
        subject->lock = subject->lock ? subject->lock : layer;
    }
    if (!has_locked)
        error_at(glob, "\"%s\" locks no rule of this policy%s", glob->text,
                 did_you_mean(glob->text, ids.items));
}

/* Loosening a rule that overrides a locked one would loosen that too. */
static bool lock_overriders(policy *model) {
    bool has_spread = false;
    for (size_t i = RULE_FIRST; i < model->rules.count; i++) {
        rule *subject = model->rules.items[i];
        const node *ids = member(subject->place, "overrides");
        FOR_EACH (id, ids) {
            const rule *beaten = map_get(&model->rule_ids, 0, id->text);
            if (beaten && beaten->lock && !subject->lock &&
                depth_of(subject) >= beaten->lock->depth) {
                subject->lock = beaten->lock;
                has_spread = true;
            }
        }
    }
    return has_spread;
}

void check_locks(policy *model, const policy_file *layer) {
    const node *globs = optional_member(layer->root, "locked", NODE_ARRAY);
    FOR_EACH (glob, globs) {
        if (expect(glob, NODE_STRING))
            lock_rules(model, layer, glob);
    }
    while (globs && lock_overriders(model))
        ;
}

bool may_loosen(const rule *subject, unsigned depth, const node *place) {
    return !subject->lock || depth >= subject->lock->depth ||
           error_at(place, "this would loosen \"%s\", which %s locks", subject->id,
                    subject->lock->root->source->path);
}

void check_against_default(const policy *model, const rule *subject, unsigned depth,
                           const node *place) {
    if ((subject->kind == COMMAND_RULE || subject->kind == TOOL_RULE) &&
        subject->decision > model->default_decision)
        may_loosen(model->rules.items[RULE_DEFAULT], depth, place);
}

void check_redefinition(const policy *model, const policy_files *files, const node *place) {
    const policy_file *file = files->items;
    while (!file->root || file->root->source != place->source)
        file++;
    for (size_t i = 0; i < model->sources.bases.count; i++) {
        const policy_file *base = &model->sources.bases.items[i];
        if (base->depth > file->depth && member(base->root, "locked")) {
            error_at(
                place,
                "this replaces a shipped description, on which the rules that %s locks may rest",
                base->root->source->path);
            return;
        }
    }
}

const rule *locked_rule_that_spares(const policy *model, unsigned anchor) {
    for (size_t i = RULE_FIRST; i < model->rules.count; i++) {
        const rule *subject = model->rules.items[i];
        for (size_t k = 0; subject->lock && k < subject->patterns.count; k++)
            if (subject->patterns.items[k].except &&
                subject->patterns.items[k].path.anchor == anchor)
                return subject;
    }
    return NULL;
}

void check_scratch_against_locks(const policy *model, const policy_files *files) {
    const rule *locked = locked_rule_that_spares(model, PATH_SCRATCH);
    for (size_t i = 0; locked && i < files->count; i++) {
        const node *folders = member(files->items[i].root, "scratch_folders");
        if (folders && folders->count)
            may_loosen(locked, files->items[i].depth, folders);
    }
}
