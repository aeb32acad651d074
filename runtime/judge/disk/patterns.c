/* Finds the files that a pattern or a partly unknown path may stand for. */
#include "judge/disk/disk.h"

enum { MAX_MATCHES = 20000, MAX_DEPTH = 48 };

typedef struct {
    judge *j;
    value pattern;
    match_visitor *visit;
    void *context;
    uint32_t matches;
    bool complete;
} expander;

/* One component of the pattern. */
typedef struct {
    value glob;   /* empty if the name is spelled out */
    uint32_t end; /* where the next begins; the pattern's length if nothing follows */
    bool dots;    /* it matches hidden names too */
    bool floats;  /* any folders may lie before it */
} step;

/* Unknown text may hold slashes, so all that can be told is how the name begins. */
static step step_at(expander *e, uint32_t at) {
    value pattern = e->pattern;
    step s = {.glob = EMPTY_VALUE, .end = find_byte(pattern, at + 1, '/')};
    value name = slice(pattern, at + 1, s.end);
    if ((pattern.flags & VALUE_PATTERN) && STARTS(name, "**") && s.end < pattern.length) {
        while (STARTS(after(pattern, s.end), "/**/"))
            s.end += 3;
        at = s.end;
        s = (step){.glob = EMPTY_VALUE, .end = find_byte(pattern, at + 1, '/'), .floats = true};
        name = slice(pattern, at + 1, s.end);
    }
    s.floats |= (pattern.flags & VALUE_FOUND) && s.end == pattern.length;
    s.dots = (name.flags & VALUE_UNKNOWN) || byte_at(name, 0) == '.' ||
             (pattern.flags & (VALUE_FOUND | VALUE_DEEP)) ||
             (e->j->walk.state->options & SHELL_DOTGLOB);
    if (has_byte(name, PG_UNKNOWN_TEXT)) {
        name = pg_concat(e->j, slice(name, 0, find_byte(name, 0, PG_UNKNOWN_TEXT)), UNKNOWN_NAME);
        s.end = pattern.length;
    }
    if (s.floats || (name.flags & VALUE_UNKNOWN) ||
        ((name.flags & VALUE_PATTERN) && pg_has_wildcard(name)))
        s.glob = pg_replace(e->j, name, UNKNOWN_NAME, LITERAL("*"));
    return s;
}

static void expand_from(expander *e, value path, uint32_t at, unsigned depth);

static void expand_in(expander *e, value folder, const step *s, unsigned depth) {
    judge *j = e->j;
    arena_position taken = taken_so_far(j);
    value listing = depth < MAX_DEPTH ? pg_list_folder(j, folder) : NO_ANSWER;
    e->complete &= listing.text != NULL;
    for (folder_entry entry; e->complete && pg_next_entry(&listing, &entry);) {
        if (entry.name.text[0] == '.' && !s->dots)
            continue;
        arena_position before = taken_so_far(j);
        value path = pg_path_below(j, folder, entry.name);
        /* A name that fits no pattern stays as it is, and -iname takes any case. */
        bool fits =
            pg_glob(s->glob, entry.name, false) || same_text(s->glob, entry.name) ||
            ((e->pattern.flags & VALUE_FOUND) && pg_glob(pg_lower(j, s->glob), entry.name, true));
        if (fits && (s->end == e->pattern.length || entry.kind != PG_FILE_REGULAR))
            expand_from(e, path, s->end, depth + 1);
        if (s->floats && entry.kind == PG_FILE_FOLDER && !IS(entry.name, ".git"))
            expand_in(e, path, s, depth + 1);
        discard(j, before);
    }
    discard(j, taken);
}

static void expand_from(expander *e, value path, uint32_t at, unsigned depth) {
    judge *j = e->j;
    while (at < e->pattern.length) {
        step s = step_at(e, at);
        if (s.glob.length) {
            expand_in(e, path, &s, depth);
            return;
        }
        path = pg_path_below(j, path, (value){e->pattern.text + at + 1, s.end - at - 1, 0});
        at = s.end;
        if (pg_probe_path(j, path).missing)
            return;
    }
    e->complete &= ++e->matches <= MAX_MATCHES;
    if (e->complete)
        e->visit(j, path, e->context);
}

bool pg_each_match(judge *j, value pattern, match_visitor *visit, void *context) {
    if (byte_at(pattern, 0) != '/' || !pg_can_look(j))
        return false;
    expander e = {j, pattern, visit, context, 0, true};
    expand_from(&e, LITERAL("/"), 0, 0);
    return e.complete;
}

value pg_definite_folder(value path) {
    uint32_t known = 0;
    for (uint32_t end; known < path.length; known = end) {
        end = find_byte(path, known + 1, '/');
        value name = slice(path, known, end);
        if ((name.flags & VALUE_UNKNOWN) ||
            ((path.flags & VALUE_PATTERN) && pg_has_wildcard(name)) ||
            ((path.flags & VALUE_FOUND) && end == path.length))
            break;
    }
    return known ? (value){path.text, known, 0} : LITERAL("/");
}
