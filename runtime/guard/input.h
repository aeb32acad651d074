/* Standard input, whole or by lines. Both take their room from the start of an arena. A text that
 * is longer than MAX_PAYLOAD comes back with a length past it, and its bytes must not be read. */
#ifndef PG_GUARD_INPUT_H
#define PG_GUARD_INPUT_H

#include "core/writer.h"
#include "hosts/request.h"

enum { READ_SIZE = 64 << 10 };

#define INPUT_ROOM (MAX_PAYLOAD + READ_SIZE)

/* An error ends the input like its end does: what came before it is then refused as cut off. */
pg_text read_whole_input(arena *memory);

typedef struct {
    char *room;
    char *next, *end; /* what has been read and not yet returned */
    bool ended, failed;
} line_reader;

line_reader open_lines(arena *memory);

/* The next line, without its newline; it lasts until the next call. `out` is flushed before each
 * wait for input. False at the end of the input, or if `out` has failed. */
bool next_line(line_reader *lines, writer *out, pg_text *line);

/* The exit status of a command that has answered every line. */
int close_lines(const line_reader *lines, writer *out);

#endif
