/* See path.h. */
#include "core/path.h"
#include "core/text.h"

static pg_text without_last_slashes(pg_text path) {
    while (path.length && path.bytes[path.length - 1] == '/')
        path.length--;
    return path;
}

pg_text pg_path_join(arena *memory, pg_text folder, pg_text name) {
    size_t length = folder.length + 1 + name.length;
    char *path = arena_take(memory, length + 1);
    if (!path)
        return (pg_text){NULL, 0};
    if (folder.length)
        memcpy(path, folder.bytes, folder.length);
    path[folder.length] = '/';
    if (name.length)
        memcpy(path + folder.length + 1, name.bytes, name.length);
    path[length] = '\0';
    return (pg_text){path, length};
}

bool pg_path_is_inside(pg_text path, pg_text folder) {
    if (path.length == 0 || folder.length == 0)
        return false;
    folder = without_last_slashes(folder);
    return path.length >= folder.length &&
           (path.length == folder.length || path.bytes[folder.length] == '/') &&
           memcmp(path.bytes, folder.bytes, folder.length) == 0;
}

pg_text pg_find_repository(pg_text start, pg_text bound, pg_path_test *exists, void *context) {
    static const char name[] = "/.git";
    char path[PG_MAX_PATH];
    pg_text folder = without_last_slashes(start);
    while (folder.length && !pg_path_is_inside(bound, folder)) {
        /* No longer path can exist. */
        if (folder.length + sizeof name <= sizeof path) {
            memcpy(path, folder.bytes, folder.length);
            memcpy(path + folder.length, name, sizeof name);
            if (exists(context, path))
                return folder;
        }
        folder = without_last_slashes(text_slice(folder, 0, text_name_offset(folder)));
    }
    return text_of("");
}
