/* See promotion.h. */
#include "launcher/promotion.h"
#include "base/files.h"
#include "launcher/places.h"
#include "launcher/store.h"
#include "launcher/unmanaged.h"
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *record_path(void) {
    return join_path(data_folder(), "promotion.json");
}

json_t *read_record(void) {
    json_t *record = json_load_file(record_path(), 0, NULL);
    if (json_integer_value(field(record, "version")) > 1)
        refuse("%s was written by a later policy-launch; use that one", record_path());
    /* The first release knew one agent. */
    if (text_field(record, "store") && !field(record, "agents"))
        json_object_set_new(record, "agents",
                            json_pack("{s{sO}}", DEFAULT_AGENT, "store", field(record, "store")));
    EACH (key, WORDS("node.path", "nono.path", "nono.version", "nono.proxy_mediation"))
        if (!text_field(record, key))
            return NULL;
    return record;
}

void write_record(const json_t *record) {
    const char *text = format("%s\n", json_dumps(record, JSON_INDENT(2)));
    require(write_file(record_path(), text, strlen(text), PRIVATE_FILE_MODE));
}

void remove_record(void) {
    require(unlink(record_path()) == 0 || errno == ENOENT || cannot("remove", record_path()));
}

void lock_promotion(void) {
    require(make_folders(data_folder(), PRIVATE_FOLDER_MODE));
    require(lock_path(data_folder(), LOCK_EX) >= 0 || cannot("lock", data_folder()));
    EACH (name, folder_names(data_folder()).items)
        if (ends_with(name, DRAFT_SUFFIX))
            unlink(join_path(data_folder(), name));
}

static const char *stamp_of(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0)
        return NULL;
    return format("%lld bytes, modified %lld.%09ld", (long long)status.st_size,
                  (long long)status.st_mtim.tv_sec, status.st_mtim.tv_nsec);
}

json_t *program_record(const char *path) {
    json_t *program = json_pack("{ssss}", "path", path, "stamp", stamp_of(path));
    if (!program)
        refuse("cannot record %s: it is missing, or its path is not UTF-8", path);
    return program;
}

const char *promote_command(const agent *chosen) {
    return equal(chosen->name, DEFAULT_AGENT)
               ? "policy-launch promote"
               : format("policy-launch promote --agent %s", chosen->name);
}

static void add_install_blockers(const agent *chosen, const json_t *record, json_t *blockers) {
    const char *cure = format("run `%s`", promote_command(chosen)), *fault;
    const json_t *installed = json_object_get(field(record, "agents"), chosen->name);
    if (!installed)
        add_blocker(blockers, "no-managed-install",
                    format("%s is not installed yet; %s", chosen->title, cure));
    else if (!equal(text_field(installed, "store"), store_name(chosen)))
        add_blocker(blockers, "no-managed-install",
                    format("the store was made for another lock or launcher; %s", cure));
    else if ((fault = store_fault(chosen, text_field(installed, "seal"))))
        add_blocker(blockers, "store-damaged", format("in the store, %s; %s", fault, cure));
    EACH (name, WORDS("node", "nono")) {
        const json_t *program = field(record, name);
        const char *path = text_field(program, "path");
        if (path && !equal(stamp_of(path), text_field(program, "stamp")))
            add_blocker(blockers, format("%s-changed", name),
                        format("%s is gone or has changed since it was recorded; %s", path, cure));
    }
}

json_t *find_blockers(const agent *chosen, const json_t *record) {
    json_t *blockers = json_array();
    add_install_blockers(chosen, record, blockers);
    add_source_blockers(chosen, record, blockers);
    return blockers;
}

json_t *require_active(const agent *chosen) {
    hold_store(chosen);
    json_t *record = read_record(), *blockers = find_blockers(chosen, record), *blocker;
    size_t i;
    json_array_foreach (blockers, i, blocker)
        say("%s: %s", text_field(blocker, "id"), text_field(blocker, "detail"));
    require(json_array_size(blockers) == 0);
    return record;
}
