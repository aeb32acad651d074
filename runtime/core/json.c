/* Parsing. jsmn cuts the text into tokens but accepts much that is not JSON, even when strict. So a
 * checker follows it, token by token, and verifies the strings, the primitives, the punctuation
 * between them and the depth. jsmn runs in instalments because its time is quadratic in depth: the
 * checker stops it before that counts.
 *
 * Once jsmn has closed a container, the checker sets its `size` to the number of tokens within it,
 * so that a value can be skipped in one step. */
#include <assert.h>
#include <stdint.h>
#include <string.h>

#define JSMN_STATIC
#define JSMN_PARENT_LINKS
#include <jsmn.h>

#include "core/json_string.h"

enum { INSTALMENT = 1024, PROBES_PER_KEY = 16 };

typedef enum { WANT_VALUE, WANT_ELEMENT, WANT_KEY, WANT_MEMBER, WANT_COLON, WANT_COMMA } wanted;

typedef struct {
    jsmn_parser parser;
    pg_json *json;
    pg_json_value *tokens;
    const char *end;
    pg_json_status status;
    const char *at;      /* the checker has accepted all before this */
    pg_json_value *open; /* the innermost container that it has not seen closed */
    unsigned depth;
    wanted wants;
} checker;

/* Of several faults, the one nearest the start of the text is reported. Returns false. */
static bool fail(checker *c, pg_json_status status, const char *at, const char *error) {
    size_t offset = (size_t)(at - c->json->text);
    if (c->status == PG_JSON_OK || offset < c->json->error_offset) {
        c->status = status;
        c->json->error_offset = offset;
        c->json->error = error;
    }
    return false;
}

static bool fail_cut_off(checker *c) {
    return fail(c, PG_JSON_CUT_OFF, c->end, "the JSON is cut off");
}

/* A character that the end of the text interrupts is not yet wrong. */
static size_t fail_character(checker *c, const char *at, size_t longest, const char *error) {
    size_t rest = (size_t)(c->end - at);
    if (rest < longest && !memchr(at, '"', rest))
        fail_cut_off(c);
    else
        fail(c, PG_JSON_INVALID, at, error);
    return 0;
}

/* The length of the escape or character at `at` in a string, or 0 after a fault. */
static size_t check_character(checker *c, const char *at) {
    uint32_t code = 0;
    if (*at == '\\') {
        if (at + 1 < c->end && short_escape(at[1]))
            return 2;
        size_t length = pg_json_unicode_escape(at, c->end, &code);
        return length ? length : fail_character(c, at, UNICODE_ESCAPE_LENGTH, "invalid escape");
    }
    if ((unsigned char)*at < ' ')
        return fail_character(c, at, 1, *at ? "control character in a string" : "NUL byte");
    size_t length = utf8_decode(at, (size_t)(c->end - at), &code);
    return length ? length : fail_character(c, at, UTF8_MAX, "invalid UTF-8");
}

/* Accepts the string that opens at `quote`, with its closing quote. */
static bool check_string(checker *c, const char *quote) {
    const char *at = quote + 1;
    while (at < c->end && *at != '"') {
        unsigned char byte = (unsigned char)*at;
        size_t length = byte >= ' ' && byte < 0x80 && byte != '\\' ? 1 : check_character(c, at);
        if (!length)
            return false;
        at += length;
    }
    if (at == c->end)
        return fail_cut_off(c);
    c->at = at + 1;
    return true;
}

static const char *skip_digits(const char *at, const char *end) {
    while (at < end && *at >= '0' && *at <= '9')
        at++;
    return at;
}

static bool is_number(const char *at, const char *end) {
    at += *at == '-';
    const char *stop = skip_digits(at, end);
    if (stop == at || (*at == '0' && stop > at + 1))
        return false;
    if (stop < end && *stop == '.') {
        at = stop + 1;
        if ((stop = skip_digits(at, end)) == at)
            return false;
    }
    if (stop < end && (*stop == 'e' || *stop == 'E')) {
        at = stop + 1;
        at += at < end && (*at == '+' || *at == '-');
        if ((stop = skip_digits(at, end)) == at)
            return false;
    }
    return stop == end;
}

static bool is_primitive(const char *at, const char *end) {
    if (end - at == 4 && (!memcmp(at, "true", 4) || !memcmp(at, "null", 4)))
        return true;
    return (end - at == 5 && !memcmp(at, "false", 5)) || is_number(at, end);
}

static const char *expectation(const checker *c) {
    if (c->wants == WANT_COLON)
        return "expected ':'";
    if (c->wants == WANT_KEY || c->wants == WANT_MEMBER)
        return "expected a key in double quotes";
    if (c->wants != WANT_COMMA)
        return "expected a value";
    if (!c->open)
        return "text after the end of the JSON";
    return c->open->type == JSMN_OBJECT ? "expected ',' or '}'" : "expected ',' or ']'";
}

static bool fail_unexpected(checker *c, const char *at) {
    const char *error = expectation(c);
    if (*at == '\0')
        error = "NUL byte";
    else if (*at == '/' || *at == '#')
        error = "JSON has no comments";
    else if (c->open && ((*at == '}' && c->wants == WANT_KEY) ||
                         (*at == ']' && c->wants == WANT_VALUE && c->open->type == JSMN_ARRAY)))
        error = "trailing comma";
    return fail(c, PG_JSON_INVALID, at, error);
}

static bool closes(const checker *c, char byte) {
    if (c->open->type == JSMN_OBJECT)
        return byte == '}' && (c->wants == WANT_COMMA || c->wants == WANT_MEMBER);
    return byte == ']' && (c->wants == WANT_COMMA || c->wants == WANT_ELEMENT);
}

/* Accepts the punctuation up to `stop`, where the token `next` begins. */
static bool check_gap(checker *c, const char *stop, const pg_json_value *next) {
    for (const char *at = c->at; at < stop; at++) {
        if (*at == ':' && c->wants == WANT_COLON) {
            c->wants = WANT_VALUE;
        } else if (*at == ',' && c->wants == WANT_COMMA && c->open) {
            c->wants = c->open->type == JSMN_OBJECT ? WANT_KEY : WANT_VALUE;
        } else if (*at == ' ' || *at == '\n' || *at == '\r' || *at == '\t') {
            continue;
        } else if (c->open && closes(c, *at)) {
            c->open->size = (int)(next - c->open - 1);
            c->open = --c->depth ? c->tokens + c->open->parent : NULL;
            if (c->open && c->open->type == JSMN_STRING)
                c->open = c->tokens + c->open->parent;
            c->wants = WANT_COMMA;
        } else {
            return fail_unexpected(c, at);
        }
    }
    c->at = stop;
    return true;
}

static bool check_token(checker *c, pg_json_value *token) {
    const char *text = c->json->text;
    bool is_string = token->type == JSMN_STRING;
    const char *start = text + token->start - is_string;
    if (!check_gap(c, start, token))
        return false;
    if (is_string && (c->wants == WANT_KEY || c->wants == WANT_MEMBER)) {
        c->wants = WANT_COLON;
        return check_string(c, start);
    }
    if (c->wants != WANT_VALUE && c->wants != WANT_ELEMENT)
        return fail_unexpected(c, start);
    if (token->type == JSMN_OBJECT || token->type == JSMN_ARRAY) {
        if (++c->depth > PG_JSON_MAX_DEPTH)
            return fail(c, PG_JSON_LIMIT, start, "the JSON is nested too deeply");
        c->open = token;
        c->wants = token->type == JSMN_OBJECT ? WANT_MEMBER : WANT_ELEMENT;
        c->at = start + 1;
        return true;
    }
    c->at = text + token->end;
    if (!is_string && !is_primitive(start, c->at))
        return c->at == c->end && c->open ? fail_cut_off(c) : fail_unexpected(c, start);
    c->wants = WANT_COMMA;
    return !is_string || check_string(c, start);
}

static bool wants_key_or_value(const checker *c) {
    return c->wants != WANT_COLON && c->wants != WANT_COMMA;
}

/* Accepts what follows the last token, given how jsmn ended. */
static bool check_end(checker *c, int result) {
    const char *stop = c->json->text + c->parser.pos;
    if (!check_gap(c, stop, c->tokens + c->parser.toknext))
        return false;
    if (result == JSMN_ERROR_NOMEM)
        return fail(c, PG_JSON_LIMIT, stop, "the JSON has too many values");
    /* jsmn stops before a string that it cannot finish, and does not say why. */
    if (stop < c->end && *stop == '"' && wants_key_or_value(c) && !check_string(c, stop))
        return false;
    if (stop < c->end)
        return fail_unexpected(c, stop);
    if (c->parser.toknext == 0)
        return fail(c, PG_JSON_CUT_OFF, stop, "the input is empty");
    return c->open ? fail_cut_off(c) : true;
}

static uint32_t hash_key(const char *text, const pg_json_value *key) {
    uint64_t hash = 0;
    for (const char *at = text + key->start; at < text + key->end;) {
        hash = (hash + pg_json_character(&at, text + key->end) + 1) * 0x9e3779b97f4a7c15U;
        hash ^= hash >> 29;
    }
    return (uint32_t)(hash >> 32);
}

static bool same_key(const char *text, const pg_json_value *a, const pg_json_value *b) {
    const char *in_a = text + a->start;
    const char *in_b = text + b->start;
    while (in_a < text + a->end && in_b < text + b->end)
        if (pg_json_character(&in_a, text + a->end) != pg_json_character(&in_b, text + b->end))
            return false;
    return in_a == text + a->end && in_b == text + b->end;
}

/* An object of n keys holds at least 2n tokens, whose parent links have served their purpose: they
 * become the slots of a hash table. The probes are counted, so chosen collisions gain nothing. */
static bool check_keys(checker *c, pg_json_value *object) {
    const char *text = c->json->text;
    pg_json_value *slots = object + 1;
    size_t count = 2 * pg_json_count(object);
    assert(count <= (size_t)object->size);
    size_t probes = (count + PROBES_PER_KEY) * PROBES_PER_KEY;
    for (size_t i = 0; i < count; i++)
        slots[i].parent = 0;
    for (const pg_json_value *key = pg_json_first(object); key && count;
         key = pg_json_next(object, key)) {
        size_t slot = (size_t)(((uint64_t)hash_key(text, key) * count) >> 32);
        for (; slots[slot].parent; slot = slot + 1 == count ? 0 : slot + 1) {
            if (same_key(text, key, object + slots[slot].parent))
                return fail(c, PG_JSON_REPEATED_KEY, text + key->start - 1, "repeated key");
            if (--probes == 0)
                return fail(c, PG_JSON_LIMIT, text + key->start - 1, "too many keys collide");
        }
        slots[slot].parent = (int)(key - object);
    }
    return true;
}

static bool tokenize(checker *c, size_t length, size_t capacity) {
    int result = 0;
    size_t allowed = 0;
    do {
        unsigned checked = c->parser.toknext;
        allowed = capacity - allowed > INSTALMENT ? allowed + INSTALMENT : capacity;
        result = jsmn_parse(&c->parser, c->json->text, length, c->tokens, (unsigned)allowed);
        for (; checked < c->parser.toknext; checked++)
            if (!check_token(c, c->tokens + checked))
                return false;
    } while (result == JSMN_ERROR_NOMEM && allowed < capacity &&
             check_gap(c, c->json->text + c->parser.pos, c->tokens + c->parser.toknext));
    return check_end(c, result) && c->status == PG_JSON_OK;
}

pg_json_status pg_json_parse(pg_json *json, const char *text, size_t length, pg_json_value *tokens,
                             size_t capacity) {
    *json = (pg_json){.text = text};
    checker c = {.json = json, .tokens = tokens, .end = text + length, .at = text};
    jsmn_init(&c.parser);
    c.parser.pos = (unsigned)utf8_bom_length(text, length);
    c.at += c.parser.pos;
    if (length > PG_JSON_MAX_LENGTH) {
        fail(&c, PG_JSON_LIMIT, text, "the JSON is too long");
    } else if (length >= 2 && (!memcmp(text, "\xff\xfe", 2) || !memcmp(text, "\xfe\xff", 2))) {
        fail(&c, PG_JSON_INVALID, text, "the text is UTF-16; save it as UTF-8");
    } else if (tokenize(&c, length, capacity)) {
        json->root = tokens;
        for (unsigned i = 0; i < c.parser.toknext; i++)
            if (tokens[i].type == JSMN_OBJECT)
                check_keys(&c, tokens + i);
    }
    return c.status;
}
