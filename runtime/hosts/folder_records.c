/* See folder_records.h. */
#include "hosts/folder_records.h"

typedef struct {
    const char *type;
    const char *keys[5]; /* lead to the list; they end with NULL */
    bool replaces;
} record_shape;

/* Claude Code's, then Codex's. Only the first of Codex's is written with its sandbox off. */
static const record_shape shapes[] = {
    {"attachment", {"attachment", "snapshot", "additionalWorkingDirectories"}, true},
    {"session_meta", {"payload", "runtime_workspace_roots"}, false},
    {"turn_context", {"payload", "permission_profile", "file_system", "entries"}, false},
    {"turn_context", {"payload", "sandbox_policy", "writable_roots"}, false}};

bool may_be_folder_record(pg_text line) {
    static const pg_text marks[] = {TEXT("\"additionalWorkingDirectories\""),
                                    TEXT("\"session_meta\""), TEXT("\"turn_context\"")};
    for (size_t i = 0; i < COUNT_OF(marks); i++)
        if (text_search(line, marks[i]) < line.length)
            return true;
    return false;
}

/* An item is a path, or an entry of Codex's permissions. */
static const pg_json_value *folder_of(const pg_json *entry, const pg_json_value *item) {
    if (pg_json_equals(entry, pg_json_get(entry, item, "access"), "write"))
        item = pg_json_get(entry, pg_json_get(entry, item, "path"), "path");
    return pg_json_is_text(entry, item) ? item : NULL;
}

bool read_folder_record(const pg_json *entry, folder_record *record) {
    for (const record_shape *shape = shapes; shape < shapes + COUNT_OF(shapes); shape++) {
        const pg_json_value *list = entry->root;
        if (!pg_json_equals(entry, pg_json_get(entry, list, "type"), shape->type))
            continue;
        for (const char *const *key = shape->keys; *key; key++)
            list = pg_json_get(entry, list, *key);
        if (pg_json_type_of(entry, list) != PG_JSON_ARRAY)
            continue;
        *record = (folder_record){.replaces = shape->replaces};
        for (const pg_json_value *item = pg_json_first(list);
             item && record->count < MAX_GIVEN_FOLDERS; item = pg_json_next(list, item))
            if (folder_of(entry, item))
                record->folders[record->count++] = folder_of(entry, item);
        return true;
    }
    return false;
}
