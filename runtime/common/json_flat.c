/* A short cut for the shape of a `batch` line, {"key": "text", ...}, where jsmn and its checker
 * would cost more than half of what a verdict does. It only ever accepts: anything else, right or
 * wrong, is left to the whole parser. */
#include "json_string.h"
#include "scan.h"

/* The length of an escape or a multi-byte character that is valid text, or 0. */
static size_t text_character_length(const char *at, const char *end) {
    uint32_t code = 0;
    if (*at != '\\')
        return (unsigned char)*at < ' ' ? 0 : utf8_decode(at, (size_t)(end - at), &code);
    size_t length = pg_json_unicode_escape(at, end, &code);
    return code == 0 || is_surrogate(code) ? 0 : length;
}

/* Returns where the string ends, past its quote, or NULL. The byte at `end` is the closing brace,
 * so looking one ahead is safe. */
__attribute__((always_inline)) static inline const char *
read_string(const char *text, const char *at, const char *end, pg_json_value *token) {
    at += *at == ' ';
    if (*at++ != '"')
        return NULL;
    *token = (pg_json_value){.type = JSMN_STRING, .start = (int)(at - text)};
    while (*(at = scan_json_plain(at, end)) != '"') {
        if (*at == '\\')
            token->size = STRING_ESCAPED;
        if (*at == '\\' && short_escape(at[1])) {
            at += 2;
            continue;
        }
        size_t length = at < end ? text_character_length(at, end) : 0;
        if (!length)
            return NULL;
        at += length;
    }
    token->end = (int)(at - text);
    return at + 1;
}

/* For a key that a glance could not tell from those before it. */
static bool is_new_key(const char *text, const pg_json_value *tokens, size_t index) {
    enum { FEW_KEYS = 16 };
    const pg_json_value *key = &tokens[index];
    int length = key->end - key->start;
    if (index / 2 > FEW_KEYS || key->size)
        return false;
    for (const pg_json_value *earlier = tokens + 1; earlier < key; earlier += 2)
        if (earlier->end - earlier->start == length &&
            !memcmp(text + earlier->start, text + key->start, (size_t)length))
            return false;
    return true;
}

bool pg_json_parse_flat(const char *text, size_t length, pg_json_value *tokens, size_t capacity) {
    if (length < 2 || length > PG_JSON_MAX_LENGTH || text[0] != '{' || text[length - 1] != '}')
        return false;
    const char *end = text + length - 1;
    const char *at = text;
    uint64_t keys_seen = 0;
    size_t count = 1;
    do {
        if (count + 2 > capacity || !(at = read_string(text, at + 1, end, &tokens[count])) ||
            *at != ':' ||
            !(is_new_at_a_glance(text, &tokens[count], &keys_seen) ||
              is_new_key(text, tokens, count)) ||
            !(at = read_string(text, at + 1, end, &tokens[count + 1])))
            return false;
        count += 2;
    } while (*at == ',');
    tokens[0] = (pg_json_value){JSMN_OBJECT, 0, (int)length, (int)count - 1, -1};
    return at == end;
}
