/* Describes the rows of tables.h field by field, and stores strings and lists once each. */
#include "compiler/lower/image.h"
#include <string.h>

#define FIELD(name, kind)                                                                          \
    { #name, offsetof(ROW, name), sizeof(((ROW *)0)->name), FIELD_##kind }
#define NUMBER(name) FIELD(name, NUMBER)
#define FIELDS(table, ...) static const field table##_fields[] = {__VA_ARGS__, {0}}
#define PLAIN(table, kind) FIELDS(table, {NULL, 0, sizeof *((pg_policy *)0)->table, FIELD_##kind})

PLAIN(names, TEXT);
PLAIN(displacements, NUMBER);
PLAIN(findings, NUMBER);
PLAIN(roles, ROLE);
PLAIN(spellings, NAME);
PLAIN(lists, NUMBER);
PLAIN(overridden, RULE);
PLAIN(prose, TEXT);
#define ROW pg_path_node
FIELDS(path_nodes, NUMBER(edges), NUMBER(wild), NUMBER(deep), NUMBER(here), NUMBER(under),
       NUMBER(below), FIELD(prefixes, BITS), FIELD(suffixes, BITS), FIELD(openers, BITS),
       FIELD(closers, BITS), FIELD(effects, BITS));
#undef ROW
#define ROW pg_edge
FIELDS(edges, FIELD(glob, NAME), NUMBER(node));
#undef ROW
#define ROW pg_mark
FIELDS(marks, FIELD(rule, RULE), FIELD(effects, BITS), NUMBER(except));
#undef ROW
#define ROW pg_name_mark
FIELDS(name_marks, FIELD(glob, NAME), FIELD(mark.rule, RULE), FIELD(mark.effects, BITS),
       NUMBER(mark.except));
#undef ROW
#define ROW pg_setting
FIELDS(settings, FIELD(glob, NAME), FIELD(role, ROLE));
#undef ROW
#define ROW pg_form
FIELDS(forms, NUMBER(roles), NUMBER(when), NUMBER(role_count), NUMBER(repeated), FIELD(input, ROLE),
       FIELD(output, OUTPUT), FIELD(repository, BITS));
#undef ROW
#define ROW pg_term
FIELDS(terms, FIELD(kind, TERM), NUMBER(number), NUMBER(negated), NUMBER(or_next),
       FIELD(glob, NAME));
#undef ROW
#define ROW pg_match
FIELDS(matches, FIELD(rule, RULE), NUMBER(when));
#undef ROW
#define ROW pg_command
FIELDS(commands, NUMBER(parent), NUMBER(forms), NUMBER(matches), NUMBER(long_options),
       NUMBER(settings), FIELD(styles, BITS), FIELD(flags, BITS), FIELD(language, LANGUAGE),
       FIELD(builtin, BUILTIN));
#undef ROW
#define ROW pg_key
FIELDS(keys, FIELD(name, NAME), FIELD(space, SPACE), NUMBER(target));
#undef ROW
#define ROW pg_rule
FIELDS(rules, NUMBER(id), NUMBER(reason), NUMBER(instead), NUMBER(file), NUMBER(line),
       NUMBER(overrides), FIELD(decision, DECISION), NUMBER(is_overridden), NUMBER(yields),
       NUMBER(matches_unknown), NUMBER(is_grantable), NUMBER(holds));
#undef ROW

#define LAYOUT(id, row, name) [id] = {#name, #row, sizeof(row), name##_fields},
const table_layout table_layouts[TABLE_COUNT] = {PG_TABLES(LAYOUT)};

#define ROW pg_policy
#define HEAD_FIELD(type, name, shown) FIELD(name, shown),
const field head_fields[] = {PG_NUMBERS(HEAD_FIELD){0}};
#undef ROW

#define ANY_ROW(id, row, name) row name;
static const union { PG_TABLES(ANY_ROW) } zero_row;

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

uint32_t add_row(image *out, pg_table_id id, const void *row, const char *note) {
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

static uint32_t store_text(image *out, pg_table_id id, const char *text, size_t length) {
    buffer *pool = &out->tables[id].rows;
    uint32_t offset = first_place(out, id, text, pool->length);
    if (offset == pool->length)
        append_bytes(pool, text, length);
    return offset;
}

/* Names need no terminator, but the empty one takes a byte so that the next has its own place. */
pg_name store_name(image *out, const char *text) {
    uint32_t length = (uint32_t)strlen(text);
    return PG_NAME(store_text(out, TABLE_NAMES, text, length ? length : 1), length);
}

uint32_t store_prose(image *out, const char *text) {
    return store_text(out, TABLE_PROSE, text, strlen(text) + 1);
}

uint32_t store_list(image *out, pg_table_id id, const void *rows, size_t count) {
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
    pg_key key = {store_name(out, name), PG_SPACE(kind, owner), target};
    PUSH(out->keys, (pending_key){key, name, note});
}

image *new_image(const policy *model) {
    static const pg_table_id lists[] = {
        TABLE_EDGES, TABLE_MARKS, TABLE_NAME_MARKS, TABLE_SETTINGS,  TABLE_ROLES,
        TABLE_FORMS, TABLE_TERMS, TABLE_MATCHES,    TABLE_SPELLINGS, TABLE_OVERRIDDEN};
    image *out = allocate(1, sizeof *out);
    out->model = model;
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        add_row(out, lists[i], &zero_row, NULL);
    /* No name may have offset 0. */
    append_text(&out->tables[TABLE_NAMES].rows, " ");
    store_prose(out, "");
    return out;
}
