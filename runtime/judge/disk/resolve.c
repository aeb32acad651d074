/* Makes a path absolute and normal, following symbolic links as the kernel would: those that the
 * caller's probe reports, and those that the call itself has made. Probing ends at the first
 * component that is missing, a pattern or unknown. */
#include "judge/disk/disk.h"
#include "judge/expand/expand.h"

enum { MAX_LINKS = 40 };

/* Which links a walk follows. */
enum { REAL_LINKS = 1, MADE_LINKS = 2, EVEN_LAST = 4 };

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
static bool is_kernel_folder(value path) {
    return STARTS(path, "/dev/") || STARTS(path, "/proc/");
}

/* The target, if the path so far is a link. */
static value link_target(judge *j, partial *out, unsigned links) {
    value path = {out->text, out->length, 0};
    const made_file *made = links & MADE_LINKS ? find_made(j, path) : NULL;
    if (made && made->link.length)
        return made->link;
    if (out->missing || !(links & REAL_LINKS) || path.text[0] != '/' || is_kernel_folder(path))
        return EMPTY_VALUE;
    probed found = pg_probe_path(j, path);
    out->missing = found.missing;
    return found.link;
}

static bool is_vague(value name) {
    return (name.flags & VALUE_UNKNOWN) || ((name.flags & VALUE_PATTERN) && pg_has_wildcard(name));
}

/* Adds the components of `path`. At a link, stops and returns the path to begin again with. */
static value add_components(judge *j, partial *out, value path, unsigned links) {
    for (uint32_t at = 0, end; at < path.length; at = end + 1) {
        end = find_byte(path, at, '/');
        value name = slice(path, at, end);
        if (name.length == 0 || IS(name, "."))
            continue;
        if (IS(name, "..")) {
            go_up(out);
            continue;
        }
        uint32_t parent = out->length;
        out->text[parent] = '/';
        memcpy(out->text + parent + 1, name.text, name.length);
        out->length += name.length + 1;
        if (end == path.length && !(links & EVEN_LAST))
            break;
        out->missing |= is_vague(name);
        value target = link_target(j, out, links);
        if (target.length == 0)
            continue;
        if (target.text[0] != '/' && target.text[0] != PG_UNKNOWN_TEXT)
            target = pg_concat(j, (value){out->text, parent + 1, 0}, target);
        return pg_concat(j, target, (value){path.text + end, path.length - end, path.flags});
    }
    return EMPTY_VALUE;
}

/* Walks `path` from `base`, which is normal and has no links. */
static resolution walk_from(judge *j, resolution base, value path, unsigned links) {
    for (unsigned hops = 0; hops <= MAX_LINKS; hops++) {
        if (byte_at(path, 0) == PG_UNKNOWN_TEXT) {
            base = (resolution){UNKNOWN_VALUE, true, base.linked};
            path = after(path, find_byte(path, 0, '/') > 1 ? 0 : 1);
        }
        partial out = {take(j, (size_t)base.path.length + path.length + 1), 0, base.missing};
        out.length = IS(base.path, "/") ? 0 : base.path.length;
        memcpy(out.text, base.path.text, out.length);
        value again = add_components(j, &out, path, links);
        if (again.length == 0) {
            if (out.length == 0)
                out.text[out.length++] = '/';
            value whole = {out.text, out.length, (base.path.flags | path.flags) & ~VALUE_SETUP};
            return (resolution){after(whole, 0), out.missing, base.linked};
        }
        base = (resolution){EMPTY_VALUE, false, true};
        path = again;
    }
    return (resolution){UNKNOWN_VALUE, true, true};
}

/* Most paths are relative to the call's own folder, so the way to that is walked once. */
static resolution walk_to_folder(judge *j, resolution root, unsigned links) {
    value folder = pg_folder(j);
    bool is_start = !(links & MADE_LINKS) && !folder.flags && same_text(folder, j->disk.start);
    resolution *known = &j->disk.walked_start[links & REAL_LINKS];
    if (is_start && known->path.length)
        return *known;
    resolution found = walk_from(j, root, folder, links | EVEN_LAST);
    if (is_start) {
        *known = found;
        keep(j);
    }
    return found;
}

static resolution walk(judge *j, value path, unsigned links) {
    resolution base = {EMPTY_VALUE, !(links & REAL_LINKS), false};
    if (byte_at(path, 0) != '/' && byte_at(path, 0) != PG_UNKNOWN_TEXT)
        base = walk_to_folder(j, base, links);
    return walk_from(j, base, path, links);
}

value pg_normalize(judge *j, value path) {
    return walk(j, path, 0).path;
}

/* On a disk that ignores letter case, /users/ME is HOME. */
static value in_case_of(judge *j, value path, value anchor) {
    if (anchor.length == 0 || path.length < anchor.length || begins_with(path, anchor))
        return path;
    value start = slice(path, 0, anchor.length);
    if (!is_within(path, start) || !same_text(pg_lower(j, start), pg_lower(j, anchor)))
        return path;
    pg_file one = pg_inspect(j, start), other = pg_inspect(j, anchor);
    bool same = one.kind == PG_FILE_FOLDER && other.kind == PG_FILE_FOLDER &&
                one.device == other.device && one.inode == other.inode;
    return same ? pg_concat(j, anchor, after(path, anchor.length)) : path;
}

resolution pg_resolve(judge *j, value path, bool follow) {
    bool probes = j->call->probe && runs_here(j);
    resolution found = walk(j, path,
                            (probes ? REAL_LINKS : 0) | (j->disk.has_links ? MADE_LINKS : 0) |
                                (follow ? EVEN_LAST : 0));
    if (!probes || !j->call->world || STARTS(found.path, "/dev/") ||
        is_within(found.path, pg_worktree(j)))
        return found;
    const word_list *roots = pg_roots(j);
    found.path = in_case_of(j, found.path, pg_anchors(j)->home);
    for (uint32_t i = 0; i < roots->count; i++)
        found.path = in_case_of(j, found.path, roots->items[i]);
    return found;
}

value pg_resolve_before_call(judge *j, value absolute, bool follow) {
    return walk(j, absolute, follow ? REAL_LINKS | EVEN_LAST : REAL_LINKS).path;
}

bool pg_exists(judge *j, value absolute) {
    return runs_here(j) && !(absolute.flags & VALUE_UNKNOWN) && !pg_probe_path(j, absolute).missing;
}

bool pg_is_folder(judge *j, value path) {
    if (last_byte(path) == '/' || IS(pg_basename(path), ".") || IS(pg_basename(path), ".."))
        return true;
    resolution found = pg_resolve(j, path, true);
    const made_file *made = find_made(j, found.path);
    return (made && made->is_folder) || is_within(j->disk.start, found.path) ||
           (!found.missing && pg_exists(j, pg_concat(j, found.path, LITERAL("/."))));
}
