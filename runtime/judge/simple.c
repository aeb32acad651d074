/* One simple command: its words, redirections and assignments, in bash's order. */
#include "program.h"
#include "walk.h"

/* `declare a={b,c}` is two plain words, but the braces in `declare a=(b)` belong to the array. */
static bool has_live_braces(judge *j, const sh_word *word) {
    for (const sh_part *part = word->parts; part; part = part->next)
        if (part->kind == PART_ARRAY)
            return false;
    return (word->flags & WORD_BRACE) && pg_brace_words(j, word);
}

static void expand_words(judge *j, const sh_word *word, word_list *fields, uint32_t *ends) {
    for (; word; word = word->next) {
        if (!word->parts && !(word->flags & ~WORD_QUOTED) && fields->count < fields->capacity)
            fields->items[fields->count++] = (value){word->text, word->length, 0};
        else if ((word->flags & WORD_ASSIGNMENT) && !has_live_braces(j, word))
            pg_push(j, fields, pg_expand_assignment(j, word));
        else
            pg_expand_fields(j, word, fields);
        *ends++ = fields->count;
    }
}

static outcome assign_all(judge *j, const sh_node *node, const sh_word *end) {
    for (const sh_word *word = node->words; word != end; word = word->next)
        pg_assign(j, pg_expand_assignment(j, word), 0);
    if (!node->words && node->redirects && node->redirects->kind == REDIRECT_READ)
        pg_print(j, j->io.input); /* $(<file) */
    return j->may_have_failed || node->redirects ? either_way(j) : succeeds(j);
}

/* A=1 command: the command sees A, and the shell does not keep it. */
static outcome run_with_assignments(judge *j, const sh_node *node, const sh_word *end,
                                    const word_list *fields) {
    const trie *saved = NULL;
    for (const sh_word *word = node->words; word != end; word = word->next) {
        value assignment = pg_expand_assignment(j, word);
        saved = pg_save_variable(j, saved, (value){assignment.text, pg_name_length(assignment), 0});
        pg_assign(j, assignment, NAME_EXPORTED);
    }
    return pg_restore_all(j, pg_run_in_shell(j, fields->items, fields->count), saved);
}

outcome pg_walk_simple(judge *j, const sh_node *node) {
    const sh_word *name = node->words;
    while (name && (name->flags & WORD_ASSIGNMENT))
        name = name->next;
    uint32_t count = 0;
    for (const sh_word *word = name; word; word = word->next)
        count++;
    word_list fields = {take(j, count * (sizeof(value) + sizeof(uint32_t))), 0, count};
    uint32_t *ends = (uint32_t *)(fields.items + count);
    site here = {.words = node->words};
    const site *outer_site = j->site;
    scope *outer_scope = j->scope;
    array_literal *outer_arrays = j->arrays;
    j->site = j->nested ? outer_site : &here;
    j->scope = NULL;
    j->may_have_failed = false;
    expand_words(j, name, &fields, ends);
    if (name)
        here = (site){name, &fields, ends};

    redirection r;
    if (node->redirects)
        pg_open_redirects(j, node->redirects, &r);
    const state *opened = j->state;
    outcome o;
    if (fields.count == 0)
        o = assign_all(j, node, name);
    else if (name == node->words)
        o = pg_run_in_shell(j, fields.items, fields.count);
    else
        o = run_with_assignments(j, node, name, &fields);
    if (j->sets_readonly)
        o.failed = afterwards(j, o);
    if (node->redirects) {
        j->state = opened;
        pg_close_redirects(j, &r);
    }
    j->site = outer_site;
    j->scope = outer_scope;
    j->arrays = outer_arrays;
    return o;
}
