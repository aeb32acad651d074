/* From matching rules to one verdict: the strictest wins, unless another that matched the same
 * command names it in "overrides". Among equals the first wins, and any rule explains more than
 * shell.opaque or the default does. */
#include "judge.h"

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

/* The word that `text` came from, or NULL. */
static const sh_word *source_of(const site *here, const char *text) {
    const word_list *fields = here->fields;
    uint32_t field = 0, index = 0;
    while (field < fields->count &&
           (uintptr_t)text - (uintptr_t)fields->items[field].text >= fields->items[field].length)
        field++;
    const sh_word *word = field < fields->count ? here->words : NULL;
    for (; word && (here->ends ? here->ends[index] <= field : index < field); index++)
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

static void add_hit(judge *j, hit found) {
    scope *hits = j->scope;
    for (uint32_t i = 0; hits && i < hits->count; i++)
        if (hits->hits[i].rule == found.rule)
            return;
    report_rule(j, found.rule);
    if (hits && hits->count < MAX_HITS) {
        hits->hits[hits->count++] = found;
        return;
    }
    decide(j, found);
    finish_if_final(j);
}

void pg_hit(judge *j, uint32_t rule, const char *word) {
    add_hit(j, (hit){rule, false, word});
}

static bool is_excepted(const pg_mark *marks, uint32_t count, uint32_t rule) {
    for (uint32_t i = 0; i < count; i++)
        if (marks[i].rule == rule && marks[i].except)
            return true;
    return false;
}

bool pg_settle_marks(judge *j, const pg_mark *marks, uint32_t count, const char *word) {
    bool matched = false;
    for (uint32_t i = 0; i < count; i++) {
        if (marks[i].except || is_excepted(marks, count, marks[i].rule))
            continue;
        bool overridden = false;
        for (uint32_t k = 0; j->policy->rules[marks[i].rule].is_overridden && k < count; k++)
            overridden |= overrides(j->policy, marks[k].rule, marks[i].rule) &&
                          !is_excepted(marks, count, marks[k].rule);
        if (overridden)
            report_rule(j, marks[i].rule);
        else
            add_hit(j, (hit){marks[i].rule, true, word});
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

void pg_settle_scope(judge *j, const scope *hits) {
    for (uint32_t i = 0; i < hits->count; i++) {
        bool overridden = false;
        for (uint32_t k = 0; j->policy->rules[hits->hits[i].rule].is_overridden && k < hits->count;
             k++)
            overridden |= !hits->hits[k].spent &&
                          overrides(j->policy, hits->hits[k].rule, hits->hits[i].rule);
        if (!overridden)
            decide(j, hits->hits[i]);
    }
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
