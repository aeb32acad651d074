/* Builds source.h's tree from the strict reader's tokens. */
#include "base/files.h"
#include "base/map.h"
#include "compiler/diagnostics.h"
#include "core/json.h"
#include "core/utf8.h"
#include <assert.h>
#include <string.h>

typedef struct {
    const source *source;
    pg_json json;
    map keys;      /* scoped by their object's offset */
    size_t offset; /* lines are counted up to here */
    unsigned line;
} tree_builder;

static const node_kind node_kinds[] = {
    [PG_JSON_OBJECT] = NODE_OBJECT, [PG_JSON_ARRAY] = NODE_ARRAY,  [PG_JSON_STRING] = NODE_STRING,
    [PG_JSON_NUMBER] = NODE_NUMBER, [PG_JSON_TRUE] = NODE_BOOLEAN, [PG_JSON_FALSE] = NODE_BOOLEAN,
    [PG_JSON_NULL] = NODE_NULL};

static node *build_node(tree_builder *builder, const pg_json_value *token);

/* NULL for a repeated key. */
static node *build_member(tree_builder *builder, const node *object, const pg_json_value *token) {
    node *key = build_node(builder, token);
    const node *earlier = map_get(&builder->keys, object->offset, key->text);
    if (earlier) {
        error_at(key, "repeated key \"%s\"; it is also on line %u", key->text, earlier->line);
        return NULL;
    }
    map_put(&builder->keys, object->offset, key->text, key);
    node *value = build_node(builder, pg_json_value_of(token));
    value->key = key;
    return value;
}

static void build_children(tree_builder *builder, node *parent, const pg_json_value *container) {
    const node **link = &parent->first;
    for (const pg_json_value *token = pg_json_first(container); token;
         token = pg_json_next(container, token)) {
        node *item = parent->kind == NODE_OBJECT ? build_member(builder, parent, token)
                                                 : build_node(builder, token);
        if (item) {
            *link = item;
            link = &item->next;
            parent->count++;
        }
    }
}

static node *build_node(tree_builder *builder, const pg_json_value *token) {
    pg_text written = pg_json_source(&builder->json, token);
    node *value = allocate(1, sizeof *value);
    *value = (node){.kind = node_kinds[pg_json_type_of(&builder->json, token)],
                    .text = "",
                    .source = builder->source,
                    .offset = (size_t)(written.bytes - builder->source->bytes),
                    .length = written.length};
    assert(builder->offset <= value->offset); /* tokens come in the order of the text */
    for (; builder->offset < value->offset; builder->offset++)
        builder->line += builder->source->bytes[builder->offset] == '\n';
    value->line = builder->line;
    if (value->kind == NODE_OBJECT || value->kind == NODE_ARRAY) {
        build_children(builder, value, token);
        return value;
    }
    char *text = copy_text(written.bytes, written.length);
    value->text = text;
    if (value->kind == NODE_STRING) {
        pg_json_unescape(&builder->json, token, text);
        if (!pg_json_is_text(&builder->json, token))
            error_at(value, "a string cannot hold \\u0000 or half a surrogate pair");
    }
    return value;
}

const node *parse_source(const char *path, const char *bytes, size_t length, diagnostics *found) {
    size_t bom = utf8_bom_length(bytes, length);
    bytes += bom;
    length -= bom;
    source *file = allocate(1, sizeof *file);
    *file = (source){path, copy_text(bytes, length), length, found};

    tree_builder builder = {.source = file, .line = 1};
    pg_json_value *tokens = allocate(PG_JSON_TOKENS(length), sizeof *tokens);
    pg_json_status status =
        pg_json_parse(&builder.json, file->bytes, length, tokens, PG_JSON_TOKENS(length));
    const node *root = NULL;
    if (status == PG_JSON_OK || status == PG_JSON_REPEATED_KEY)
        root = build_node(&builder, builder.json.root);
    else
        error_at(&(node){.source = file, .offset = builder.json.error_offset, .length = 1}, "%s",
                 builder.json.error);
    release(tokens);
    return root;
}

const node *read_source(const char *path, diagnostics *found) {
    buffer contents = {0};
    const node *root = NULL;
    if (read_file(path, &contents))
        root = parse_source(path, contents.bytes, contents.length, found);
    else
        found->errors++;
    release(contents.bytes);
    return root;
}
