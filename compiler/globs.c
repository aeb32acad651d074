/* A glob that could never match as its author meant is an error, since it would fail open. */
#include "compiler/globs.h"
#include <string.h>

bool check_name(const node *place, const char *text) {
    return strlen(text) <= PG_MAX_NAME ||
           error_at(place, "a name or glob can have at most %d bytes", PG_MAX_NAME);
}

/* The length of the class that begins at `at`, or 0 if it is never closed. */
static size_t class_length(const char *at) {
    size_t first = at[1] == '!' || at[1] == '^' ? 2 : 1;
    for (size_t i = first; at[i]; i++) {
        if (at[i] == ']' && i > first)
            return i + 1;
        i += at[i] == '\\' && at[i + 1];
    }
    return 0;
}

const char *check_glob(const node *place, const char *text) {
    buffer glob = {0};
    append_text(&glob, "");
    for (size_t length; *text; text += length) {
        length = *text == '[' ? class_length(text) : 1;
        if (length == 0) {
            error_at(place, "this glob's \"[\" is never closed; write \\\\[ for the character");
            break;
        }
        if (*text == '\\' && !text[1]) {
            error_at(place, "a glob cannot end with a backslash");
            break;
        }
        if (*text == '\\' && strchr("*?[\\", text[1]))
            length = 2;
        else if (*text == '\\')
            text++;
        else if (*text == '*' && text[1] == '*')
            continue;
        append_bytes(&glob, text, length);
    }
    check_name(place, glob.bytes);
    return lower_case(glob.bytes);
}

const char *glob_literal(const char *glob, size_t length) {
    char *text = allocate(length + 1, 1), *end = text;
    for (size_t i = 0; i < length; i++) {
        if (strchr("*?[", glob[i]))
            return NULL;
        if (glob[i] == '\\' && ++i == length)
            return NULL;
        *end++ = glob[i];
    }
    return text;
}

static const char *const anchor_words[] = {"", "~", "$HOME", "$WORKTREE", "$SCRATCH", "**", NULL};
static const unsigned anchors[] = {PATH_ROOT,     PATH_HOME,    PATH_HOME,
                                   PATH_WORKTREE, PATH_SCRATCH, PATH_ANYWHERE};

static unsigned check_anchor(const node *value, const char *first) {
    for (size_t i = 0; *value->text && anchor_words[i]; i++)
        if (strcmp(first, anchor_words[i]) == 0)
            return anchors[i];
    const char *rest = value->text + (strncmp(value->text, "./", 2) == 0 ? 2 : 0);
    if (!*first || *first == '$' || *first == '~')
        error_at(value, "a path glob begins with /, ~, $HOME, $WORKTREE, $SCRATCH or **/%s",
                 did_you_mean(first, anchor_words + 2));
    else
        error_at(
            value,
            "a path glob cannot be relative; write \"$WORKTREE/%s\", or \"**/%s\" for any folder",
            rest, rest);
    return PATH_NONE;
}

static bool has_brace_list(const char *text) {
    for (const char *at = text; *at; at++) {
        const char *comma = *at == '{' ? strchr(at, ',') : NULL;
        if (comma && strchr(comma, '}'))
            return true;
        at += *at == '\\' && at[1];
    }
    return false;
}

static bool check_component(const node *value, const char *text, path_glob *path) {
    strings *components = &path->components;
    if (strcmp(text, "**") == 0) {
        bool repeats = components->count ? !strcmp(components->items[components->count - 1], "**")
                                         : path->anchor == PATH_ANYWHERE;
        if (!repeats)
            PUSH(*components, "**");
        return true;
    }
    if (strstr(text, "**"))
        return error_at(value, "\"**\" must stand alone between slashes, as in \"**/*.sql\"");
    const char *glob = check_glob(value, text);
    if (strcmp(glob, ".") == 0 || strcmp(glob, "..") == 0)
        return error_at(value,
                        "paths are resolved before they are matched, so \"%s\" never is; "
                        "write the glob without it",
                        glob);
    PUSH(*components, glob);
    return true;
}

bool check_path_glob(const node *value, path_glob *path) {
    const char *at = value->text;
    size_t length = strcspn(at, "/"), whole = strlen(at);
    *path = (path_glob){.anchor = check_anchor(value, copy_text(at, length))};
    if (path->anchor == PATH_NONE)
        return false;
    if (whole > PG_MAX_PATH)
        return error_at(value, "a path glob can have at most %d bytes", PG_MAX_PATH);
    if (has_brace_list(at))
        return error_at(value, "braces are not expanded; list each glob, or write \\\\{");
    if (whole > 1 && at[whole - 1] == '/')
        return error_at(value, "a path glob cannot end with a slash; \"%s**\" is all that is below",
                        at);
    for (at += length; *at; at += length) {
        at += strspn(at, "/");
        length = strcspn(at, "/");
        if (length && !check_component(value, copy_text(at, length), path))
            return false;
    }
    if (path->anchor == PATH_ANYWHERE && path->components.count == 0)
        PUSH(path->components, "**");
    return true;
}
