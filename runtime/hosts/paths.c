/* The guard does not know which of a host's rewrites will apply, for some depend on what exists.
 * So it judges the path after each of them. */
#include "hosts/paths.h"

#include <ctype.h>
#include <stdlib.h>

#include "core/path.h"
#include "core/utf8.h"
#include "core/writer.h"
#include "hosts/hosts.h"

static writer new_path(request *r, size_t length) {
    return (writer){NO_DESCRIPTOR, take(r, length + 1), length, 0, false};
}

static pg_text finish_path(writer *out) {
    assert(!out->failed);
    out->bytes[out->length] = '\0';
    return written(out);
}

pg_text join(request *r, pg_text folder, pg_text name) {
    pg_text path = pg_path_join(r->memory, folder, name);
    if (!path.bytes)
        abort();
    return path;
}

static void put_components(writer *out, pg_text path) {
    while (path.length) {
        pg_text name = text_slice(path, 0, text_find_any(path, "/"));
        path = text_from(path, name.length + (name.length < path.length));
        if (text_equals(name, text_of(".."))) {
            out->length = out->length ? text_name_offset(written(out)) - 1 : 0;
        } else if (name.length && !text_equals(name, text_of("."))) {
            put(out, "/");
            put_text(out, name);
        }
    }
}

pg_text resolve_lexically(request *r, pg_text folder, pg_text path) {
    writer out = new_path(r, folder.length + path.length + 2);
    if (!text_begins(path, "/"))
        put_components(&out, folder);
    put_components(&out, path);
    if (!out.length)
        put(&out, "/");
    return finish_path(&out);
}

static pg_text plain_spaces(request *r, pg_text path) {
    writer out = new_path(r, path.length);
    for (size_t at = 0, width = 0; at < path.length; at += width) {
        uint32_t code = 0;
        width = utf8_decode(path.bytes + at, path.length - at, &code);
        width += width == 0;
        bool space = code == 0xa0 || (code >= 0x2000 && code <= 0x200a) || code == 0x202f ||
                     code == 0x205f || code == 0x3000;
        put_text(&out, space ? text_of(" ") : text_slice(path, at, at + width));
    }
    return finish_path(&out);
}

static int hex_digit(char c) {
    return isdigit((unsigned char)c) ? c - '0' : (c | 0x20) - 'a' + 10;
}

static pg_text decode_percent(request *r, pg_text path) {
    writer out = new_path(r, path.length);
    for (size_t at = 0; at < path.length; at++) {
        char c = path.bytes[at];
        if (c == '%' && at + 2 < path.length && isxdigit((unsigned char)path.bytes[at + 1]) &&
            isxdigit((unsigned char)path.bytes[at + 2])) {
            c = (char)(hex_digit(path.bytes[at + 1]) << 4 | hex_digit(path.bytes[at + 2]));
            at += 2;
        }
        if (c)
            out.bytes[out.length++] = c;
    }
    return finish_path(&out);
}

/* As the URL standard has it: tabs and line ends vanish, and a backslash is a slash. */
static pg_text file_url_path(request *r, pg_text url) {
    assert(text_begins(url, "file://"));
    while ((unsigned char)url.bytes[url.length - 1] <= ' ')
        url.length--;
    writer out = new_path(r, url.length);
    size_t end = text_find_any(url, "?#");
    for (size_t at = strlen("file://"); at < end; at++)
        if (!strchr("\t\n\r", url.bytes[at]))
            out.bytes[out.length++] = (char)(url.bytes[at] == '\\' ? '/' : url.bytes[at]);
    return decode_percent(r, text_from(written(&out), text_find_any(written(&out), "/")));
}

static bool add(request *r, readings *found, pg_text path) {
    for (size_t i = 0; i < found->count; i++)
        if (text_equals(found->paths[i], path))
            return true;
    if (found->count == MAX_READINGS)
        return refuse_limit(r, "a path is encoded too many times over");
    found->paths[found->count++] = path;
    return true;
}

static bool climbs(pg_text path) {
    for (size_t at = 1; at < path.length; at++)
        if (path.bytes[at] == '.' && path.bytes[at - 1] == '.')
            return true;
    return false;
}

/* Hosts differ on whether ~ is HOME, and on whether link/.. is the link's parent or its target's.
 */
static bool add_spellings(request *r, readings *found, pg_text path) {
    bool tilde = pg_path_is_inside(path, text_of("~"));
    if (!add(r, found, path) || (tilde && !add(r, found, resolve_lexically(r, r->call.cwd, path))))
        return false;
    if (!climbs(path))
        return true;
    pg_text expanded = tilde ? join(r, r->call.home, text_from(path, 1)) : path;
    return add(r, found, resolve_lexically(r, r->call.cwd, expanded));
}

static pg_text drop_at(unsigned rewrites, pg_text path) {
    if (path.length < 2 || path.bytes[0] != '@')
        return path;
    do
        path = text_from(path, 1);
    while ((rewrites & DROPS_AT_SLASHES) && path.length > 1 && strchr("/\\", path.bytes[0]));
    return path;
}

/* Decoding may be applied more than once on a path's way through a host. */
static bool add_decodings(request *r, unsigned rewrites, readings *found, pg_text path) {
    for (;;) {
        size_t before = path.length;
        if (!add_spellings(r, found, path))
            return false;
        if ((rewrites & READS_FILE_URLS) && text_begins(path, "file://"))
            path = file_url_path(r, path);
        else if (rewrites & DECODES_PERCENT)
            path = decode_percent(r, path);
        if (path.length == before || !path.length)
            return true;
    }
}

bool find_readings(request *r, unsigned rewrites, pg_text path, readings *found) {
    found->count = 0;
    if (path.length > PG_MAX_PATH)
        return refuse_limit(r, "a path is longer than 4096 bytes");
    if (!rewrites)
        return add_spellings(r, found, path);
    pg_text plain = rewrites & PLAINS_SPACES ? plain_spaces(r, path) : path;
    return add_decodings(r, rewrites, found, path) &&
           add_decodings(r, rewrites, found,
                         rewrites & DROPS_AT ? drop_at(rewrites, plain) : plain);
}
