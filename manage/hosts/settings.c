/* Nodes are read from a copy in which comments are spaces, so their offsets fit the real text. */
#include "manage/hosts/settings.h"
#include "base/files.h"
#include "core/utf8.h"
#include <assert.h>
#include <string.h>

#define BLANKS " \t\r\n"

static size_t comment_length(const char *at) {
    if (strncmp(at, "//", 2) == 0)
        return strcspn(at, "\r\n");
    const char *end = strncmp(at, "/*", 2) == 0 ? strstr(at + 2, "*/") : NULL;
    return end ? (size_t)(end + 2 - at) : 0;
}

static void blank_comments(char *at) {
    for (bool in_string = false; *at; at++) {
        for (size_t left = in_string ? 0 : comment_length(at); left > 0; left--)
            at[left - 1] = at[left - 1] == '\n' ? '\n' : ' ';
        if (in_string && at[0] == '\\' && at[1])
            at++;
        else if (*at == '"')
            in_string = !in_string;
    }
}

static bool parse(settings *file) {
    char *bare = copy_text(file->text.bytes, file->text.length);
    if (file->has_comments)
        blank_comments(bare);
    file->root =
        expect(parse_source(file->path, bare, file->text.length, &file->found), NODE_OBJECT);
    return print_diagnostics(&file->found) && file->root;
}

/* Nodes' offsets do not count a byte order mark. */
static size_t bom_length(const settings *file) {
    return utf8_bom_length(file->text.bytes, file->text.length);
}

bool read_settings(settings *file, const char *path, bool has_comments) {
    *file = (settings){.path = path, .has_comments = has_comments};
    append_text(&file->text, "");
    if (path_exists(path) && !read_file(path, &file->text))
        return false;
    size_t bom = bom_length(file);
    if (bom + strspn(file->text.bytes + bom, BLANKS) == file->text.length) {
        file->text.length = 0;
        append_text(&file->text, "{}\n");
    }
    return parse(file);
}

static void splice(settings *file, size_t from, size_t to, const char *text) {
    size_t bom = bom_length(file);
    assert(from <= to && bom + to <= file->text.length);
    buffer edited = {0};
    append_bytes(&edited, file->text.bytes, bom + from);
    append_text(&edited, text);
    append_bytes(&edited, file->text.bytes + bom + to, file->text.length - bom - to);
    file->text = edited;
}

static size_t start_of(const node *item) {
    return item->key ? item->key->offset : item->offset;
}

static size_t end_of(const node *item) {
    return item->offset + item->length;
}

/* The indentation of the line on which an item begins. */
static char *indentation(const node *item) {
    const char *bytes = item->source->bytes;
    size_t at = start_of(item);
    while (at > 0 && bytes[at - 1] != '\n')
        at--;
    return copy_text(bytes + at, strspn(bytes + at, " \t"));
}

static const char *indentation_step(const settings *file) {
    const char *step = file->root->first ? indentation(file->root->first) : "";
    return *step ? step : "  ";
}

static const char *line_end(const settings *file) {
    return strstr(file->text.bytes, "\r\n") ? "\r\n" : "\n";
}

static bool is_one_line(const node *item) {
    return !memchr(item->source->bytes + item->offset, '\n', item->length);
}

static int append_dump(const char *bytes, size_t length, void *out) {
    append_bytes(out, bytes, length);
    return 0;
}

char *dump_json(json_t *value, size_t flags) {
    buffer out = {0};
    append_text(&out, "");
    json_dump_callback(value, append_dump, &out, flags | JSON_ENCODE_ANY);
    json_decref(value);
    return out.bytes;
}

json_t *value_of(const node *item) {
    return json_loadb(item->source->bytes + item->offset, item->length, JSON_DECODE_ANY, NULL);
}

/* `value` over several lines, all but the first after `margin`. */
static char *laid_out(const settings *file, json_t *value, const char *margin) {
    buffer out = {0};
    for (const char *at = dump_json(value, JSON_INDENT(1)); *at; at++) {
        if (*at != '\n') {
            append_bytes(&out, at, 1);
            continue;
        }
        append_format(&out, "%s%s", line_end(file), margin);
        for (; at[1] == ' '; at++)
            append_text(&out, indentation_step(file));
    }
    return out.bytes;
}

static const node *last_item(const node *container) {
    const node *last = container->first;
    while (last && last->next)
        last = last->next;
    return last;
}

void add_item(settings *file, const node *container, const char *key, json_t *value) {
    const char *label = key ? format("%s: ", dump_json(json_string(key), 0)) : "";
    const node *last = last_item(container);
    const char *newline = line_end(file);
    size_t at = last ? end_of(last) : container->offset + 1;
    if (last && is_one_line(container)) {
        splice(file, at, at, format(", %s%s", label, dump_json(value, 0)));
    } else if (last) {
        const char *margin = indentation(last);
        splice(file, at, at,
               format(",%s%s%s%s", newline, margin, label, laid_out(file, value, margin)));
    } else {
        const char *outer = indentation(container);
        const char *margin = format("%s%s", outer, indentation_step(file));
        const char *closing = is_one_line(container) ? format("%s%s", newline, outer) : "";
        splice(
            file, at, at,
            format("%s%s%s%s%s", newline, margin, label, laid_out(file, value, margin), closing));
    }
    parse(file);
}

void replace_item(settings *file, const node *item, json_t *value) {
    splice(file, item->offset, end_of(item),
           is_one_line(item) ? dump_json(value, 0) : laid_out(file, value, indentation(item)));
    parse(file);
}

/* The item goes with its comma and the blanks before it, but never with a comment, nor with the
 * line end that closes one. */
void remove_item(settings *file, const node *container, const node *item) {
    assert(container->count > 0);
    const char *bare = container->source->bytes;
    const char *real = file->text.bytes + bom_length(file);
    size_t from = start_of(item);
    size_t to = end_of(item);
    while (strchr(BLANKS, real[from - 1]))
        from--;
    if (real[from - 1] != bare[from - 1])
        from = start_of(item);
    if (container->count == 1) {
        splice(file, from, to + strspn(real + to, BLANKS), "");
    } else if (item->next) {
        size_t comma = to + strspn(bare + to, BLANKS);
        splice(file, comma, comma + 1, "");
        splice(file, from, to, "");
    } else {
        size_t comma = from - 1;
        while (bare[comma] != ',')
            comma--;
        splice(file, from, to, "");
        splice(file, comma, comma + 1, "");
    }
    parse(file);
}
