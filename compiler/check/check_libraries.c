/* Checks the script libraries: which objects exist, and which members each has. Objects of one
 * name are one object. The policy's own files are read first, and a shipped one yields the
 * members that they took. */
#include "compiler/check/check.h"
#include "compiler/globs.h"
#include "compiler/words.h"
#include <string.h>

typedef struct {
    pg_script_type type;
    const char *name;
    const node *place; /* where it is first described; NULL if the readers know it */
    bool is_reached;   /* by some member, or is shipped */
} library_object;

typedef struct {
    policy *model;
    const policy_file *file;
    VECTOR(library_object *) objects;
    map object_names;
    map own_members, shipped_members; /* to their keys, scoped by the owner's type */
} library_reader;

static library_object *add_object(library_reader *reader, const char *name, pg_script_type type,
                                  const node *place) {
    library_object *added = allocate(1, sizeof *added);
    *added = (library_object){type, name, place, .is_reached = !place};
    map_put(&reader->object_names, 0, name, added);
    PUSH(reader->objects, added);
    return added;
}

/* All are named before any member is read, so a member may refer to an object in any file. */
static void name_objects(library_reader *reader, const policy_files *files) {
#define KNOWN_OBJECT(constant, spelling) add_object(reader, spelling, constant, NULL);
    PG_SCRIPT_TYPES(KNOWN_OBJECT)
    pg_script_type next = TYPE_FIRST_MODULE;
    for (size_t i = 0; i < files->count; i++) {
        const node *objects = required_member(files->items[i].root, "objects", NODE_OBJECT);
        FOR_EACH (value, objects) {
            library_object *named = map_get(&reader->object_names, 0, value->key->text);
            if (!named)
                named = add_object(reader, value->key->text, next++, value->key);
            named->is_reached |= files->items[i].shipped;
        }
    }
}

static const char *nearest_object(const library_reader *reader, const char *name) {
    strings names = {0};
    for (size_t i = 0; i < reader->objects.count; i++)
        if (strcmp(reader->objects.items[i]->name, name) != 0)
            PUSH(names, reader->objects.items[i]->name);
    PUSH(names, NULL);
    const char *advice = did_you_mean(name, names.items);
    release((void *)names.items);
    return advice;
}

static bool check_reference(library_reader *reader, const node *name, pg_meaning *meaning) {
    if (!expect(name, NODE_STRING))
        return false;
    library_object *target = map_get(&reader->object_names, 0, name->text);
    if (!target)
        return error_at(name, "unknown object \"%s\"%s", name->text,
                        nearest_object(reader, name->text));
    if (target->type == TYPE_FUNCTION || target->type == TYPE_SIGILS || target->type == TYPE_OTHER)
        return error_at(name, "no name can stand for \"%s\"; describe an object of your own",
                        name->text);
    target->is_reached = true;
    *meaning = (pg_meaning){IS_OBJECT, target->type};
    return true;
}

static bool check_member_meaning(library_reader *reader, const node *value, library_member *row) {
    const node *reference = value->count == 1 ? member(value, "object") : NULL;
    if (reference ? !check_reference(reader, reference, &row->meaning) : !check_meaning(value, row))
        return false;
    /* The list ends with ROLE_FLAG. */
    bool is_one_role = row->meaning.action == DO_USE && row->roles.count == 2;
    if (row->owner == TYPE_OTHER && !is_one_role)
        return error_at(value, "under \"other\" only a call's first argument is read; give its "
                               "role, as \"delete\" or \"shell\"");
    return true;
}

static void add_member(library_reader *reader, library_member row, const node *key) {
    const node *own = map_get(&reader->own_members, row.owner, row.name);
    if (reader->file->shipped && own) {
        check_redefinition(reader->model, &reader->model->sources.libraries, own);
        return;
    }
    map *taken = reader->file->shipped ? &reader->shipped_members : &reader->own_members;
    const node *earlier = map_get(taken, row.owner, row.name);
    if (earlier) {
        error_at(key, "repeated member \"%s\"; it is also at %s:%u", row.name,
                 earlier->source->path, earlier->line);
        return;
    }
    map_put(taken, row.owner, row.name, (void *)key);
    row.note = format("%s:%u", reader->file->label, key->line);
    PUSH(reader->model->members, row);
}

/* A name that no script could spell would fail open. */
static bool check_member_name(const node *key, pg_script_type owner, const char *name) {
    if (owner == TYPE_OTHER && name[strspn(name, PG_OTHER_NAME_BYTES)])
        return error_at(key, "a name under \"other\" has only letters, digits and \"_.:\"");
    size_t length = strcspn(name, "./:()*");
    if (owner != TYPE_OTHER && name[length])
        return error_at(key,
                        "a member is one plain name; write \"%.*s\", and describe what it holds "
                        "as an object",
                        (int)length, name);
    return check_name(key, name);
}

static void check_members(library_reader *reader, pg_script_type owner, const node *members) {
    FOR_EACH (value, members) {
        library_member row = {.owner = owner};
        bool has_meaning = check_member_meaning(reader, value, &row);
        strings names = split_words(value->key->text);
        if (names.count == 0)
            error_at(value->key, "a member needs a name");
        for (size_t i = 0; i < names.count; i++) {
            row.name = names.items[i];
            if (check_member_name(value->key, owner, row.name) && has_meaning)
                add_member(reader, row, value->key);
        }
    }
}

/* "call", "index" or "element". */
static void check_operation(library_reader *reader, const library_object *owner, const node *value,
                            const char *name) {
    library_member row = {.owner = owner->type, .name = name};
    if (value && owner->type < TYPE_FIRST_MODULE)
        error_at(value->key, "\"%s\" is built in, and takes only \"members\"", owner->name);
    else if (value && check_member_meaning(reader, value, &row))
        add_member(reader, row, value->key);
}

static void check_object(library_reader *reader, const node *value) {
    const library_object *owner = map_get(&reader->object_names, 0, value->key->text);
    check_keys(value, WORDS("description", "members", "call", "index", "element"));
    optional_member(value, "description", NODE_STRING);
    check_members(reader, owner->type, optional_member(value, "members", NODE_OBJECT));
    check_operation(reader, owner, member(value, "call"), PG_MEMBER_CALL);
    check_operation(reader, owner, member(value, "index"), PG_MEMBER_INDEX);
    check_operation(reader, owner, member(value, "element"), PG_MEMBER_ELEMENT);
}

static void report_unreached(const library_reader *reader, const library_object *object) {
    const char *advice = nearest_object(reader, object->name);
    if (!*advice)
        advice = format("; give its language, as \"python\", the member \"%s\": "
                        "{\"object\": \"%s\"}",
                        object->name, object->name);
    error_at(object->place, "no member leads to the object \"%s\"%s", object->name, advice);
}

void check_libraries(policy *model) {
    const policy_files *files = &model->sources.libraries;
    library_reader reader = {.model = model};
    size_t errors = model->sources.main.root->source->diagnostics->errors;
    name_objects(&reader, files);
    bool is_whole = true;
    for (size_t i = 0; i < files->count; i++) {
        reader.file = &files->items[i];
        const node *root = reader.file->root, *objects = member(root, "objects");
        is_whole &= root != NULL;
        check_keys(root, WORDS("$schema", "version", "description", "objects"));
        check_version(root);
        optional_member(root, "description", NODE_STRING);
        if (!objects || objects->kind != NODE_OBJECT)
            continue;
        FOR_EACH (value, objects) {
            check_object(&reader, value);
        }
    }
    /* A member that could not be read may be the one that leads there. */
    is_whole &= errors == model->sources.main.root->source->diagnostics->errors;
    for (size_t i = 0; is_whole && i < reader.objects.count; i++)
        if (!reader.objects.items[i]->is_reached)
            report_unreached(&reader, reader.objects.items[i]);
}
