/* Shell globs on plain text: *, ?, classes and backslash. A slash is an ordinary byte. */
#include "text.h"

/* Where the class that opens at `open` closes, or the glob's length if it never does. */
static uint32_t class_end(value glob, uint32_t open) {
    uint32_t at = open + 1;
    at += byte_at(glob, at) == '!' || byte_at(glob, at) == '^';
    at += byte_at(glob, at) == ']';
    for (; at < glob.length && glob.text[at] != ']'; at++) {
        if (glob.text[at] == '\\')
            at++;
        else if (glob.text[at] == '[' && byte_at(glob, at + 1) == ':')
            at = find_byte(glob, at, ']');
    }
    return at < glob.length ? at : glob.length;
}

static bool in_named_class(value name, char c) {
    bool letter = to_lower(c) >= 'a' && to_lower(c) <= 'z';
    if (IS(name, "[:digit:]"))
        return is_digit(c);
    if (IS(name, "[:alpha:]"))
        return letter;
    if (IS(name, "[:alnum:]"))
        return letter || is_digit(c);
    if (IS(name, "[:upper:]") || IS(name, "[:lower:]"))
        return letter && is_upper(c) == (name.text[2] == 'u');
    if (IS(name, "[:space:]") || IS(name, "[:blank:]"))
        return is_blank(c);
    return !IS(name, "[:punct:]") || !(letter || is_digit(c) || is_blank(c));
}

static bool in_class(value glob, uint32_t at, uint32_t end, char c) {
    bool negated = glob.text[at] == '!' || glob.text[at] == '^', found = false;
    for (at += negated; at < end; at++) {
        if (glob.text[at] == '[' && glob.text[at + 1] == ':') {
            uint32_t close = find_byte(glob, at, ']');
            found |= in_named_class((value){glob.text + at, close + 1 - at, 0}, c);
            at = close;
            continue;
        }
        at += glob.text[at] == '\\';
        unsigned char low = (unsigned char)glob.text[at], high = low;
        if (at + 2 < end && glob.text[at + 1] == '-')
            high = (unsigned char)glob.text[at += 2];
        found |= (unsigned char)c >= low && (unsigned char)c <= high;
    }
    return found != negated;
}

/* The position after the one-byte item at `at` if it matches, else 0. */
static uint32_t match_item(value glob, uint32_t at, char c) {
    char item = glob.text[at];
    if (item == '[') {
        uint32_t end = class_end(glob, at);
        if (end < glob.length)
            return in_class(glob, at + 1, end, c) ? end + 1 : 0;
    }
    if (item == '\\' && at + 1 < glob.length)
        return glob.text[at + 1] == c ? at + 2 : 0;
    return item == c || item == '?' ? at + 1 : 0;
}

bool pg_glob(value glob, value text, bool fold) {
    uint32_t g = 0, t = 0, after_star = 0, star_end = 0;
    while (t < text.length) {
        if (byte_at(glob, g) == '*') {
            after_star = ++g;
            star_end = t;
            if (g == glob.length)
                return true;
            continue;
        }
        char c = fold ? to_lower(text.text[t]) : text.text[t];
        uint32_t next = g < glob.length ? match_item(glob, g, c) : 0;
        if (!next && !after_star)
            return false;
        g = next ? next : after_star;
        t = next ? t + 1 : ++star_end;
    }
    while (byte_at(glob, g) == '*')
        g++;
    return g == glob.length;
}

bool pg_has_wildcard(value text) {
    bool open = false;
    for (uint32_t i = 0; i < text.length; i++) {
        char c = text.text[i];
        if (c == '*' || c == '?' || (c == ']' && open))
            return true;
        open |= c == '[';
    }
    return false;
}
