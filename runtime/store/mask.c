/* Hides what looks like a secret, by its shape or by the name before it. This is the net for
 * text that the judge does not parse, such as a URL or an inline script; where it is unsure it
 * hides too much. One pass, word by word. */
#include <ctype.h>
#include <strings.h>

#include "store/mask.h"
#include "tables/lists.h"

enum { MIN_AFTER_PREFIX = 8, MIN_RANDOM = 20, MIN_BASE64 = 40, MIN_CAPITALS = 10, MAX_LOGIN = 256 };

#define VALUE_ENDS " \t\r\n'\"&;|"

/* In the name of a variable, option, header or key. */
static const char *const secret_names[] = {"token", "secret", "pass",       "pwd",       "key",
                                           "auth",  "cookie", "credential", "signature", NULL};

/* Whole words after which the next word is the secret. */
static const char *const secret_leaders[] = {"Bearer",     "Basic",       "token",    "--token",
                                             "--password", "--pass",      "--secret", "--api-key",
                                             "password",   "requirepass", "auth",     NULL};

/* Programs whose -p is a password. */
static const char *const password_programs[] = {
    "mysql", "mysqldump", "mysqladmin", "mariadb", "sshpass", "login", "mongosh", "sqlplus", NULL};

static const char *const sql_leaders[] = {"identified", "password", NULL};
static const char *const storing_programs[] = {"cat", "tee", "dd", NULL};

typedef struct {
    writer *out;
    const pg_policy *policy;
    pg_text rest;
    bool p_is_password;
    bool awaits_password; /* the next quoted text, as after SQL's IDENTIFIED */
    bool stores_input;    /* this line has a cat or a tee */
    pg_text heredoc_end;  /* of a body that begins on the next line */
} masker;

static bool is_word_byte(char c) {
    return isalnum((unsigned char)c) || c == '_' || c == '-' || c == '+';
}

static size_t word_length(pg_text text) {
    size_t length = 0;
    while (length < text.length && is_word_byte(text.bytes[length]))
        length++;
    return length;
}

static bool has_at(pg_text text, size_t at, const char *part) {
    return text.length - at >= strlen(part) && !strncasecmp(text.bytes + at, part, strlen(part));
}

static bool is_among(pg_text word, const char *const *list) {
    for (; *list; list++)
        if (word.length == strlen(*list) && has_at(word, 0, *list))
            return true;
    return false;
}

static bool names_a_secret(pg_text word) {
    for (const char *const *name = secret_names; *name; name++)
        for (size_t at = 0; at < word.length; at++)
            if (has_at(word, at, *name))
                return true;
    return false;
}

/* The length of the token that begins the text with one of the policy's prefixes, or 0. */
static size_t token_length(const pg_policy *policy, pg_text text) {
    for (const pg_name *entry = pg_list(policy, LIST_TOKEN_PREFIXES); *entry; entry++) {
        pg_text prefix = pg_name_text(policy, *entry);
        if (text.length < prefix.length || !text_equals(text_slice(text, 0, prefix.length), prefix))
            continue;
        size_t after = word_length(text_from(text, prefix.length));
        if (after < MIN_AFTER_PREFIX)
            continue;
        /* A JSON web token goes on after its dots, and so may one whose prefix has a dot. */
        bool has_dots = text_begins(text, "eyJ") || memchr(prefix.bytes, '.', prefix.length);
        return has_dots ? text_find_any(text, VALUE_ENDS) : prefix.length + after;
    }
    return 0;
}

static bool looks_random(pg_text word) {
    size_t run = 0;
    size_t digits = 0;
    for (size_t at = 0; at < word.length; at++) {
        bool continues = isalnum((unsigned char)word.bytes[at]);
        run = continues ? run + 1 : 0;
        digits = continues ? digits + (isdigit((unsigned char)word.bytes[at]) != 0) : 0;
        if ((run >= MIN_RANDOM && digits && digits < run) || run >= MIN_BASE64)
            return true;
    }
    return false;
}

/* Base64 has slashes, like a path, but far more capitals. Returns its length, or 0. */
static size_t base64_length(pg_text text) {
    size_t length = 0;
    size_t capitals = 0;
    for (; length < text.length && (length < MIN_BASE64 || capitals >= MIN_CAPITALS); length++) {
        unsigned char c = (unsigned char)text.bytes[length];
        if (!isalnum(c) && c != '+' && c != '/')
            break;
        capitals += isupper(c) != 0;
    }
    return length >= MIN_BASE64 && capitals >= MIN_CAPITALS ? length : 0;
}

static void copy(masker *m, size_t length) {
    put_text(m->out, text_slice(m->rest, 0, length));
    m->rest = text_from(m->rest, length);
}

static void hide(masker *m, size_t length) {
    put(m->out, length ? "***" : "");
    m->rest = text_from(m->rest, length);
}

static size_t span(pg_text text, const char *bytes) {
    size_t length = 0;
    while (length < text.length && text.bytes[length] && strchr(bytes, text.bytes[length]))
        length++;
    return length;
}

/* A variable's name is no secret, and says more than stars do. */
static void hide_value(masker *m) {
    copy(m, span(m->rest, " \t\\"));
    char quote[2] = {0};
    if (span(m->rest, "'\"")) {
        quote[0] = m->rest.bytes[0];
        m->awaits_password = false;
        copy(m, 1);
    }
    pg_text word = text_slice(m->rest, 0, word_length(m->rest));
    bool is_scheme = is_among(word, secret_leaders) && span(text_from(m->rest, word.length), " ");
    if (!text_begins(m->rest, "$") && !is_scheme)
        hide(m, text_find_any(m->rest, *quote ? quote : VALUE_ENDS));
}

/* After `user:` in a URL's authority or in `-u user:password`. */
static void hide_password(masker *m, const char *ends) {
    pg_text field = text_slice(m->rest, 0, text_find_any(shortened(m->rest, MAX_LOGIN), ends));
    size_t colon = text_find_any(field, ":");
    if (colon < field.length) {
        copy(m, colon + 1);
        hide(m, field.length - colon - 1);
    }
}

static void hide_userinfo(masker *m) {
    size_t at = text_find_any(shortened(m->rest, MAX_LOGIN), " \t\r\n/'\"");
    while (at > 0 && m->rest.bytes[at - 1] != '@')
        at--;
    size_t colon = text_find_any(text_slice(m->rest, 0, at), ":");
    if (colon < at) {
        copy(m, colon + 1);
        hide(m, at - colon - 2);
    } else if (at && !text_begins(m->rest, "git@")) {
        hide(m, at - 1);
    }
}

/* user/password@service, as Oracle's clients take it. */
static bool hide_slashed_password(masker *m) {
    size_t length = text_begins(m->rest, "/") ? word_length(text_from(m->rest, 1)) : 0;
    if (!m->p_is_password || !length || text_at(m->rest, length + 1) != '@')
        return false;
    copy(m, 1);
    hide(m, length);
    return true;
}

static void hide_key_block(masker *m) {
    size_t end = 0;
    while (end < m->rest.length && !has_at(m->rest, end, "-----END"))
        end++;
    put(m->out, " ");
    hide(m, end);
}

/* `word` has just been copied. */
static void hide_what_follows(masker *m, pg_text word) {
    size_t closing = span(m->rest, "\\'\"]");
    closing += span(text_from(m->rest, closing), " \t");
    size_t separator = span(text_from(m->rest, closing), "=:");
    separator += separator && text_at(m->rest, closing + separator) == '>';
    if (hide_slashed_password(m))
        return;
    m->awaits_password |= is_among(word, sql_leaders) && !separator;
    m->stores_input |= is_among(word, storing_programs);
    bool spaced = span(m->rest, " \t") > 0;
    if (text_begins(m->rest, "://")) {
        copy(m, strlen("://"));
        hide_userinfo(m);
    } else if (separator && names_a_secret(word)) {
        copy(m, closing + separator);
        hide_value(m);
    } else if (spaced && (is_among(word, secret_leaders) ||
                          (names_a_secret(word) && text_find_any(word, "_-") < word.length))) {
        hide_value(m);
    } else if (text_equals(word, text_of("-u")) || text_equals(word, text_of("--user"))) {
        copy(m, span(m->rest, " ='\""));
        hide_password(m, " \t\r\n'\"");
    } else if (text_equals(word, text_of("-----BEGIN"))) {
        hide_key_block(m);
    }
}

static void mask_word(masker *m, pg_text word) {
    size_t base64 = base64_length(m->rest);
    size_t token = token_length(m->policy, m->rest);
    m->p_is_password |= is_among(word, password_programs);
    if (base64 > word.length) {
        hide(m, base64);
    } else if (token) {
        hide(m, token);
    } else if (looks_random(word)) {
        hide(m, word.length);
    } else if (m->p_is_password && text_begins(word, "-p")) {
        copy(m, strlen("-p"));
        hide_value(m);
    } else {
        copy(m, word.length);
        hide_what_follows(m, word);
    }
}

static void hide_heredoc(masker *m) {
    size_t end = 0;
    while (end < m->rest.length) {
        pg_text line = text_slice(m->rest, end, text_find(m->rest, end, '\n'));
        if (text_equals(text_from(line, span(line, "\t")), m->heredoc_end))
            break;
        end += line.length + 1;
    }
    hide(m, end ? end - 1 : 0);
}

/* One byte that is no part of a word. */
static void mask_sign(masker *m) {
    char sign = *m->rest.bytes;
    if (text_begins(m->rest, "<<")) {
        pg_text end = text_from(m->rest, span(shortened(m->rest, MAX_LOGIN), "<- '\"\\"));
        bool is_string = text_begins(m->rest, "<<<");
        m->heredoc_end = is_string ? m->heredoc_end : text_slice(end, 0, word_length(end));
        copy(m, 1 + is_string);
    }
    copy(m, 1);
    if (sign == '\'' && m->awaits_password && span(m->rest, " \n;|&") == 0)
        hide(m, text_find_any(m->rest, "'\n"));
    if (sign == '\n' && m->stores_input && m->heredoc_end.length)
        hide_heredoc(m);
    m->awaits_password &= !strchr("';\n", sign);
    m->stores_input &= sign != '\n';
    m->heredoc_end.length = sign == '\n' ? 0 : m->heredoc_end.length;
}

void put_masked(writer *out, const pg_policy *policy, pg_text text) {
    masker m = {.out = out, .policy = policy, .rest = text};
    while (m.rest.length && !out->failed) {
        size_t length = word_length(m.rest);
        if (length)
            mask_word(&m, text_slice(m.rest, 0, length));
        else
            mask_sign(&m);
    }
}
