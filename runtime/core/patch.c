/* The hosts' parsers forgive indentation, wrappers and stray blanks, so any line that looks like a
 * header once trimmed counts as one, wherever it stands. */
#include "core/patch.h"

#include "core/text.h"
#include "core/utf8.h"

/* What Rust's or JavaScript's trim removes. */
static bool is_space(uint32_t code) {
    return code == ' ' || (code >= '\t' && code <= '\r') || code == 0x85 || code == 0xa0 ||
           code == 0x1680 || (code >= 0x2000 && code <= 0x200a) || code == 0x2028 ||
           code == 0x2029 || code == 0x202f || code == 0x205f || code == 0x3000 || code == 0xfeff;
}

/* The length of the blank that `text` begins with, or 0. */
static size_t blank_length(pg_text text) {
    uint32_t code = 0;
    size_t width = text.length ? utf8_decode(text.bytes, text.length, &code) : 0;
    return is_space(code) ? width : 0;
}

static pg_text trim_start(pg_text text) {
    for (size_t width = 0; (width = blank_length(text));)
        text = text_from(text, width);
    return text;
}

static pg_text trim(pg_text text) {
    size_t end = 0;
    text = trim_start(text);
    for (size_t at = 0; at < text.length;) {
        size_t width = blank_length(text_from(text, at));
        at += width ? width : 1;
        end = width ? end : at;
    }
    return text_slice(text, 0, end);
}

static bool read_header(pg_text line, const char *header, pg_text *path) {
    if (!text_begins(line, header))
        return false;
    *path = trim(text_from(line, strlen(header)));
    return true;
}

static pg_text next_line(pg_text *rest) {
    const char *newline = memchr(rest->bytes, '\n', rest->length);
    pg_text line = text_slice(*rest, 0, newline ? (size_t)(newline - rest->bytes) : rest->length);
    *rest = text_from(*rest, line.length + (newline != NULL));
    return line;
}

bool pg_next_change(patch_reader *patch, patch_change *change) {
    *change = (patch_change){{"", 0}, {"", 0}, false};
    while (patch->rest.length) {
        pg_text line = trim_start(next_line(&patch->rest));
        if (!text_begins(line, "*"))
            continue;
        if (read_header(line, "*** Update File:", &change->written)) {
            patch->updated = change->written;
            change->is_update = true;
            return true;
        }
        if (read_header(line, "*** Move to:", &change->written)) {
            change->deleted = patch->updated;
            return true;
        }
        if (read_header(line, "*** Add File:", &change->written) ||
            read_header(line, "*** Delete File:", &change->deleted))
            return true;
    }
    return false;
}
