/* Tells the caller what must be saved before the call runs: whatever it may destroy in a root. */
#include "judge/disk/disk.h"

/* A container often has the project mounted as its folder. */
static bool is_heard(judge *j) {
    const pg_observer *observer = j->call->observer;
    return observer && observer->save && j->around.place != PG_PLACE_REMOTE && pg_has_world(j);
}

/* A grant can let a call destroy files outside every root, and those are saved too. */
static value saving_root(judge *j, pg_save_kind kind, value path) {
    value root = pg_root_of(j, path);
    if (root.length || !j->call->grants || STARTS(path, "/dev/") || STARTS(path, "/proc/") ||
        STARTS(path, "/sys/") || pg_scratch_folder(j, path, pg_anchors(j)).length)
        return root;
    return kind == PG_SAVE_FILES || kind == PG_SAVE_DATABASE ? pg_dirname(path) : EMPTY_VALUE;
}

void pg_tell_save(judge *j, pg_save_kind kind, value path, value name) {
    value root = is_heard(j) ? saving_root(j, kind, path) : EMPTY_VALUE;
    if (root.length)
        j->call->observer->save(j->call->context,
                                &(pg_save){kind, as_text(root), as_text(path), as_text(name)});
}

static void save_existing(judge *j, value path) {
    if (!pg_probe_path(j, path).missing)
        pg_tell_save(j, PG_SAVE_FILES, path, EMPTY_VALUE);
}

static void save_match(judge *j, value path, void *follow) {
    save_existing(j, pg_resolve_before_call(j, path, *(bool *)follow));
}

/* Whether the path's last component stands for every name, and no other is vague. */
static bool is_whole_folder(value path, value folder) {
    value rest = after(path, folder.length);
    return IS(rest, "/\xfe") || STARTS(rest, "/\xff") ||
           ((path.flags & VALUE_DEEP) && IS(rest, "/*"));
}

void pg_save_files(judge *j, value path, bool follow) {
    if (byte_at(path, 0) != '/' || !is_heard(j))
        return;
    if (!is_vague_path(path)) {
        save_existing(j, path);
        return;
    }
    value folder = pg_definite_folder(path);
    if (pg_probe_path(j, folder).missing)
        return;
    if (!is_whole_folder(path, folder) && pg_each_match(j, path, save_match, &follow))
        return;
    save_existing(j, folder);
    if (pg_root_of(j, folder).length)
        return;
    const word_list *roots = pg_roots(j);
    for (uint32_t i = 0; i < roots->count; i++)
        if (pg_may_overlap(path, roots->items[i]))
            save_existing(j, roots->items[i]);
}

void pg_save_moved(judge *j, value path) {
    for (change *one = j->disk.changes; one; one = one->next) {
        value source = one->moved_from;
        if (source.length == 0 || !pg_may_overlap(one->path, path))
            continue;
        one->moved_from = EMPTY_VALUE;
        pg_save_files(j, source, false);
        pg_save_moved(j, source);
    }
}

void pg_open_database(judge *j, value word) {
    scope *run = j->ruling.scope;
    if (!run || !runs_here(j))
        return;
    if (IS(word, ":memory:") || word.length == 0) {
        run->recovery = LOSES_NOTHING;
        return;
    }
    if (STARTS(word, "file:") || word.length > PG_MAX_PATH || has_byte(word, PG_UNKNOWN_TEXT))
        return;
    value path = pg_resolve(j, word, true).path;
    if (!pg_root_of(j, path).length && pg_scratch_folder(j, path, pg_anchors(j)).length) {
        run->recovery = LOSES_NOTHING;
    } else if (!is_vague_path(path) && pg_can_look(j) && pg_root_of(j, path).length) {
        bool is_new = pg_inspect(j, path).kind == PG_FILE_MISSING && !pg_may_have_changed(j, path);
        run->recovery = is_new ? LOSES_NOTHING : NEEDS_COPY;
        run->database = path;
    }
}

void pg_close_database(judge *j) {
    const uint32_t destructive = 1u << FINDING_DATA_DROP | 1u << FINDING_DATA_TRUNCATE |
                                 1u << FINDING_DATA_DELETE_ALL | 1u << FINDING_DATA_UPDATE_ALL;
    const scope *run = j->ruling.scope;
    if (run->database.length == 0 || run->recovery != NEEDS_COPY || !(run->findings & destructive))
        return;
    pg_tell_save(j, PG_SAVE_DATABASE, run->database, EMPTY_VALUE);
    pg_save_moved(j, run->database);
}
