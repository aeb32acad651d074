/* Makes a path absolute and normal, following symbolic links as the kernel would: those that the
 * caller's probe reports, and those that the command itself has made. Probing ends at the first
 * component that is missing, a pattern or unknown. */
#include "judge/disk/paths.h"
#include "judge/expand/expand.h"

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
    return (path.text[1] == 'd' || path.text[1] == 'p') &&
           (STARTS(path, "/dev/") || STARTS(path, "/proc/"));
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

APART bool is_vague(value name) {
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
APART resolution walk_from(judge *j, resolution base, value path, link_handling links) {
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

/* Whether the component that begins a text of `left` bytes is empty, . or .. */
INLINE bool is_abnormal(const char *text, size_t left) {
    size_t dots = text[0] != '.' ? 0 : text[1] != '.' ? 1 : 2;
    return dots >= left || text[dots] == '/';
}

bool pg_is_normal(value path) {
    size_t length = path.length;
    if (length == 0 || is_abnormal(path.text, length) || path.text[length - 1] == '/')
        return false;
    for (size_t at = 0; at < length; at += BLOCK) {
        /* Suspect are a NUL, and a slash before a slash or a dot. */
        block bytes = load_block(path.text + at), next = load_block(path.text + at + 1);
        unsigned suspects = marked(((bytes == '/') & ((next | 1) == '/')) | (bytes == 0));
        for (size_t i; suspects && (i = at + first_mark(suspects)) < length;
             suspects &= suspects - 1)
            if (!path.text[i] || is_abnormal(path.text + i + 1, length - i - 1))
                return false;
    }
    return true;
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

/* Where the last component before a vague one ends, from `known` on. */
APART uint32_t definite_length(value path, uint32_t known) {
    for (uint32_t end; known < path.length; known = end) {
        end = find_byte(path, known + 1, '/');
        if (is_vague((value){path.text + known + 1, end - known - 1, path.flags}))
            break;
    }
    return known;
}

typedef struct {
    long answer;      /* the last */
    uint32_t reached; /* the end of the component that gave it */
} probing;

/* The usual case, a normal path without links, needs no rewriting: this just probes each of its
 * components from `at` on. The text is cut at each slash in turn, and has a byte to spare. */
INLINE probing probe_components(judge *j, char *text, char *at, const char *end, bool follow) {
    char *target = j->memory.next = take(j, PG_MAX_PATH);
    long answer = PG_PROBE_NO_LINK;
    while (answer == PG_PROBE_NO_LINK && at + 1 < end) {
        at += component_end(at, end) - at;
        if (at == end && !follow)
            break;
        char next = *at;
        *at = '\0';
        answer = j->call->probe(j->call->context, text, target, PG_MAX_PATH);
        *at = next;
    }
    return (probing){answer, (uint32_t)(at - text)};
}

static probing probe_in_place(judge *j, value path, uint32_t known, bool follow) {
    if (is_kernel_folder(path))
        return (probing){PG_PROBE_NO_LINK, known};
    char *text = copy_bytes(take(j, path.length + 1), path.text, path.length);
    probing found = probe_components(j, text, text + known, text + path.length, follow);
    j->memory.next = text;
    return found;
}

/* What follows a pattern or an unknown piece counts as missing. */
APART probing probe_vague(judge *j, value path, uint32_t known, bool follow) {
    uint32_t definite = definite_length(path, known);
    if (definite == path.length || is_kernel_folder(path))
        return probe_in_place(j, path, known, follow);
    probing found = probe_in_place(j, (value){path.text, definite, 0}, known, true);
    uint32_t end = find_byte(path, definite + 1, '/');
    return found.answer || (end == path.length && !follow) ? found
                                                           : (probing){PG_PROBE_MISSING, end};
}

INLINE probing probe_from(judge *j, value path, uint32_t known, bool follow) {
    return path.flags & (VALUE_UNKNOWN | VALUE_PATTERN) ? probe_vague(j, path, known, follow)
                                                        : probe_in_place(j, path, known, follow);
}

INLINE resolution root(const judge *j) {
    return (resolution){EMPTY_VALUE, !j->call->probe || j->remote, false};
}

/* Probes a normal, absolute path from where it leaves the trail. */
static long probe_absolute(judge *j, value path, bool follow) {
    const trail *known = &j->places.trail;
    uint32_t most = smaller(path.length, known->path.length);
    uint32_t shared = smaller((uint32_t)count_equal(path.text, known->path.text, most), most);
    if ((shared < path.length && path.text[shared] != '/') ||
        (shared < known->path.length && known->path.text[shared] != '/'))
        while (shared && path.text[--shared] != '/')
            ;
    if (!known->missing || shared < known->path.length)
        return probe_from(j, path, shared, follow).answer;
    return follow || shared < path.length ? PG_PROBE_MISSING : PG_PROBE_NO_LINK;
}

/* This is a fact of the real disk, wherever the present command runs. */
APART void resolve_linked_folder(judge *j, value folder) {
    uint32_t remote = j->remote;
    bool has_links = j->has_links;
    j->remote = j->has_links = false;
    j->places.resolved = walk_from(j, root(j), folder, LINKS_ALL);
    j->remote = remote;
    j->has_links = has_links;
    keep(j);
}

INLINE void remember_folder(judge *j, value folder, long answer) {
    places *p = &j->places;
    p->base = folder;
    p->resolved = (resolution){folder, answer < 0, false};
    if (answer > 0)
        resolve_linked_folder(j, folder);
}

void pg_resolve_start(judge *j) {
    char *text = (char *)j->start.text; /* our own copy */
    probing found = {j->call->probe ? PG_PROBE_NO_LINK : PG_PROBE_MISSING, 0};
    if (j->call->probe && !is_kernel_folder(j->start))
        found = probe_components(j, text, text, text + j->start.length, true);
    if (found.answer <= 0)
        j->places.trail = (trail){{j->start.text, found.reached, 0}, found.answer < 0};
    remember_folder(j, j->start, found.answer);
}

APART void resolve_new_folder(judge *j, value folder) {
    if (!j->places.settled && folder.text == j->start.text && folder.length == j->start.length)
        pg_settle_places(j);
    else
        remember_folder(j, folder, probe_absolute(j, folder, true));
}

/* `folder` is normal. Most paths of a call begin at one folder, which is resolved once. */
APART resolution resolve_folder(judge *j, value folder) {
    const places *p = &j->places;
    if (j->has_links || folder.text[0] != '/')
        return walk_from(j, root(j), folder, LINKS_ALL);
    if (root(j).missing)
        return (resolution){folder, true, false};
    if (p->base.text != folder.text || p->base.length != folder.length)
        resolve_new_folder(j, folder);
    return p->resolved;
}

APART resolution walk_to(judge *j, value path, bool follow) {
    resolution base = is_relative(path) ? resolve_folder(j, pg_folder(j)) : root(j);
    return walk_from(j, base, path, follow ? LINKS_ALL : LINKS_BUT_LAST);
}

INLINE resolution resolve_below(judge *j, const resolution *base, value path, bool follow) {
    value rest = path;
    if (rest.text[0] == '.' && (rest.length == 1 || rest.text[1] == '/')) {
        if (rest.length <= 2 && base->path.length)
            return *base;
        rest = (value){rest.text + 2, rest.length - smaller(rest.length, 2), rest.flags};
    }
    bool slash_last = rest.length && rest.text[rest.length - 1] == '/';
    rest.length -= slash_last;
    if (!pg_is_normal(rest))
        return walk_to(j, path, follow);
    resolution found = {pg_path_below(j, base->path, rest), true, base->linked};
    if (base->missing)
        return found;
    uint32_t known = base->path.length > 1 ? base->path.length : 0;
    long answer = probe_from(j, found.path, known, follow || slash_last).answer;
    found.missing = answer < 0;
    return answer <= 0 ? found : walk_to(j, path, follow);
}

INLINE resolution resolve_relative(judge *j, value path, bool follow) {
    value folder = pg_folder(j);
    const resolution *base = &j->places.resolved;
    resolution other;
    if (j->remote || folder.text != j->places.base.text || folder.length != j->places.base.length) {
        other = resolve_folder(j, folder);
        base = &other;
    }
    return resolve_below(j, base, path, follow);
}

/* From the root, or from unknown text. */
INLINE resolution resolve_absolute(judge *j, value path, bool follow) {
    bool slash_last = path.text[path.length - 1] == '/', unknown = path.text[0] != '/';
    value whole = {path.text, path.length - slash_last, path.flags & ~VALUE_SETUP};
    if (whole.length == 1 && unknown)
        return (resolution){with_flags(whole, VALUE_UNKNOWN), true, false};
    if (whole.length <= unknown || whole.text[unknown] != '/' ||
        !pg_is_normal((value){whole.text + 1 + unknown, whole.length - 1 - unknown, 0}))
        return walk_to(j, path, follow);
    if (unknown || root(j).missing)
        return (resolution){with_flags(whole, unknown ? VALUE_UNKNOWN : 0), true, false};
    long answer = probe_absolute(j, whole, follow || slash_last);
    return answer <= 0 ? (resolution){whole, answer < 0, false} : walk_to(j, path, follow);
}

resolution pg_resolve(judge *j, value path, bool follow) {
    if (path.length == 0 || j->has_links)
        return walk_to(j, path, follow);
    return is_relative(path) ? resolve_relative(j, path, follow)
                             : resolve_absolute(j, path, follow);
}

bool pg_exists_here(judge *j, value absolute) {
    const char *path = pg_terminated(j, absolute).text;
    char *target = j->memory.next = take(j, PG_MAX_PATH);
    return j->call->probe(j->call->context, path, target, PG_MAX_PATH) != PG_PROBE_MISSING;
}

bool pg_exists(judge *j, value absolute) {
    return j->call->probe && !j->remote && !(absolute.flags & VALUE_UNKNOWN) &&
           pg_exists_here(j, absolute);
}

bool pg_is_folder(judge *j, value path) {
    if (last_byte(path) == '/' || IS(pg_basename(path), ".") || IS(pg_basename(path), ".."))
        return true;
    resolution found = pg_resolve(j, path, true);
    const saved_file *made = find_saved(j, found.path);
    return (made && made->is_folder) || is_within(j->start, found.path) ||
           (!found.missing && pg_exists(j, pg_concat(j, found.path, LITERAL("/."))));
}
