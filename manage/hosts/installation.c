/* Puts a built guard in its place; see installation.h. */
#include "manage/hosts/installation.h"
#include "base/digest.h"
#include "base/files.h"
#include "compiler/read/read.h"
#include "manage/build.h"
#include "manage/hosts/agents.h"
#include "manage/hosts/settings.h"
#include <string.h>
#include <sys/stat.h>

#define RECORD "installed.json"

enum { RECORD_VERSION = 1, PROGRAM_MODE = 0755, FILE_MODE = 0644, PERMISSIONS = 0777 };

char *installed_guard(const char *project) {
    const char *name = project ? format("project-%.16s", text_digest(project)) : "user";
    return join_path(xdg_folder(PG_XDG_DATA), format(INSTALLATIONS "%s/policy-guard", name));
}

char *beside_guard(const char *guard, const char *name) {
    return join_path(parent_folder(guard), name);
}

bool recorded_policy(const char *guard, const char **policy) {
    json_t *record = json_load_file(beside_guard(guard, RECORD), 0, NULL);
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

bool install_guard(const char *guard, const char *policy, bool *changed) {
    json_t *fields = json_pack("{s:i,s:s?}", "version", RECORD_VERSION, "policy", policy);
    if (!fields)
        return complain("the policy's path is not UTF-8");
    buffer record = {0};
    append_format(&record, "%s\n", dump_json(fields, JSON_INDENT(2)));
    const char *work = make_work_folder(NULL);
    if (!work)
        return false;
    buffer program = {0};
    bool built = build_programs(policy, work, BUILD_GUARD) &&
                 read_file(join_path(work, "policy-guard"), &program);
    remove_work_folder(work);
    return built && make_folders(parent_folder(guard), PROGRAM_MODE) &&
           update_file(guard, program, PROGRAM_MODE, changed) && update_adapters(guard, changed) &&
           update_file(beside_guard(guard, RECORD), record, FILE_MODE, changed);
}
