/* Records searches, and judges a change to the files that one really finds. */
#include "judge/programs/listing.h"
#include "judge/expand/expand.h"

enum { MAX_LISTED = 20000 };

uint32_t pg_note_listing(judge *j, listing made) {
    if (!j->call->world || !runs_here(j))
        return 0;
    listing *added = take(j, sizeof *added), *older = j->disk.listings;
    *added = made;
    added->older = older;
    added->folder = pg_folder(j);
    added->typed = j->ruling.site && !j->around.nested ? j->ruling.site->words : NULL;
    added->mark = older ? older->mark << 1 & VALUE_LISTED : 0;
    if (!added->mark)
        added->mark = VALUE_FIRST_LISTED;
    j->disk.listings = added;
    keep(j);
    return added->mark;
}

bool pg_add_listed(judge *j, listing *to, listed_file file) {
    if (to->count == MAX_LISTED) {
        to->is_incomplete = true;
        return false;
    }
    listed_file *added = take(j, sizeof *added);
    *added = file;
    added->next = to->files;
    to->files = added;
    to->count++;
    keep(j);
    return true;
}

/* The longest of its stand-ins that the text holds; empty if there is none. */
static value stand_in_within(judge *j, const listing *one, value text) {
    value longest = EMPTY_VALUE;
    spend(j, 1 + (size_t)one->stand_ins.length * text.length / BYTES_PER_STEP / BYTES_PER_STEP);
    for (value rest = one->stand_ins; rest.length;) {
        value line = pg_next_field(&rest, '\n');
        uint32_t at = line.length > longest.length ? pg_search(text, line, 0) : NOT_FOUND;
        if (at != NOT_FOUND)
            longest = slice(text, at, at + line.length);
    }
    return longest;
}

/* Goes through the listings that a text comes from. */
typedef struct {
    listing *next;
    value text, stand_in;
    uint32_t seen;
    bool is_incomplete;
} sources;

static listing *next_source(judge *j, sources *s) {
    for (listing *one; (one = s->next);) {
        s->next = one->older;
        spend(j, 1);
        if (!(one->mark & s->text.flags) ||
            !(s->stand_in = stand_in_within(j, one, s->text)).length)
            continue;
        /* Marks are used again, and the text most likely comes from the latest. */
        if (s->seen & one->mark) {
            s->is_incomplete = true;
            continue;
        }
        s->seen |= one->mark;
        /* Such a walk gives only some of its files. */
        if (j->disk.seeks_secrets && !one->is_evaluated)
            one = memcpy(take(j, sizeof *one), one, sizeof *one);
        if (!one->is_evaluated) {
            one->is_evaluated = true;
            descend(j);
            one->evaluate(j, one);
            ascend(j);
        }
        s->is_incomplete |= one->is_incomplete;
        return one;
    }
    return NULL;
}

bool pg_each_listed(judge *j, listing *newest, value text, listed_visitor *visit, void *context) {
    sources s = {.next = newest, .text = text};
    for (const listing *one; (one = next_source(j, &s));) {
        for (const listed_file *file = one->files; file; file = file->next) {
            arena_position taken = taken_so_far(j);
            visit(j, file, context);
            discard(j, taken);
        }
    }
    return s.seen && !s.is_incomplete;
}

/* False if it is not known which file the word names. */
static bool judge_file(judge *j, effect e, value word, const listed_file *file) {
    bool deletes = e.actions & PG_EFFECT_DELETE, follows = e.how & PATH_FOLLOW;
    /* No editor opens a folder, and rm refuses these two names. */
    if (file->kind == PG_FILE_FOLDER && !deletes && !(e.how & PATH_TREE))
        return true;
    if (word.length > PG_MAX_PATH || IS(pg_basename(word), ".") || IS(pg_basename(word), ".."))
        return true;
    e.path = pg_resolve(j, word, follows).path;
    if (is_vague_path(e.path))
        return false;
    /* What an edit reads, it does not show. */
    e.actions &= ~(unsigned)PG_EFFECT_READ;
    if (!file->is_doubtful)
        pg_match_all_names(j, &e);
    if (e.loss == PG_LOSS_CONTENTS || e.loss == PG_LOSS_ALL)
        pg_save_files(j, e.path, follows);
    return true;
}

static bool is_spelled_out(value text, const effect *e) {
    return !(text.flags & VALUE_UNKNOWN) &&
           !((e->word.flags & VALUE_PATTERN) && pg_has_wildcard(text));
}

bool pg_judge_listed(judge *j, const effect *e) {
    if ((e->loss == PG_LOSS_NONE && !(e->actions & PG_EFFECT_DELETE)) || !pg_can_look(j))
        return false;
    sources s = {.next = j->disk.listings, .text = e->word};
    for (listing *one; (one = next_source(j, &s));) {
        uint32_t at = (uint32_t)(s.stand_in.text - e->word.text);
        value head = slice(e->word, 0, at), tail = after(e->word, at + s.stand_in.length);
        if (!is_spelled_out(head, e) || !is_spelled_out(tail, e))
            return false;
        /* Each of a search's stand-ins brings the same effect here. */
        value parts[] = {pg_folder(j), head, tail,
                         pg_decimal(j, (long)(e->actions << 16 | e->how << 4 | e->loss), 0)};
        value signature = pg_join(j, parts, sizeof parts / sizeof *parts, LITERAL("\n"));
        if (same_text(signature, one->judged))
            continue;
        one->judged = signature;
        keep(j);
        for (const listed_file *file = one->files; file; file = file->next) {
            arena_position taken = taken_so_far(j);
            value word = pg_concat(j, pg_concat(j, head, file->spelled), tail);
            word.flags = 0;
            one->is_incomplete |= !judge_file(j, *e, word, file);
            discard(j, taken);
        }
        s.is_incomplete |= one->is_incomplete;
    }
    return s.seen && !s.is_incomplete;
}
