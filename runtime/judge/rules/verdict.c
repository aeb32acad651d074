/* From matching rules to one verdict: the strictest wins, unless another that matched the same
 * command names it in "overrides". Among equals the first wins, and any rule explains more than
 * shell.opaque or the default does. */
#include "judge/judge.h"

static bool overrides(const pg_policy *policy, uint32_t rule, uint32_t other) {
    for (const uint32_t *row = &policy->overridden[policy->rules[rule].overrides]; *row; row++)
        if (*row == other)
            return true;
    return false;
}

static bool decides_over(const judge *j, uint32_t rule) {
    unsigned decision = j->policy->rules[rule].decision;
    unsigned present = j->rule ? j->policy->rules[j->rule].decision : PG_ALLOW;
    if (decision != present)
        return decision < present;
    return (j->rule == RULE_OPAQUE || j->rule == RULE_DEFAULT) && rule >= RULE_FIRST;
}

static bool is_final(const judge *j) {
    return j->rule >= RULE_FIRST && j->policy->rules[j->rule].decision == PG_DENY;
}

static bool holds(value field, const char *text) {
    return (uintptr_t)text - (uintptr_t)field.text < field.length;
}

/* The word that `text` came from, or NULL. */
static const sh_word *source_of(const site *here, const char *text) {
    const value *item = here->fields->items, *end = item + here->fields->count;
    const sh_word *word = here->words;
    for (const value *literal = item + here->literal; item < literal; item++, word = word->next)
        if (holds(*item, text))
            return word;
    while (item < end && !holds(*item, text))
        item++;
    if (item == end)
        return NULL;
    for (const uint32_t *after = here->ends; here->fields->items + *after <= item; after++)
        word = word->next;
    return word;
}

/* Marks the word that `text` came from, or else all the words. */
static void point_at(judge *j, const char *text) {
    const site *here = j->site;
    if (!here || !here->words) {
        j->offset = 0;
        j->end = (uint32_t)j->call->input.length;
        return;
    }
    const sh_word *one = !here->fields ? here->words : text ? source_of(here, text) : NULL;
    const sh_word *last = one ? one : here->words;
    j->offset = last->start;
    while (!one && last->next)
        last = last->next;
    j->end = last->end;
}

static void decide(judge *j, hit found) {
    if (!decides_over(j, found.rule))
        return;
    j->rule = found.rule;
    point_at(j, found.word);
}

static void finish_if_final(judge *j) {
    if (!j->call->observer && is_final(j))
        siglongjmp(j->done, 1);
}

static void report_rule(judge *j, uint32_t rule) {
    const pg_observer *observer = j->call->observer;
    if (observer && observer->rule)
        observer->rule(j->call->context, j->policy->prose + j->policy->rules[rule].id);
}

/* Nothing that its scope matches later can win over such a rule. */
INLINE bool is_decisive(const judge *j, uint32_t rule) {
    const pg_rule *row = &j->policy->rules[rule];
    return row->decision == PG_DENY && !row->is_overridden && rule >= RULE_FIRST &&
           !(j->scope && j->scope->count);
}

APART void hold_hit(judge *j, hit found) {
    scope *hits = j->scope;
    for (uint32_t i = 0; hits && i < hits->count; i++)
        if (hits->hits[i].rule == found.rule)
            return;
    report_rule(j, found.rule);
    bool has_room = hits && hits->count < MAX_HITS;
    if (!has_room || is_decisive(j, found.rule)) {
        decide(j, found);
        finish_if_final(j);
    }
    if (has_room)
        hits->hits[hits->count++] = found;
}

APART _Noreturn void deny(judge *j, uint32_t rule, const char *word) {
    j->rule = rule;
    point_at(j, word);
    siglongjmp(j->done, 1);
}

INLINE void add_hit(judge *j, hit found) {
    if (is_decisive(j, found.rule) && !j->call->observer)
        deny(j, found.rule, found.word);
    scope *hits = j->scope;
    if (hits && hits->count == 0 && !j->call->observer)
        hits->hits[hits->count++] = found;
    else
        hold_hit(j, found);
}

void pg_hit(judge *j, uint32_t rule, const char *word) {
    add_hit(j, (hit){rule, false, word});
}

APART bool is_overridden(const pg_policy *policy, const pg_mark *marks, uint32_t count,
                         uint32_t rule) {
    for (uint32_t i = 0; i < count; i++)
        if (!marks[i].except && overrides(policy, marks[i].rule, rule))
            return true;
    return false;
}

bool pg_settle_marks(judge *j, const pg_mark *marks, uint32_t count, const char *word) {
    bool matched = false;
    for (const pg_mark *mark = marks; mark < marks + count; mark++) {
        if (mark->except)
            continue;
        if (j->policy->rules[mark->rule].is_overridden &&
            is_overridden(j->policy, marks, count, mark->rule))
            report_rule(j, mark->rule);
        else
            add_hit(j, (hit){mark->rule, true, word});
        matched = true;
    }
    return matched;
}

void pg_hit_opaque(judge *j, value word) {
    pg_hit(j, RULE_OPAQUE, word.text);
}

void pg_raise(judge *j, pg_finding finding) {
    if (j->scope)
        j->scope->findings |= 1u << finding;
    for (const pg_match *row = &j->policy->matches[j->policy->findings[finding]]; row->rule; row++)
        pg_hit(j, row->rule, NULL);
}

APART bool is_overridden_in(const pg_policy *policy, const scope *hits, uint32_t rule) {
    for (uint32_t i = 0; i < hits->count; i++)
        if (!hits->hits[i].spent && overrides(policy, hits->hits[i].rule, rule))
            return true;
    return false;
}

void pg_settle_scope(judge *j, const scope *hits) {
    for (const hit *one = hits->hits; one < hits->hits + hits->count; one++)
        if (!j->policy->rules[one->rule].is_overridden ||
            !is_overridden_in(j->policy, hits, one->rule))
            decide(j, *one);
    finish_if_final(j);
}

void pg_stop(judge *j, uint32_t rule, const char *reason) {
    if (!is_final(j)) {
        report_rule(j, rule);
        j->rule = rule;
        j->reason = reason;
    }
    siglongjmp(j->done, 1);
}

void pg_stop_at_limit(judge *j, const char *reason) {
    pg_stop(j, RULE_LIMIT, reason);
}
