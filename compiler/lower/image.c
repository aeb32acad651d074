/* Describes the rows of tables.h field by field, and stores strings and lists once each. */
#include "compiler/lower/image.h"
#include <string.h>

#define FIELD(name, kind)                                                                          \
    { #name, offsetof(ROW, name), sizeof(((ROW *)0)->name), FIELD_##kind }
#define NUMBER(name) FIELD(name, NUMBER)
#define LAYOUT(name, ...)                                                                          \
    {                                                                                              \
#name, QUOTE(ROW), sizeof(ROW), (const field[]) {                                          \
            __VA_ARGS__, {                                                                         \
                0                                                                                  \
            }                                                                                      \
        }                                                                                          \
    }
#define PLAIN(name, type, kind)                                                                    \
    {                                                                                              \
#name, #type, sizeof(type), (const field[]) {                                              \
            {NULL, 0, sizeof(type), FIELD_##kind}, {                                               \
                0                                                                                  \
            }                                                                                      \
        }                                                                                          \
    }
#define QUOTE(type) QUOTE_EXPANDED(type)
#define QUOTE_EXPANDED(type) #type

const table_layout table_layouts[TABLE_COUNT] = {
    [TABLE_DISPLACEMENTS] = PLAIN(displacements, uint16_t, NUMBER),
    [TABLE_ROLES] = PLAIN(roles, uint8_t, ROLE),
    [TABLE_SPELLINGS] = PLAIN(spellings, pg_name, NAME),
    [TABLE_OVERRIDDEN] = PLAIN(overridden, uint32_t, RULE),
#define ROW pg_path_node
    [TABLE_PATH_NODES] =
        LAYOUT(path_nodes, NUMBER(edges), NUMBER(wild), NUMBER(deep), NUMBER(here), NUMBER(under),
               NUMBER(below), FIELD(initials, BITS), FIELD(effects, BITS),
               FIELD(under_effects, BITS), FIELD(root_effects, BITS), NUMBER(unhinted)),
#undef ROW
#define ROW pg_hint
    [TABLE_HINTS] = LAYOUT(hints, FIELD(names, BITS), FIELD(affixes, BITS)),
#undef ROW
#define ROW pg_edge
    [TABLE_EDGES] = LAYOUT(edges, FIELD(glob, NAME), NUMBER(node)),
#undef ROW
#define ROW pg_mark
    [TABLE_MARKS] = LAYOUT(marks, FIELD(rule, RULE), FIELD(effects, BITS), NUMBER(except),
                           FIELD(objects, BITS)),
#undef ROW
#define ROW pg_name_mark
    [TABLE_NAME_MARKS] = LAYOUT(name_marks, FIELD(glob, NAME), FIELD(mark.rule, RULE),
                                FIELD(mark.effects, BITS), NUMBER(mark.except)),
#undef ROW
#define ROW pg_setting
    [TABLE_SETTINGS] = LAYOUT(settings, FIELD(glob, NAME), FIELD(role, ROLE), NUMBER(end)),
#undef ROW
#define ROW pg_form
    [TABLE_FORMS] =
        LAYOUT(forms, NUMBER(roles), NUMBER(when.terms), FIELD(when.needs, BITS),
               NUMBER(role_count), NUMBER(repeated), FIELD(input, ROLE), FIELD(output, OUTPUT)),
#undef ROW
#define ROW pg_term
    [TABLE_TERMS] = LAYOUT(terms, FIELD(kind, TERM), NUMBER(number), NUMBER(negated),
                           NUMBER(or_next), FIELD(glob, NAME)),
#undef ROW
#define ROW pg_match
    [TABLE_MATCHES] =
        LAYOUT(matches, FIELD(rule, RULE), NUMBER(when.terms), FIELD(when.needs, BITS)),
#undef ROW
#define ROW pg_command
    [TABLE_COMMANDS] =
        LAYOUT(commands, NUMBER(parent), NUMBER(forms), NUMBER(matches), NUMBER(long_options),
               NUMBER(settings), FIELD(flags, BITS), FIELD(styles, BITS), FIELD(language, LANGUAGE),
               FIELD(builtin, BUILTIN)),
#undef ROW
#define ROW pg_key
    [TABLE_KEYS] = LAYOUT(keys, FIELD(name, NAME), FIELD(scope, SCOPE), NUMBER(target)),
#undef ROW
#define ROW pg_rule
    [TABLE_RULES] =
        LAYOUT(rules, NUMBER(id), NUMBER(reason), NUMBER(instead), NUMBER(file), NUMBER(line),
               NUMBER(overrides), FIELD(decision, DECISION), NUMBER(is_overridden)),
#undef ROW
};

/* Scopes in `stored`, after those of the tables. */
enum { STORED_NAME = TABLE_COUNT, STORED_PROSE };

static const union { pg_path_node largest; } zero_row;

uint64_t field_value(const void *row, const field *part) {
    union {
        uint8_t one;
        uint16_t two;
        uint32_t four;
        uint64_t eight;
    } value = {.eight = 0};
    memcpy(&value, (const char *)row + part->offset, part->size);
    return part->size == 1   ? value.one
           : part->size == 2 ? value.two
           : part->size == 4 ? value.four
                             : value.eight;
}

uint32_t add_row(image *out, table_id id, const void *row, const char *note) {
    table *rows = &out->tables[id];
    append_bytes(&rows->rows, row, table_layouts[id].row_size);
    PUSH(rows->notes, note);
    return (uint32_t)rows->notes.count - 1;
}

/* The place that an equal has, or else `place`, which is remembered. */
static uint32_t first_place(image *out, size_t scope, const char *key, size_t place) {
    uint32_t *stored = map_get(&out->stored, scope, key);
    if (!stored) {
        stored = allocate(1, sizeof *stored);
        *stored = (uint32_t)place;
        map_put(&out->stored, scope, key, stored);
    }
    return *stored;
}

/* Names need no terminator, but the empty one takes a byte so that the next has its own place. */
pg_name store_name(image *out, const char *text) {
    uint32_t offset = first_place(out, STORED_NAME, text, out->names.length);
    if (offset == out->names.length) {
        PUSH(out->names.items, *text ? text : " ");
        out->names.length += *text ? strlen(text) : 1;
    }
    return PG_NAME(offset, (uint32_t)strlen(text));
}

uint32_t store_prose(image *out, const char *text) {
    uint32_t offset = first_place(out, STORED_PROSE, text, out->prose.length);
    if (offset == out->prose.length) {
        PUSH(out->prose.items, text);
        out->prose.length += strlen(text) + 1;
    }
    return offset;
}

uint32_t store_list(image *out, table_id id, const void *rows, size_t count) {
    if (count == 0)
        return 0;
    const table_layout *layout = &table_layouts[id];
    /* By fields and not by bytes, as a row's padding may hold anything. */
    buffer key = {0};
    for (size_t i = 0; i < count; i++)
        for (const field *part = layout->fields; part->size; part++)
            append_format(
                &key, "%llx ",
                (unsigned long long)field_value((const char *)rows + i * layout->row_size, part));
    size_t end = out->tables[id].notes.count;
    uint32_t first = first_place(out, id, key.bytes, end);
    if (first != end)
        return first;
    for (size_t i = 0; i < count; i++)
        add_row(out, id, (const char *)rows + i * layout->row_size, NULL);
    /* Roles are counted, and forms end with the one that has no condition. */
    if (id != TABLE_ROLES && id != TABLE_FORMS)
        add_row(out, id, &zero_row, NULL);
    return first;
}

void add_key(image *out, pg_key_kind kind, uint32_t owner, const char *name, uint32_t target,
             const char *note) {
    pg_key key = {store_name(out, name), PG_SCOPE(kind, owner), target};
    PUSH(out->keys, (pending_key){key, name, note});
}

image *new_image(const policy *model) {
    static const table_id lists[] = {
        TABLE_EDGES, TABLE_MARKS, TABLE_NAME_MARKS, TABLE_SETTINGS,  TABLE_ROLES,
        TABLE_FORMS, TABLE_TERMS, TABLE_MATCHES,    TABLE_SPELLINGS, TABLE_OVERRIDDEN};
    image *out = allocate(1, sizeof *out);
    out->model = model;
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        add_row(out, lists[i], &zero_row, NULL);
    /* No name may have offset 0. */
    PUSH(out->names.items, " ");
    out->names.length = 1;
    store_prose(out, "");
    return out;
}
