/* Building and taking apart values. Results live in scratch or share their argument's bytes. */
#include "judge/judge.h"

value pg_value(const char *text, size_t length) {
    value v = {text, (uint32_t)length, 0};
    for (size_t i = 0; i < length; i++)
        if (is_unknown_byte(text[i]))
            return with_flags(v, VALUE_UNKNOWN);
    return v;
}

/* Returns where the copy ends. An empty value may have no text at all. */
static char *copy_to(char *room, value v) {
    if (v.length)
        memcpy(room, v.text, v.length);
    return room + v.length;
}

static void check_value_length(judge *j, size_t length) {
    if (length > MAX_VALUE)
        pg_stop_at_limit(j, "A word expands to more than 4 MiB.");
}

void pg_append(judge *j, builder *text, value piece) {
    value *v = &text->value;
    if (v->length == 0) {
        *v = with_flags(piece, v->flags & ~VALUE_SETUP);
        text->capacity = 0;
        return;
    }
    v->flags |= piece.flags & ~VALUE_SETUP;
    if (piece.length == 0)
        return;
    v->flags &= ~VALUE_SETUP;
    size_t length = (size_t)v->length + piece.length;
    if (!text->room || length > text->capacity) {
        check_value_length(j, length);
        text->capacity = (uint32_t)(2 * length);
        text->room = take(j, text->capacity);
        copy_to(text->room, *v);
        v->text = text->room;
    }
    copy_to(text->room + v->length, piece);
    v->length = (uint32_t)length;
}

void pg_push(judge *j, word_list *list, value item) {
    if (list->count == list->capacity) {
        list->capacity = 2 * list->capacity + 4;
        value *items = take(j, list->capacity * sizeof *items);
        for (uint32_t i = 0; i < list->count; i++)
            items[i] = list->items[i];
        list->items = items;
    }
    list->items[list->count++] = item;
}

value pg_join(judge *j, const value *items, uint32_t count, value separator) {
    builder text = {.value = EMPTY_VALUE};
    for (uint32_t i = 0; i < count; i++) {
        if (i)
            pg_append(j, &text, separator);
        pg_append(j, &text, items[i]);
    }
    return text.value;
}

value pg_concat(judge *j, value a, value b) {
    if (a.length == 0 || b.length == 0)
        return a.length ? with_flags(a, b.flags & ~VALUE_SETUP)
                        : with_flags(b, a.flags & ~VALUE_SETUP);
    size_t length = (size_t)a.length + b.length;
    check_value_length(j, length);
    char *text = take(j, length);
    copy_to(copy_to(text, a), b);
    return (value){text, (uint32_t)length, (a.flags | b.flags) & ~VALUE_SETUP};
}

value pg_path_below(judge *j, value folder, value name) {
    uint32_t start = folder.length + (last_byte(folder) != '/');
    char *text = take(j, (size_t)start + name.length + 1);
    copy_to(text, folder);
    text[start - 1] = '/';
    *copy_to(text + start, name) = '\0';
    return (value){text, start + name.length, (folder.flags | name.flags) & ~VALUE_SETUP};
}

value pg_terminated(judge *j, value text) {
    char *copy = take(j, (size_t)text.length + 1);
    *copy_to(copy, text) = '\0';
    text.text = copy;
    return text;
}

value pg_lower(judge *j, value text) {
    uint32_t first = 0;
    while (first < text.length && !is_upper(text.text[first]))
        first++;
    if (first == text.length)
        return text;
    char *copy = take(j, text.length);
    for (uint32_t i = 0; i < text.length; i++)
        copy[i] = to_lower(text.text[i]);
    text.text = copy;
    return text;
}

uint32_t pg_search(value text, value needle, uint32_t from) {
    if (needle.length == 0 || needle.length > text.length)
        return NOT_FOUND;
    value starts = {text.text, text.length - needle.length + 1, 0};
    for (; (from = find_byte(starts, from, needle.text[0])) < starts.length; from++)
        if (memcmp(text.text + from, needle.text, needle.length) == 0)
            return from;
    return NOT_FOUND;
}

value pg_replace(judge *j, value text, value old, value replacement) {
    builder result = {.value = EMPTY_VALUE};
    uint32_t from = 0;
    spend(j, (size_t)text.length * old.length / BYTES_PER_STEP);
    for (uint32_t at; (at = pg_search(text, old, from)) != NOT_FOUND; from = at + old.length) {
        pg_append(j, &result, slice(text, from, at));
        pg_append(j, &result, replacement);
    }
    pg_append(j, &result, after(text, from));
    return result.value;
}

static uint32_t without_final_slashes(value path, uint32_t end) {
    while (end > 1 && path.text[end - 1] == '/')
        end--;
    return end;
}

static uint32_t component_start(value path, uint32_t end) {
    while (end && path.text[end - 1] != '/')
        end--;
    return end;
}

value pg_basename(value path) {
    uint32_t end = without_final_slashes(path, path.length);
    return slice(path, component_start(path, end), end);
}

value pg_dirname(value path) {
    uint32_t start = component_start(path, without_final_slashes(path, path.length));
    if (start)
        return slice(path, 0, without_final_slashes(path, start));
    return has_byte(path, PG_UNKNOWN_TEXT) ? unknown_like(path) : LITERAL(".");
}

bool pg_looks_like_file(value path) {
    value name = pg_basename(path);
    return has_byte(name, '.') && !IS(name, ".") && !IS(name, "..");
}

value pg_trim(value text) {
    uint32_t from = 0, to = text.length;
    while (from < to && is_blank(text.text[from]))
        from++;
    while (from < to && is_blank(text.text[to - 1]))
        to--;
    return slice(text, from, to);
}

value pg_next_field(value *rest, char end) {
    if (rest->length == 0)
        return EMPTY_VALUE;
    uint32_t length = find_byte(*rest, 0, end);
    value field = slice(*rest, 0, length);
    *rest = after(*rest, length + (length < rest->length));
    return field;
}

uint32_t pg_name_length(value text) {
    uint32_t length = 0;
    if (!is_digit(byte_at(text, 0)))
        while (is_name_byte(byte_at(text, length)))
            length++;
    return length;
}

uint32_t pg_number(value text) {
    uint32_t number = 0;
    if (text.length == 0 || text.length > 9)
        return NOT_FOUND;
    for (uint32_t i = 0; i < text.length; i++) {
        if (!is_digit(text.text[i]))
            return NOT_FOUND;
        number = number * 10 + (uint32_t)(text.text[i] - '0');
    }
    return number;
}

value pg_decimal(judge *j, long number, uint32_t width) {
    enum { ROOM = 24 };
    char *digits = take(j, ROOM);
    uint32_t at = ROOM;
    unsigned long rest = number < 0 ? 0 - (unsigned long)number : (unsigned long)number;
    do
        digits[--at] = (char)('0' + rest % 10);
    while ((rest /= 10) || (at > 1 && ROOM - at + (number < 0) < width));
    if (number < 0)
        digits[--at] = '-';
    return (value){digits + at, ROOM - at, 0};
}

bool pg_is_among(value word, value list) {
    for (uint32_t at = 0; (at = pg_search(list, word, at)) != NOT_FOUND; at++)
        if ((at == 0 || list.text[at - 1] == ' ') && find_byte(list, at, ' ') == at + word.length)
            return true;
    return false;
}
