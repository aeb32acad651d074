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
    unsigned present = j->ruling.rule ? j->policy->rules[j->ruling.rule].decision : PG_ALLOW;
    if (decision != present)
        return decision < present;
    return (j->ruling.rule == RULE_OPAQUE || j->ruling.rule == RULE_DEFAULT) && rule >= RULE_FIRST;
}

bool pg_is_denied(const judge *j) {
    return j->ruling.rule >= RULE_FIRST && j->policy->rules[j->ruling.rule].decision == PG_DENY;
}

static bool holds(value field, const char *text) {
    return (uintptr_t)text - (uintptr_t)field.text < field.length;
}

const sh_word *pg_source_of(const site *here, const char *text) {
    uint32_t field = 0;
    while (field < here->fields->count && !holds(here->fields->items[field], text))
        field++;
    if (field == here->fields->count)
        return NULL;
    const sh_word *word = here->words;
    for (const uint32_t *end = here->ends; *end <= field; end++)
        word = word->next;
    return word;
}

/* Points at the word that `text` came from, or else all the words. */
static void point_at(judge *j, const char *text) {
    const site *here = j->ruling.site;
    if (!here || !here->words) {
        j->ruling.offset = 0;
        j->ruling.end = (uint32_t)j->call->input.length;
        return;
    }
    const sh_word *one = !here->fields ? here->words : text ? pg_source_of(here, text) : NULL;
    const sh_word *last = one ? one : here->words;
    j->ruling.offset = last->start;
    while (!one && last->next)
        last = last->next;
    j->ruling.end = last->end;
}

static bool is_granted(const judge *j, uint32_t rule) {
    const pg_grants *grants = j->call->grants;
    const pg_rule *row = &j->policy->rules[rule];
    return grants && row->is_grantable &&
           grants->covers(grants->context, j->policy->prose + row->id);
}

static void decide(judge *j, hit found) {
    if (!decides_over(j, found.rule) || is_granted(j, found.rule))
        return;
    j->ruling.rule = found.rule;
    j->ruling.chain = found.chain;
    point_at(j, found.word);
}

static void report_rule(judge *j, uint32_t rule) {
    const pg_observer *observer = j->call->observer;
    if (observer && observer->rule)
        observer->rule(j->call->context, j->policy->prose + j->policy->rules[rule].id);
}

/* Nothing that its scope matches later can win over such a rule. */
static bool is_decisive(const judge *j, uint32_t rule) {
    const pg_rule *row = &j->policy->rules[rule];
    return row->decision == PG_DENY && !row->is_overridden && rule >= RULE_FIRST &&
           !(j->ruling.scope && j->ruling.scope->count);
}

static bool yields(const judge *j, uint32_t rule) {
    const scope *run = j->ruling.scope;
    return j->policy->rules[rule].yields && run && !j->around.deferred &&
           (run->recovery == LOSES_NOTHING || (run->recovery == NEEDS_COPY && j->call->saves));
}

static void add_hit(judge *j, hit found) {
    scope *hits = j->ruling.scope;
    for (uint32_t i = 0; hits && i < hits->count; i++)
        if (hits->hits[i].rule == found.rule)
            return;
    report_rule(j, found.rule);
    if (yields(j, found.rule) || (j->around.origin && !pg_stands_in_file(j, found.rule)))
        return;
    if (j->around.origin && decides_over(j, found.rule))
        found.chain = pg_origin_chain(j);
    bool has_room = hits && hits->count < MAX_HITS;
    if (!has_room || is_decisive(j, found.rule))
        decide(j, found);
    if (has_room)
        hits->hits[hits->count++] = found;
}

void pg_hit(judge *j, uint32_t rule, const char *word) {
    /* A mere possibility counts if a rule names it, but not for being unknown. */
    if ((j->around.supposed || j->around.origin) && rule < RULE_FIRST)
        return;
    add_hit(j, (hit){rule, false, word, NULL});
}

static bool is_overridden(const pg_policy *policy, const pg_mark *marks, uint32_t count,
                          uint32_t rule) {
    for (uint32_t i = 0; i < count; i++)
        if (!marks[i].except && overrides(policy, marks[i].rule, rule))
            return true;
    return false;
}

bool pg_merge_mark(pg_mark *marks, uint32_t count, pg_mark mark) {
    for (pg_mark *known = marks; known < marks + count; known++) {
        if (known->rule == mark.rule) {
            known->except |= mark.except;
            return true;
        }
    }
    return false;
}

/* Only one rule can be withheld: beside another that objects, it is hit after all. */
static bool withholds(judge *j, uint32_t rule, bool is_void, const char *word) {
    withholding *held = j->ruling.withheld;
    const pg_rule *row = &j->policy->rules[rule];
    bool objects = row->decision != PG_ALLOW && !is_void;
    if (objects && row->holds && (!held->rule || held->rule == rule)) {
        held->rule = rule;
        return true;
    }
    if (objects && held->rule && !held->is_alone)
        pg_hit_path_rule(j, held->rule, word);
    return held->is_alone;
}

void pg_hit_path_rule(judge *j, uint32_t rule, const char *word) {
    add_hit(j, (hit){rule, true, word, NULL});
}

bool pg_apply_marks(judge *j, const pg_mark *marks, uint32_t count, const char *word) {
    bool matched = false;
    for (const pg_mark *mark = marks; mark < marks + count; mark++) {
        if (mark->except)
            continue;
        bool is_void = is_overridden(j->policy, marks, count, mark->rule);
        if (j->ruling.withheld && withholds(j, mark->rule, is_void, word))
            continue;
        if (is_void)
            report_rule(j, mark->rule);
        else
            add_hit(j, (hit){mark->rule, true, word, NULL});
        matched = true;
    }
    return matched;
}

void pg_hit_opaque(judge *j, value word) {
    pg_hit(j, RULE_OPAQUE, word.text);
}

void pg_hit_unknown_tree(judge *j, value word) {
    if (!j->around.supposed && (!j->around.origin || pg_is_new_code(j)))
        add_hit(j, (hit){RULE_OPAQUE, false, word.text, NULL});
}

bool pg_is_watched(const judge *j, pg_finding finding) {
    return j->policy->findings[finding] != 0;
}

void pg_raise(judge *j, pg_finding finding) {
    if (j->ruling.scope)
        j->ruling.scope->findings |= 1u << finding;
    for (const pg_match *row = &j->policy->matches[j->policy->findings[finding]]; row->rule; row++)
        pg_hit(j, row->rule, NULL);
}

static bool is_overridden_in(const pg_policy *policy, const scope *hits, uint32_t rule) {
    for (uint32_t i = 0; i < hits->count; i++)
        if (!hits->hits[i].spent && overrides(policy, hits->hits[i].rule, rule))
            return true;
    return false;
}

void pg_open_scope(judge *j, scope *hits) {
    hits->outer = j->ruling.scope;
    hits->findings = j->around.place == PG_PLACE_CONTAINER ? 1u << FINDING_IN_CONTAINER : 0;
    hits->count = 0;
    hits->recovery = CANNOT_TELL;
    hits->database = EMPTY_VALUE;
    j->ruling.scope = hits;
}

void pg_close_scope(judge *j, const scope *hits) {
    assert(j->ruling.scope == hits);
    j->ruling.scope = hits->outer;
    for (const hit *one = hits->hits; one < hits->hits + hits->count; one++)
        if (!j->policy->rules[one->rule].is_overridden ||
            !is_overridden_in(j->policy, hits, one->rule))
            decide(j, *one);
}

void pg_stop(judge *j, uint32_t rule, const char *reason) {
    if (!pg_is_denied(j) && !j->around.origin) {
        report_rule(j, rule);
        j->ruling.rule = rule;
        j->ruling.reason = reason;
        j->ruling.chain = NULL;
    }
    siglongjmp(*j->budget.done, 1);
}

void pg_stop_at_limit(judge *j, const char *reason) {
    pg_stop(j, RULE_LIMIT, reason);
}

pg_verdict pg_verdict_so_far(const judge *j) {
    const ruling *so_far = &j->ruling;
    if (!so_far->rule)
        return (pg_verdict){
            .decision = PG_ALLOW, .rule = "", .reason = "", .instead = "", .file = ""};
    const pg_rule *rule = &j->policy->rules[so_far->rule];
    const char *prose = j->policy->prose;
    size_t end = so_far->end < j->call->input.length ? so_far->end : j->call->input.length;
    size_t offset = so_far->offset < end ? so_far->offset : end;
    pg_verdict verdict = {.decision = (pg_decision)rule->decision,
                          .rule = prose + rule->id,
                          .reason = so_far->reason ? so_far->reason : prose + rule->reason,
                          .instead = prose + rule->instead,
                          .file = prose + rule->file,
                          .line = rule->line,
                          .offset = offset,
                          .length = end - offset};
    if (so_far->chain)
        memcpy(verdict.origin, so_far->chain, strlen(so_far->chain));
    return verdict;
}
