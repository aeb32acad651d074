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

/* Returns the `ends` of the site. */
static const uint32_t *expand_words(judge *j, const sh_word *word, word_list *fields) {
    uint32_t count = 0;
    for (const sh_word *counted = word; counted; counted = counted->next)
        count++;
    *fields = (word_list){take(j, count * sizeof(value)), 0, count};
    uint32_t *ends = take(j, count * sizeof *ends);
    for (uint32_t *end = ends; word; word = word->next) {
        if ((word->flags & WORD_ASSIGNMENT) && !has_live_braces(j, word))
            pg_push(j, fields, pg_expand_assignment(j, word));
        else
            pg_expand_fields(j, word, fields);
        *end++ = fields->count;
    }
    return ends;
}

static outcome run_fields(judge *j, const word_list *fields) {
    outcome o;
    return pg_call_function(j, fields->items, fields->count, &o)
               ? o
               : pg_run_words(j, fields->items, fields->count);
}

static outcome assign_all(judge *j, const sh_node *node, const sh_word *end) {
    for (const sh_word *word = node->words; word != end; word = word->next)
        pg_assign(j, pg_expand_assignment(j, word), 0);
    if (!node->words && node->redirects && node->redirects->kind == REDIRECT_READ)
        pg_print(j, j->around.io.input); /* $(<file) */
    return j->walk.may_have_failed || node->redirects ? either_way(j) : succeeds(j);
}

static bool is_changed(judge *j, const binding *entry, const void *after) {
    const state *s = after;
    return s && pg_trie_find(s->variables, entry->name) !=
                    pg_trie_find(j->walk.state->variables, entry->name);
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
    const state *given = j->walk.state;
    outcome o = run_fields(j, fields), restored = pg_restore_all(j, o, saved);
    j->walk.state = given;
    if (pg_trie_any(j, saved, is_changed, o.ok) || pg_trie_any(j, saved, is_changed, o.failed))
        return merge_outcomes(j, restored, o);
    return restored;
}

static outcome run_redirected(judge *j, const sh_node *node, const sh_word *name,
                              const word_list *fields) {
    redirection r;
    if (node->redirects)
        pg_open_redirects(j, node->redirects, &r);
    const state *opened = j->walk.state;
    outcome o;
    /* $(<file), and in zsh <file alone, print the file. */
    if (!node->words && (j->around.io.input.flags & TAINT_SECRET))
        pg_print(j, j->around.io.input);
    if (fields->count == 0)
        o = assign_all(j, node, name);
    else if (name == node->words)
        o = run_fields(j, fields);
    else
        o = run_with_assignments(j, node, name, fields);
    if (node->redirects) {
        j->walk.state = opened;
        pg_close_redirects(j, &r);
    }
    return o;
}

/* zsh takes {cmd} for a group, and >! for a redirection whose target is the next word. */
static void judge_zsh_spellings(judge *j, const sh_node *node, const word_list *fields) {
    if (fields->count && byte_at(fields->items[0], 0) == '{' &&
        is_letter(byte_at(fields->items[0], 1)) &&
        last_byte(fields->items[fields->count - 1]) == '}' && reads_as_zsh(j))
        pg_hit_opaque(j, fields->items[0]);
    for (const sh_redirect *one = node->redirects; one; one = one->next) {
        const sh_word *target = one->target, *next = node->words;
        if (one->kind == REDIRECT_HEREDOC || target->flags ||
            !IS(((value){target->text, target->length, 0}), "!") || !reads_as_zsh(j))
            continue;
        while (next && next->start < target->start)
            next = next->next;
        pg_judge_argument(j, ROLE_WRITE, pg_expand_scalar(j, next, EXPAND_SCALAR));
    }
}

static outcome walk_one_way(judge *j, const sh_node *node) {
    const sh_word *name = node->words;
    while (name && (name->flags & WORD_ASSIGNMENT))
        name = name->next;
    site here = {.words = node->words};
    const site *outer_site = j->ruling.site;
    scope *outer_scope = j->ruling.scope;
    array_literal *outer_arrays = j->walk.arrays;
    if (!j->around.nested)
        j->ruling.site = &here;
    j->ruling.scope = NULL;
    j->walk.may_have_failed = false;
    word_list fields;
    here.ends = expand_words(j, name, &fields);
    if (name) {
        here.words = name;
        here.fields = &fields;
    }
    judge_zsh_spellings(j, node, &fields);
    outcome o = run_redirected(j, node, name, &fields);
    if (j->walk.sets_readonly)
        o.failed = afterwards(j, o);
    if (j->around.origin)
        o = pg_decide_command(j, &fields, o);
    j->ruling.site = outer_site;
    j->ruling.scope = outer_scope;
    j->walk.arrays = outer_arrays;
    return o;
}

static outcome walk_in_file(judge *j, const sh_node *node, const state *s) {
    origin *from = j->around.origin;
    const sh_word *first = node->words       ? node->words
                           : node->redirects ? node->redirects->target
                                             : NULL;
    uint32_t outer = from->offset;
    if (first && from->nested == j->around.nested)
        from->offset = first->start;
    outcome o = pg_each_way(j, node, s, walk_one_way);
    from->offset = outer;
    return o;
}

outcome pg_walk_simple(judge *j, const sh_node *node, const state *s) {
    if (j->around.origin)
        return unless_fatal(j, walk_in_file(j, node, s));
    return unless_fatal(j, pg_each_way(j, node, s, walk_one_way));
}
