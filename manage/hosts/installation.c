/* Puts a built guard in its place; see installation.h. */
#include "manage/hosts/installation.h"
#include "base/files.h"
#include "compiler/read/read.h"
#include "core/text.h"
#include "manage/build.h"
#include "manage/hosts/agents.h"
#include "manage/hosts/settings.h"
#include "store/lent_tables.h"
#include <string.h>
#include <sys/stat.h>

enum { RECORD_VERSION = 1, PROGRAM_MODE = 0755, FILE_MODE = 0644, PERMISSIONS = 0777 };

char *installed_guard(const char *project) {
    char path[PG_MAX_PATH];
    if (!find_installed(text_of(project), INSTALLED_GUARD, path))
        refuse("neither XDG_DATA_HOME nor HOME is set to an absolute path");
    return format("%s", path);
}

static const char *tables_path(const char *project, const char *kind) {
    char path[PG_MAX_PATH];
    if (!find_project_tables(text_of(project), kind, path))
        refuse("neither XDG_DATA_HOME nor HOME is set to an absolute path");
    return format("%s", path);
}

const char *deciding_guard(const char *folder) {
    for (; starts_with(folder, "/") && folder[1]; folder = parent_folder(folder))
        if (path_exists(tables_path(folder, TABLES_OF_GUARD)))
            return installed_guard(folder);
    const char *users = installed_guard(NULL);
    if (path_exists(SYSTEM_TABLES) && !path_exists(beside_guard(users, INSTALLED_TABLES)))
        return SYSTEM_GUARD;
    return path_exists(users) ? users : NULL;
}

char *beside_guard(const char *guard, const char *name) {
    return join_path(parent_folder(guard), name);
}

bool recorded_policy(const char *guard, const char **policy) {
    json_t *record = json_load_file(beside_guard(guard, INSTALLED_RECORD), 0, NULL);
    bool usable = json_integer_value(json_object_get(record, "version")) == RECORD_VERSION;
    const char *path = json_string_value(json_object_get(record, "policy"));
    *policy = usable && path ? format("%s", path) : NULL;
    json_decref(record);
    return usable;
}

static bool update_file(const char *path, buffer wanted, mode_t mode, bool *changed) {
    struct stat status;
    if (stat(path, &status) == 0 && (status.st_mode & PERMISSIONS) == mode &&
        file_holds(path, wanted.bytes, wanted.length))
        return true;
    *changed = true;
    return write_file(path, wanted.bytes, wanted.length, mode);
}

static bool update_adapters(const char *guard, bool *changed) {
    strings adapters = {0};
    bool done = list_folder(installed_path(SHIPPED_ADAPTERS), ".mjs", &adapters);
    for (size_t i = 0; done && i < adapters.count; i++) {
        buffer text = {0};
        done = read_file(adapters.items[i], &text) &&
               update_file(beside_guard(guard, base_name(adapters.items[i])), text, FILE_MODE,
                           changed);
    }
    return done;
}

static bool update_tables(const char *path, buffer image, bool *changed) {
    return make_folders(parent_folder(path), PROGRAM_MODE) &&
           update_file(path, image, FILE_MODE, changed);
}

/* A project's guard lends the user's its tables; the user's keeps those of its "projects". */
static bool update_project_tables(const char *project, const tables_list *tables, bool *changed) {
    if (project)
        return update_tables(tables_path(project, TABLES_OF_GUARD), tables->items[0].image,
                             changed);
    strings kept = {0}, present = {0};
    for (size_t i = 1; i < tables->count; i++) {
        push_string(&kept, tables_path(tables->items[i].project, TABLES_OF_SECTION));
        if (!update_tables(kept.items[i - 1], tables->items[i].image, changed))
            return false;
    }
    bool done = list_folder(tables_path(NULL, ""), TABLES_OF_SECTION, &present);
    for (size_t i = 0; done && i < present.count; i++)
        done = is_among(present.items[i], kept.items) || remove_tree(present.items[i]);
    return done;
}

static const char *lent_path(const char *guard, const char *project) {
    return project ? tables_path(project, TABLES_OF_GUARD) : beside_guard(guard, INSTALLED_TABLES);
}

bool withdraw_tables(const char *guard, const char *project) {
    return remove_tree(lent_path(guard, project));
}

const pg_policy *lent_policy(const char *guard, const char *project) {
    lent_tables *tables = allocate(1, sizeof *tables);
    return map_tables(tables, lent_path(guard, project)) == MAPPED_TABLES ? &tables->policy : NULL;
}

bool install_guard(const char *guard, const char *project, const char *policy, bool *changed) {
    const char *digest = policy_digest(policy);
    if (!digest)
        return false;
    json_t *fields =
        json_pack("{s:i,s:s?,s:s}", "version", RECORD_VERSION, "policy", policy, "digest", digest);
    if (!fields)
        return complain("the policy's path is not UTF-8");
    buffer record = {0};
    append_format(&record, "%s\n", dump_json(fields, JSON_INDENT(2)));
    buffer program = {0};
    tables_list tables = {0};
    bool built = build_installation(policy, &program, &tables);
    bool is_machines = equal(guard, SYSTEM_GUARD);
    if (built && (project || is_machines) && tables.count > 1)
        say("only a user's guard heeds \"projects\"");
    return built && (is_machines || update_project_tables(project, &tables, changed)) &&
           (project ||
            update_tables(beside_guard(guard, INSTALLED_TABLES), tables.items[0].image, changed)) &&
           make_folders(parent_folder(guard), PROGRAM_MODE) &&
           update_file(guard, program, PROGRAM_MODE, changed) && update_adapters(guard, changed) &&
           update_file(beside_guard(guard, INSTALLED_RECORD), record, FILE_MODE, changed);
}
