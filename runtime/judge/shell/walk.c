/* Lists, conditions and groups: how success and failure carry the state from command to command. */
#include "judge/shell/walk.h"

static void walk_unreachable(judge *j, const sh_node *list, const state *s, bool whole_list) {
    if (j->around.origin)
        return;
    if (j->walk.reading == AS_UNLUCKY) /* the usual reading has judged it */
        return;
    j->around.unreachable++;
    for (const sh_node *node = list; node; node = whole_list ? node->next : NULL) {
        const state *next = afterwards(j, pg_walk_command(j, node, s));
        s = next ? next : s;
    }
    j->around.unreachable--;
}

outcome pg_walk_list(judge *j, const sh_node *list, const state *s) {
    if (!list)
        return (outcome){s, NULL};
    for (const sh_node *node = list;; node = node->next) {
        outcome o = pg_walk_command(j, node, s);
        if (!node->next)
            return o;
        const state *next = afterwards(j, o);
        if (!next) {
            walk_unreachable(j, node->next, s, true);
            return o;
        }
        s = next;
    }
}

outcome pg_walk_branch(judge *j, const sh_node *list, const state *s, const state *last) {
    outcome o = {NULL, NULL};
    j->around.branches++;
    if (s)
        o = pg_walk_list(j, list, s);
    else
        walk_unreachable(j, list, last, true);
    j->around.branches--;
    return o;
}

outcome pg_walk_test(judge *j, const sh_node *list, const state *s, const state *last) {
    j->around.tests++;
    outcome o = pg_walk_branch(j, list, s, last);
    j->around.tests--;
    return o;
}

static outcome walk_and_or(judge *j, const sh_node *node, const state *s) {
    state_union ok = {0}, failed = {0};
    uint32_t branches = j->around.branches;
    for (const sh_node *member = node->body; member; member = member->next) {
        const state *from = s;
        if (j->around.main_path_only && (member->flags & NODE_AFTER_OR) && ok.all)
            continue;
        if (member != node->body) {
            state_union *taken = member->flags & NODE_AFTER_AND ? &ok : &failed;
            from = taken->all;
            *taken = (state_union){0};
            j->around.branches = branches + ((ok.all || failed.all) ? 1 : 0);
        }
        j->around.tests += member->next != NULL;
        if (from) {
            outcome o = pg_walk_command(j, member, s = from);
            gather(j, &ok, o.ok);
            gather(j, &failed, o.failed);
        } else {
            walk_unreachable(j, member, s, false);
        }
        j->around.tests -= member->next != NULL;
        /* What follows depends on an unknown answer, and the main path passes it by. */
        if (j->around.main_path_only && ok.all && failed.all && pg_is_question(member))
            break;
    }
    j->around.branches = branches;
    if (j->around.main_path_only && ok.all && !j->around.tests)
        return (outcome){ok.all, NULL};
    return (outcome){ok.all, failed.all};
}

/* `passed` is the state if no branch was taken. That is the main path, where it is not known. */
static outcome end_branches(judge *j, uint32_t aside, outcome taken, const state *passed) {
    bool undecided = j->around.aside != aside;
    j->around.aside = aside;
    if (j->around.main_path_only && undecided && passed)
        return (outcome){passed, NULL};
    return (outcome){merge(j, taken.ok, passed), taken.failed};
}

static outcome walk_if(judge *j, const sh_node *node) {
    state_union ok = {0}, failed = {0};
    const state *last = j->walk.state, *next = last;
    uint32_t aside = j->around.aside;
    for (const sh_node *clause = node->body; clause; clause = clause->next) {
        outcome test = {next, NULL};
        if (clause->test)
            test = pg_walk_test(j, clause->test, next, last);
        j->around.aside += is_undecided(test);
        last = test.failed ? test.failed : last;
        outcome o = pg_walk_branch(j, clause->body, test.ok, last);
        gather(j, &ok, o.ok);
        gather(j, &failed, o.failed);
        next = test.failed;
    }
    return end_branches(j, aside, (outcome){ok.all, failed.all}, next);
}

static bool matches_anything(const sh_word *pattern) {
    return !pattern->parts && !(pattern->flags & WORD_QUOTED) && pattern->length == 1 &&
           pattern->text[0] == '*';
}

static outcome walk_case_in_file(judge *j, const sh_node *node) {
    value subject = pg_expand_scalar(j, node->words, EXPAND_SCALAR);
    const state *next = j->walk.state, *fallen = NULL;
    outcome all = {NULL, NULL};
    uint32_t aside = j->around.aside;
    for (const sh_node *clause = node->body; clause && (next || fallen); clause = clause->next) {
        j->walk.state = next;
        outcome test = next ? pg_decide_clause(j, subject, clause) : (outcome){NULL, NULL};
        j->around.aside += is_undecided(test);
        outcome o = pg_walk_branch(j, clause->body, merge(j, test.ok, fallen), NULL);
        all = merge_outcomes(j, all, o);
        if (clause->flags & NODE_FALLS_THROUGH)
            fallen = merge(j, fallen, afterwards(j, o));
        next = test.failed;
    }
    return end_branches(j, aside, all, next);
}

static outcome walk_case(judge *j, const sh_node *node) {
    state_union ok = {0}, failed = {0};
    const state *fallen = NULL;
    bool exhaustive = false;
    pg_expand_scalar(j, node->words, EXPAND_SCALAR);
    for (const sh_node *clause = node->body; clause; clause = clause->next) {
        const state *before = j->walk.state;
        for (const sh_word *pattern = clause->words; pattern; pattern = pattern->next) {
            pg_expand_scalar(j, pattern, EXPAND_SCALAR);
            exhaustive |= matches_anything(pattern);
        }
        const state *tried = merge(j, before, j->walk.state);
        outcome o = pg_walk_branch(j, clause->body, merge(j, tried, fallen), tried);
        gather(j, &ok, o.ok);
        gather(j, &failed, o.failed);
        if (clause->flags & NODE_FALLS_THROUGH)
            fallen = merge(j, fallen, afterwards(j, o));
        j->walk.state = tried;
    }
    gather(j, &ok, exhaustive ? NULL : j->walk.state);
    return (outcome){ok.all, failed.all};
}

static bool is_numeric_test(const sh_word *word) {
    value text = word ? (value){word->text, word->length, 0} : EMPTY_VALUE;
    return IS(text, "-eq") || IS(text, "-ne") || IS(text, "-lt") || IS(text, "-le") ||
           IS(text, "-gt") || IS(text, "-ge") || IS(text, "-v");
}

static outcome walk_condition(judge *j, const sh_node *node) {
    const state *before = j->walk.state;
    for (const sh_word *word = node->words, *previous = NULL; word; word = word->next) {
        value text = pg_expand_scalar(j, word, EXPAND_SCALAR);
        if (node->kind == NODE_ARITHMETIC || is_numeric_test(previous) ||
            is_numeric_test(word->next))
            pg_judge_arithmetic(j, text);
        previous = word;
    }
    /* && and || inside [[ ]] may skip an expansion that assigns. */
    j->disk.has_tested |= node->kind == NODE_CONDITION;
    if (node->kind == NODE_CONDITION)
        j->walk.state = merge(j, before, j->walk.state);
    return j->around.origin && node->kind == NODE_CONDITION ? pg_decide_condition(j, node)
                                                            : either_way(j);
}

static outcome walk_body(judge *j, const sh_node *node) {
    const state *s = j->walk.state;
    switch (node->kind) {
    case NODE_GROUP:
        return pg_walk_list(j, node->body, s);
    case NODE_SUBSHELL:
        pg_walk_subshell(j, node->body, s);
        return (outcome){s, s};
    case NODE_IF:
        return walk_if(j, node);
    case NODE_CASE:
        return j->around.origin ? walk_case_in_file(j, node) : walk_case(j, node);
    case NODE_WHILE:
    case NODE_FOR_ARITHMETIC:
        return pg_walk_while(j, node);
    case NODE_FOR:
        return pg_walk_for(j, node);
    case NODE_FUNCTION:
        pg_define_function(j, node);
        return succeeds(j);
    default:
        return walk_condition(j, node);
    }
}

static outcome walk_compound(judge *j, const sh_node *node) {
    if (!node->redirects)
        return walk_body(j, node);
    redirection r;
    pg_open_redirects(j, node->redirects, &r);
    /* The shell's own error messages are not followed. */
    for (const sh_redirect *one = node->redirects; one && j->around.io.output; one = one->next)
        if (one->fd == 2 && one->kind == REDIRECT_DUP_OUT)
            j->around.io.output->text.value.flags |= VALUE_UNCERTAIN;
    const state *opened = j->walk.state;
    outcome o = walk_body(j, node);
    j->walk.state = opened;
    pg_close_redirects(j, &r);
    return (outcome){o.ok, merge(j, o.failed, opened)};
}

static outcome walk_structure(judge *j, const sh_node *node, const state *s) {
    if (node->kind == NODE_PIPELINE)
        return unless_fatal(j, pg_walk_pipeline(j, node, s));
    if (node->kind == NODE_AND_OR)
        return walk_and_or(j, node, s);
    origin *from = j->around.origin;
    if (from && node->redirects && from->nested == j->around.nested)
        from->offset = node->redirects->target->start;
    descend(j);
    outcome o = pg_each_way(j, node, s, walk_compound);
    ascend(j);
    return node->kind == NODE_SUBSHELL ? unless_fatal(j, o) : o;
}

static outcome walk_unnegated(judge *j, const sh_node *node, const state *s) {
    return node->kind == NODE_SIMPLE ? pg_walk_simple(j, node, s) : walk_structure(j, node, s);
}

static outcome walk_negated(judge *j, const sh_node *node, const state *s) {
    j->around.tests++;
    outcome o = walk_unnegated(j, node, s);
    j->around.tests--;
    return (outcome){o.failed, o.ok};
}

outcome pg_walk_unforked(judge *j, const sh_node *node, const state *s) {
    return node->flags & NODE_NEGATED ? walk_negated(j, node, s) : walk_unnegated(j, node, s);
}

outcome pg_walk_command(judge *j, const sh_node *node, const state *s) {
    return node->flags & NODE_BACKGROUND ? pg_walk_background(j, node, s)
                                         : pg_walk_unforked(j, node, s);
}
