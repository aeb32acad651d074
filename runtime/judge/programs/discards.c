/* Git's commands that discard files. Named files can be saved. A whole tree with work in it is not
 * offered that way out, as the agent cannot know what it destroys. */
#include "judge/programs/repository.h"

typedef struct {
    word_list pathspecs; /* for git; where one is partly unknown, the folder above it */
    word_list paths;     /* the same, resolved, and without wildcards */
    value revision;
    bool is_whole;
    bool is_unknown; /* it counts as whole only because its names are not known */
} selection;

static bool is_pathspec(const argument *a) {
    return a->kind == ARGUMENT_OPERAND &&
           (a->role == ROLE_PATH || a->role == ROLE_NAME_OR_PATH || a->role == ROLE_DELETE);
}

static void select_path(judge *j, selection *s, value word, value repository) {
    if (word.length == 0 || word.length > PG_MAX_PATH || word.text[0] == ':' ||
        word.text[0] == PG_UNKNOWN_TEXT) {
        s->is_whole = true;
        return;
    }
    value path =
        pg_resolve(j, with_flags(word, pg_has_wildcard(word) ? VALUE_PATTERN : 0), false).path;
    value folder = pg_definite_folder(path);
    s->is_whole |= !is_within(folder, repository) || same_text(path, repository) ||
                   (same_text(folder, repository) &&
                    ((path.flags & VALUE_UNKNOWN) || pg_is_all_of(path, repository)));
    pg_push(j, &s->pathspecs, path.flags & (VALUE_UNKNOWN | VALUE_FOUND) ? folder : path);
    pg_push(j, &s->paths, folder);
}

static bool ends_with_unknown_name(const invocation *run) {
    const argument *last = &run->arguments[run->count ? run->count - 1 : 0];
    return run->count && is_pathspec(last) && (last->value.flags & VALUE_UNKNOWN);
}

static selection select_files(judge *j, const invocation *run, value repository) {
    word_list revisions = pg_arguments_in(j, run, ROLE_REVISION);
    selection s = {.revision = revisions.count ? revisions.items[0] : EMPTY_VALUE};
    bool first = true;
    for (const argument *a = run->arguments + run->first; a < run->arguments + run->count; a++) {
        if (!is_pathspec(a))
            continue;
        /* In `checkout main a.c` the first word is a revision. */
        bool may_be_revision = first && a->role == ROLE_NAME_OR_PATH && run->dashes != 0 &&
                               (run->operands > 1 || does(run, DISCARDS_TREE));
        if (may_be_revision && !pg_names_a_path(j, a->value))
            s.revision = a->value;
        if (!(may_be_revision && has_byte(a->value, PG_UNKNOWN_TEXT) && run->dashes == 1))
            select_path(j, &s, a->value, repository);
        if (may_be_revision && run->dashes == 1)
            s.revision = a->value;
        first = false;
    }
    if (s.paths.count == 0 && !s.is_whole && (does(run, CLEANS) || does(run, CLEANS_IGNORED)))
        select_path(j, &s, LITERAL("."), repository);
    if (s.paths.count == 0 || s.is_whole || does(run, DISCARDS_TREE)) {
        s = (selection){.revision = s.revision,
                        .is_whole = true,
                        .is_unknown = does(run, DISCARDS_FILES) && ends_with_unknown_name(run)};
        pg_push(j, &s.paths, repository);
    }
    return s;
}

/* `checkout main` only switches, and git refuses it where it would lose an edit. */
static bool only_switches(judge *j, const invocation *run) {
    word_list named = pg_arguments_in(j, run, ROLE_NAME_OR_PATH);
    if (!does(run, SWITCHES) || does(run, DISCARDS_TREE) || named.count > 1)
        return false;
    if (named.count == 0)
        return true;
    value word = named.items[0];
    return !has_byte(word, PG_UNKNOWN_TEXT) && !(word.flags & VALUE_SPREAD) &&
           !pg_names_a_path(j, word) &&
           ((word.flags & VALUE_UNKNOWN)
                ? run->dashes == NOT_FOUND
                : !pg_may_have_changed(j, pg_resolve(j, word, false).path));
}

static unsaved_work find_unsaved(judge *j, const invocation *run, const selection *s,
                                 value repository) {
    for (uint32_t i = 0; i < s->paths.count; i++)
        if (!is_work_unmoved(j) || pg_may_have_changed(j, s->paths.items[i]))
            return (unsaved_work){0};
    /* An empty folder is worth a copy, but not a refusal. */
    if (does(run, CLEANS) || does(run, CLEANS_IGNORED))
        return pg_find_untracked(j, repository, &s->pathspecs, does(run, CLEANS_IGNORED),
                                 j->call->saves && !s->is_whole);
    bool is_stale = j->disk.git.moved_refs && s->revision.length && !IS(s->revision, "HEAD");
    unsaved_work work =
        is_stale ? (unsaved_work){0} : pg_find_edits(j, repository, &s->pathspecs, s->revision);
    if (work.known || s->revision.length == 0)
        return work;
    /* A revision that is fetched first, or is not known, may have a file of any name. */
    work = pg_find_edits(j, repository, &s->pathspecs, EMPTY_VALUE);
    unsaved_work untracked = pg_find_untracked(j, repository, &s->pathspecs, false, false);
    work.known = work.known && untracked.known && untracked.files.count == 0;
    return work;
}

static void save_each(judge *j, pg_save_kind kind, const word_list *paths) {
    for (uint32_t i = 0; i < paths->count; i++)
        pg_tell_save(j, kind, paths->items[i], EMPTY_VALUE);
}

recovery pg_judge_discard(judge *j, const invocation *run, value repository) {
    if (does(run, REVERTS_EDITS)) {
        pg_save_all_work(j, repository);
        return NEEDS_COPY;
    }
    if (only_switches(j, run))
        return LOSES_NOTHING;
    selection s = select_files(j, run, repository);
    unsaved_work work = find_unsaved(j, run, &s, repository);
    bool cleans = does(run, CLEANS) || does(run, CLEANS_IGNORED);
    for (uint32_t i = 0; i < s.paths.count; i++) {
        pg_report_discard(j, s.paths.items[i], cleans);
        pg_save_moved(j, s.paths.items[i]);
    }
    if (work.known && work.files.count == 0 && work.staged.count == 0)
        return LOSES_NOTHING;
    save_each(j, PG_SAVE_FILES, work.known ? &work.files : &s.paths);
    save_each(j, PG_SAVE_STAGED, work.known ? &work.staged : &s.paths);
    if (work.known)
        save_each(j, PG_SAVE_FILES, &work.staged);
    if (!is_work_unmoved(j))
        pg_tell_save(j, PG_SAVE_STASH, repository, EMPTY_VALUE);
    if (!s.is_whole)
        return NEEDS_COPY;
    /* Whatever the names are, a tree that had no edits before the call has only the call's own. */
    unsaved_work before = s.is_unknown && !work.known
                              ? pg_find_edits(j, repository, &s.pathspecs, EMPTY_VALUE)
                              : work;
    return s.is_unknown && before.known && !before.files.count && !before.staged.count
               ? NEEDS_COPY
               : CANNOT_TELL;
}

/* Alone, such a word would have nothing to force, unless it is several. */
static const value *find_possible_option(const invocation *run) {
    uint32_t index = 0;
    for (const argument *a = run->arguments; a < run->arguments + run->count; a++)
        if (a->role == ROLE_DELETE_COMMITTED && index++ < run->dashes &&
            byte_at(a->value, 0) == PG_UNKNOWN_TEXT &&
            (run->operands > 1 || (a->value.flags & VALUE_SPREAD)))
            return &a->value;
    return NULL;
}

/* In `git rm $words`, one may be -f, and then any edit may go. */
void pg_judge_possible_force(judge *j, const invocation *run) {
    const value *word = find_possible_option(run);
    value repository = word ? pg_repository_of_run(j, run) : EMPTY_VALUE;
    if (word && (repository.length == 0 ||
                 (pg_judge_discard(j, run, repository) != LOSES_NOTHING && !j->call->saves)))
        pg_hit_opaque(j, *word);
}

void pg_save_edits(judge *j) {
    const pg_observer *observer = j->call->observer;
    if (!observer || !observer->save || j->around.origin || !pg_can_look(j))
        return;
    value folder = pg_resolve(j, LITERAL("."), true).path;
    value repository = is_vague_path(folder) ? EMPTY_VALUE : pg_repository_of(j, folder);
    if (!repository.length || !pg_root_of(j, repository).length)
        return;
    unsaved_work work = pg_find_edits(j, repository, &(word_list){0}, EMPTY_VALUE);
    if (work.known)
        save_each(j, PG_SAVE_FILES, &work.files);
}
