/* Gathers, orders and prints diagnostics. Columns count characters from 1. */
#include "compiler/diagnostics.h"
#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct diagnostic {
    const source *source;
    size_t offset, length, sequence;
    const char *message;
};

/* Of a longer line, this many bytes are shown on each side of the place. */
enum { EXCERPT_REACH = 100 };

static void record(const node *place, const char *label, const char *pattern, va_list arguments)
    PRINTF_LIKE(3, 0);
static void record(const node *place, const char *label, const char *pattern, va_list arguments) {
    assert(place->offset <= place->source->length);
    diagnostics *found = place->source->diagnostics;
    buffer message = {0};
    append_text(&message, label);
    append_format_list(&message, pattern, arguments);
    PUSH(found->pending, (diagnostic){place->source, place->offset, place->length,
                                      found->pending.count, message.bytes});
}

bool error_at(const node *place, const char *pattern, ...) {
    if (!place)
        return false;
    va_list arguments;
    va_start(arguments, pattern);
    record(place, "", pattern, arguments);
    va_end(arguments);
    place->source->diagnostics->errors++;
    return false;
}

void warning_at(const node *place, const char *pattern, ...) {
    va_list arguments;
    va_start(arguments, pattern);
    record(place, "warning: ", pattern, arguments);
    va_end(arguments);
}

static bool continues_character(char byte) {
    return (byte & 0xc0) == 0x80;
}

/* The source's bytes as they are shown. A tab is one space, so that the caret stays in place. */
static char *shown(const char *from, const char *to) {
    char *text = copy_text(from, (size_t)(to - from));
    for (char *at = text; at < text + (to - from); at++)
        if (*at == '\t')
            *at = ' ';
    return printable_bytes(text, (size_t)(to - from));
}

static void print_under(const char *text, char first, char rest) {
    for (const char *at = text; *at; at++)
        if (!continues_character(*at))
            fputc(at == text ? first : rest, stderr);
}

static void print_excerpt(const diagnostic *item, unsigned line) {
    const char *bytes = item->source->bytes, *limit = bytes + item->source->length;
    const char *place = bytes + item->offset, *from = place, *to = place;
    while (from > bytes && from[-1] != '\n' &&
           (place - from < EXCERPT_REACH || continues_character(*from)))
        from--;
    while (to < limit && *to != '\n' && *to != '\r' &&
           (to - place < EXCERPT_REACH || continues_character(*to)))
        to++;
    const char *marked =
        shown(place, item->length < (size_t)(to - place) ? place + item->length : to);
    fprintf(stderr, "%5u | %s\n      | ", line, shown(from, to));
    print_under(shown(from, place), ' ', ' ');
    print_under(*marked ? marked : " ", '^', '~');
    fputc('\n', stderr);
}

static int by_place(const void *left, const void *right) {
    const diagnostic *a = left, *b = right;
    int order = strcmp(a->source->path, b->source->path);
    if (order)
        return order;
    if (a->offset != b->offset)
        return a->offset < b->offset ? -1 : 1;
    return a->sequence < b->sequence ? -1 : 1;
}

static bool repeats(const diagnostic *item, const diagnostic *before) {
    return item->source == before->source && item->offset == before->offset &&
           strcmp(item->message, before->message) == 0;
}

bool print_diagnostics(diagnostics *found) {
    diagnostic *items = found->pending.items;
    if (items)
        qsort(items, found->pending.count, sizeof *items, by_place);
    size_t offset = 0;
    unsigned line = 1, column = 1;
    for (size_t i = 0; items && i < found->pending.count; i++) {
        const source *file = items[i].source;
        if (i > 0 && repeats(&items[i], &items[i - 1]))
            continue;
        if (i > 0 && file != items[i - 1].source)
            offset = 0, line = column = 1;
        for (; offset < items[i].offset; offset++) {
            line += file->bytes[offset] == '\n';
            column = file->bytes[offset] == '\n'
                         ? 1
                         : column + !continues_character(file->bytes[offset]);
        }
        fprintf(stderr, "%s:%u:%u: %s\n", printable(file->path), line, column,
                printable(items[i].message));
        print_excerpt(&items[i], line);
    }
    found->pending.count = 0;
    return found->errors == 0;
}
