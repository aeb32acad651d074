/* The small checks that all of the launcher's inputs share. See inputs.h. */
#include "compiler/check/launch/inputs.h"
#include <string.h>

bool spelled_with(const char *text, const char *characters) {
    return *text && !text[strspn(text, characters)];
}

const node *section(const node *object, const char *key, bool required, const char *const *keys) {
    const node *value = (required ? required_member : optional_member)(object, key, NODE_OBJECT);
    check_keys(value, keys);
    return value;
}

const node *string_list(const node *object, const char *key, bool required) {
    const node *list = (required ? required_member : optional_member)(object, key, NODE_ARRAY);
    bool good = true;
    FOR_EACH (item, list)
        good &= expect(item, NODE_STRING) != NULL;
    return good ? list : NULL;
}

bool lists(const node *list, const char *word) {
    FOR_EACH (item, list)
        if (strcmp(item->text, word) == 0)
            return true;
    return false;
}

void require_listed(const node *list, const char *word, const char *why) {
    if (list && !lists(list, word))
        error_at(list, "\"%s\" must list \"%s\": %s", list->key->text, word, why);
}

void require_value(const node *object, const char *key, const char *value, const char *why) {
    bool boolean = is_among(value, WORDS("true", "false"));
    const node *given = required_member(object, key, boolean ? NODE_BOOLEAN : NODE_STRING);
    if (given && strcmp(given->text, value) != 0)
        error_at(given, "\"%s\" must be %s: %s", key, boolean ? value : format("\"%s\"", value),
                 why);
}

void check_path(const node *path, const char *const *starts, bool pattern) {
    if (!path)
        return;
    size_t first = strcspn(path->text, "/");
    const char *rest = path->text + first;
    if (!is_among(copy_text(path->text, first), starts) && (first || !*rest))
        error_at(path, "a path here must be absolute%s",
                 *starts ? format(", or begin with a word such as %s", *starts) : "");
    else if (strpbrk(rest, pattern ? "$" : "$*"))
        error_at(path, "Nono would expand the $ or * in this path");
    else if (strstr(format("%s/", rest), "/../"))
        error_at(path, "write this path without ..");
}

void check_meta(const node *root) {
    const node *meta =
        section(root, "meta", true, WORDS("name", "version", "description", "author"));
    FOR_EACH (value, meta)
        expect(value, NODE_STRING);
    const node *name = member(meta, "name");
    if (name && strcmp(name->text, "default") == 0)
        error_at(name, "Nono drops its deny checks from a profile named \"default\"");
}

void check_variables(const node *variables, const char *const *reserved) {
    FOR_EACH (value, variables) {
        const char *name = value->key->text;
        bool taken = is_among(name, reserved) ||
                     is_among(name, WORDS("PATH", "NODE_OPTIONS", "NODE_PATH", "BASH_ENV", "ENV"));
        for (const char *const *prefix = WORDS("LD_", "DYLD_", "NONO_", "PI_", "JITI_", "POLICY_");
             *prefix; prefix++)
            taken |= starts_with(name, *prefix);
        if (!spelled_with(lower_case(name), LOWER_CASE_AND_DIGITS "_"))
            error_at(value->key, "a variable's name has only letters, digits and _");
        else if (taken)
            error_at(value->key, "%s is the launcher's to set, or would change what runs", name);
        expect(value, NODE_STRING);
    }
}
