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

static bool is_word(const sh_word *word, value text) {
    return word && same_text((value){word->text, word->length, 0}, text);
}

/* The words of a test that is one simple command, from its name on; else NULL. */
static const sh_word *plain_test(const sh_node *node) {
    const sh_node *test = node->kind == NODE_WHILE ? node->test : NULL;
    if (!test || test->next || test->kind != NODE_SIMPLE || test->flags || test->redirects)
        return NULL;
    const sh_word *word = test->words;
    while (word && (word->flags & WORD_ASSIGNMENT))
        word = word->next;
    return word;
}

static bool is_endless(const sh_node *node) {
    const sh_word *test = plain_test(node);
    if (node->kind == NODE_FOR_ARITHMETIC) {
        const sh_word *header = node->words;
        value text = header ? (value){header->text, header->length, 0} : EMPTY_VALUE;
        pg_next_field(&text, ';');
        return header && !header->parts && pg_trim(pg_next_field(&text, ';')).length == 0;
    }
    if (node->flags & NODE_UNTIL)
        return is_word(test, LITERAL("false"));
    return is_word(test, LITERAL("true")) || is_word(test, LITERAL(":")) ||
           (is_word(test, LITERAL("[")) && is_word(test->next, LITERAL("1")) &&
            is_word(test->next->next, LITERAL("]")));
}

/* `while read -r a b` over known text. */
static bool reads_known_lines(const judge *j, const sh_node *node) {
    const sh_word *word = plain_test(node);
    value input = j->around.io.input;
    if (!is_word(word, LITERAL("read")) || (node->flags & NODE_UNTIL) || j->walk.state->functions ||
        (input.flags & ~(uint32_t)TAINTS) || last_byte(input) != '\n' || has_byte(input, '\\'))
        return false;
    while ((word = word->next))
        if (word->flags || (word->text[0] == '-' && !is_word(word, LITERAL("-r"))))
            return false;
    return true;
}

/* Each line keeps its fields together. The body may take lines too, so any pass may be left out. */
static const state *walk_lines(judge *j, const sh_node *node, const state *entry) {
    value input = j->around.io.input;
    for (uint32_t at = 0, end; at < input.length; at = end) {
        end = find_byte(input, at, '\n') + 1;
        j->around.io.input = slice(input, at, end);
        outcome test = walk_header(j, node, entry);
        j->around.io.input = input;
        const state *again = walk_pass(j, node, test.ok, entry);
        entry = merge(j, entry, again);
    }
    j->around.io.input = LITERAL("\n");
    const state *finished = walk_header(j, node, entry).failed;
    j->around.io.input = input;
    return finished;
}

static const state *walk_until_stable(judge *j, const sh_node *node, const state *entry) {
    const state *finished = NULL;
    for (unsigned pass = 0;; pass++) {
        outcome test = walk_header(j, node, entry);
        finished = merge(j, finished, test.failed);
        uint32_t jobs = j->walk.jobs, pauses = j->walk.pauses;
        if (j->around.main_path_only && is_undecided(test))
            return finished;
        const state *next = next_entry(j, entry, walk_pass(j, node, test.ok, entry), pass);
        if (j->walk.jobs != jobs && j->walk.pauses == pauses && is_endless(node))
            pg_raise(j, FINDING_FORK_BOMB);
        if (next == entry)
            return finished;
        entry = next;
    }
}

/* A script's loop over its arguments is followed pass by pass, for as long as it shifts them. */
static const state *walk_arguments(judge *j, const sh_node *node, const state *entry) {
    for (unsigned pass = 0; entry && pass < MAX_PASSES; pass++) {
        const binding *arguments = pg_trie_find(entry->variables, LITERAL("@"));
        outcome test = walk_header(j, node, entry);
        if (!test.ok)
            return test.failed;
        if (test.failed)
            break;
        entry = walk_pass(j, node, test.ok, entry);
        if (entry && pg_trie_find(entry->variables, LITERAL("@")) == arguments)
            break;
    }
    return entry ? walk_until_stable(j, node, entry) : NULL;
}

outcome pg_walk_while(judge *j, const sh_node *node) {
    loop self = {.outer = j->around.loop};
    j->around.loop = &self;
    const state *s = j->walk.state;
    return end_loop(j, &self,
                    reads_known_lines(j, node) ? walk_lines(j, node, s)
                    : j->around.origin         ? walk_arguments(j, node, s)
                                               : walk_until_stable(j, node, s));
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
    if (items.count == 0 && !j->around.origin) {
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
