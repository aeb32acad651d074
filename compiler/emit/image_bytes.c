/* Writes the tables as one block, for the slot of a blank program. */
#include "compiler/emit/emit.h"
#include "image_format.h"
#include "tables/image.h"
#include <string.h>

/* Returns where they begin. */
static char *append_zeros(buffer *out, size_t count) {
    char *zeros = allocate(count + 1, 1);
    append_bytes(out, zeros, count);
    release(zeros);
    return out->bytes + out->length - count;
}

static void align(buffer *out) {
    append_zeros(out, (PG_IMAGE_ALIGNMENT - out->length % PG_IMAGE_ALIGNMENT) % PG_IMAGE_ALIGNMENT);
}

/* By fields and not by bytes, as a row's padding may hold anything. */
static void append_table(buffer *out, const table_layout *layout, const buffer *rows) {
    char *copy = append_zeros(out, rows->length);
    for (size_t row = 0; row < rows->length; row += layout->row_size)
        for (const field *part = layout->fields; part->size; part++)
            memcpy(copy + row + part->offset, rows->bytes + row + part->offset, part->size);
}

#define COPY_NUMBER(type, name, shown) header.name = tables->head.name;

buffer emit_image(const image *tables) {
    pg_image header;
    memset(&header, 0, sizeof header);
    memcpy(header.format, PG_IMAGE_FORMAT, sizeof header.format);
    PG_NUMBERS(COPY_NUMBER)

    buffer out = {0};
    append_zeros(&out, sizeof header);
    for (pg_table_id id = 0; id < TABLE_COUNT; id++) {
        align(&out);
        header.offsets[id] = (uint32_t)out.length;
        append_table(&out, &table_layouts[id], &tables->tables[id].rows);
    }
    header.size = (uint32_t)out.length;
    memcpy(out.bytes, &header, sizeof header);
    return out;
}
