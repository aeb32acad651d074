/* Parsing. jsmn cuts the text into tokens but accepts much that is not JSON, even when strict. So a
 * checker follows it, token by token, and verifies the punctuation between them, the primitives and
 * the depth. jsmn runs in instalments because its time is quadratic in depth: the checker stops it
 * before that counts. */
#include <stdint.h>
#include <string.h>

#define JSMN_STATIC
#define JSMN_PARENT_LINKS

/* jsmn's string scanner checks too little and costs ten instructions a byte, more than a verdict
 * does. The first parameter tells its definition from its call, which goes to scan_string. */
#define jsmn_parse_string(first, ...) STRING_SCANNER_##first, __VA_ARGS__)
#define STRING_SCANNER_jsmn_parser __attribute__((unused)) jsmn_scan_string(jsmn_parser
#define STRING_SCANNER_parser scan_string(parser
static inline int scan_string(void *parser, const char *text, size_t length, void *tokens,
                              size_t capacity);
#include <jsmn.h>

#include "core/json_string.h"
#include "core/scan.h"

enum { INSTALMENT = 1024, PROBES_PER_KEY = 16, FEW_TOKENS = 64 };

typedef enum { WANT_VALUE, WANT_ELEMENT, WANT_KEY, WANT_MEMBER, WANT_COLON, WANT_COMMA } wanted;

typedef struct {
    jsmn_parser parser; /* first, so that scan_string can find the rest */
    pg_json *json;
    pg_json_value *tokens;
    const char *end;
    pg_json_status status;
    const char *at;      /* the checker has accepted all before this */
    pg_json_value *open; /* the innermost container that it has not seen closed */
    unsigned depth;
    wanted wants;
    uint64_t keys_seen; /* a bit for each key's fingerprint */
    bool keys_alike;    /* two keys may be equal */
} reader;

/* The fault nearest the start of the text wins, for jsmn runs ahead of the checker. */
static bool fail(reader *r, pg_json_status status, const char *at, const char *error) {
    size_t offset = (size_t)(at - r->json->text);
    if (r->status == PG_JSON_OK || offset < r->json->error_offset) {
        r->status = status;
        r->json->error_offset = offset;
        r->json->error = error;
    }
    return false;
}

static bool fail_cut_off(reader *r) {
    return fail(r, PG_JSON_CUT_OFF, r->end, "the JSON is cut off");
}

/* A character that the end of the text interrupts is not yet wrong. */
static size_t fail_character(reader *r, const char *at, size_t longest, const char *error) {
    size_t rest = (size_t)(r->end - at);
    if (rest < longest && !memchr(at, '"', rest))
        fail_cut_off(r);
    else
        fail(r, PG_JSON_INVALID, at, error);
    return 0;
}

/* The length of the \u escape or multi-byte character at `at`; 0 for anything else. */
static size_t scan_rare_character(reader *r, const char *at, int *flags) {
    uint32_t code = 0;
    if (*at == '\\') {
        size_t length = pg_json_unicode_escape(at, r->end, &code);
        *flags |= STRING_ESCAPED | (code == 0 || is_surrogate(code) ? STRING_NOT_TEXT : 0);
        return length ? length : fail_character(r, at, UNICODE_ESCAPE_LENGTH, "invalid escape");
    }
    if ((unsigned char)*at < ' ')
        return fail_character(r, at, 1, *at ? "control character in a string" : "NUL byte");
    size_t length = utf8_decode(at, (size_t)(r->end - at), &code);
    return length ? length : fail_character(r, at, UTF8_MAX, "invalid UTF-8");
}

static inline int scan_string(void *parser, const char *text, size_t length, void *tokens,
                              size_t capacity) {
    reader *r = parser;
    const char *end = text + length;
    const char *at = text + r->parser.pos + 1;
    int flags = 0;
    while ((at = scan_json_plain(at, end)) < end && *at != '"') {
        size_t step = 2;
        if (*at == '\\' && at + 1 < end && short_escape(at[1]))
            flags |= STRING_ESCAPED;
        else if (!(step = scan_rare_character(r, at, &flags)))
            return JSMN_ERROR_INVAL;
        at += step;
    }
    if (at == end)
        return JSMN_ERROR_PART;
    if (r->parser.toknext >= capacity)
        return JSMN_ERROR_NOMEM;
    ((jsmntok_t *)tokens)[r->parser.toknext++] = (jsmntok_t){
        JSMN_STRING, (int)r->parser.pos + 1, (int)(at - text), flags, r->parser.toksuper};
    r->parser.pos = (unsigned)(at - text);
    return 0;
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

static const char *expectation(const reader *r) {
    if (r->wants == WANT_COLON)
        return "expected ':'";
    if (r->wants == WANT_KEY || r->wants == WANT_MEMBER)
        return "expected a key in double quotes";
    if (r->wants != WANT_COMMA)
        return "expected a value";
    if (!r->open)
        return "text after the end of the JSON";
    return r->open->type == JSMN_OBJECT ? "expected ',' or '}'" : "expected ',' or ']'";
}

static bool fail_unexpected(reader *r, const char *at) {
    const char *error = expectation(r);
    if (*at == '\0')
        error = "NUL byte";
    else if (*at == '/' || *at == '#')
        error = "JSON has no comments";
    else if (r->open && ((*at == '}' && r->wants == WANT_KEY) ||
                         (*at == ']' && r->wants == WANT_VALUE && r->open->type == JSMN_ARRAY)))
        error = "trailing comma";
    return fail(r, PG_JSON_INVALID, at, error);
}

static bool closes(const reader *r, char c) {
    if (r->open->type == JSMN_OBJECT)
        return c == '}' && (r->wants == WANT_COMMA || r->wants == WANT_MEMBER);
    return c == ']' && (r->wants == WANT_COMMA || r->wants == WANT_ELEMENT);
}

/* Accepts the punctuation up to `stop`, where the token `next` begins. */
static inline bool check_gap(reader *r, const char *stop, const pg_json_value *next) {
    for (const char *at = r->at; at < stop; at++) {
        if (*at == ':' && r->wants == WANT_COLON) {
            r->wants = WANT_VALUE;
        } else if (*at == ',' && r->wants == WANT_COMMA && r->open) {
            r->wants = r->open->type == JSMN_OBJECT ? WANT_KEY : WANT_VALUE;
        } else if (*at == ' ' || *at == '\n' || *at == '\r' || *at == '\t') {
            continue;
        } else if (r->open && closes(r, *at)) {
            r->open->size = (int)(next - r->open - 1);
            r->open = --r->depth ? r->tokens + r->open->parent : NULL;
            if (r->open && r->open->type == JSMN_STRING)
                r->open = r->tokens + r->open->parent;
            r->wants = WANT_COMMA;
        } else {
            return fail_unexpected(r, at);
        }
    }
    r->at = stop;
    return true;
}

/* In a small document, a look at the earlier tokens clears a key whose fingerprint is taken. */
static bool may_repeat(const reader *r, const pg_json_value *key) {
    const char *text = r->json->text;
    int length = key->end - key->start;
    if (key - r->tokens > FEW_TOKENS)
        return true;
    for (const pg_json_value *other = r->open; other < key; other++)
        if (other->end - other->start == length &&
            !memcmp(text + other->start, text + key->start, (size_t)length))
            return true;
    return false;
}

static void note_key(reader *r, const pg_json_value *key) {
    const char *text = r->json->text;
    r->keys_alike |=
        (key->size & STRING_ESCAPED) ||
        (!is_new_print(text + key->start, text + key->end, &r->keys_seen) && may_repeat(r, key));
}

static inline bool check_token(reader *r, pg_json_value *token) {
    const char *text = r->json->text;
    bool is_string = token->type == JSMN_STRING;
    const char *start = text + token->start - is_string;
    if (!check_gap(r, start, token))
        return false;
    if (is_string && (r->wants == WANT_KEY || r->wants == WANT_MEMBER)) {
        note_key(r, token);
        r->wants = WANT_COLON;
        r->at = text + token->end + 1;
        return true;
    }
    if (r->wants != WANT_VALUE && r->wants != WANT_ELEMENT)
        return fail_unexpected(r, start);
    if (token->type == JSMN_OBJECT || token->type == JSMN_ARRAY) {
        if (++r->depth > PG_JSON_MAX_DEPTH)
            return fail(r, PG_JSON_LIMIT, start, "the JSON is nested too deeply");
        r->open = token;
        r->wants = token->type == JSMN_OBJECT ? WANT_MEMBER : WANT_ELEMENT;
        r->at = start + 1;
        return true;
    }
    r->at = text + token->end + is_string;
    if (!is_string && !is_primitive(start, r->at))
        return r->at == r->end && r->open ? fail_cut_off(r) : fail_unexpected(r, start);
    r->wants = WANT_COMMA;
    return true;
}

/* Accepts what follows the last token, given how jsmn ended. */
static bool check_end(reader *r, int result) {
    const char *stop = r->json->text + r->parser.pos;
    if (!check_gap(r, stop, r->tokens + r->parser.toknext))
        return false;
    if (result == JSMN_ERROR_NOMEM)
        return fail(r, PG_JSON_LIMIT, stop, "the JSON has too many values");
    bool in_string = stop < r->end && *stop == '"' && r->wants < WANT_COLON;
    if (stop < r->end && !in_string)
        return fail_unexpected(r, stop);
    if (!in_string && r->parser.toknext == 0)
        return fail(r, PG_JSON_CUT_OFF, stop, "the input is empty");
    return in_string || r->open ? fail_cut_off(r) : true;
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
static bool check_keys(reader *r, pg_json_value *object) {
    const char *text = r->json->text;
    pg_json_value *slots = object + 1;
    size_t count = 2 * pg_json_count(object);
    size_t probes = (count + PROBES_PER_KEY) * PROBES_PER_KEY;
    for (size_t i = 0; i < count; i++)
        slots[i].parent = 0;
    for (const pg_json_value *key = pg_json_first(object); key && count;
         key = pg_json_next(object, key)) {
        size_t slot = (size_t)(((uint64_t)hash_key(text, key) * count) >> 32);
        for (; slots[slot].parent; slot = slot + 1 == count ? 0 : slot + 1) {
            if (same_key(text, key, object + slots[slot].parent))
                return fail(r, PG_JSON_REPEATED_KEY, text + key->start - 1, "repeated key");
            if (--probes == 0)
                return fail(r, PG_JSON_LIMIT, text + key->start - 1, "too many keys collide");
        }
        slots[slot].parent = (int)(key - object);
    }
    return true;
}

static bool tokenize(reader *r, size_t length, size_t capacity) {
    int result = 0;
    size_t allowed = 0;
    do {
        unsigned checked = r->parser.toknext;
        allowed = capacity - allowed > INSTALMENT ? allowed + INSTALMENT : capacity;
        result = jsmn_parse(&r->parser, r->json->text, length, r->tokens, (unsigned)allowed);
        for (; checked < r->parser.toknext; checked++)
            if (!check_token(r, r->tokens + checked))
                return false;
    } while (result == JSMN_ERROR_NOMEM && allowed < capacity &&
             check_gap(r, r->json->text + r->parser.pos, r->tokens + r->parser.toknext));
    return check_end(r, result) && r->status == PG_JSON_OK;
}

pg_json_status pg_json_parse(pg_json *json, const char *text, size_t length, pg_json_value *tokens,
                             size_t capacity) {
    *json = (pg_json){.text = text};
    reader r = {.json = json, .tokens = tokens, .end = text + length, .at = text};
    jsmn_init(&r.parser);
    if (length >= 3 && !memcmp(text, "\xef\xbb\xbf", 3)) {
        r.parser.pos = 3;
        r.at += 3;
    }
    if (length > PG_JSON_MAX_LENGTH) {
        fail(&r, PG_JSON_LIMIT, text, "the JSON is too long");
    } else if (length >= 2 && (!memcmp(text, "\xff\xfe", 2) || !memcmp(text, "\xfe\xff", 2))) {
        fail(&r, PG_JSON_INVALID, text, "the text is UTF-16; save it as UTF-8");
    } else if (tokenize(&r, length, capacity)) {
        json->root = tokens;
        for (unsigned i = 0; r.keys_alike && i < r.parser.toknext; i++)
            if (tokens[i].type == JSMN_OBJECT)
                check_keys(&r, tokens + i);
    }
    return r.status;
}
