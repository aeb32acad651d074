/* See tree.h. Breadth first, so that a limit cuts off the deep files: .git and .env lie high. */
#include "judge/disk/tree.h"
#include "judge/secrets/secrets.h"

#include "tables/lists.h"

enum { MAX_DEPTH = 48, MAX_SWEPT = 5000 };

typedef struct waiting {
    struct waiting *next;
    tree_file folder;
} waiting;

static void follow(judge *j, tree_file *file) {
    value target = pg_resolve_before_call(j, file->path, true);
    pg_file_kind kind = pg_inspect(j, target).kind;
    bool loops = kind == PG_FILE_FOLDER && is_within(file->path, target);
    if (kind > PG_FILE_MISSING && !(loops && file->depth)) {
        file->path = target;
        file->kind = kind;
    }
}

/* No secret of the user's lies in what an install or a build makes. */
static bool is_rebuilt(const judge *j, value name) {
    for (const pg_name *one = pg_list(j->policy, LIST_REBUILT_FOLDERS); *one; one++)
        if (same_text(name_value(j->policy, *one), name))
            return true;
    return IS(name, ".git");
}

static bool may_lead_to_secret(judge *j, tree_file *file, value own_path) {
    if (file->kind == PG_FILE_FOLDER)
        return !file->depth || !is_rebuilt(j, file->name);
    file->rule = pg_secret_rule_of(j, own_path);
    if (!file->rule && own_path.text != file->path.text)
        file->rule = pg_secret_rule_of(j, file->path);
    return file->rule != 0;
}

/* Returns the queue's new end. */
static waiting **visit(judge *j, tree_file file, tree_walk *walk, waiting **last) {
    value own_path = file.path;
    if (file.kind == PG_FILE_LINK && (walk->follows_links || (walk->follows_start && !file.depth)))
        follow(j, &file);
    if (j->disk.seeks_secrets && !may_lead_to_secret(j, &file, own_path))
        return last;
    if (!walk->visit(j, &file, walk) || file.kind != PG_FILE_FOLDER)
        return last;
    *last = take(j, sizeof **last);
    **last = (waiting){NULL, file};
    return &(*last)->next;
}

static void walk_from(judge *j, value spelled, value absolute, tree_walk *walk) {
    spelled.flags = absolute.flags = 0;
    tree_file top = {spelled,
                     pg_resolve_before_call(j, absolute, false),
                     pg_basename(spelled),
                     PG_FILE_UNKNOWN,
                     0,
                     0};
    top.kind = pg_inspect(j, top.path).kind;
    walk->incomplete |= top.kind == PG_FILE_UNKNOWN;
    if (top.kind <= PG_FILE_MISSING)
        return;
    waiting *first = NULL, **last = visit(j, top, walk, &first);
    uint32_t entries = 0;
    for (; first && !walk->stopped; first = first->next) {
        const tree_file *above = &first->folder;
        value listing = above->depth < MAX_DEPTH ? pg_list_folder(j, above->path) : NO_ANSWER;
        walk->incomplete |= !listing.text;
        for (folder_entry entry; !walk->stopped && pg_next_entry(&listing, &entry);) {
            arena_position taken = taken_so_far(j);
            waiting **before = last;
            last = visit(j,
                         (tree_file){pg_path_below(j, above->spelled, entry.name),
                                     pg_path_below(j, above->path, entry.name), entry.name,
                                     entry.kind, above->depth + 1, 0},
                         walk, last);
            if (last == before)
                discard(j, taken);
            /* The rest of the call needs memory too. */
            walk->stopped |= (++entries == MAX_SWEPT && j->disk.seeks_secrets) ||
                             arena_room(&j->budget.memory) < taken_so_far(j);
        }
    }
    walk->incomplete |= walk->stopped;
}

typedef struct {
    tree_walk *walk;
    value spelled, real; /* the folder before the pattern's first wildcard */
} pattern_start;

static void walk_match(judge *j, value path, void *context) {
    const pattern_start *start = context;
    value rest = after(path, start->real.length + (start->real.length > 1));
    if (!start->walk->stopped)
        walk_from(j, pg_concat(j, start->spelled, rest), path, start->walk);
}

static value absolute_path(judge *j, value folder, value path) {
    return byte_at(path, 0) == '/' ? path : pg_path_below(j, folder, path);
}

void pg_walk_tree(judge *j, value folder, value start, tree_walk *walk) {
    value whole = absolute_path(j, folder, start);
    if ((whole.flags & (VALUE_UNKNOWN | VALUE_FOUND | VALUE_DEEP)) || whole.length > PG_MAX_PATH ||
        (folder.flags & VALUE_PATTERN)) {
        walk->incomplete = true;
    } else if (start.flags & VALUE_PATTERN) {
        uint32_t plain = (uint32_t)text_find_any(as_text(start), "*?[");
        while (plain && start.text[plain - 1] != '/')
            plain--;
        pattern_start from = {.walk = walk, .spelled = {start.text, plain, 0}};
        from.real = pg_resolve_before_call(j, absolute_path(j, folder, from.spelled), true);
        if (!pg_each_match(j, pg_path_below(j, from.real, after(start, plain)), walk_match, &from))
            walk->incomplete = true;
    } else {
        walk_from(j, start, whole, walk);
    }
}

bool pg_is_ignored(judge *j, value path) {
    value root = pg_root_of(j, path);
    if (root.length == 0 || path.length == root.length || !pg_git_folder(j, root).length)
        return false;
    value words[] = {LITERAL("ls-files"),           LITERAL("-z"),
                     LITERAL("--others"),           LITERAL("--ignored"),
                     LITERAL("--exclude-standard"), LITERAL("--directory")};
    word_list arguments = {words, sizeof words / sizeof *words, 0};
    value ignored = pg_ask_git(j, root, &arguments), inner = after(path, root.length + 1);
    for (value one; (one = pg_next_field(&ignored, '\0')).length;) {
        one.length -= last_byte(one) == '/';
        if (begins_with(inner, one) &&
            (inner.length == one.length || inner.text[one.length] == '/'))
            return true;
    }
    return false;
}
