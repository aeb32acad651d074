/* What the call has changed so far. The disk shows how things were before it, so what it says of a
 * changed path is not to be trusted. */
#include "judge/disk/disk.h"

/* After these, everything counts as changed, or as gone. */
enum { MAX_CHANGES = 256, MAX_REMOVALS = 1024 };

static bool may_be_named(value pattern, value name, uint32_t flags) {
    return (pg_value(pattern.text, pattern.length).flags & VALUE_UNKNOWN) ||
           ((flags & VALUE_PATTERN) && pg_glob(pattern, name, false));
}

bool pg_may_hold(value folder, value path) {
    if (folder.flags & VALUE_FOUND)
        folder = pg_dirname(folder);
    for (uint32_t f = 0, p = 0; f < folder.length && folder.length > 1;) {
        if (p >= path.length)
            return (path.flags & VALUE_FOUND) != 0;
        uint32_t f_end = find_byte(folder, f + 1, '/'), p_end = find_byte(path, p + 1, '/');
        value outer = slice(folder, f, f_end), inner = slice(path, p, p_end);
        if (has_byte(outer, PG_UNKNOWN_TEXT) || has_byte(inner, PG_UNKNOWN_TEXT) ||
            ((path.flags & VALUE_FOUND) && p_end == path.length))
            return true;
        if (!same_text(outer, inner) && !may_be_named(outer, inner, folder.flags) &&
            !may_be_named(inner, outer, path.flags))
            return false;
        f = f_end;
        p = p_end;
    }
    return true;
}

void pg_note_change(judge *j, change made) {
    if (!j->call->world || !runs_here(j) || j->around.unreachable || STARTS(made.path, "/dev/"))
        return;
    const change *last = j->disk.changes;
    if (last && last->removes == made.removes && last->empties == made.empties &&
        same_text(last->path, made.path) && same_text(last->moved_from, made.moved_from))
        return;
    bool has_room = j->disk.change_count++ < MAX_CHANGES;
    if (made.removes)
        has_room = j->disk.removal_count++ < MAX_REMOVALS;
    if (!has_room) {
        /* No later loss could find this file under its new name. */
        if (made.moved_from.length)
            pg_save_files(j, made.moved_from, true);
        return;
    }
    change *added = take(j, sizeof *added);
    *added = made;
    added->next = j->disk.changes;
    j->disk.changes = added;
    keep(j);
}

bool pg_may_have_changed(judge *j, value path) {
    for (const change *one = j->disk.changes; one; one = one->next)
        if (pg_may_overlap(one->path, path))
            return true;
    return j->disk.change_count > MAX_CHANGES;
}

bool pg_may_be_gone(judge *j, value path) {
    for (const change *one = j->disk.changes; one; one = one->next)
        if (one->removes && pg_may_hold(one->path, path))
            return true;
    return j->disk.removal_count > MAX_REMOVALS;
}

void pg_forget_changes(judge *j) {
    disk_view *disk = &j->disk;
    disk->changes = NULL;
    disk->change_count = disk->removal_count = 0;
    disk->git = (git_changes){0};
    disk->made = NULL;
    disk->has_links = disk->lost_folders = false;
}
