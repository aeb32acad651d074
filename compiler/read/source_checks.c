/* The checks of source.h. */
#include "compiler/diagnostics.h"
#include <errno.h>
#include <stdlib.h>
#include <string.h>

static const char *const kind_names[] = {
    [NODE_NULL] = "null",       [NODE_BOOLEAN] = "true or false", [NODE_NUMBER] = "a number",
    [NODE_STRING] = "a string", [NODE_ARRAY] = "a list",          [NODE_OBJECT] = "an object"};

/* More choices than this are not spelled out in a message. */
enum { LISTED_CHOICES = 24 };

const node *member(const node *object, const char *key) {
    FOR_EACH (item, object) {
        if (item->key && strcmp(item->key->text, key) == 0)
            return item;
    }
    return NULL;
}

const node *expect(const node *value, node_kind kind) {
    if (!value || value->kind == kind)
        return value;
    if (value->key)
        error_at(value, "\"%s\" must be %s, not %s", value->key->text, kind_names[kind],
                 kind_names[value->kind]);
    else
        error_at(value, "expected %s, not %s", kind_names[kind], kind_names[value->kind]);
    return NULL;
}

const node *optional_member(const node *object, const char *key, node_kind kind) {
    return expect(member(object, key), kind);
}

const node *required_member(const node *object, const char *key, node_kind kind) {
    if (object && object->kind == NODE_OBJECT && !member(object, key))
        error_at(object, "missing key \"%s\"", key);
    return optional_member(object, key, kind);
}

static const char *advice(const char *word, const char *const *choices) {
    const char *nearest = did_you_mean(word, choices);
    if (*nearest || !*choices)
        return nearest;
    buffer list = {0};
    for (size_t i = 0; choices[i]; i++) {
        if (i == LISTED_CHOICES)
            return "";
        append_format(&list, "%s\"%s\"",
                      i == 0           ? "; expected "
                      : choices[i + 1] ? ", "
                                       : " or ",
                      choices[i]);
    }
    return list.bytes;
}

int expect_choice(const node *value, const char *what, const char *const *choices) {
    if (!expect(value, NODE_STRING))
        return -1;
    for (int i = 0; choices[i]; i++)
        if (strcmp(choices[i], value->text) == 0)
            return i;
    error_at(value, "unknown %s \"%s\"%s", what, value->text, advice(value->text, choices));
    return -1;
}

bool check_keys(const node *object, const char *const *allowed) {
    if (!expect(object, NODE_OBJECT))
        return false;
    bool known = true;
    FOR_EACH (item, object) {
        known &= expect_choice(item->key, "key", allowed) >= 0;
    }
    return known;
}

bool expect_integer(const node *value, long least, long most, long *number) {
    if (!expect(value, NODE_NUMBER))
        return false;
    char *end;
    errno = 0;
    long given = strtol(value->text, &end, 10);
    if (errno || *end || given < least || given > most)
        return error_at(value, "expected a whole number from %ld to %ld", least, most);
    *number = given;
    return true;
}

bool check_version(const node *object) {
    const node *version = required_member(object, "version", NODE_NUMBER);
    if (!version)
        return false;
    double number = strtod(version->text, NULL);
    if (number > 1)
        return error_at(version, "version %s is later than this policyc knows; it reads version 1",
                        version->text);
    return number == 1 || error_at(version, "unknown version %s; expected 1", version->text);
}
