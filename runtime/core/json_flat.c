/* A short cut for the shape of a `batch` line, {"key": "text", ...}, where jsmn and its checker
 * would cost more than half of what a verdict does. It only ever accepts: anything else, right or
 * wrong, is left to the whole parser. */
#include "core/json_string.h"
#include "core/scan.h"

/* Returns the closing quote of a string that is not plain at `at`, or NULL. */
APART const char *finish_string(const char *at, const char *last_block, int *flags) {
    const char *end = last_block + BLOCK;
    for (; at < end - 1 && *at != '"'; at = scan_json_blocks(at, last_block)) {
        uint32_t code = ' ';
        size_t length = 2;
        if (*at != '\\')
            length = (unsigned char)*at < ' ' ? 0 : utf8_decode(at, (size_t)(end - at), &code);
        else if (!short_escape(at[1]))
            length = pg_json_unicode_escape(at, end, &code);
        if (length == 0 || code == 0 || is_surrogate(code))
            return NULL;
        *flags |= *at == '\\' ? STRING_ESCAPED : 0;
        at += length;
    }
    return at < end - 1 ? at : NULL;
}

/* `count` if it is none of them. */
INLINE size_t index_of(const char *key, size_t length, const char *last_block,
                       const pg_json_key *keys, size_t count) {
#pragma GCC unroll 16 /* the keys are constants, so this becomes a few tests of the length */
    for (size_t i = 0; i < count; i++)
        if (keys[i].length == length &&
            (key <= last_block && length <= BLOCK
                 ? first_mark(~marked(load_block(key) == load_block(keys[i].name))) >= length
                 : !memcmp(key, keys[i].name, length)))
            return i;
    return count;
}

bool pg_json_pick_flat(const char *text, size_t length, const pg_json_key *keys, size_t count,
                       pg_json_value *tokens, const pg_json_value **values) {
    if (length < BLOCK || length > PG_JSON_MAX_LENGTH || text[0] != '{' || text[length - 1] != '}')
        return false;
    /* The closing brace is plain and is no punctuation that the loop accepts, so nothing reads past
     * it. */
    const char *at = text, *last_block = text + length - BLOCK, *end = text + length;
    uint64_t others = 0;
    do {
        at += 1 + (at[1] == ' ');
        if (*at != '"')
            return false;
        const char *key = at + 1;
        at = scan_json_blocks(key, last_block);
        if (at == end || at[0] != '"' || at[1] != ':')
            return false;
        size_t index = index_of(key, (size_t)(at - key), last_block, keys, count);
        if (index < count ? values[index] != NULL : !is_new_print(key, at, &others))
            return false;
        at += 2 + (at[2] == ' ');
        if (*at != '"')
            return false;
        pg_json_value *token = &tokens[index];
        *token = (pg_json_value){.type = JSMN_STRING, .start = (int)(at + 1 - text)};
        at = scan_json_blocks(at + 1, last_block);
        if (at == end || (*at != '"' && !(at = finish_string(at, last_block, &token->size))))
            return false;
        token->end = (int)(at - text);
        values[index] = token;
    } while (*++at == ',');
    return at + 1 == end;
}
