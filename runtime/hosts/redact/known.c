/* Gathers the secret values, in each spelling in which programs commonly print them. */
#include "core/secrets.h"
#include "hosts/paths.h"
#include "hosts/redact/redact.h"

enum { MAX_FILE = 4 << 20, MIN_LINE = 16, MIN_ENCODED = 12, MAX_NAME = 128 };

typedef struct template_file {
    struct template_file *next;
    pg_text path, text;
    bool is_as_committed;
} template_file;

static void seek(known_secrets *known, secret *owner, pg_text text) {
    if (text.length < MIN_SOUGHT)
        return;
    sought *entry = (void *)take(known->request, sizeof *entry);
    *entry = (sought){.text = text, .owner = owner};
    pg_scanner_add(&known->scanner, entry);
}

/* Within longer base64 the value may begin at any of three places in a group. Each spelling has the
 * digits that depend on the value alone. */
static void seek_base64(known_secrets *known, secret *owner, pg_text value) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    for (int skipped = 0; skipped < 6; skipped += 2) {
        char *out = take(known->request, 2 * value.length);
        size_t length = 0;
        unsigned bits = 0;
        int unspelled = -skipped;
        for (size_t at = 0; at < value.length; at++) {
            bits = bits << 8 | (unsigned char)value.bytes[at];
            for (unspelled += 8; unspelled >= 6; unspelled -= 6)
                out[length++] = digits[bits >> (unspelled - 6) & 63];
        }
        seek(known, owner, (pg_text){out, length});
    }
}

static int hex_value(char c) {
    c = to_lower(c);
    return is_digit(c) ? c - '0' : c >= 'a' && c <= 'f' ? c - 'a' + 10 : -1;
}

static size_t percent_decode(pg_text *text, char *out, size_t capacity) {
    size_t length = 0;
    for (size_t at = 0; at < text->length && length < capacity; at++) {
        int high = hex_value(text_at(*text, at + 1)), low = hex_value(text_at(*text, at + 2));
        bool is_escape = text->bytes[at] == '%' && high >= 0 && low >= 0;
        out[length++] = (char)(is_escape ? high * 16 + low : text->bytes[at]);
        at += is_escape ? 2 : 0;
    }
    return length;
}

static bool is_unreserved(char c) {
    return is_letter(c) || is_digit(c) || c == '-' || c == '_' || c == '.' || c == '~';
}

static size_t percent_encode(pg_text *text, char *out, size_t capacity) {
    static const char hex[] = "0123456789ABCDEF";
    size_t length = 0;
    for (size_t at = 0; at < text->length && length + 3 <= capacity; at++) {
        unsigned char c = (unsigned char)text->bytes[at];
        if (is_unreserved((char)c)) {
            out[length++] = (char)c;
            continue;
        }
        out[length++] = '%';
        out[length++] = hex[c / 16];
        out[length++] = hex[c % 16];
    }
    return length;
}

/* Between double quotes, as `export -p` prints a value. */
static size_t shell_escape(pg_text *text, char *out, size_t capacity) {
    size_t length = 0;
    for (size_t at = 0; at < text->length && length + 2 <= capacity; at++) {
        if (text->bytes[at] && strchr("\"$`\\", text->bytes[at]))
            out[length++] = '\\';
        out[length++] = text->bytes[at];
    }
    return length;
}

/* Between single quotes, as `set` and `set -x` do. */
static size_t quote_escape(pg_text *text, char *out, size_t capacity) {
    writer spelled = {NO_DESCRIPTOR, out, capacity, 0, false};
    for (size_t at = 0; at < text->length; at++)
        put_text(&spelled,
                 text->bytes[at] == '\'' ? text_of("'\\''") : text_slice(*text, at, at + 1));
    return spelled.length;
}

static void seek_escaped(known_secrets *known, secret *owner, pg_text value) {
    static pg_escaper *const spellings[] = {pg_escape_json, shell_escape, quote_escape,
                                            percent_encode, percent_decode};
    size_t plain = 0;
    while (is_unreserved(text_at(value, plain)))
        plain++;
    for (size_t i = 0; plain < value.length && i < COUNT_OF(spellings); i++) {
        char *out = take(known->request, PG_ESCAPED_SIZE(value.length));
        pg_text rest = value;
        pg_text spelled = {out, spellings[i](&rest, out, PG_ESCAPED_SIZE(value.length))};
        if (!text_equals(spelled, value))
            seek(known, owner, spelled);
    }
}

/* Lines are sought apart, as programs indent and number them. A PEM label is public. */
static void seek_lines(known_secrets *known, secret *owner, pg_text value) {
    while (value.length) {
        pg_text line = text_slice(value, 0, text_find_any(value, "\r\n\\"));
        size_t end = line.length + (text_at(value, line.length) == '\\' ? 2 : 1);
        value = text_from(value, end < value.length ? end : value.length);
        while (line.length && is_blank(*line.bytes))
            line = text_from(line, 1);
        if (line.length >= MIN_LINE && !text_begins(line, "-----"))
            seek(known, owner, line);
    }
}

static secret *add_secret(known_secrets *known, pg_text name, pg_text value) {
    secret *added = (void *)take(known->request, sizeof *added);
    *added = (secret){known->secrets, shortened(name, MAX_NAME), value, UNSEEN};
    return known->secrets = added;
}

static void add_value(known_secrets *known, pg_text name, pg_text value) {
    secret *owner = add_secret(known, name, value);
    bool is_block = text_begins(value, "-----");
    if (is_block || text_find(value, 0, '\n') < value.length)
        seek_lines(known, owner, value);
    if (!is_block) {
        seek(known, owner, value);
        seek_escaped(known, owner, value);
    }
    if (value.length >= MIN_ENCODED && !is_block)
        seek_base64(known, owner, value);
}

/* Returns whether it is a secret. */
static bool add_variable(known_secrets *known, pg_text name, pg_text value) {
    pg_text part = pg_secret_part(name, value);
    if (part.length)
        add_value(known, name, part);
    return part.length != 0;
}

/* A file such as master.key or id_rsa is one value, under the file's name. */
static void add_file(known_secrets *known, pg_text path, pg_text text) {
    pg_text rest = text;
    bool has_entries = false;
    for (pg_env_entry entry; !text_begins(text, "-----") && pg_env_next(&rest, &entry);) {
        pg_text value = pg_env_value(&entry, take(known->request, entry.value.length));
        if (add_variable(known, entry.name, value) && !text_equals(value, entry.value))
            add_variable(known, entry.name, entry.value);
        has_entries |= value.length > 1;
    }
    while (text.length && strchr(" \r\n", text.bytes[text.length - 1]))
        text.length--;
    bool is_one_value = text_begins(text, "-----") || text_find_any(text, " \n{") == text.length;
    if (!has_entries && is_one_value && pg_is_secret(text_of("secret"), text))
        add_value(known, text_from(path, text_name_offset(path)), text);
}

/* Only what is read stays taken. Its length is past MAX_FILE if the file's is. */
static pg_text read_file(request *r, pg_text path) {
    arena_position start = arena_tell(r->memory);
    size_t length = r->world->read_at(path, 0, take(r, MAX_FILE + 1), MAX_FILE + 1);
    arena_rewind(r->memory, start);
    return (pg_text){take(r, length), length};
}

known_secrets *gather_secrets(request *r) {
    known_secrets *known = (void *)take(r, sizeof *known);
    known->request = r;
    known->secrets = NULL;
    known->templates = NULL;
    pg_scanner_open(&known->scanner, add_secret(known, text_of("private key"), text_of("")));
    for (const char *const *entry = r->world->environment(); *entry; entry++) {
        pg_text text = text_of(*entry);
        size_t sign = text_find(text, 0, '=');
        if (sign < text.length)
            add_variable(known, text_slice(text, 0, sign), text_from(text, sign + 1));
    }
    for (const found_file *file = find_secret_files(r); file; file = file->next) {
        pg_text text = read_file(r, file->path);
        if (file->is_secret && text.length > MAX_FILE) {
            refuse_limit(r, "a secret file in the project is larger than 4 MiB");
            return NULL;
        }
        if (file->is_secret)
            add_file(known, file->path, text);
        if (file->is_template) {
            template_file *added = (void *)take(r, sizeof *added);
            *added = (template_file){known->templates, file->path, text, false};
            known->templates = added;
        }
    }
    return known;
}

static void read_as_committed(request *r, template_file *file) {
    size_t name = text_name_offset(file->path);
    pg_text object = join(r, text_of("HEAD:."), text_from(file->path, name));
    git_run run = {.folder = text_slice(file->path, 0, name),
                   .arguments = (const char *const[]){"cat-file", "blob", object.bytes, NULL},
                   .output = take(r, MAX_FILE / 16),
                   .capacity = MAX_FILE / 16};
    bool is_committed = r->world->git(&run) == 0;
    file->text = (pg_text){run.output, is_committed ? run.length : 0};
    file->is_as_committed = true;
    keep_taken(r);
}

/* Git is asked only about a value that was printed, and that a template has now. */
static bool is_public(known_secrets *known, pg_text value) {
    for (template_file *file = known->templates; file && value.length; file = file->next) {
        if (!file->is_as_committed && text_search(file->text, value) < file->text.length)
            read_as_committed(known->request, file);
        if (text_search(file->text, value) < file->text.length)
            return true;
    }
    return false;
}

bool next_secret(known_secrets *known, pg_text text, size_t from, sighting *found) {
    for (; pg_scan(&known->scanner, text, from, found); from = found->start + 1) {
        secret *seen = found->owner;
        if (seen->state == UNSEEN)
            seen->state = is_public(known, seen->value) ? PUBLIC : SEEN;
        if (seen->state == SEEN)
            return true;
    }
    return false;
}
