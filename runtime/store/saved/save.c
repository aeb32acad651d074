/* Puts the targets in order, and hands each to the code for its kind; see save.h. */
#include "store/saved/save.h"

#include <stdlib.h>

#include "core/path.h"
#include "store/saved/files.h"
#include "store/saved/history.h"

enum { MAX_SHOWN_PATH = 300 };

int compare_tree_order(pg_text a, pg_text b) {
    for (size_t i = 0; i < a.length && i < b.length; i++) {
        int left = a.bytes[i] == '/' ? 0 : (unsigned char)a.bytes[i];
        int right = b.bytes[i] == '/' ? 0 : (unsigned char)b.bytes[i];
        if (left != right)
            return left - right;
    }
    return (a.length > b.length) - (a.length < b.length);
}

static bool is_commits(const pg_save *target) {
    return target->kind == PG_SAVE_REF || target->kind == PG_SAVE_STASH;
}

/* The refs and stashes of a repository stay together, as they share a pack. */
static int compare_targets(const void *left, const void *right) {
    const pg_save *a = left, *b = right;
    if (a->kind != b->kind && !(is_commits(a) && is_commits(b)))
        return (int)a->kind - (int)b->kind;
    int order = compare_tree_order(a->path, b->path);
    if (!order)
        order = (int)a->kind - (int)b->kind;
    return order ? order : compare_tree_order(a->name, b->name);
}

static bool covers(const pg_save *a, const pg_save *b) {
    if (a->kind == PG_SAVE_FILES && b->kind == PG_SAVE_FILES)
        return pg_path_is_inside(b->path, a->path);
    return compare_targets(a, b) == 0;
}

static size_t thin(pg_save *targets, size_t count) {
    size_t kept = 0;
    qsort(targets, count, sizeof *targets, compare_targets);
    for (size_t i = 0; i < count; i++)
        if (!kept || !covers(&targets[kept - 1], &targets[i]))
            targets[kept++] = targets[i];
    return kept;
}

static target_list take_while(target_list *rest, pg_save_kind first, pg_save_kind last) {
    target_list taken = {rest->items, 0};
    while (taken.count < rest->count && rest->items[taken.count].kind >= first &&
           rest->items[taken.count].kind <= last)
        taken.count++;
    *rest = (target_list){rest->items + taken.count, rest->count - taken.count};
    return taken;
}

bool save_entry(const saved_store *store, const save_order *order, save_result *result) {
    arena_position start = arena_tell(store->memory);
    target_list rest = {order->targets, order->count ? thin(order->targets, order->count) : 0};
    size_t count = rest.count;
    draft d;
    if (begin_draft(&d, store, order, result) && count &&
        save_files(&d, take_while(&rest, PG_SAVE_FILES, PG_SAVE_DATABASE)) &&
        save_staged(&d, take_while(&rest, PG_SAVE_STAGED, PG_SAVE_STAGED)))
        save_commits(&d, rest);
    bool is_whole = end_draft(&d);
    arena_rewind(store->memory, start);
    for (size_t i = 0; i < count; i++)
        if (order->targets[i].path.length)
            order->targets[result->count++] = order->targets[i];
    return is_whole;
}

void put_place(writer *out, pg_text path, pg_text project) {
    if (path.length > project.length + 1 && pg_path_is_inside(path, project))
        path = text_from(path, project.length + (project.bytes[project.length - 1] != '/'));
    put_escaped(out, shortened(path, MAX_SHOWN_PATH), pg_escape_terminal);
}

void put_save_fault(writer *out, const save_order *order, const save_result *result) {
    static const struct {
        const char *before, *after;
        bool has_cause;
    } clauses[] = {
        [SAVE_WHOLE] = {"nothing went wrong", "", false},
        [SAVE_UNREADABLE] = {"", " cannot be read", true},
        [SAVE_UNWRITABLE] = {"the store of copies at ", " cannot be written", true},
        [SAVE_TOO_LARGE] = {"with ", " it is larger than the store of copies may be", false},
        [SAVE_TOO_SLOW] = {"there is too much to copy in time, which ran out at ", "", false},
        [SAVE_TOO_MANY] = {"it names too many paths", "", false},
        [SAVE_NO_GIT] = {"git did not answer in ", "", false},
        [SAVE_CHANGING] = {"the database ", " is being written", false},
        [SAVE_HOLDS_STORE] = {"", " holds the store of copies itself", false}};
    put(out, clauses[result->fault].before);
    put_place(out, text_of(result->path), order->project);
    put(out, clauses[result->fault].after);
    if (clauses[result->fault].has_cause) {
        put(out, " (");
        put(out, strerror(result->cause));
        put(out, ")");
    }
}
