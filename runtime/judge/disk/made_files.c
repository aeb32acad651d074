/* Remembers what the call itself writes, so that `curl -o x URL && sh x` is read as one deed.
 * Nothing is ever forgotten: a later write adds to what the file may hold. */
#include "judge/disk/disk.h"
#include "judge/secrets/secrets.h"
#include "judge/shell/walk.h"

made_file *pg_note_file(judge *j, value path) {
    made_file *file = find_made(j, path);
    if (file)
        return file;
    file = take(j, sizeof *file);
    *file = (made_file){.text = {.value = EMPTY_VALUE}};
    binding *entry = pg_new_binding(j, path, 1);
    entry->each[0] = (possibility){.file = file, .kind = HOLDS_FILE};
    j->disk.made = pg_trie_put(j, j->disk.made, entry);
    return file;
}

void pg_note_folder(judge *j, value path) {
    for (unsigned i = 0; i < PG_MAX_NESTING && path.length > 1 && !is_within(j->disk.start, path);
         i++) {
        made_file *file = pg_note_file(j, path);
        if (file->is_folder)
            return;
        file->is_folder = true;
        path = pg_dirname(path);
    }
}

void pg_note_deletion(judge *j, value path) {
    bool vague = path.flags & (VALUE_PATTERN | VALUE_UNKNOWN);
    const made_file *file = find_made(j, path);
    if (vague && !file)
        j->disk.lost_folders |= !find_made(j, pg_dirname(path));
    else
        j->disk.lost_folders |= file && file->is_folder;
}

void pg_note_text(judge *j, value path, value text) {
    const made_file *known = find_made(j, path);
    if (known && known->reader) {
        pg_walk_reader(j, known->reader, text);
        return;
    }
    if ((text.flags & TAINT_SECRET_FILE) && !IS(path, "/dev/null") && !pg_stays_secret(j, path))
        pg_hit_exposure(j, text);
    /* What some program generates is no better known than any file on the disk. */
    bool plain_unknown = is_unknown_byte(byte_at(text, 0)) && !(text.flags & TAINTS);
    if (path.length == 0 || text.length == 0 || plain_unknown || IS(path, "/dev/null"))
        return;
    text.flags &= ~(VALUE_FILE | VALUE_TERMINAL);
    pg_append(j, &pg_note_file(j, path)->text, text);
    keep(j);
}

void pg_note_descriptor(judge *j, value path, value text) {
    if (text.length == 0 || (text.flags & (VALUE_FILE | VALUE_TERMINAL)))
        return;
    pg_append(j, &pg_note_file(j, path)->text, text);
    keep(j);
}

bool pg_is_standard_input(value path) {
    return IS(path, "/dev/stdin") || IS(path, "/dev/fd/0") || IS(path, "/proc/self/fd/0");
}

value pg_read_file(judge *j, value path, unsigned actions, unsigned how) {
    if (byte_at(path, 0) == '/' && pg_is_standard_input(path))
        return j->around.io.input;
    if (IS(path, "/dev/null"))
        return EMPTY_VALUE;
    if (STARTS(path, "/proc/") && pg_glob(LITERAL("/proc/*/fd/*"), path, false))
        path = pg_path_below(j, LITERAL("/dev/fd"), pg_basename(path));
    const made_file *file = find_made(j, pg_judge_use(j, path, actions, how | PATH_FOLLOW));
    if (file && file->text.value.length) {
        spend(j, file->text.value.length / BYTES_PER_STEP);
        return with_flags(file->text.value, VALUE_UNCERTAIN);
    }
    return with_flags(UNKNOWN_VALUE, VALUE_FILE);
}

value pg_path_on_disk(judge *j, value word, value text) {
    if (!(text.flags & VALUE_FILE) || !j->call->world || !runs_here(j) || word.length == 0 ||
        word.length > PG_MAX_PATH)
        return EMPTY_VALUE;
    return pg_resolve(j, word, true).path;
}
