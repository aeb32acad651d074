/* Loops. A `for` over known words is walked once for each. Any other is walked until a pass adds
 * nothing to the state; from the second pass on, what still changes becomes unknown. */
#include "judge/shell/walk.h"

enum { EXACT_PASSES = 1, MAX_PASSES = 64 };

static const state *next_entry(judge *j, const state *entry, const state *again, unsigned pass) {
    if (pass == MAX_PASSES)
        pg_stop_at_limit(j, "A loop keeps changing the shell's state.");
    if (!again || again == entry)
        return entry;
    return pass < EXACT_PASSES ? pg_merge_states(j, entry, again) : pg_widen(j, entry, again);
}

static const state *walk_pass(judge *j, const sh_node *node, const state *s, const state *last) {
    const state *end = afterwards(j, pg_walk_branch(j, node->body, s, last));
    end = merge(j, end, j->around.loop->continued.all);
    j->around.loop->continued = (state_union){0};
    return end;
}

static outcome end_loop(judge *j, const loop *self, const state *finished) {
    j->around.loop = self->outer;
    const state *end = merge(j, finished, self->broken.all);
    return (outcome){end, end};
}

static outcome walk_arithmetic_header(judge *j, const sh_node *node) {
    pg_judge_arithmetic(j, pg_expand_scalar(j, node->words, EXPAND_SCALAR));
    return either_way(j);
}

static outcome walk_header(judge *j, const sh_node *node, const state *entry) {
    if (node->kind == NODE_FOR_ARITHMETIC)
        return pg_each_way(j, node, entry, walk_arithmetic_header);
    outcome test = pg_walk_test(j, node->test, entry, entry);
    return node->flags & NODE_UNTIL ? (outcome){test.failed, test.ok} : test;
}

outcome pg_walk_while(judge *j, const sh_node *node) {
    loop self = {.outer = j->around.loop};
    j->around.loop = &self;
    const state *entry = j->walk.state, *finished = NULL;
    for (unsigned pass = 0;; pass++) {
        outcome test = walk_header(j, node, entry);
        finished = merge(j, finished, test.failed);
        const state *next = next_entry(j, entry, walk_pass(j, node, test.ok, entry), pass);
        if (next == entry)
            return end_loop(j, &self, finished);
        entry = next;
    }
}

static const state *walk_item(judge *j, const sh_node *node, const state *s, value item) {
    value name = {node->words->text, node->words->length, 0};
    const binding *old = pg_trie_find(s->variables, name);
    /* The loop ends if its variable refuses the item. */
    if (old && (old->attributes & (NAME_READONLY | NAME_UNTRACKED)))
        gather(j, &j->around.loop->broken, s);
    j->walk.state = s;
    pg_set_scalar(j, name, item);
    return walk_pass(j, node, j->walk.state, s);
}

/* The item stands for any number of words. A pattern that matches nothing is still one word. */
static const state *walk_many(judge *j, const sh_node *node, const state *s, value item) {
    value name = {node->words->text, node->words->length, 0};
    j->walk.state = s;
    pg_set_scalar(j, name, item);
    const state *entry = j->walk.state, *finished = item.flags & VALUE_SPREAD ? s : NULL;
    for (unsigned pass = 0;; pass++) {
        const state *again = walk_pass(j, node, entry, entry);
        finished = merge(j, finished, again);
        if (again && again != entry) {
            j->walk.state = again;
            pg_set_scalar(j, name, item);
            again = j->walk.state;
        }
        const state *next = next_entry(j, entry, again, pass);
        if (next == entry)
            return finished;
        entry = next;
    }
}

static word_list list_items(judge *j, const sh_node *node) {
    word_list items = {0};
    if (node->flags & NODE_NO_LIST) {
        variable all = pg_read_variable(j, LITERAL("@"));
        for (uint32_t i = 0; i < all.count; i++)
            pg_push(j, &items, all.items[i]);
    }
    for (const sh_word *word = node->words->next; word; word = word->next)
        pg_expand_fields(j, word, &items);
    if (node->flags & NODE_SELECT) {
        pg_push(j, &items, UNKNOWN_VALUE);
        for (uint32_t i = 0; i < items.count; i++)
            items.items[i].flags |= VALUE_SPREAD;
    }
    return items;
}

outcome pg_walk_for(judge *j, const sh_node *node) {
    word_list items = list_items(j, node);
    loop self = {.outer = j->around.loop};
    const state *s = j->walk.state;
    bool left =
        false; /* some pass always leaves the loop; the later ones are judged all the same */
    j->around.loop = &self;
    if (items.count == 0) {
        j->around.unreachable++;
        walk_item(j, node, s, UNKNOWN_NAME);
        j->around.unreachable--;
    }
    for (uint32_t i = 0; i < items.count; i++) {
        value item = items.items[i];
        bool many = item.flags & (VALUE_SPREAD | VALUE_PATTERN | VALUE_UNKNOWN);
        const state *next = many ? walk_many(j, node, s, item) : walk_item(j, node, s, item);
        left |= !next;
        s = left ? s : next;
    }
    return end_loop(j, &self, left ? NULL : s);
}
