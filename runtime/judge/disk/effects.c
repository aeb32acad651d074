/* Judges one effect on one path, be it an operand, a redirection or a host's file tool. */
#include "judge/disk/disk.h"
#include "judge/secrets/secrets.h"

enum { CHANGES = PG_EFFECT_WRITE | PG_EFFECT_DELETE };

static bool consists_of(value text, const char *bytes) {
    for (uint32_t i = 0; i < text.length; i++)
        if (!strchr(bytes, text.text[i]))
            return false;
    return true;
}

/* `./$x` can be the whole worktree and `/tmp/$x` all of scratch; `build/$x` and `log-$x` cannot. */
static bool may_be_anchor(judge *j, value path, unsigned actions) {
    uint32_t unknown = find_byte(path, 0, PG_UNKNOWN_TEXT);
    if (unknown == path.length)
        return false;
    uint32_t end = find_byte(path, unknown, '/');
    value parent = pg_dirname(slice(path, 0, end));
    if (!consists_of(pg_basename(slice(path, 0, end)), "\xff.*"))
        return false;
    if (same_text(parent, pg_root_of(j, parent)))
        return true;
    return (actions & PG_EFFECT_DELETE) && consists_of(after(path, end), "\xff*/") &&
           same_text(parent, pg_scratch_folder(j, path, &j->disk.real));
}

bool pg_is_all_of(value path, value folder) {
    if (!is_within(path, folder))
        return false;
    value rest = after(path, folder.length);
    return (last_byte(rest) == '*' || last_byte(rest) == '?') && has_byte(rest, '*') &&
           (consists_of(rest, "*?/") || IS(rest, "/[!.]*") || IS(rest, "/[^.]*") ||
            IS(rest, "/*.*"));
}

static void report_effect(judge *j, const effect *e) {
    const pg_observer *observer = j->call->observer;
    if (!observer || (e->how & (PATH_BY_NAME | PATH_GUESSED)))
        return;
    uint32_t flags = e->path.flags;
    unsigned shape = (flags & VALUE_PATTERN ? PG_SHAPE_PATTERN : 0) |
                     (e->how & PATH_TREE ? PG_SHAPE_TREE : 0) |
                     (flags & (VALUE_FOUND | VALUE_DEEP) ? PG_SHAPE_ANY_DEPTH : 0) |
                     (flags & VALUE_UNKNOWN ? PG_SHAPE_PARTLY_UNKNOWN : 0);
    if (observer->effect)
        observer->effect(j->call->context, e->actions,
                         (pg_word){as_text(e->path), !(flags & VALUE_UNKNOWN)});
    const origin *from = j->around.origin;
    if (observer->record)
        observer->record(j->call->context,
                         &(pg_effect_record){as_text(e->path), e->actions, shape, e->loss, e->place,
                                             as_text(from ? from->file->path : EMPTY_VALUE),
                                             from ? pg_origin_line(from) : 0});
}

/* Deleting all that is in a temporary folder is deleting the folder. A container has its own. */
static void judge_sweep(judge *j, const effect *e, const anchors *real) {
    effect whole = *e;
    whole.path = pg_scratch_folder(j, e->path, real);
    whole.how = PATH_BY_NAME;
    value rest = after(e->path, whole.path.length);
    /* As `find /tmp -mtime +1` picks them, whoever they belong to. */
    bool picks_any = (e->word.flags & VALUE_SPREAD) && IS(rest, "/\xfe");
    if (e->place != PG_PLACE_CONTAINER && whole.path.length &&
        (picks_any || IS(rest, "/.*") ||
         ((e->path.flags & VALUE_PATTERN) && pg_is_all_of(e->path, whole.path))))
        pg_match_path(j, &whole, real);
}

/* What is more to judge of a pattern or a partly unknown path. */
static void judge_vague_path(judge *j, effect *e, const anchors *real) {
    if ((e->actions & CHANGES) &&
        (e->path.text[0] == PG_UNKNOWN_TEXT || may_be_anchor(j, e->path, e->actions))) {
        if (e->how & PATH_RECURSIVE)
            pg_hit_unknown_tree(j, e->word);
        else
            pg_hit_opaque(j, e->word);
        e->how |= PATH_BY_NAME;
    }
    value root = pg_root_of(j, e->path);
    if ((e->path.flags & VALUE_PATTERN) && pg_is_all_of(e->path, root)) {
        effect whole = *e;
        whole.path = root;
        if (e->loss == PG_LOSS_ALL && (e->how & PATH_TREE))
            pg_match_path(j, &whole, real);
        whole.actions = PG_EFFECT_DELETE;
        whole.how = 0;
        if (e->how & PATH_EMPTIED)
            pg_match_path(j, &whole, real);
    }
    if (e->loss == PG_LOSS_ALL)
        judge_sweep(j, e, real);
    if (e->path.flags & VALUE_DEEP)
        e->how |= PATH_TREE;
}

/* A file that a pattern matches may be protected by its name, or be a link that leads elsewhere. */
static void judge_match(judge *j, value path, void *pattern_effect) {
    effect e = *(const effect *)pattern_effect;
    bool follows = (e.how & PATH_FOLLOW) || last_byte(e.word) == '/';
    e.path = pg_resolve_before_call(j, path, follows);
    if (e.path.flags & VALUE_UNKNOWN)
        return;
    pg_match_all_names(j, &e);
    /* `rm .env*` names the file as well as `rm .env` does; `rm *` does not. */
    if (e.loss != PG_LOSS_RENAMED && pg_secret_rule_of(j, ((const effect *)pattern_effect)->path))
        pg_judge_secret_loss(j, &e);
}

/* What the effect does to the disk, for later commands and for the caller who saves. */
static void apply_to_disk(judge *j, const effect *e) {
    if (j->disk.made && (e->actions & PG_EFFECT_DELETE))
        pg_note_deletion(j, e->path);
    if (!j->call->world || e->place == PG_PLACE_REMOTE || STARTS(e->path, "/dev/null"))
        return;
    bool is_listed = (e->word.flags & VALUE_LISTED) && pg_judge_listed(j, e);
    if (!is_listed &&
        (e->path.flags & (VALUE_PATTERN | VALUE_UNKNOWN | VALUE_FOUND | VALUE_DEEP)) ==
            VALUE_PATTERN &&
        e->loss != PG_LOSS_NONE)
        pg_each_match(j, e->path, judge_match, (void *)e);
    if (e->loss == PG_LOSS_CONTENTS || e->loss == PG_LOSS_ALL) {
        pg_judge_secret_loss(j, e);
        if (!is_listed)
            pg_save_files(j, e->path, (e->how & PATH_FOLLOW) || last_byte(e->word) == '/');
        pg_save_moved(j, e->path);
    }
    if (!(e->how & PATH_BY_NAME))
        pg_note_change(
            j, (change){.path = e->path,
                        .empties = (e->how & PATH_EMPTIED) && !j->around.branches,
                        .removes = (e->actions & PG_EFFECT_DELETE) || (e->how & PATH_CLOSES)});
}

static void note_match(judge *j, value path, void *any) {
    (void)j;
    (void)path;
    *(bool *)any = true;
}

bool pg_is_harmless_misreading(judge *j, value path) {
    if (!(path.flags & VALUE_UNLIKELY) || !j->call->probe || !runs_here(j) ||
        byte_at(path, 0) != '/' || pg_root_of(j, path).length)
        return false;
    value folder = pg_definite_folder(path);
    bool missing = pg_probe_path(j, folder).missing, any = false;
    if (missing || !is_vague_path(path))
        return missing;
    if (pg_each_match(j, path, note_match, &any))
        return !any;
    /* What lies right below the root has a plain name, unlike build-* or tmp.*. */
    uint32_t known = (uint32_t)text_find_any(as_text(path), "*?[\xfe\xff");
    return IS(folder, "/") && text_find_any(as_text(path), "-._") < known;
}

static void match_names(judge *j, const effect *e, bool is_linked) {
    withholding held = {0};
    j->ruling.withheld = e->actions & PG_EFFECT_READ ? &held : NULL;
    pg_match_all_names(j, e);
    /* A link named .env is as secret as the file that it leads to. */
    if (is_linked) {
        effect spelled = *e;
        spelled.path = pg_normalize(j, e->word);
        spelled.how |= PATH_BY_NAME;
        pg_match_path(j, &spelled, &j->disk.spelled);
    }
    j->ruling.withheld = NULL;
    if (held.rule)
        pg_settle_secret_read(j, e, held.rule);
}

static value judge_effect(judge *j, value word, unsigned actions, pg_loss loss, unsigned how) {
    /* The kernel opens neither. */
    if (word.length == 0 || word.length > PG_MAX_PATH) {
        if (word.length && (actions & CHANGES))
            pg_stop_at_limit(j, "A path is longer than 4096 bytes.");
        return EMPTY_VALUE;
    }
    const anchors *real = pg_anchors(j);
    resolution found = pg_resolve(j, word, how & PATH_FOLLOW);
    if ((found.path.flags & VALUE_UNLIKELY) && ((loss == PG_LOSS_NONE && !(how & PATH_CLOSES)) ||
                                                pg_is_harmless_misreading(j, found.path)))
        return EMPTY_VALUE;
    effect e = {word, found.path, actions, how, loss, j->around.place};
    report_effect(j, &e);
    /* A container's own folders are there to be written; what is deleted may be a volume's data. */
    if (e.place == PG_PLACE_CONTAINER && !(actions & PG_EFFECT_DELETE) && !(how & PATH_TREE))
        e.how |= PATH_BY_NAME;
    if (e.path.flags & (VALUE_UNKNOWN | VALUE_PATTERN))
        judge_vague_path(j, &e, real);
    match_names(j, &e, found.linked);
    if (actions & CHANGES)
        apply_to_disk(j, &e);
    return found.path;
}

value pg_judge_use(judge *j, value word, unsigned actions, unsigned how) {
    assert(!(actions & CHANGES));
    return judge_effect(j, word, actions, PG_LOSS_NONE, how);
}

value pg_judge_write(judge *j, value word, pg_loss loss, unsigned how) {
    return judge_effect(j, word, PG_EFFECT_WRITE, loss, how);
}

value pg_judge_edit(judge *j, value word, pg_loss loss) {
    return judge_effect(j, word, PG_EFFECT_READ | PG_EFFECT_WRITE, loss, PATH_FOLLOW);
}

value pg_judge_delete(judge *j, value word, pg_loss loss, unsigned how) {
    return judge_effect(j, word, PG_EFFECT_DELETE, loss, how);
}

void pg_report_discard(judge *j, value path, bool deletes) {
    report_effect(j, &(effect){path, path, deletes ? PG_EFFECT_DELETE : PG_EFFECT_WRITE, PATH_TREE,
                               deletes ? PG_LOSS_ALL : PG_LOSS_CONTENTS, j->around.place});
}

/* Unknown files that land in .claude may be the ones that its rules name. The same is true of the
 * root itself, but refusing that would stop all unpacking. */
void pg_judge_filling(judge *j, value folder) {
    value path = pg_resolve(j, folder, true).path, root = pg_root_of(j, path);
    if (root.length && path.length > root.length)
        pg_judge_write(j, folder, PG_LOSS_NONE, PATH_FOLLOW | PATH_TREE | PATH_BY_NAME);
}

void pg_judge_search(judge *j, value folder, const value *filters, uint32_t count, unsigned how) {
    bool narrowed = false, everything = false;
    for (uint32_t i = 0; i < count; i++) {
        if (byte_at(filters[i], 0) == '!')
            continue;
        narrowed = true;
        everything |= consists_of(filters[i], "\xff*/");
        value files = pg_path_below(j, folder, filters[i]);
        pg_judge_use(j, with_flags(files, VALUE_PATTERN), PG_EFFECT_READ, PATH_FOLLOW | how);
    }
    pg_judge_use(j, folder, PG_EFFECT_READ,
                 narrowed && !everything ? PATH_FOLLOW : PATH_FOLLOW | PATH_TREE);
}
