/* See ask_git.h. */
#include "store/saved/ask_git.h"

#include <stdlib.h>
#include <unistd.h>

#include "core/path.h"

pg_text git_answer(const saved_store *store, pg_text folder, const char *const *arguments) {
    size_t room = 0;
    git_run run = {.folder = folder, .arguments = arguments};
    run.output = arena_lend(store->memory, &room);
    /* The other half is for what is made of the answer. */
    run.capacity = arena_room(store->memory) / 2;
    if (!run.capacity || store->world->git(&run) != 0)
        return (pg_text){NULL, 0};
    char *answer = arena_take(store->memory, run.length + 1);
    answer[run.length] = '\0';
    return (pg_text){answer, run.length};
}

pg_text take_until(pg_text *rest, char end) {
    const char *found = rest->length ? memchr(rest->bytes, end, rest->length) : NULL;
    pg_text taken = text_slice(*rest, 0, found ? (size_t)(found - rest->bytes) : rest->length);
    *rest = text_from(*rest, taken.length + (found != NULL));
    return taken;
}

/* OBJECT blob SIZE\nCONTENTS\n, or OBJECT missing\n */
bool take_blob(file_part *blobs, file_part *blob) {
    char bytes[128] = {0};
    read_at(blobs->file, bytes, sizeof bytes - 1, blobs->offset);
    pg_text rest = text_of(bytes), line = take_until(&rest, '\n');
    blobs->offset += line.length + 1;
    take_until(&line, ' ');
    if (!text_equals(take_until(&line, ' '), text_of("blob")))
        return false;
    *blob = (file_part){blobs->file, blobs->offset, strtoull(line.bytes, NULL, 10)};
    blobs->offset += blob->size + 1;
    return true;
}

static bool is_present(void *context, const char *path) {
    (void)context;
    return access(path, F_OK) == 0;
}

pg_text repository_around(pg_text start) {
    return pg_find_repository(start, text_of(""), is_present, NULL);
}

const char *pathspec_of(pg_text path, pg_text repository, char spec[PG_MAX_PATH]) {
    if (path.length <= repository.length || path.length >= PG_MAX_PATH ||
        !pg_path_is_inside(path, repository))
        return ".";
    path = text_from(path, repository.length + 1);
    memcpy(spec, path.bytes, path.length);
    spec[path.length] = '\0';
    return spec;
}
