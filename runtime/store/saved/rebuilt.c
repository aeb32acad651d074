/* See rebuilt.h. */
#include "store/saved/rebuilt.h"

#include <sys/stat.h>

#include "core/writer.h"
#include "tables/lists.h"

/* A last star stands for any ending. */
static bool is_named(pg_text name, pg_text pattern) {
    if (text_ends(pattern, text_of("*")) && name.length >= --pattern.length)
        name.length = pattern.length;
    return text_equals(name, pattern);
}

static bool holds(pg_text folder, pg_text marker) {
    char bytes[PG_MAX_PATH];
    writer path = WRITER(NO_DESCRIPTOR, bytes);
    struct stat status;
    put_text(&path, folder);
    put(&path, "/");
    put_text(&path, marker);
    put_text(&path, (pg_text){"", 1});
    return !path.failed && lstat(bytes, &status) == 0;
}

bool is_rebuilt(const pg_policy *policy, pg_text folder) {
    pg_text name = text_from(folder, text_name_offset(folder));
    for (const pg_name *entry = pg_list(policy, LIST_REBUILT_FOLDERS); *entry; entry++)
        if (is_named(name, pg_name_text(policy, *entry)))
            return true;
    for (const pg_name *entry = pg_list(policy, LIST_REBUILT_MARKERS); *entry; entry++) {
        pg_text marker = pg_name_text(policy, *entry);
        size_t split = text_name_offset(marker);
        if ((!split || is_named(name, text_slice(marker, 0, split - 1))) &&
            holds(folder, text_from(marker, split)))
            return true;
    }
    return false;
}
