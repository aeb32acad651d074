/* Judges one effect on one path, be it an operand, a redirection or a host's file tool. */
#include "judge/disk/paths.h"

enum { CHANGES = PG_EFFECT_WRITE | PG_EFFECT_DELETE };

static bool consists_of(value text, const char *bytes) {
    for (uint32_t i = 0; i < text.length; i++)
        if (!strchr(bytes, text.text[i]))
            return false;
    return true;
}

/* `./$x` can be the whole worktree and `/tmp/$x` all of scratch; `build/$x` and `log-$x` cannot. */
APART bool may_be_anchor(judge *j, value path, unsigned effects) {
    uint32_t unknown = find_byte(path, 0, PG_UNKNOWN_TEXT);
    if (unknown == path.length)
        return false;
    uint32_t end = find_byte(path, unknown, '/');
    value parent = pg_dirname(slice(path, 0, end));
    if (!consists_of(pg_basename(slice(path, 0, end)), "\xff.*"))
        return false;
    if (same_text(parent, j->places.real.worktree))
        return true;
    return (effects & PG_EFFECT_DELETE) && consists_of(after(path, end), "\xff*/") &&
           same_text(parent, pg_scratch_folder(j, path, &j->places.real));
}

APART bool is_all_of_worktree(value path, value worktree) {
    if (!is_within(path, worktree))
        return false;
    value rest = after(path, worktree.length);
    return (last_byte(rest) == '*' || last_byte(rest) == '?') && has_byte(rest, '*') &&
           (consists_of(rest, "*?/") || IS(rest, "/[!.]*") || IS(rest, "/[^.]*") ||
            IS(rest, "/*.*"));
}

static void report_effect(judge *j, value path, unsigned effects) {
    const pg_observer *observer = j->call->observer;
    if (observer->effect)
        observer->effect(j->call->context, effects,
                         (pg_word){{path.text, path.length}, !(path.flags & VALUE_UNKNOWN)});
}

/* What is more to judge of a pattern or a partly unknown path. Returns the new `how`. */
static unsigned judge_vague_path(judge *j, value path, value word, unsigned effects, unsigned how) {
    const anchors *real = &j->places.real;
    if ((effects & CHANGES) &&
        (path.text[0] == PG_UNKNOWN_TEXT || may_be_anchor(j, path, effects))) {
        pg_hit_opaque(j, word);
        how |= PATH_BY_NAME;
    }
    bool deletes = (effects & PG_EFFECT_DELETE) && (how & (PATH_TREE | PATH_RENAMED)) == PATH_TREE;
    if ((deletes || (how & PATH_EMPTIED)) && (path.flags & VALUE_PATTERN) &&
        is_all_of_worktree(path, real->worktree)) {
        if (deletes)
            pg_match_path(j, real->worktree, real, effects, how, word.text);
        if (how & PATH_EMPTIED)
            pg_match_path(j, real->worktree, real, PG_EFFECT_DELETE, 0, word.text);
    }
    return path.flags & VALUE_DEEP ? how | PATH_TREE : how;
}

value pg_judge_path(judge *j, value word, unsigned effects, unsigned how) {
    /* The kernel opens neither. */
    if (word.length == 0 || word.length > PG_MAX_PATH) {
        if (word.length && (effects & CHANGES))
            pg_stop_at_limit(j, "A path is longer than 4096 bytes.");
        return EMPTY_VALUE;
    }
    if (!j->places.settled)
        pg_settle_places(j);
    resolution found = pg_resolve(j, word, how & PATH_FOLLOW);
    value path = found.path;
    if (j->call->observer && !(how & (PATH_BY_NAME | PATH_GUESSED)))
        report_effect(j, path, effects);
    /* A container's own folders are there to be written; what is deleted may be a volume's data. */
    if (j->contained && !(effects & PG_EFFECT_DELETE) && !(how & PATH_TREE))
        how |= PATH_BY_NAME;
    if (path.flags & (VALUE_UNKNOWN | VALUE_PATTERN))
        how = judge_vague_path(j, path, word, effects, how);
    if (j->files && (effects & PG_EFFECT_DELETE))
        pg_note_deletion(j, path);
    pg_match_path(j, path, &j->places.real, effects, how, word.text);
    /* A link named .env is as secret as the file that it leads to. */
    if (found.linked)
        pg_match_path(j, pg_normalize(j, word), &j->places.spelled, effects, how | PATH_BY_NAME,
                      word.text);
    return path;
}

/* Unknown files that land in .claude may be the ones that its rules name. The same is true of the
 * worktree itself, but refusing that would stop all unpacking. */
void pg_judge_filling(judge *j, value folder) {
    value worktree = pg_worktree(j), path = pg_resolve(j, folder, true).path;
    if (path.length > worktree.length && is_within(path, worktree))
        pg_judge_path(j, folder, PG_EFFECT_WRITE, PATH_FOLLOW | PATH_TREE | PATH_BY_NAME);
}

void pg_judge_search(judge *j, value folder, const value *filters, uint32_t count) {
    bool narrowed = false, everything = false;
    for (uint32_t i = 0; i < count; i++) {
        if (byte_at(filters[i], 0) == '!')
            continue;
        narrowed = true;
        everything |= consists_of(filters[i], "\xff*/");
        value files = pg_path_below(j, folder, filters[i]);
        pg_judge_path(j, with_flags(files, VALUE_PATTERN), PG_EFFECT_READ, PATH_FOLLOW);
    }
    pg_judge_path(j, folder, PG_EFFECT_READ,
                  narrowed && !everything ? PATH_FOLLOW : PATH_FOLLOW | PATH_TREE);
}
