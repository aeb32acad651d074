/* Warns of a policy's own rules that can never decide anything. It errs towards silence: a rule is
 * reported only where its text, and that of one stricter rule, prove it. */
#include "compiler/check/check.h"
#include <string.h>

/* Rules are filed under the fixed beginning of what they match, so that few are compared. */
typedef struct {
    const rule *rule;
    const alternative *alternative;
    const pattern *pattern;
} rival;

typedef VECTOR(rival) rivals;

typedef struct {
    map commands, patterns;
} rival_index;

/* Rivals that are filed in one place past this many are not compared, to keep the time linear. */
enum { MOST_RIVALS = 64 };

static void file_rival(map *index, size_t scope, const char *key, rival added) {
    rivals *list = map_get(index, scope, key);
    if (!list) {
        list = allocate(1, sizeof *list);
        map_put(index, scope, key, list);
    }
    if (list->count < MOST_RIVALS)
        PUSH(*list, added);
}

static bool beats(const rule *strict, const rule *lax) {
    return strict->decision < lax->decision && !strict->overridden &&
           (strict->effects & lax->effects) == lax->effects;
}

static size_t count_words(const condition *when) {
    size_t count = 0;
    while (count < when->count && when->items[count].kind == TERM_WORD)
        count++;
    return count;
}

static const char *first_word(const condition *when) {
    return count_words(when) ? when->items[0].glob : "";
}

static bool same_test(const term *a, const term *b) {
    return a->kind == b->kind && a->option == b->option && a->number == b->number &&
           (!a->glob || strcmp(a->glob, b->glob) == 0);
}

static size_t group_end(const condition *when, size_t first) {
    while (when->items[first].or_next)
        first++;
    return first + 1;
}

static bool group_has(const condition *when, size_t first, const term *wanted) {
    for (size_t i = first, end = group_end(when, first); i < end; i++)
        if (same_test(&when->items[i], wanted) && when->items[i].negated == wanted->negated)
            return true;
    return false;
}

/* Whether some group of `narrow` has only terms of the group of `wide` that begins at `first`. */
static bool implies_group(const condition *narrow, const condition *wide, size_t first) {
    bool within = true;
    for (size_t i = count_words(narrow); i < narrow->count; i++) {
        within = within && group_has(wide, first, &narrow->items[i]);
        if (!narrow->items[i].or_next && within)
            return true;
        within = within || !narrow->items[i].or_next;
    }
    return false;
}

static bool implies(const condition *narrow, const condition *wide) {
    size_t words = count_words(wide);
    for (size_t i = 0; i < words; i++)
        if (i >= narrow->count || !same_test(&narrow->items[i], &wide->items[i]))
            return false;
    for (size_t first = words; first < wide->count; first = group_end(wide, first))
        if (!implies_group(narrow, wide, first))
            return false;
    return true;
}

static bool contradicts_itself(const condition *when) {
    condition excluded = {0};
    for (size_t i = 0; i < when->count; i++) {
        term opposite = when->items[i];
        opposite.negated = false;
        opposite.or_next = true;
        if (when->items[i].negated)
            PUSH(excluded, opposite);
    }
    if (excluded.count == 0)
        return false;
    excluded.items[excluded.count - 1].or_next = false;
    return implies_group(when, &excluded, 0);
}

static const rule *find_stricter_alternative(const rival_index *index, const alternative *lax) {
    for (const command *at = lax->command; at; at = at->parent) {
        const char *keys[] = {"", at == lax->command ? first_word(&lax->when) : ""};
        for (size_t k = 0; k < COUNT_OF(keys); k++) {
            const rivals *list = map_get(&index->commands, at->index, keys[k]);
            for (size_t i = 0; list && i < list->count; i++) {
                const condition *wide = &list->items[i].alternative->when;
                if (beats(list->items[i].rule, lax->rule) &&
                    (at == lax->command || wide->count == 0) && implies(&lax->when, wide))
                    return list->items[i].rule;
            }
        }
    }
    return NULL;
}

/* The pattern's text; or with `length` below its own, what matches all below that much of it. */
static const char *pattern_key(const pattern *glob, size_t length) {
    if (glob->name)
        return length ? glob->name : "*";
    buffer key = {0};
    append_format(&key, "%u", glob->path.anchor);
    for (size_t i = 0; i < length; i++)
        append_format(&key, "/%s", glob->path.components.items[i]);
    if (length < glob->path.components.count)
        append_text(&key, "/**");
    return key.bytes;
}

static size_t pattern_length(const pattern *glob) {
    return glob->name ? 1 : glob->path.components.count;
}

/* A stricter rule that matches all that the pattern does, or its own rule if that excepts it. */
static const rule *find_stricter_pattern(const rival_index *index, const rule *lax,
                                         const pattern *glob) {
    for (size_t length = 0; length <= pattern_length(glob); length++) {
        const rivals *list = map_get(&index->patterns, lax->kind, pattern_key(glob, length));
        for (size_t i = 0; list && i < list->count; i++) {
            const rival *other = &list->items[i];
            bool has_exceptions = other->rule->patterns.items[0].except;
            if (other->rule == lax ? other->pattern->except
                                   : !has_exceptions && beats(other->rule, lax))
                return other->rule;
        }
    }
    return NULL;
}

/* What hides every part of `lax`: a stricter rule, or `lax` itself. NULL if some part is free. */
static const rule *find_hider(const rival_index *index, const rule *lax) {
    const rule *hider = NULL;
    for (size_t i = 0; i < lax->alternatives.count; i++) {
        const alternative *part = lax->alternatives.items[i];
        hider = contradicts_itself(&part->when) ? lax : find_stricter_alternative(index, part);
        if (!hider)
            return NULL;
    }
    for (size_t i = 0; i < lax->patterns.count; i++) {
        if (lax->patterns.items[i].except)
            continue;
        hider = find_stricter_pattern(index, lax, &lax->patterns.items[i]);
        if (!hider)
            return NULL;
    }
    return hider;
}

static void warn_if_idle(const policy *model, const rival_index *index, const rule *subject) {
    const node *place = member(subject->place, "id");
    const rule *hider = find_hider(index, subject);
    bool has_default = subject->kind == COMMAND_RULE || subject->kind == TOOL_RULE;
    if (hider == subject)
        warning_at(place, "\"%s\" can never decide anything: it excludes all that it matches",
                   subject->id);
    else if (hider && subject->overrides.count == 0)
        warning_at(place,
                   "\"%s\" can never decide anything: \"%s\" is stricter and matches the same; to "
                   "beat it, add \"overrides\": [\"%s\"]",
                   subject->id, hider->id, hider->id);
    else if (subject->decision == PG_ALLOW && !member(subject->place, "overrides") &&
             subject->file == &model->sources.main &&
             (!has_default || model->default_decision == PG_ALLOW))
        warning_at(place,
                   "\"%s\" can never decide anything: what no rule matches is allowed anyway, and "
                   "it names no stricter rule in \"overrides\"",
                   subject->id);
}

void warn_of_idle_rules(const policy *model) {
    rival_index index = {0};
    for (size_t i = RULE_FIRST; i < model->rules.count; i++) {
        const rule *subject = model->rules.items[i];
        for (size_t k = 0; k < subject->alternatives.count; k++) {
            const alternative *part = subject->alternatives.items[k];
            if (part->command)
                file_rival(&index.commands, part->command->index, first_word(&part->when),
                           (rival){subject, part, NULL});
        }
        for (size_t k = 0; k < subject->patterns.count; k++) {
            const pattern *glob = &subject->patterns.items[k];
            file_rival(&index.patterns, subject->kind, pattern_key(glob, pattern_length(glob)),
                       (rival){subject, NULL, glob});
        }
    }
    for (size_t i = RULE_FIRST; i < model->rules.count; i++) {
        const rule *subject = model->rules.items[i];
        if (!subject->file->shipped && subject->decision == subject->written_decision)
            warn_if_idle(model, &index, subject);
    }
}
