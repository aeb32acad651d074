/* Writes an image as C that a person can review: every row has its index, its non-zero fields by
 * name, and in a comment the names, rules and sources that its numbers stand for. */
#include "compiler/emit/emit.h"
#include "compiler/emit/c_text.h"
#include <inttypes.h>
#include <string.h>

#define CONSTANT(constant, ...) #constant,
static const char *const *const constants[] = {
    [FIELD_ROLE] = (const char *const[]){PG_ROLES(CONSTANT)},
    [FIELD_OUTPUT] = (const char *const[]){PG_OUTPUTS(CONSTANT)},
    [FIELD_LANGUAGE] = (const char *const[]){PG_LANGUAGES(CONSTANT)},
    [FIELD_BUILTIN] = (const char *const[]){PG_BUILTINS(CONSTANT)},
    [FIELD_TERM] =
        WORDS("TERM_END", "TERM_OPTION", "TERM_OPTION_VALUE", "TERM_OPERAND", "TERM_WORD",
              "TERM_FINDING", "TERM_AT_LEAST", "TERM_AT_MOST", "TERM_VARIABLE", "TERM_CODE"),
    [FIELD_DECISION] = WORDS("PG_DENY", "PG_ASK", "PG_ALLOW"),
    [FIELD_SPACE] =
        WORDS("0", "KEY_PROGRAM", "KEY_SUBCOMMAND", "KEY_OPTION", "KEY_WORD", "KEY_VARIABLE",
              "KEY_PATH_NAME", "KEY_PATH_PREFIX", "KEY_PATH_SUFFIX", "KEY_MEMBER")};

enum { DISPLACEMENTS_PER_LINE = 16, NAME_BYTES_PER_LINE = 80 };

typedef struct {
    const image *tables;
    buffer code, comment;
} emitter;

static void add_to_comment(emitter *out, const char *text, size_t length) {
    append_text(&out->comment, " ");
    append_c_string(&out->comment, text, length);
}

static void emit_value(emitter *out, field_kind kind, uint64_t value) {
    unsigned number = (unsigned)value;
    switch (kind) {
    case FIELD_NUMBER:
        append_format(&out->code, "%" PRIu64, value);
        break;
    case FIELD_BITS:
        append_format(&out->code, "0x%" PRIx64, value);
        break;
    case FIELD_NAME:
        append_format(&out->code, "PG_NAME(%u, %u)", number >> 8, number & PG_MAX_NAME);
        add_to_comment(out, out->tables->tables[TABLE_NAMES].rows.bytes + (number >> 8),
                       number & PG_MAX_NAME);
        break;
    case FIELD_RULE: {
        const char *id = out->tables->model->rules.items[number]->id;
        append_format(&out->code, "%u", number);
        add_to_comment(out, id, strlen(id));
        break;
    }
    case FIELD_SPACE:
        append_format(&out->code, "PG_SPACE(%s, %u)", constants[kind][number & 15], number >> 4);
        break;
    default:
        append_text(&out->code, constants[kind][number]);
    }
}

static void emit_key_target(emitter *out, const pg_key *key) {
    const char *const *roles = constants[FIELD_ROLE];
    unsigned kind = key->space & 15, target = key->target;
    pg_option option = pg_option_of(key);
    if (kind == KEY_OPTION)
        append_format(&out->code, "PG_OPTION(%s, %s, %u, %u)", roles[option.role],
                      option.second ? roles[option.second] : "0", option.bit, option.flags);
    else
        emit_value(out, kind == KEY_VARIABLE ? FIELD_ROLE : FIELD_NUMBER, target);
}

static void emit_row(emitter *out, pg_table_id id, const void *row) {
    const field *fields = table_layouts[id].fields;
    bool has_fields = fields->name != NULL, empty = true;
    append_text(&out->code, has_fields ? "{" : "");
    for (const field *part = fields; part->size; part++) {
        uint64_t value = field_value(row, part);
        if (value == 0 && part->kind != FIELD_DECISION)
            continue;
        if (has_fields)
            append_format(&out->code, "%s.%s = ", empty ? "" : ", ", part->name);
        if (id == TABLE_KEYS && part->offset == offsetof(pg_key, target))
            emit_key_target(out, row);
        else
            emit_value(out, part->kind, value);
        empty = false;
    }
    append_format(&out->code, "%s%s,", empty ? "0" : "", has_fields ? "}" : "");
}

static void emit_rows(emitter *out, pg_table_id id) {
    const table *rows = &out->tables->tables[id];
    append_text(&out->code, " {");
    for (size_t i = 0; i < rows->notes.count; i++) {
        if (id == TABLE_DISPLACEMENTS && i % DISPLACEMENTS_PER_LINE)
            append_text(&out->code, " ");
        else
            append_format(&out->code, "\n        /* %zu */ ", i);
        out->comment.length = 0;
        emit_row(out, id, rows->rows.bytes + i * table_layouts[id].row_size);
        if (rows->notes.items[i])
            add_to_comment(out, rows->notes.items[i], strlen(rows->notes.items[i]));
        if (out->comment.length)
            append_format(&out->code, " /*%s */", out->comment.bytes);
    }
    append_text(&out->code, "\n    }");
}

/* Prose has a line for each string. */
static void emit_text(emitter *out, pg_table_id id) {
    const buffer *text = &out->tables->tables[id].rows;
    for (size_t at = 0, length; at < text->length; at += length) {
        length = id == TABLE_PROSE ? strlen(text->bytes + at) + 1 : NAME_BYTES_PER_LINE;
        if (length > text->length - at)
            length = text->length - at;
        append_format(&out->code, "\n        /* %zu */ ", at);
        append_c_string(&out->code, text->bytes + at, length);
    }
}

static bool is_text(pg_table_id id) {
    return table_layouts[id].fields->kind == FIELD_TEXT;
}

/* One struct, so that the linker keeps the order: what every call reads, then what few do. */
static void emit_arrays(emitter *out) {
    append_text(&out->code, "static const struct {\n");
    for (pg_table_id id = 0; id < TABLE_COUNT; id++) {
        const table_layout *layout = &table_layouts[id];
        size_t count = out->tables->tables[id].rows.length / layout->row_size;
        append_format(&out->code, "    %s %s[%zu];\n", layout->type, layout->name,
                      count + is_text(id) /* a string literal ends with a NUL */);
    }
    append_text(&out->code, "} tables = {\n");
    for (pg_table_id id = 0; id < TABLE_COUNT; id++) {
        append_format(&out->code, "    .%s =", table_layouts[id].name);
        (is_text(id) ? emit_text : emit_rows)(out, id);
        append_text(&out->code, ",\n");
    }
    append_text(&out->code, "};\n\n");
}

static void emit_head(emitter *out) {
    append_text(&out->code, "const pg_policy pg_compiled_policy = {\n");
    for (pg_table_id id = 0; id < TABLE_COUNT; id++)
        append_format(&out->code, "    .%s = tables.%s,\n", table_layouts[id].name,
                      table_layouts[id].name);
    for (const field *part = head_fields; part->size; part++) {
        append_format(&out->code, "    .%s = ", part->name);
        emit_value(out, part->kind, field_value(&out->tables->head, part));
        append_text(&out->code, ",\n");
    }
    append_text(&out->code, "};\n");
}

buffer emit_tables(const image *tables) {
    emitter out = {.tables = tables};
    append_text(&out.code, "/* Written by policyc " PG_VERSION ". Edit the policy, not this file.\n"
                           " * tables/tables.h explains the layout. */\n"
                           "#include \"tables/tables.h\"\n\n");
    emit_arrays(&out);
    emit_head(&out);
    return out.code;
}
