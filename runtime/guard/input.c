/* Reads standard input; see input.h. */
#include "guard/input.h"

#include <errno.h>
#include <poll.h>
#include <unistd.h>

#include "core/scan.h"
#include "guard/guard.h"

static ssize_t read_some(char *bytes) {
    ssize_t count = 0;
    while ((count = read(STDIN_FILENO, bytes, READ_SIZE)) < 0 && errno == EAGAIN)
        poll(&(struct pollfd){.fd = STDIN_FILENO, .events = POLLIN}, 1, -1);
    return count;
}

/* A usual payload is small and has already arrived, and is answered before anyone could interrupt.
 */
pg_text read_whole_input(arena *memory) {
    struct pollfd input = {.fd = STDIN_FILENO, .events = POLLIN};
    size_t length = 0;
    for (ssize_t count = 1; count > 0 && length <= MAX_PAYLOAD;) {
        if (length >= READ_SIZE || (!(input.revents & POLLHUP) && poll(&input, 1, 0) <= 0))
            allow_interruption();
        count = read_some(memory->next + length);
        length += count > 0 ? (size_t)count : 0;
    }
    return (pg_text){arena_take(memory, length), length};
}

line_reader open_lines(arena *memory) {
    allow_interruption();
    char *room = arena_take(memory, INPUT_ROOM);
    return (line_reader){.room = room, .next = room, .end = room};
}

/* Moves the unfinished line to the start of the room, and reads more. Returns where that begins. */
static char *refill(line_reader *lines) {
    size_t kept = (size_t)(lines->end - lines->next);
    if (lines->next != lines->room)
        memmove(lines->room, lines->next, kept);
    ssize_t count = read_some(lines->room + kept);
    lines->next = lines->room;
    lines->end = lines->room + kept + (count > 0 ? count : 0);
    lines->ended = count <= 0;
    lines->failed = count < 0;
    return lines->room + kept;
}

bool next_line(line_reader *lines, writer *out, pg_text *line) {
    bool too_long = false;
    const char *stop = scan_newline(lines->next, lines->end);
    while (stop == lines->end && !lines->ended) {
        if (!flush(out))
            return false;
        if ((size_t)(lines->end - lines->next) > MAX_PAYLOAD) {
            too_long = true;
            lines->next = lines->end;
        }
        const char *fresh = refill(lines);
        stop = scan_newline(fresh, lines->end);
    }
    size_t length = (size_t)(stop - lines->next);
    bool has_newline = stop < lines->end;
    *line = (pg_text){lines->next, too_long ? MAX_PAYLOAD + 1 : length};
    lines->next += length + has_newline;
    return has_newline || line->length;
}

int close_lines(const line_reader *lines, writer *out) {
    return finish(out, lines->failed ? complain(EXIT_DENY, "cannot read the input", NULL) : 0);
}
