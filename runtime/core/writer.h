/* Buffered output without stdio. A writer with a descriptor flushes when it is full; one without
 * keeps what fits, in whole characters. A failure is sticky, and flush reports it. */
#ifndef PG_WRITER_H
#define PG_WRITER_H

#include "core/escape.h"
#include "core/text.h"

enum { NO_DESCRIPTOR = -1 };

typedef struct {
    int descriptor;
    char *bytes;
    size_t capacity, length;
    bool failed;
} writer;

#define WRITER(descriptor_, array)                                                                 \
    ((writer){.descriptor = (descriptor_), .bytes = (array), .capacity = sizeof(array)})

bool flush(writer *out);
void put_text(writer *out, pg_text text);

static inline void put(writer *out, const char *string) {
    put_text(out, (pg_text){string, strlen(string)});
}

static inline pg_text written(const writer *out) {
    return (pg_text){out->bytes, out->length};
}

/* Unlike printf, safe in a signal handler. */
void put_number(writer *out, size_t number);

void put_escaped(writer *out, pg_text text, pg_escaper *escape);
void put_json_string(writer *out, pg_text text);

/* ,"KEY":"TEXT" */
void put_json_member(writer *out, const char *key, pg_text text);

/* The longest start of `text` that has at most `most` bytes and ends between characters. */
pg_text shortened(pg_text text, size_t most);

#endif
