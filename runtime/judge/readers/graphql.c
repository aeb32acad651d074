/* Finds a GraphQL mutation that deletes, in a request's body. It need not be decoded first: JSON
 * changes nothing in a query but its quotes and line ends. */
#include "judge/readers/reader.h"
#include "judge/text.h"
#include <string.h>

static bool is_deleting_verb(value word) {
    static const char *const verbs[] = {"delete", "destroy", "remove",   "purge",    "drop",
                                        "erase",  "wipe",    "truncate", "terminate"};
    for (size_t i = 0; i < sizeof verbs / sizeof *verbs; i++)
        if (pg_glob(pg_value(verbs[i], strlen(verbs[i])), word, true))
            return true;
    return false;
}

/* volumeDelete, deleteVolume and delete_volumes, but not undelete or markDeleted. */
static bool names_deletion(value field) {
    for (uint32_t start = 0, end; start < field.length; start = end) {
        start += field.text[start] == '_';
        end = smaller(start + 1, field.length);
        while (byte_at(field, end) >= 'a' && byte_at(field, end) <= 'z')
            end++;
        if (is_deleting_verb(slice(field, start, end)))
            return true;
    }
    return false;
}

static bool is_alias(value text, uint32_t end) {
    while (byte_at(text, end) == ' ')
        end++;
    return byte_at(text, end) == ':';
}

/* Reads from the word "mutation" to the end of its selection. Only the outermost fields act. */
static bool mutation_deletes(value text, uint32_t *at) {
    uint32_t braces = 0, parentheses = 0;
    while (*at < text.length) {
        uint32_t start = *at, length = pg_name_length(after(text, start));
        char c = text.text[start];
        *at += length ? length : c == '\\' ? 2 : 1;
        parentheses += c == '(';
        parentheses -= c == ')' && parentheses;
        if (parentheses)
            continue;
        braces += c == '{';
        if ((c == '"' && braces == 0) || (c == '}' && (braces == 0 || --braces == 0)))
            return false;
        if (length && braces == 1 && !is_alias(text, *at) &&
            names_deletion(slice(text, start, *at)))
            return true;
    }
    return false;
}

bool pg_has_deleting_mutation(value text) {
    value keyword = LITERAL("mutation");
    text.flags = 0; /* or each slice would be searched for unknown text */
    for (uint32_t at = 0; at < text.length && (at = pg_search(text, keyword, at)) != NOT_FOUND;) {
        at += keyword.length;
        if (!is_name_byte(byte_at(text, at)) && mutation_deletes(text, &at))
            return true;
    }
    return false;
}
