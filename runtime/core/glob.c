/* Matches without recursion: only the last star is ever tried again. */
#include "core/glob.h"
#include "core/text.h"

/* Where the class that opens at `open` closes, or the glob's length if it never does. */
static size_t class_end(pg_text glob, size_t open) {
    size_t at = open + 1;
    at += text_at(glob, at) == '!' || text_at(glob, at) == '^';
    at += text_at(glob, at) == ']';
    for (; at < glob.length && glob.bytes[at] != ']'; at++) {
        if (glob.bytes[at] == '\\')
            at++;
        else if (glob.bytes[at] == '[' && text_at(glob, at + 1) == ':')
            at = text_find(glob, at, ']');
    }
    return at < glob.length ? at : glob.length;
}

/* A class that is not known here takes every byte. */
static bool in_named_class(pg_text name, char c) {
    if (text_begins(name, "[:digit:]"))
        return is_digit(c);
    if (text_begins(name, "[:alpha:]"))
        return is_letter(c);
    if (text_begins(name, "[:alnum:]"))
        return is_letter(c) || is_digit(c);
    if (text_begins(name, "[:upper:]"))
        return is_upper(c);
    if (text_begins(name, "[:lower:]"))
        return is_letter(c) && !is_upper(c);
    if (text_begins(name, "[:space:]") || text_begins(name, "[:blank:]"))
        return is_blank(c);
    return !text_begins(name, "[:punct:]") || !(is_letter(c) || is_digit(c) || is_blank(c));
}

static bool in_class(pg_text glob, size_t at, size_t end, char c) {
    bool negated = glob.bytes[at] == '!' || glob.bytes[at] == '^', found = false;
    for (at += negated; at < end; at++) {
        if (glob.bytes[at] == '[' && glob.bytes[at + 1] == ':') {
            found |= in_named_class(text_from(glob, at), c);
            at = text_find(glob, at, ']');
            continue;
        }
        at += glob.bytes[at] == '\\';
        unsigned char low = (unsigned char)glob.bytes[at], high = low;
        if (at + 2 < end && glob.bytes[at + 1] == '-')
            high = (unsigned char)glob.bytes[at += 2];
        found |= (unsigned char)c >= low && (unsigned char)c <= high;
    }
    return found != negated;
}

/* The position after the one-byte item at `at` if it matches, else 0. */
static size_t match_item(pg_text glob, size_t at, char c) {
    char item = glob.bytes[at];
    if (item == '[') {
        size_t end = class_end(glob, at);
        if (end < glob.length)
            return in_class(glob, at + 1, end, c) ? end + 1 : 0;
    }
    if (item == '\\' && at + 1 < glob.length)
        return glob.bytes[at + 1] == c ? at + 2 : 0;
    return item == c || item == '?' ? at + 1 : 0;
}

static char folded(char c, bool fold) {
    return fold ? to_lower(c) : c;
}

/* The first place at or after `from` where what follows a star could begin. */
static size_t next_try(char item, pg_text text, size_t from, bool fold) {
    if (item != '*' && item != '?' && item != '[' && item != '\\')
        while (from < text.length && folded(text.bytes[from], fold) != item)
            from++;
    return from;
}

bool pg_glob_matches(pg_text glob, pg_text text, bool fold) {
    size_t g = 0, t = 0, after_star = 0, star_end = 0;
    while (t < text.length) {
        if (text_at(glob, g) == '*') {
            after_star = ++g;
            if (g == glob.length)
                return true;
            t = star_end = next_try(glob.bytes[g], text, t, fold);
            continue;
        }
        size_t next = g < glob.length ? match_item(glob, g, folded(text.bytes[t], fold)) : 0;
        if (next) {
            g = next;
            t++;
        } else if (after_star) {
            g = after_star;
            t = star_end = next_try(glob.bytes[g], text, star_end + 1, fold);
        } else {
            return false;
        }
    }
    while (text_at(glob, g) == '*')
        g++;
    return g == glob.length;
}

bool pg_is_glob(pg_text text) {
    bool in_brackets = false;
    for (size_t i = 0; i < text.length; i++) {
        char c = text.bytes[i];
        if (c == '*' || c == '?' || (c == ']' && in_brackets))
            return true;
        in_brackets |= c == '[';
    }
    return false;
}
