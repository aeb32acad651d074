/* See installed.h. */
#include "store/installed.h"

#include "core/sha256.h"
#include "core/writer.h"
#include "core/xdg.h"

enum { NAME_DIGITS = 16 };

/* The parts end with NULL. */
static bool find_below_installations(const char *const *parts, char path[PG_MAX_PATH]) {
    if (!pg_xdg_folder(PG_XDG_DATA, path))
        return false;
    writer out = {NO_DESCRIPTOR, path, PG_MAX_PATH - 1, strlen(path), false};
    for (put(&out, "/" INSTALLATIONS); *parts; parts++)
        put(&out, *parts);
    path[out.length] = '\0';
    return !out.failed;
}

bool find_installed(pg_text project, const char *name, char path[PG_MAX_PATH]) {
    if (!project.length)
        return find_below_installations((const char *const[]){"user/", name, NULL}, path);
    pg_digest digest = pg_sha256(&project, 1);
    digest.hex[NAME_DIGITS] = '\0';
    return find_below_installations((const char *const[]){"project-", digest.hex, "/", name, NULL},
                                    path);
}

bool find_among_installed(const char *name, char path[PG_MAX_PATH]) {
    return find_below_installations((const char *const[]){name, NULL}, path);
}

bool find_project_tables(pg_text project, const char *kind, char path[PG_MAX_PATH]) {
    if (!project.length)
        return find_among_installed("tables", path);
    pg_digest digest = pg_sha256(&project, 1);
    return find_below_installations((const char *const[]){"tables/", digest.hex, kind, NULL}, path);
}
