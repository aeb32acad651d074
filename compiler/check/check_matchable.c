/* Globs that are well formed, but that nothing could fit as their author meant. A rule with one
 * would fail open, so each is an error that says what to write. */
#include "compiler/check/check.h"
#include <ctype.h>
#include <fnmatch.h>
#include <string.h>

static bool fits(const char *text, const char *const *shapes) {
    for (; *shapes; shapes++)
        if (fnmatch(*shapes, text, FNM_NOESCAPE) == 0)
            return true;
    return false;
}

static bool check_one_name(const node *value) {
    if (!*value->text || strpbrk(value->text, " \t,{"))
        return error_at(value, "this matches one name, with no spaces, commas or braces; give each "
                               "name an entry of its own");
    if (fits(value->text, WORDS("^*", "*$", "*[(|]*", ".[*+]*", "*_.[*+]*")))
        return error_at(value, "this is a glob, not a regular expression; write * for any text, "
                               "and give each choice an entry of its own");
    return true;
}

bool check_host_glob(const node *value) {
    const char *text = value->text, *colon = strchr(text, ':'), *at = strchr(text, '@');
    if (strchr(text, '/'))
        return error_at(value, "this matches a host's name alone, without a scheme or a path");
    if (at)
        return error_at(value, "this matches a host's name alone, for any user; write \"%s\"",
                        at + 1);
    if (colon && text[0] == '[' && strchr(colon, ']'))
        return error_at(value, "an IPv6 address stands without brackets or a port; write \"%.*s\"",
                        (int)strcspn(text + 1, "]"), text + 1);
    /* fd00:* begins an IPv6 address. */
    bool is_hex = colon && strspn(text, "0123456789abcdefABCDEF") == (size_t)(colon - text) &&
                  colon - text == 4 && !fits(colon, WORDS(":*[0-9]"));
    if (colon && !strchr(colon + 1, ':') && !is_hex && strcmp(text, "*:*") != 0)
        return error_at(value, "this matches a host's name alone, at any port; write \"%.*s\"",
                        (int)(colon - text), text);
    if (!check_one_name(value))
        return false;
    if (text[0] == '.')
        return error_at(value, "no host begins with a dot; write \"*%s\" for those below it", text);
    if (text[strlen(text) - 1] == '.')
        return error_at(value,
                        "a host is matched without its final dot; leave it out, or write "
                        "\"%s*\" for all that begin so",
                        text);
    return true;
}

bool check_tool_glob(const node *value) {
    const char *text = value->text;
    if (fits(text, WORDS("Bash", "Bash(*", "Read", "Read(*", "Write", "Write(*", "Edit", "Edit(*",
                         "WebFetch", "WebFetch(*")))
        return error_at(value, "\"tools\" is for MCP tools; a host's own are judged by \"rules\", "
                               "\"paths\" and \"hosts\"");
    if (!check_one_name(value))
        return false;
    if (fits(text, WORDS("mcp__*")) && !fits(text, WORDS("mcp__*__?*", "*[*?[]*")))
        return error_at(value, "this names a server; write \"%s%s\" for its tools", text,
                        fits(text, WORDS("*__")) ? "*" : "__*");
    return true;
}

bool check_path_spelling(const node *value) {
    const char *text = value->text;
    for (const char *at = text; *at; at += at[0] == '\\' && at[1] ? 2 : 1)
        if (at[0] == '\\' && (isalnum((unsigned char)at[1]) || strncmp(at + 1, "**", 2) == 0 ||
                              (at[1] && (size_t)(at - text) < strcspn(text, "/"))))
            return error_at(value, "a backslash only escapes the next character; set folders apart "
                                   "with /, as in \"$WORKTREE/db/**\"");
    if (fits(text, WORDS("*/$[A-Z][A-Z]*", "*${*")))
        return error_at(value, "only a first $HOME, $WORKTREE or $SCRATCH is expanded; write * for "
                               "any name, or \\\\$ for the character");
    if (fits(text, WORDS(" *", "*[!\\] ")))
        return error_at(value, "this glob begins or ends with a space; take it out");
    return true;
}

bool check_operand_glob(const node *place, const char *text) {
    if (fits(text, WORDS("~", "~/*", "$[A-Z][A-Z]*", "${*")))
        return error_at(place,
                        "the shell expands \"%s\" before a rule sees it; write a rule under "
                        "\"paths\", or * for that part",
                        text);
    return true;
}

bool check_variable_glob(const node *place) {
    if (strcspn(place->text, "$ ") < strcspn(place->text, "="))
        return error_at(place,
                        "write a variable as \"NAME\" or \"NAME=glob\", with no $ or spaces");
    return true;
}
