/* Reading the values of a document that pg_json_parse has accepted. */
#include <assert.h>
#include <string.h>

#include "core/json_string.h"

enum { MAX_INTEGER_DIGITS = 18 };

static bool is_container(const pg_json_value *value) {
    return value->type == JSMN_OBJECT || value->type == JSMN_ARRAY;
}

pg_json_type pg_json_type_of(const pg_json *json, const pg_json_value *value) {
    if (!value)
        return PG_JSON_ABSENT;
    if (value->type == JSMN_STRING)
        return PG_JSON_STRING;
    switch (json->text[value->start]) {
    case '{':
        return PG_JSON_OBJECT;
    case '[':
        return PG_JSON_ARRAY;
    case 't':
        return PG_JSON_TRUE;
    case 'f':
        return PG_JSON_FALSE;
    case 'n':
        return PG_JSON_NULL;
    default:
        return PG_JSON_NUMBER;
    }
}

const pg_json_value *pg_json_first(const pg_json_value *container) {
    return container && is_container(container) && container->size ? container + 1 : NULL;
}

static const pg_json_value *after(const pg_json_value *value) {
    return value + 1 + (is_container(value) ? value->size : 0);
}

const pg_json_value *pg_json_next(const pg_json_value *container, const pg_json_value *item) {
    assert(container < item && item <= container + container->size);
    item = after(item + (container->type == JSMN_OBJECT));
    return item <= container + container->size ? item : NULL;
}

size_t pg_json_count(const pg_json_value *container) {
    size_t count = 0;
    for (const pg_json_value *item = pg_json_first(container); item;
         item = pg_json_next(container, item))
        count++;
    return count;
}

static bool read_unit(const char *at, const char *end, uint32_t *unit) {
    if (end - at < UNICODE_ESCAPE_LENGTH || at[0] != '\\' || at[1] != 'u')
        return false;
    *unit = 0;
    for (int i = 2; i < UNICODE_ESCAPE_LENGTH; i++) {
        uint32_t digit = (uint32_t)(at[i] - '0');
        uint32_t letter = (uint32_t)((at[i] | 0x20) - 'a');
        if (digit > 9 && letter > 5)
            return false;
        *unit = *unit << 4 | (digit <= 9 ? digit : letter + 10);
    }
    return true;
}

size_t pg_json_unicode_escape(const char *at, const char *end, uint32_t *code) {
    uint32_t low = 0;
    if (!read_unit(at, end, code))
        return 0;
    if (*code >> 10 != 0xd800 >> 10 || !read_unit(at + UNICODE_ESCAPE_LENGTH, end, &low) ||
        low >> 10 != 0xdc00 >> 10)
        return UNICODE_ESCAPE_LENGTH;
    *code = 0x10000 + ((*code & 0x3ff) << 10 | (low & 0x3ff));
    return (size_t)2 * UNICODE_ESCAPE_LENGTH;
}

uint32_t pg_json_character(const char **at, const char *end) {
    const char *here = *at;
    assert(here < end);
    uint32_t code = 0;
    if (here[0] != '\\') {
        *at += utf8_decode(here, (size_t)(end - here), &code);
    } else if (here[1] == 'u') {
        *at += pg_json_unicode_escape(here, end, &code);
    } else {
        code = (uint32_t)short_escape(here[1]);
        *at += 2;
    }
    assert(here < *at && *at <= end);
    return code;
}

static size_t unescape_character(const char **at, const char *end, char *out) {
    uint32_t code = pg_json_character(at, end);
    return utf8_encode(is_surrogate(code) ? UTF8_REPLACEMENT : code, out);
}

bool pg_json_equals(const pg_json *json, const pg_json_value *value, const char *text) {
    if (!value || value->type != JSMN_STRING)
        return false;
    const char *end = json->text + value->end;
    for (const char *at = json->text + value->start; at < end;) {
        if (*at != '\\') {
            if (*at++ != *text++)
                return false;
            continue;
        }
        char bytes[UTF8_MAX];
        size_t length = unescape_character(&at, end, bytes);
        if (bytes[0] == '\0' || strncmp(text, bytes, length) != 0)
            return false;
        text += length;
    }
    return *text == '\0';
}

const pg_json_value *pg_json_get(const pg_json *json, const pg_json_value *object,
                                 const char *key) {
    if (!object || object->type != JSMN_OBJECT)
        return NULL;
    for (const pg_json_value *at = object + 1; at < object + object->size; at = after(at + 1))
        if (pg_json_equals(json, at, key))
            return pg_json_value_of(at);
    return NULL;
}

pg_text pg_json_source(const pg_json *json, const pg_json_value *value) {
    size_t quote = value->type == JSMN_STRING;
    return (pg_text){json->text + value->start - quote,
                     (size_t)(value->end - value->start) + 2 * quote};
}

/* The first backslash, or `end`. */
static const char *next_escape(const char *at, const char *end) {
    const char *backslash = memchr(at, '\\', (size_t)(end - at));
    return backslash ? backslash : end;
}

bool pg_json_is_text(const pg_json *json, const pg_json_value *value) {
    if (!value || value->type != JSMN_STRING)
        return false;
    const char *at = json->text + value->start;
    const char *end = json->text + value->end;
    while ((at = next_escape(at, end)) < end) {
        uint32_t code = pg_json_character(&at, end);
        if (code == 0 || is_surrogate(code))
            return false;
    }
    return true;
}

size_t pg_json_unescape(const pg_json *json, const pg_json_value *string, char *out) {
    assert(string->type == JSMN_STRING);
    const char *at = json->text + string->start;
    const char *end = json->text + string->end;
    size_t length = 0;
    while (at < end) {
        size_t plain = (size_t)(next_escape(at, end) - at);
        memcpy(out + length, at, plain);
        length += plain;
        at += plain;
        if (at < end)
            length += unescape_character(&at, end, out + length);
    }
    out[length] = '\0';
    return length;
}

bool pg_json_plain_string(const pg_json *json, const pg_json_value *string, pg_text *bytes) {
    assert(string->type == JSMN_STRING);
    *bytes = (pg_text){json->text + string->start, (size_t)(string->end - string->start)};
    return !memchr(bytes->bytes, '\\', bytes->length);
}

bool pg_json_integer(const pg_json *json, const pg_json_value *value, long long *number) {
    if (pg_json_type_of(json, value) != PG_JSON_NUMBER)
        return false;
    bool negative = json->text[value->start] == '-';
    if (value->end - value->start - negative > MAX_INTEGER_DIGITS)
        return false;
    long long magnitude = 0;
    for (int i = value->start + negative; i < value->end; i++) {
        if (json->text[i] < '0' || json->text[i] > '9')
            return false;
        magnitude = magnitude * 10 + (json->text[i] - '0');
    }
    *number = negative ? -magnitude : magnitude;
    return true;
}
