/* One simple command: its words, redirections and assignments, in bash's order. */
#include "judge/programs/program.h"
#include "judge/shell/walk.h"

/* `declare a={b,c}` is two plain words, but the braces in `declare a=(b)` belong to the array. */
static bool has_live_braces(judge *j, const sh_word *word) {
    for (const sh_part *part = word->parts; part; part = part->next)
        if (part->kind == PART_ARRAY)
            return false;
    return (word->flags & WORD_BRACE) && pg_brace_words(j, word);
}

static bool is_literal(const sh_word *word) {
    return !(word->flags & ~WORD_QUOTED);
}

/* Most words are literal. They are not counted first, but written where the free memory begins.
 * Returns the first word of another kind. */
INLINE const sh_word *take_literal_words(judge *j, const sh_word *word, word_list *fields) {
    value *first = (value *)(void *)j->memory.next, *item = first;
    for (const value *full = (value *)(void *)j->memory.end - 1;
         word && is_literal(word) && item <= full; word = word->next)
        *item++ = (value){word->text, word->length, 0};
    j->memory.next = (char *)item;
    fields->items = first;
    fields->count = fields->capacity = (uint32_t)(item - first);
    return word;
}

/* The fields so far end where the free memory begins. Returns the `ends` of the site. */
APART const uint32_t *expand_words(judge *j, const sh_word *word, word_list *fields) {
    uint32_t count = 0;
    for (const sh_word *counted = word; counted; counted = counted->next)
        count++;
    value *room = take(j, count * (sizeof(value) + sizeof(uint32_t)));
    uint32_t *ends = (uint32_t *)(room + count);
    fields->capacity += count;
    for (uint32_t *end = ends; word; word = word->next) {
        if (is_literal(word) && fields->count < fields->capacity)
            fields->items[fields->count++] = (value){word->text, word->length, 0};
        else if ((word->flags & WORD_ASSIGNMENT) && !has_live_braces(j, word))
            pg_push(j, fields, pg_expand_assignment(j, word));
        else
            pg_expand_fields(j, word, fields);
        *end++ = fields->count;
    }
    return ends;
}

APART outcome run_function_or_program(judge *j, const word_list *fields) {
    outcome o;
    return pg_call_function(j, fields->items, fields->count, &o)
               ? o
               : pg_run_words(j, fields->items, fields->count);
}

INLINE outcome run_fields(judge *j, const word_list *fields) {
    return j->state->functions ? run_function_or_program(j, fields)
                               : pg_run_words(j, fields->items, fields->count);
}

static outcome assign_all(judge *j, const sh_node *node, const sh_word *end) {
    for (const sh_word *word = node->words; word != end; word = word->next)
        pg_assign(j, pg_expand_assignment(j, word), 0);
    if (!node->words && node->redirects && node->redirects->kind == REDIRECT_READ)
        pg_print(j, j->io.input); /* $(<file) */
    return j->may_have_failed || node->redirects ? either_way(j) : succeeds(j);
}

static bool is_changed(judge *j, const binding *entry, const void *after) {
    const state *s = after;
    return s && pg_trie_find(s->variables, entry->name) !=
                    pg_trie_find(j->state->variables, entry->name);
}

/* A=1 command: the command sees A, and the shell does not keep it. It may keep an A that the
 * command itself sets or exports. */
static outcome run_with_assignments(judge *j, const sh_node *node, const sh_word *end,
                                    const word_list *fields) {
    const trie *saved = NULL;
    for (const sh_word *word = node->words; word != end; word = word->next) {
        value assignment = pg_expand_assignment(j, word);
        saved = pg_save_variable(j, saved, (value){assignment.text, pg_name_length(assignment), 0});
        pg_assign(j, assignment, NAME_EXPORTED);
    }
    const state *given = j->state;
    outcome o = run_fields(j, fields), restored = pg_restore_all(j, o, saved);
    j->state = given;
    if (pg_trie_any(j, saved, is_changed, o.ok) || pg_trie_any(j, saved, is_changed, o.failed))
        return merge_outcomes(j, restored, o);
    return restored;
}

/* For a command that is more than words. */
APART outcome run_in_setting(judge *j, const sh_node *node, const sh_word *name,
                             const word_list *fields) {
    redirection r;
    if (node->redirects)
        pg_open_redirects(j, node->redirects, &r);
    const state *opened = j->state;
    outcome o;
    if (fields->count == 0)
        o = assign_all(j, node, name);
    else if (name == node->words)
        o = run_fields(j, fields);
    else
        o = run_with_assignments(j, node, name, fields);
    if (node->redirects) {
        j->state = opened;
        pg_close_redirects(j, &r);
    }
    return o;
}

INLINE outcome walk_one_way(judge *j, const sh_node *node) {
    const sh_word *name = node->words;
    while (name && (name->flags & WORD_ASSIGNMENT))
        name = name->next;
    site here = {.words = node->words};
    const site *outer_site = j->site;
    scope *outer_scope = j->scope;
    array_literal *outer_arrays = j->arrays;
    if (!j->nested)
        j->site = &here;
    j->scope = NULL;
    j->may_have_failed = false;
    word_list fields;
    const sh_word *other = take_literal_words(j, name, &fields);
    here.literal = fields.count;
    if (other)
        here.ends = expand_words(j, other, &fields);
    if (name) {
        here.words = name;
        here.fields = &fields;
    }
    outcome o = fields.count && name == node->words && !node->redirects
                    ? run_fields(j, &fields)
                    : run_in_setting(j, node, name, &fields);
    if (j->sets_readonly)
        o.failed = afterwards(j, o);
    j->site = outer_site;
    j->scope = outer_scope;
    j->arrays = outer_arrays;
    return o;
}

outcome pg_walk_simple(judge *j, const sh_node *node, const state *s) {
    return unless_fatal(j, each_way(j, node, s, walk_one_way));
}
