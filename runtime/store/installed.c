/* See installed.h. */
#include "store/installed.h"

#include "core/sha256.h"
#include "core/writer.h"
#include "core/xdg.h"

enum { NAME_DIGITS = 16 };

bool find_installed(pg_text project, const char *name, char path[PG_MAX_PATH]) {
    if (!pg_xdg_folder(PG_XDG_DATA, path))
        return false;
    writer out = {NO_DESCRIPTOR, path, PG_MAX_PATH - 1, strlen(path), false};
    put(&out, project.length ? "/" INSTALLATIONS "project-" : "/" INSTALLATIONS "user");
    if (project.length)
        put_text(&out, (pg_text){pg_sha256(&project, 1).hex, NAME_DIGITS});
    put(&out, "/");
    put(&out, name);
    path[out.length] = '\0';
    return !out.failed;
}

bool find_project_tables(pg_text project, const char *kind, char path[PG_MAX_PATH]) {
    if (!pg_xdg_folder(PG_XDG_DATA, path))
        return false;
    writer out = {NO_DESCRIPTOR, path, PG_MAX_PATH - 1, strlen(path), false};
    put(&out, "/" INSTALLATIONS "tables");
    if (project.length) {
        put(&out, "/");
        put(&out, pg_sha256(&project, 1).hex);
    }
    put(&out, kind);
    path[out.length] = '\0';
    return !out.failed;
}
