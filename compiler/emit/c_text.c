/* Escapes are octal: unlike hex, they end after three digits whatever follows. */
#include "compiler/emit/c_text.h"
#include <stdbool.h>

static bool delimits_comment(char before, char byte) {
    return (before == '*' && byte == '/') || (before == '/' && byte == '*');
}

void append_c_string(buffer *out, const char *bytes, size_t length) {
    append_text(out, "\"");
    char before = '"';
    for (size_t i = 0; i < length; i++) {
        unsigned char byte = (unsigned char)bytes[i];
        if (byte == '\n') {
            append_text(out, "\\n");
        } else if (byte == '"' || byte == '\\' || (byte == '?' && before == '?')) {
            append_format(out, "\\%c", byte);
        } else if (byte < ' ' || byte > '~' || delimits_comment(before, bytes[i])) {
            append_format(out, "\\%03o", byte);
        } else {
            append_bytes(out, &byte, 1);
        }
        before = out->bytes[out->length - 1];
    }
    append_text(out, "\"");
}
