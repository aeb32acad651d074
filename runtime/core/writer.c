/* Buffered output; see writer.h. */
#include "core/writer.h"

#include <errno.h>
#include <poll.h>
#include <unistd.h>

#include "core/utf8.h"

bool flush(writer *out) {
    if (out->descriptor == NO_DESCRIPTOR)
        return !out->failed;
    for (size_t done = 0; done < out->length && !out->failed;) {
        ssize_t count = write(out->descriptor, out->bytes + done, out->length - done);
        if (count > 0)
            done += (size_t)count;
        else if (errno == EAGAIN)
            poll(&(struct pollfd){.fd = out->descriptor, .events = POLLOUT}, 1, -1);
        else
            out->failed = errno != EINTR;
    }
    out->length = 0;
    return !out->failed;
}

/* Nothing may follow text that was dropped, so a writer without a descriptor then counts as full.
 */
static bool make_room(writer *out) {
    if (out->descriptor == NO_DESCRIPTOR) {
        out->failed = true;
        out->capacity = out->length;
    }
    return flush(out);
}

pg_text shortened(pg_text text, size_t most) {
    if (text.length <= most)
        return text;
    size_t end = most;
    while (end > 0 && most - end < UTF8_MAX - 1 && (text.bytes[end] & 0xc0) == 0x80)
        end--;
    return text_slice(text, 0, end);
}

void put_text(writer *out, pg_text text) {
    assert(out->length <= out->capacity);
    if (!text.length)
        return;
    do {
        pg_text part = shortened(text, out->capacity - out->length);
        memcpy(out->bytes + out->length, part.bytes, part.length);
        out->length += part.length;
        text = text_from(text, part.length);
    } while (text.length && make_room(out));
}

void put_number(writer *out, size_t number) {
    char spelling[3 * sizeof number];
    size_t at = sizeof spelling;
    do {
        spelling[--at] = (char)('0' + number % 10);
        number /= 10;
    } while (number);
    put_text(out, (pg_text){spelling + at, sizeof spelling - at});
}

void put_escaped(writer *out, pg_text text, pg_escaper *escape) {
    do
        out->length += escape(&text, out->bytes + out->length, out->capacity - out->length);
    while (text.length && make_room(out));
}

void put_json_string(writer *out, pg_text text) {
    put(out, "\"");
    put_escaped(out, text, pg_escape_json);
    put(out, "\"");
}

void put_json_member(writer *out, const char *key, pg_text text) {
    put(out, ",\"");
    put(out, key);
    put(out, "\":");
    put_json_string(out, text);
}
