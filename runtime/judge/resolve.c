/* Makes a path absolute and normal, following symbolic links as the kernel would: those that the
 * caller's probe reports, and those that the command itself has made. Probing ends at the first
 * component that is missing, a pattern or unknown. */
#include "expand.h"
#include "paths.h"

enum { MAX_LINKS = 40 };

typedef struct {
    char *text; /* without its last slash, so that the root is empty */
    uint32_t length;
    bool missing;
} partial;

static void go_up(partial *out) {
    if (out->length == 1 && out->text[0] == PG_UNKNOWN_TEXT)
        return;
    while (out->length && out->text[--out->length] != '/')
        ;
    out->missing = false;
}

/* The links in /dev and /proc lead to what the guard has open, not to what the command will. */
static inline bool is_kernel_folder(value path) {
    return STARTS(path, "/dev/") || STARTS(path, "/proc/");
}

/* The target, if the path so far is a link. */
static value link_target(judge *j, partial *out) {
    value path = {out->text, out->length, 0};
    const saved_file *made = j->has_links ? find_saved(j, path) : NULL;
    if (made && made->link.length)
        return made->link;
    if (out->missing || !j->call->probe || j->remote || is_kernel_folder(path))
        return EMPTY_VALUE;
    char *target = take(j, PG_MAX_PATH);
    out->text[out->length] = '\0';
    long length = j->call->probe(j->call->context, out->text, target, PG_MAX_PATH);
    if (length > 0)
        return (value){target, length < PG_MAX_PATH ? (uint32_t)length : PG_MAX_PATH, 0};
    j->memory.next = target;
    out->missing = length < 0;
    return EMPTY_VALUE;
}

static bool is_vague(value name) {
    return ((name.flags & VALUE_UNKNOWN) && pg_value(name.text, name.length).flags) ||
           ((name.flags & VALUE_PATTERN) && pg_has_wildcard(name));
}

typedef enum { LINKS_IGNORED, LINKS_BUT_LAST, LINKS_ALL } link_handling;

/* Adds the components of `path`. At a link, stops and returns the path to begin again with. */
static value add_components(judge *j, partial *out, value path, link_handling links) {
    const char *at = path.text, *end = at + path.length;
    while (at < end) {
        char *name = out->text + out->length + 1, *to = name;
        while (at < end && *at != '/')
            *to++ = *at++;
        bool last = at++ >= end;
        value component = {name, (uint32_t)(to - name), path.flags};
        if (component.length == 0 || IS(component, "."))
            continue;
        if (IS(component, "..")) {
            go_up(out);
            continue;
        }
        uint32_t parent = out->length;
        name[-1] = '/';
        out->length += component.length + 1;
        if (links == LINKS_IGNORED || (last && links == LINKS_BUT_LAST) ||
            (out->missing && !j->has_links))
            continue;
        out->missing |= is_vague(component);
        value target = link_target(j, out);
        if (target.length == 0)
            continue;
        if (target.text[0] != '/' && target.text[0] != PG_UNKNOWN_TEXT)
            target = pg_concat(j, (value){out->text, parent + 1, 0}, target);
        return pg_concat(j, target, (value){at - 1, (uint32_t)(end - at + 1), path.flags});
    }
    return EMPTY_VALUE;
}

/* Walks `path` from `base`, which is normal and has no links. */
static resolution walk_from(judge *j, resolution base, value path, link_handling links) {
    for (unsigned hops = 0; hops <= MAX_LINKS; hops++) {
        if (byte_at(path, 0) == PG_UNKNOWN_TEXT) {
            base = (resolution){UNKNOWN_VALUE, true, base.linked};
            path = after(path, find_byte(path, 0, '/') > 1 ? 0 : 1);
        }
        partial out = {take(j, (size_t)base.path.length + path.length + 2), 0, base.missing};
        out.length = IS(base.path, "/") ? 0 : base.path.length;
        copy_bytes(out.text, base.path.text, out.length);
        value again = add_components(j, &out, path, links);
        if (again.length == 0) {
            if (out.length == 0)
                out.text[out.length++] = '/';
            value whole = {out.text, out.length, base.path.flags | path.flags};
            return (resolution){after(whole, 0), out.missing, base.linked};
        }
        base = (resolution){EMPTY_VALUE, false, true};
        path = again;
    }
    return (resolution){UNKNOWN_VALUE, true, true};
}

static bool is_normal_bytewise(value path) {
    for (uint32_t start = 0, i = 0; i <= path.length; i++) {
        if (i < path.length && path.text[i] != '/') {
            if (!path.text[i])
                return false;
            continue;
        }
        if (i == start || (i - start <= 2 && path.text[start] == '.' && path.text[i - 1] == '.'))
            return false;
        start = i + 1;
    }
    return true;
}

bool pg_is_normal(value path) {
    if (path.length < 9 || (path.text[0] | 1) == '/' || last_byte(path) == '/')
        return is_normal_bytewise(path);
    /* Looks for a NUL, or a slash before a slash or a dot: those two differ in the lowest bit. */
    uint64_t suspect = !last_byte(path);
    for (uint32_t i = 0, last = path.length - 9;; i += 8) {
        uint64_t here = load_eight(path.text + (i < last ? i : last));
        uint64_t next = load_eight(path.text + (i < last ? i : last) + 1) | EACH_BYTE(1);
        suspect |= zero_bytes(here) | zero_bytes((here ^ EACH_BYTE('/')) | (next ^ EACH_BYTE('/')));
        if (i >= last)
            return !suspect || is_normal_bytewise(path);
    }
}

static bool is_relative(value path) {
    return byte_at(path, 0) != '/' && byte_at(path, 0) != PG_UNKNOWN_TEXT;
}

value pg_normalize(judge *j, value path) {
    resolution base = {is_relative(path) ? pg_folder(j) : EMPTY_VALUE, false, false};
    if (base.path.length && pg_is_normal(path))
        return pg_path_below(j, base.path, path);
    return walk_from(j, base, path, LINKS_IGNORED).path;
}

/* The usual case, a normal path without links, needs no rewriting: this just probes each of its
 * components after the first `known` bytes. False if it finds a link. */
static bool probe_in_place(judge *j, resolution *found, uint32_t known, bool follow) {
    value path = found->path;
    if (found->missing || is_kernel_folder(path))
        return true;
    char *target = take(j, (size_t)PG_MAX_PATH + path.length + 1);
    char *prefix = copy_bytes(target, path.text, path.length);
    long answer = PG_PROBE_NO_LINK;
    j->memory.next = target;
    target += path.length + 1;
    for (uint32_t start = known + 1, end; start < path.length && answer == PG_PROBE_NO_LINK;
         start = end + 1) {
        end = scan_for(path.text, path.length, start, '/');
        if (end == path.length && !follow)
            break;
        prefix[end] = '\0';
        answer = path.flags && is_vague((value){path.text + start, end - start, path.flags})
                     ? PG_PROBE_MISSING
                     : j->call->probe(j->call->context, prefix, target, PG_MAX_PATH);
        prefix[end] = '/';
    }
    found->missing = answer < 0;
    return answer <= 0;
}

static resolution root(const judge *j) {
    return (resolution){EMPTY_VALUE, !j->call->probe || j->remote, false};
}

/* `folder` is normal. Most paths of a call begin at one folder, which is resolved once. */
resolution pg_resolve_folder(judge *j, value folder) {
    places *p = &j->places;
    resolution found = root(j);
    if (j->has_links || folder.text[0] != '/')
        return walk_from(j, found, folder, LINKS_ALL);
    found.path = folder;
    if (found.missing)
        return found;
    if (p->base.text == folder.text && p->base.length == folder.length)
        return p->resolved;
    if (!probe_in_place(j, &found, 0, true)) {
        found = walk_from(j, root(j), folder, LINKS_ALL);
        keep(j);
    }
    p->base = folder;
    return p->resolved = found;
}

resolution pg_resolve(judge *j, value path, bool follow) {
    resolution base = root(j);
    value rest = path;
    if (is_relative(path)) {
        base = pg_resolve_folder(j, pg_folder(j));
        if (STARTS(path, "./"))
            rest = (value){path.text + 2, path.length - 2, path.flags};
    } else {
        bool below =
            path.length > j->start.length && is_within(path, j->start) && j->start.length > 1;
        uint32_t skipped = below ? j->start.length + 1 : 1;
        base = below ? pg_resolve_folder(j, j->start) : base;
        rest = (value){path.text + skipped, path.length - skipped, path.flags};
    }
    bool slash_last = last_byte(rest) == '/';
    rest.length -= slash_last;
    if (IS(rest, ".") && base.path.length)
        return base;
    if (!j->has_links && byte_at(path, 0) != PG_UNKNOWN_TEXT && pg_is_normal(rest)) {
        resolution found = {pg_path_below(j, base.path, rest), base.missing, base.linked};
        if (probe_in_place(j, &found, base.path.length > 1 ? base.path.length : 0,
                           follow || slash_last))
            return found;
    }
    return walk_from(j, is_relative(path) ? base : root(j), path,
                     follow ? LINKS_ALL : LINKS_BUT_LAST);
}

bool pg_exists(judge *j, value absolute) {
    if (!j->call->probe || j->remote || (absolute.flags & VALUE_UNKNOWN))
        return false;
    const char *path = pg_terminated(j, absolute).text;
    char *target = take(j, PG_MAX_PATH);
    long length = j->call->probe(j->call->context, path, target, PG_MAX_PATH);
    j->memory.next = target;
    return length != PG_PROBE_MISSING;
}

bool pg_is_folder(judge *j, value path) {
    if (last_byte(path) == '/' || IS(pg_basename(path), ".") || IS(pg_basename(path), ".."))
        return true;
    resolution found = pg_resolve(j, path, true);
    const saved_file *made = find_saved(j, found.path);
    return (made && made->is_folder) || is_within(j->start, found.path) ||
           (!found.missing && pg_exists(j, pg_concat(j, found.path, LITERAL("/."))));
}
