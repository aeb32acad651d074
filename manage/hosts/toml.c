/* One pass that follows the full name of each key, and keeps the value of the wanted one. */
#include "manage/hosts/toml.h"
#include "base/memory.h"
#include "core/utf8.h"
#include <fnmatch.h>
#include <stdbool.h>
#include <string.h>

enum { MAX_DEPTH = 32 };

typedef struct {
    const char *at;
    const char *wanted, *glob, *found;
} scanner;

static void skip_blanks_and_comments(scanner *s) {
    while (*(s->at += strspn(s->at, " \t\r\n")) == '#')
        s->at += strcspn(s->at, "\n");
}

static char *read_string(scanner *s) {
    bool escapes = *s->at == '"';
    const char *quotes = escapes ? "\"\"\"" : "'''";
    size_t width = strncmp(s->at, quotes, 3) == 0 ? 3 : 1;
    buffer text = {0};
    append_text(&text, "");
    for (s->at += width; *s->at && strncmp(s->at, quotes, width) != 0; s->at++) {
        s->at += escapes && s->at[0] == '\\' && s->at[1];
        append_bytes(&text, s->at, 1);
    }
    s->at += strspn(s->at, escapes ? "\"" : "'");
    return text.bytes;
}

static char *read_word(scanner *s, const char *ends) {
    if (*s->at == '"' || *s->at == '\'')
        return read_string(s);
    const char *start = s->at;
    s->at += strcspn(start, ends);
    return copy_text(start, (size_t)(s->at - start));
}

static const char *read_key(scanner *s, const char *table) {
    for (;; s->at++) {
        s->at += strspn(s->at, " \t");
        table = format("%s%s%s", table, *table ? "." : "", read_word(s, " \t\n.=]"));
        s->at += strspn(s->at, " \t");
        if (*s->at != '.')
            return table;
    }
}

static void read_value(scanner *s, const char *key, unsigned depth) {
    s->at += strspn(s->at, " \t=");
    if ((*s->at != '{' && *s->at != '[') || depth > MAX_DEPTH) {
        const char *value = read_word(s, " \t\r\n,]}#");
        s->found =
            strcmp(key, s->wanted) == 0 && fnmatch(s->glob, value, 0) == 0 ? value : s->found;
        return;
    }
    bool is_table = *s->at++ == '{';
    for (skip_blanks_and_comments(s); *s->at && !strchr("]}", *s->at);
         skip_blanks_and_comments(s)) {
        read_value(s, is_table ? read_key(s, key) : key, depth + 1);
        s->at += *s->at == ',';
    }
    s->at += *s->at != '\0';
}

const char *toml_value(const char *text, const char *key) {
    return toml_value_like(text, key, "*");
}

const char *toml_value_like(const char *text, const char *key, const char *glob) {
    scanner s = {text + utf8_bom_length(text, strlen(text)), key, glob, NULL};
    const char *table = "";
    for (skip_blanks_and_comments(&s); *s.at; skip_blanks_and_comments(&s)) {
        if (*s.at == '[') {
            s.at += strspn(s.at, "[");
            table = read_key(&s, "");
        } else {
            read_value(&s, read_key(&s, table), 0);
        }
        s.at += strcspn(s.at, "\n");
    }
    return s.found;
}
