/* Writes the launcher's inputs. Each is embedded as its source text, which the launcher parses. */
#include "compiler/emit/c_text.h"
#include "compiler/emit/emit.h"
#include <string.h>

static void emit_file(buffer *out, const launch_file *file) {
    append_format(out, "    {\"%s\", ", file->kind);
    append_c_string(out, file->name, strlen(file->name));
    append_text(out, ", \"\"");
    for (size_t at = 0, line; at < file->length; at += line) {
        const char *end = memchr(file->bytes + at, '\n', file->length - at);
        line = end ? (size_t)(end - file->bytes) + 1 - at : file->length - at;
        append_text(out, "\n     ");
        append_c_string(out, file->bytes + at, line);
    }
    append_format(out, ",\n     %zu},\n", file->length);
}

buffer emit_launch_tables(const launch_files *files) {
    buffer out = {0};
    append_text(&out, "/* Written by policyc. Do not edit. */\n#include \"launcher/inputs.h\"\n\n"
                      "const launch_input launch_inputs[] = {\n");
    for (size_t i = 0; i < files->count; i++)
        emit_file(&out, &files->items[i]);
    append_text(&out, "    {0}};\n");
    return out;
}

static void append_terminated(buffer *out, const char *text) {
    append_bytes(out, text, strlen(text) + 1);
}

void append_launch_files(buffer *out, const launch_files *files) {
    for (size_t i = 0; i < files->count; i++) {
        const launch_file *file = &files->items[i];
        append_terminated(out, file->kind);
        append_terminated(out, file->name);
        append_terminated(out, format("%zu", file->length));
        append_bytes(out, file->bytes, file->length);
        append_terminated(out, "");
    }
    append_terminated(out, "");
}
