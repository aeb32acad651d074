/* Tells a secret from a setting; see secrets.h. The less a name says, the more its value must look
 * like a key: a false secret is hidden wherever it stands, and `created_at` stands everywhere. */
#include "core/secrets.h"

#include "core/text.h"

enum {
    MIN_SECRET = 8,
    MIN_PASSWORD = 6,
    MAX_PLAIN_WORD = 11,
    MIN_UNBROKEN = 16,
    MIN_RANDOM = 20,
};

/* What a name says of its value. */
typedef enum { NAMED_PUBLIC, NAMED_NOTHING, NAMED_PERHAPS, NAMED_SECRET } naming;

/* Each list is of words in lower case, with a space after each. */
static const char secret_endings[] = "password passwd passphrase secret token apikey secretkey "
                                     "accesskey privatekey credential credentials ";
static const char secret_words[] = "pass pwd pw pat psk ";
static const char kinds_of_key[] = "api secret access private master encryption signing license ";
static const char doubtful_words[] = "key keys auth authorization bearer jwt salt pepper cookie "
                                     "signature dsn webhook secrets tokens mnemonic ";
static const char public_words[] = "public publishable pubkey ";
static const char public_endings[] =
    "id name path file dir folder home host hostname user username email type method algorithm "
    "alg issuer audience domain region prefix sock socket version sha hash commit digest checksum "
    "branch ref arn bucket model provider ttl expiry helper command ";
static const char plain_values[] = "development localhost changethis placeholder password123 "
                                   "password1 undefined mysecretpassword ";
static const char placeholders[] = "your- your_ change-me change_me changeme replace-me "
                                   "replace_me replaceme xxxx **** ... < ${ $( {{ [redacted ";

static bool is_alphanumeric(char c) {
    return is_letter(c) || is_digit(c);
}

static bool has_at(pg_text text, size_t at, pg_text lower) {
    for (size_t i = 0; i < lower.length; i++)
        if (to_lower(text_at(text, at + i)) != lower.bytes[i])
            return false;
    return true;
}

typedef enum { IS, BEGINS_WITH, ENDS_WITH } relation;

static bool is_listed(pg_text text, relation how, const char *list) {
    for (const char *end; (end = strchr(list, ' ')); list = end + 1) {
        pg_text word = {list, (size_t)(end - list)};
        bool fits = how == IS ? text.length == word.length : text.length >= word.length;
        if (fits && has_at(text, how == ENDS_WITH ? text.length - word.length : 0, word))
            return true;
    }
    return false;
}

/* The next word of API_KEY, x-api-key or apiKey2; empty after the last. */
static pg_text next_word(pg_text *name) {
    size_t start = 0;
    while (start < name->length && !is_letter(name->bytes[start]))
        start++;
    size_t end = start;
    while (is_letter(text_at(*name, end)) &&
           !(end > start && is_upper(name->bytes[end]) && !is_upper(name->bytes[end - 1])))
        end++;
    pg_text word = text_slice(*name, start, end);
    *name = text_from(*name, end);
    return word;
}

static bool is_secret_word(pg_text word, pg_text before) {
    return is_listed(word, ENDS_WITH, secret_endings) || is_listed(word, IS, secret_words) ||
           (is_listed(word, IS, "key ") && is_listed(before, IS, kinds_of_key));
}

bool pg_name_suggests_secret(pg_text name) {
    for (pg_text word; (word = next_word(&name)).length;)
        if (is_secret_word(word, text_of("")) || is_listed(word, IS, doubtful_words))
            return true;
    return false;
}

/* The last word says most: TOKEN_FILE is a file, and FILE_TOKEN a token. */
static naming naming_of(pg_text name) {
    pg_text before = {0};
    pg_text last = {0};
    bool is_public = false;
    for (pg_text rest = name, word; (word = next_word(&rest)).length; before = last, last = word)
        is_public |= is_listed(word, IS, public_words);
    if (is_secret_word(last, before) && !(is_public && is_listed(last, ENDS_WITH, "key ")))
        return NAMED_SECRET;
    bool is_key_id = is_listed(last, IS, "id ") && is_listed(before, IS, "key ");
    if (is_public || (is_listed(last, IS, public_endings) && !is_key_id))
        return NAMED_PUBLIC;
    return pg_name_suggests_secret(name) ? NAMED_PERHAPS : NAMED_NOTHING;
}

typedef struct {
    size_t upper, lower, digits, others;
} makeup;

static makeup makeup_of(pg_text text) {
    makeup m = {0};
    for (size_t at = 0; at < text.length; at++) {
        char c = text.bytes[at];
        ++*(is_upper(c) ? &m.upper : is_letter(c) ? &m.lower : is_digit(c) ? &m.digits : &m.others);
    }
    return m;
}

/* $OTHER_NAME, unlike $2b$10$... */
static bool is_reference(pg_text value) {
    makeup m = makeup_of(value);
    return text_begins(value, "$") && !m.lower && !is_digit(text_at(value, 1));
}

/* One short word or number, or what a template has in a secret's place. */
static bool is_plain(pg_text value) {
    makeup m = makeup_of(value);
    bool is_word = !m.digits && !m.others && (m.upper <= 1 || !m.lower);
    return (value.length <= MAX_PLAIN_WORD && (is_word || !(m.upper + m.lower))) ||
           is_listed(value, IS, plain_values) || is_listed(value, BEGINS_WITH, placeholders) ||
           is_reference(value);
}

/* Base64 may begin with a slash too, but a third of it is capitals. */
static bool is_path(pg_text value) {
    return is_listed(value, BEGINS_WITH, "./ ../ ~/ ") ||
           (text_begins(value, "/") && makeup_of(value).upper * 5 < value.length);
}

/* The longest stretch of letters and digits, with any `joiners` in it. */
static pg_text longest_run(pg_text text, const char *joiners) {
    pg_text longest = {0};
    for (size_t start = 0, at = 0; at <= text.length; at++) {
        char c = text_at(text, at);
        if (is_alphanumeric(c) || (c && strchr(joiners, c)))
            continue;
        if (at - start > longest.length)
            longest = text_slice(text, start, at);
        start = at + 1;
    }
    return longest;
}

/* Hexadecimal does not count: without a name to say otherwise, it is a commit or an id. */
static bool looks_random(pg_text text) {
    pg_text run = longest_run(text, "");
    makeup m = makeup_of(run);
    return run.length >= MIN_RANDOM && m.digits && m.upper * 6 >= run.length &&
           m.lower * 6 >= run.length;
}

static bool looks_like_key(pg_text text) {
    makeup m = makeup_of(text);
    return (m.digits && m.upper + m.lower) || longest_run(text, "").length >= MIN_UNBROKEN;
}

static pg_text unless_plain(pg_text password) {
    return password.length < MIN_PASSWORD || is_plain(password) ? text_of("") : password;
}

/* `rest` follows the :// of a URL. People leave an @ or a / in a password unescaped, so it runs to
 * the last @ before the host, unless what follows the colon is a port. */
static pg_text password_in_url(pg_text rest) {
    rest = text_slice(rest, 0, text_find_any(rest, " \t\n"));
    size_t colon = text_find_any(rest, ":/");
    size_t port_end = colon + 1;
    while (is_digit(text_at(rest, port_end)))
        port_end++;
    if (text_at(rest, colon) != ':' || (port_end > colon + 1 && text_at(rest, port_end) == '/'))
        return text_of("");
    size_t first = text_find(rest, colon, '@');
    size_t end = text_find(rest, first, '/');
    while (end > first && text_at(rest, end) != '@')
        end--;
    return first < rest.length ? unless_plain(text_slice(rest, colon + 1, end)) : text_of("");
}

/* Server=db;Password=... and ?user=a&password=... */
static pg_text password_in_fields(pg_text value) {
    while (value.length) {
        pg_text field = text_slice(value, 0, text_find_any(value, ";&? "));
        size_t sign = text_find(field, 0, '=');
        pg_text name = text_slice(field, 0, sign);
        if (sign < field.length &&
            (naming_of(name) == NAMED_SECRET || is_listed(name, IS, "accountkey sig ")) &&
            unless_plain(text_from(field, sign + 1)).length)
            return text_from(field, sign + 1);
        value = text_from(value, field.length + (field.length < value.length));
    }
    return text_of("");
}

/* A webhook's address is its key. */
static pg_text token_in_url(pg_text rest, naming named) {
    size_t host_end = text_find(rest, 0, '/');
    size_t user_end = text_find(text_slice(rest, 0, host_end), 0, '@');
    pg_text token = longest_run(
        user_end < host_end ? text_slice(rest, 0, user_end) : text_from(rest, host_end), "_-");
    bool is_key = named >= NAMED_PERHAPS && longest_run(token, "").length >= MIN_RANDOM;
    return is_key || (named != NAMED_PUBLIC && looks_random(token)) ? token : text_of("");
}

pg_text pg_secret_part(pg_text name, pg_text value) {
    if (value.length < MIN_PASSWORD)
        return text_of("");
    if (text_search(value, text_of("PRIVATE KEY")) < value.length &&
        text_search(value, text_of("-----BEGIN")) < value.length)
        return value;
    naming named = naming_of(name);
    size_t scheme_end = text_search(value, text_of("://"));
    bool is_url = scheme_end < value.length;
    pg_text rest = text_from(value, is_url ? scheme_end + strlen("://") : value.length);
    pg_text inner = password_in_url(rest);
    if (!inner.length && (is_url || named != NAMED_SECRET))
        inner = password_in_fields(value);
    if (inner.length || is_url)
        return inner.length ? inner : token_in_url(rest, named);
    if (named == NAMED_PUBLIC || is_plain(value) || is_path(value) ||
        text_begins(value, "-----BEGIN"))
        return text_of("");
    bool is_secret =
        named == NAMED_SECRET ||
        (named == NAMED_PERHAPS && value.length >= MIN_SECRET && looks_like_key(value)) ||
        (looks_random(value) && text_find(value, 0, ' ') == value.length);
    return is_secret ? value : text_of("");
}
