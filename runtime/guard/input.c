/* Reads standard input; see input.h. */
#include "guard/input.h"

#include <errno.h>
#include <poll.h>
#include <unistd.h>

#include "guard/guard.h"

static ssize_t read_some(char *bytes) {
    ssize_t count = 0;
    while ((count = read(STDIN_FILENO, bytes, READ_SIZE)) < 0 && errno == EAGAIN)
        poll(&(struct pollfd){.fd = STDIN_FILENO, .events = POLLIN}, 1, -1);
    return count;
}

pg_text read_whole_input(arena *memory) {
    size_t size = 0;
    char *room = arena_lend(memory, &size);
    assert(size >= INPUT_ROOM);
    size_t length = 0;
    ssize_t count = 0;
    while (length <= MAX_PAYLOAD && (count = read_some(room + length)) > 0)
        length += (size_t)count;
    /* Taking no more than was read lets the sanitizer see a read past its end. */
    pg_text input = {arena_take(memory, length), length};
    assert(input.bytes == room);
    return input;
}

line_reader open_lines(arena *memory) {
    char *room = arena_take(memory, INPUT_ROOM);
    assert(room);
    return (line_reader){.room = room, .next = room, .end = room};
}

/* Moves the unfinished line to the start of the room, and reads more. Returns where that begins. */
static char *refill(line_reader *lines) {
    size_t kept = (size_t)(lines->end - lines->next);
    assert(kept <= MAX_PAYLOAD);
    /* Moving a long line onto itself at each read would take quadratic time. */
    if (lines->next != lines->room)
        memmove(lines->room, lines->next, kept);
    ssize_t count = read_some(lines->room + kept);
    lines->next = lines->room;
    lines->end = lines->room + kept + (count > 0 ? count : 0);
    lines->ended = count <= 0;
    lines->failed = count < 0;
    return lines->room + kept;
}

/* The first newline at or after `from`, or else the end of what has been read. */
static const char *line_end(const line_reader *lines, const char *from) {
    const char *newline = memchr(from, '\n', (size_t)(lines->end - from));
    return newline ? newline : lines->end;
}

bool next_line(line_reader *lines, writer *out, pg_text *line) {
    bool too_long = false;
    const char *stop = line_end(lines, lines->next);
    while (stop == lines->end && !lines->ended) {
        if (!flush(out))
            return false;
        if ((size_t)(lines->end - lines->next) > MAX_PAYLOAD) {
            too_long = true;
            lines->next = lines->end;
        }
        const char *fresh = refill(lines);
        stop = line_end(lines, fresh);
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
