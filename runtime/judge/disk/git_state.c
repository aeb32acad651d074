/* `git status` would run the repository's filters, so files are compared with the times and sizes
 * that the index records, and those that differ are hashed without filters. A file that only a
 * filter would make equal therefore counts as edited. */
#include "judge/disk/git_state.h"
#include "judge/expand/expand.h"

enum { MAX_HASHED = 512, MAX_SUBMODULE_DEPTH = 3, NANOSECONDS = 1000000000 };

/* `fixed` is split at spaces. `rest` may be NULL. */
static value ask(judge *j, value folder, value fixed, const word_list *rest) {
    word_list words = {0};
    while (fixed.length)
        pg_push(j, &words, pg_next_field(&fixed, ' '));
    for (uint32_t i = 0; rest && i < rest->count; i++)
        pg_push(j, &words, rest->items[i]);
    return pg_ask_git(j, folder, &words);
}

typedef struct {
    value mode, object, name;
    bool conflicted;
    long long changed, modified, size;
} index_entry;

/* The number after the next `label`; -1 if there is none. */
static long long number_after(value *rest, value label) {
    uint32_t at = pg_search(*rest, label, 0);
    long long number = 0;
    if (at == NOT_FOUND)
        return -1;
    at += label.length;
    for (uint32_t end = at + 10; at < end && is_digit(byte_at(*rest, at)); at++)
        number = number * 10 + (rest->text[at] - '0');
    *rest = after(*rest, at);
    return number;
}

static long long time_after(value *rest, value label) {
    long long seconds = number_after(rest, label);
    return (seconds & UINT32_MAX) * NANOSECONDS + number_after(rest, LITERAL(":"));
}

/* One entry of `ls-files --stage --debug -z`. False if it has another form. */
static bool read_entry(value *rest, index_entry *entry) {
    entry->mode = pg_next_field(rest, ' ');
    entry->object = pg_next_field(rest, ' ');
    entry->conflicted = !IS(pg_next_field(rest, '\t'), "0");
    entry->name = pg_next_field(rest, '\0');
    entry->changed = time_after(rest, LITERAL("ctime: "));
    entry->modified = time_after(rest, LITERAL("mtime: "));
    entry->size = number_after(rest, LITERAL("size: "));
    pg_next_field(rest, '\n');
    return entry->mode.length == 6 && entry->name.length && entry->size >= 0;
}

typedef enum { UNEDITED, EDITED, MAYBE_EDITED } comparison;

/* A file that changed in the very moment when the index was written may differ all the same. */
static comparison compare(const index_entry *entry, pg_file file, long long index_time) {
    if (file.kind == PG_FILE_MISSING)
        return UNEDITED;
    bool is_link = IS(entry->mode, "120000");
    if (entry->conflicted || file.kind != (is_link ? PG_FILE_LINK : PG_FILE_REGULAR))
        return EDITED;
    if (file.changed == entry->changed && file.modified == entry->modified &&
        (long long)file.size == entry->size && (is_link || file.modified < index_time))
        return UNEDITED;
    bool same_mode = IS(entry->mode, "100755") == ((file.mode & 0100) != 0);
    return !is_link && same_mode && (entry->size == 0 || (long long)file.size == entry->size)
               ? MAYBE_EDITED
               : EDITED;
}

static value absolute(judge *j, value folder, value name) {
    return pg_normalize(j, pg_path_below(j, folder, name));
}

static void add_differing(judge *j, value folder, const word_list *paths, const word_list *objects,
                          word_list *edited) {
    value hashes =
        paths->count ? ask(j, folder, LITERAL("hash-object --no-filters --"), paths) : NO_ANSWER;
    for (uint32_t i = 0; i < paths->count; i++)
        if (!same_text(pg_next_field(&hashes, '\n'), objects->items[i]))
            pg_push(j, edited, paths->items[i]);
}

static unsaved_work find_edits(judge *j, value folder, const word_list *pathspecs, unsigned depth);

static bool is_submodule_edited(judge *j, value path, unsigned depth) {
    if (pg_git_folder(j, path).length == 0)
        return false;
    if (depth == MAX_SUBMODULE_DEPTH)
        return true;
    unsaved_work inner = find_edits(j, path, NULL, depth + 1);
    return !inner.known || inner.files.count || inner.staged.count;
}

static bool add_edited_files(judge *j, value folder, value entries, unsigned depth,
                             word_list *edited) {
    value index = pg_path_below(j, pg_git_folder(j, pg_repository_of(j, folder)), LITERAL("index"));
    long long index_time = pg_inspect(j, index).modified;
    word_list doubtful = {0}, objects = {0};
    while (entries.length) {
        index_entry entry;
        if (!read_entry(&entries, &entry))
            return false;
        arena_position taken = taken_so_far(j);
        value path = absolute(j, folder, entry.name);
        pg_file file = pg_inspect(j, path);
        comparison found = compare(&entry, file, index_time);
        if (IS(entry.mode, "160000") && file.kind == PG_FILE_FOLDER)
            found = is_submodule_edited(j, path, depth) ? EDITED : UNEDITED;
        if (found == UNEDITED) {
            discard(j, taken);
        } else if (found == MAYBE_EDITED && doubtful.count < MAX_HASHED) {
            pg_push(j, &doubtful, path);
            pg_push(j, &objects, entry.object);
        } else {
            pg_push(j, edited, path);
        }
    }
    add_differing(j, folder, &doubtful, &objects, edited);
    return true;
}

/* False if git gave no answer. */
static bool add_names(judge *j, value folder, value names, word_list *paths) {
    bool answered = names.text != NULL;
    while (names.length)
        pg_push(j, paths, absolute(j, folder, pg_next_field(&names, '\0')));
    return answered;
}

typedef enum { IN_INDEX, ONLY_IN_REVISION } difference;

/* Where the index differs from the revision. Both kinds share one remembered run of git. */
static bool add_differences(judge *j, value folder, const word_list *pathspecs, value revision,
                            difference wanted, word_list *paths) {
    word_list words = {0};
    pg_push(j, &words, revision);
    pg_push(j, &words, LITERAL("--"));
    for (uint32_t i = 0; pathspecs && i < pathspecs->count; i++)
        pg_push(j, &words, pathspecs->items[i]);
    value rest = ask(j, folder, LITERAL("diff-index --cached --name-status -z"), &words);
    value repository = pg_repository_of(j, folder);
    bool answered = rest.text != NULL;
    while (rest.length) {
        difference found = IS(pg_next_field(&rest, '\0'), "D") ? ONLY_IN_REVISION : IN_INDEX;
        value name = pg_next_field(&rest, '\0');
        if (found == wanted)
            pg_push(j, paths, absolute(j, repository, name));
    }
    return answered;
}

static unsaved_work find_edits(judge *j, value folder, const word_list *pathspecs, unsigned depth) {
    unsaved_work work = {0};
    value entries = ask(j, folder, LITERAL("ls-files --stage --debug -z --"), pathspecs);
    work.known = entries.text && add_edited_files(j, folder, entries, depth, &work.files) &&
                 add_differences(j, folder, pathspecs, LITERAL("HEAD"), IN_INDEX, &work.staged);
    return work;
}

/* An untracked file is overwritten if the revision has one of its name. */
static bool add_files_in_the_way(judge *j, value folder, const word_list *pathspecs, value revision,
                                 word_list *files) {
    word_list added = {0};
    bool answered = add_differences(j, folder, pathspecs, revision, ONLY_IN_REVISION, &added);
    for (uint32_t i = 0; i < added.count; i++) {
        value path = added.items[i];
        while (path.length > 1 && pg_inspect(j, path).kind == PG_FILE_MISSING)
            path = pg_dirname(path);
        if (path.length == added.items[i].length || pg_inspect(j, path).kind != PG_FILE_FOLDER)
            pg_push(j, files, path);
    }
    return answered;
}

unsaved_work pg_find_edits(judge *j, value folder, const word_list *pathspecs, value revision) {
    unsaved_work work = find_edits(j, folder, pathspecs, 0);
    work.known = work.known && byte_at(revision, 0) != '-' &&
                 add_files_in_the_way(j, folder, pathspecs,
                                      revision.length ? revision : LITERAL("HEAD"), &work.files);
    return work;
}

unsaved_work pg_find_untracked(judge *j, value folder, const word_list *pathspecs, bool ignored_too,
                               bool empty_too) {
    unsaved_work work = {0};
    value words = LITERAL("ls-files --others --directory");
    if (!ignored_too)
        words = pg_concat(j, words, LITERAL(" --exclude-standard"));
    if (!empty_too)
        words = pg_concat(j, words, LITERAL(" --no-empty-directory"));
    value names = ask(j, folder, pg_concat(j, words, LITERAL(" -z --")), pathspecs);
    work.known = add_names(j, folder, names, &work.files);
    return work;
}

fact pg_is_committed(judge *j, value path) {
    value folder = pg_dirname(path), name = pg_basename(path);
    if (pg_repository_of(j, folder).length == 0)
        return FACT_NO;
    word_list names = {0};
    pg_push(j, &names, pg_concat(j, LITERAL("HEAD:./"), name));
    value committed = ask(j, folder, LITERAL("cat-file blob"), &names);
    value present = committed.text ? pg_read_disk(j, path, committed.length) : NO_ANSWER;
    return present.text && same_text(present, committed) ? FACT_YES : FACT_NO;
}

/* refs/remotes/origin/a/b is a/b. */
static value remote_branch(value ref) {
    for (int i = 0; i < 3; i++)
        pg_next_field(&ref, '/');
    return ref;
}

branch_state pg_find_branches(judge *j, value folder) {
    value lines = ask(j, folder,
                      LITERAL("for-each-ref --format=%(HEAD)%(refname):%(symref):%(push) "
                              "refs/heads refs/stash refs/remotes/*/HEAD"),
                      NULL);
    branch_state found = {
        .known = lines.text != NULL, .present = EMPTY_VALUE, .pushed_to = EMPTY_VALUE};
    while (lines.length) {
        value line = pg_next_field(&lines, '\n');
        bool is_present = byte_at(line, 0) == '*';
        line = after(line, line.length != 0);
        value ref = pg_next_field(&line, ':'), target = pg_next_field(&line, ':');
        if (!STARTS(ref, "refs/remotes/"))
            pg_push(j, &found.refs, ref);
        else if (target.length)
            pg_push(j, &found.defaults, remote_branch(target));
        if (is_present && STARTS(ref, "refs/heads/")) {
            found.present = after(ref, sizeof "refs/heads/" - 1);
            found.pushed_to = line.length ? remote_branch(line) : found.present;
        }
    }
    return found;
}

fact pg_has_own_commits(judge *j, value folder, value ref, const word_list *others) {
    word_list words = {0};
    pg_push(j, &words, ref);
    pg_push(j, &words, LITERAL("--not"));
    for (uint32_t i = 0; i < others->count; i++)
        pg_push(j, &words, others->items[i]);
    pg_push(j, &words, LITERAL("--"));
    value first = ask(j, folder, LITERAL("rev-list --max-count=1"), &words);
    return !first.text ? FACT_UNKNOWN : first.length ? FACT_YES : FACT_NO;
}
