/* Shell globs on plain text: *, ?, classes and backslash. A slash is an ordinary byte. */
#include "judge/text.h"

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
APART uint32_t match_item(value glob, uint32_t at, char c) {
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

/* The first place from `at` on where what follows a star could begin, in any letter case. */
INLINE uint32_t next_candidate(char item, value text, uint32_t at) {
    for (; is_plain(item) && at < text.length; at += BLOCK) {
        unsigned found = marked((load_block(text.text + at) | 32) == (signed char)(item | 32));
        if (found)
            return at + first_mark(found);
    }
    return at;
}

/* How many of the next bytes, up to a block, are plain in the glob and the same in the text. */
INLINE uint32_t plain_run(const char *glob, const char *text, bool fold) {
    block wanted = load_block(glob), given = load_block(text);
    if (fold)
        given = lowered(given);
    block special = (wanted == '*') | (wanted == '?') | (wanted == '[') | (wanted == '\\');
    return first_mark(~marked((wanted == given) & ~special));
}

bool pg_glob(value glob, value text, bool fold) {
    uint32_t g = 0, t = 0, after_star = 0, star_end = 0;
    while (t < text.length) {
        uint32_t next = 0, taken = 1;
        if (g < glob.length && glob.text[g] == '*') {
            if ((after_star = ++g) == glob.length)
                return true;
            t = star_end = next_candidate(glob.text[g], text, t);
            continue;
        }
        if (g < glob.length && is_plain(glob.text[g])) {
            taken = smaller(plain_run(glob.text + g, text.text + t, fold),
                            smaller(glob.length - g, text.length - t));
            next = taken ? g + taken : 0;
        } else if (g < glob.length) {
            next = match_item(glob, g, fold ? to_lower(text.text[t]) : text.text[t]);
        }
        if (!next && !after_star)
            return false;
        g = next ? next : after_star;
        t = next ? t + taken : (star_end = next_candidate(glob.text[g], text, star_end + 1));
    }
    while (byte_at(glob, g) == '*')
        g++;
    return g == glob.length;
}

APART bool has_class(value text) {
    return find_byte(text, find_byte(text, 0, '['), ']') < text.length;
}

bool pg_has_wildcard(value text) {
    bool may_have_class = false;
    for (uint32_t at = 0; at < text.length; at += BLOCK) {
        block bytes = load_block(text.text + at);
        if (has_mark(marked((bytes == '*') | (bytes == '?')), text.length - at))
            return true;
        may_have_class |= has_mark(marked(bytes == '['), text.length - at);
    }
    return may_have_class && has_class(text);
}
