/* For JSON and for terminals, printable ASCII is copied and all else is spelled by their rules. */
#include "core/escape.h"

#include <string.h>

#include "core/utf8.h"

enum { LONGEST_SPELLING = 10 };

/* `valid` is false for a byte that is not UTF-8. Returns the length written. */
typedef size_t speller(uint32_t code, bool valid, char *out);

static size_t spell_hex(char letter, uint32_t code, size_t digits, char *out) {
    out[0] = '\\';
    out[1] = letter;
    for (size_t i = digits; i > 0; i--, code >>= 4)
        out[1 + i] = "0123456789abcdef"[code & 0xf];
    return 2 + digits;
}

static char control_letter(uint32_t code) {
    static const char letters[' '] = {['\n'] = 'n', ['\r'] = 'r', ['\t'] = 't'};
    return (char)(code < ' ' ? letters[code] : '\0');
}

static bool is_hidden(uint32_t code) {
    static const uint32_t ranges[][2] = {{0x80, 0x9f},     {0xad, 0xad},     {0x61c, 0x61c},
                                         {0x180e, 0x180e}, {0x200b, 0x200f}, {0x2028, 0x202e},
                                         {0x2060, 0x206f}, {0xfeff, 0xfeff}, {0xe0000, 0xe007f}};
    for (size_t i = 0; i < sizeof ranges / sizeof *ranges; i++)
        if (code >= ranges[i][0] && code <= ranges[i][1])
            return true;
    return false;
}

static size_t spell_json(uint32_t code, bool valid, char *out) {
    if (!valid)
        return utf8_encode(UTF8_REPLACEMENT, out);
    if (code == '"' || code == '\\')
        return spell_hex((char)code, 0, 0, out);
    if (control_letter(code))
        return spell_hex(control_letter(code), 0, 0, out);
    /* Some line readers also split at NEL, U+2028 and U+2029. */
    if (code < ' ' || (code <= 0xffff && is_hidden(code)))
        return spell_hex('u', code, 4, out);
    return utf8_encode(code, out);
}

static size_t spell_terminal(uint32_t code, bool valid, char *out) {
    if (control_letter(code))
        return spell_hex(control_letter(code), 0, 0, out);
    if (!valid || code < ' ' || code == 0x7f)
        return spell_hex('x', code, 2, out);
    if (is_hidden(code))
        return code > 0xffff ? spell_hex('U', code, 8, out) : spell_hex('u', code, 4, out);
    return utf8_encode(code, out);
}

static size_t escape(pg_text *text, char *out, size_t capacity, speller *spell) {
    size_t read = 0;
    size_t written = 0;
    while (read < text->length && written < capacity) {
        char c = text->bytes[read];
        if (c >= ' ' && c <= '~' && c != '"' && c != '\\') {
            out[written++] = c;
            read++;
            continue;
        }
        uint32_t code = 0;
        char spelling[LONGEST_SPELLING];
        size_t width = utf8_decode(text->bytes + read, text->length - read, &code);
        size_t length = spell(code, width > 0, spelling);
        if (length > capacity - written)
            break;
        memcpy(out + written, spelling, length);
        written += length;
        read += width ? width : 1;
    }
    if (read)
        *text = (pg_text){text->bytes + read, text->length - read};
    return written;
}

size_t pg_escape_json(pg_text *text, char *out, size_t capacity) {
    return escape(text, out, capacity, spell_json);
}

size_t pg_escape_terminal(pg_text *text, char *out, size_t capacity) {
    return escape(text, out, capacity, spell_terminal);
}

size_t pg_escape_shell(pg_text *text, char *out, size_t capacity) {
    size_t written = 0;
    for (; text->length; *text = (pg_text){text->bytes + 1, text->length - 1}) {
        pg_text spelling = {text->bytes, 1};
        if (*text->bytes == '\'')
            spelling = (pg_text){"'\\''", 4};
        else if (*text->bytes == '$')
            spelling = (pg_text){"$''", 3};
        if (spelling.length > capacity - written)
            break;
        memcpy(out + written, spelling.bytes, spelling.length);
        written += spelling.length;
    }
    return written;
}

bool pg_is_shell_word(const char *word) {
    return *word && !strpbrk(word, " \t\r\n'\"\\$`|&;<>(){}[]*?#~!^");
}
