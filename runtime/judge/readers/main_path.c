/* Whether a place in a Python, JavaScript, Ruby or Perl file is on its main path. The reader of
 * those has no statements, so indentation tells which blocks lie around the place. */
#include "judge/readers/main_path.h"

enum { MAX_CALL_DEPTH = 4, MAX_CALLERS = 16 };

static uint32_t line_start(value text, uint32_t at) {
    while (at && text.text[at - 1] != '\n')
        at--;
    return at;
}

static value take_name(value *rest) {
    while (rest->length && !is_name_byte(rest->text[0]) && rest->text[0] != '(')
        *rest = after(*rest, 1);
    value name = slice(*rest, 0, pg_name_length(*rest));
    *rest = after(*rest, name.length);
    return name;
}

static bool mentions(value line, value text) {
    return pg_search(line, text, 0) != NOT_FOUND;
}

static bool opens_branch(value line) {
    value rest = line;
    if (!IS_AMONG(take_name(&rest),
                  "if elif elsif else unless except catch rescue case when default "))
        return mentions(line, LITERAL(".catch("));
    return !mentions(line, LITERAL("__main__")) && !mentions(line, LITERAL("require.main")) &&
           !mentions(line, LITERAL("import.meta")) && !mentions(line, LITERAL("__FILE__"));
}

/* Empty unless the line defines a function. */
static value defined_name(value line) {
    value rest = line, word = take_name(&rest);
    while (IS_AMONG(word, "export async "))
        word = take_name(&rest);
    bool is_arrow = IS_AMONG(word, "const let var ") && mentions(line, LITERAL(") => {"));
    return is_arrow || IS_AMONG(word, "def function sub ") ? take_name(&rest) : EMPTY_VALUE;
}

static bool is_reached(value text, uint32_t offset, unsigned depth);

static bool is_called(value text, value name, unsigned depth) {
    unsigned callers = 0;
    for (uint32_t at = 0; callers < MAX_CALLERS && (at = pg_search(text, name, at)) != NOT_FOUND;
         at++) {
        value line = slice(text, line_start(text, at), find_byte(text, at, '\n'));
        char next = byte_at(text, at + name.length);
        callers++;
        if (next && strchr("(;\n", next) && !is_name_byte(byte_at(text, at - 1)) &&
            !same_text(defined_name(line), name) && is_reached(text, at, depth + 1))
            return true;
    }
    return false;
}

static bool is_reached(value text, uint32_t offset, unsigned depth) {
    uint32_t inner = NOT_FOUND;
    for (uint32_t start = line_start(text, offset);; start = line_start(text, start - 1)) {
        value whole = slice(text, start, find_byte(text, start, '\n')), line = pg_trim(whole);
        uint32_t indent = (uint32_t)(line.text - whole.text);
        /* A bracket that closes a long head belongs to the line that opened it. */
        if (line.length && indent < inner && !strchr("#)", line.text[0])) {
            inner = indent;
            value name = defined_name(line);
            if (opens_branch(line))
                return false;
            if (name.length)
                return depth < MAX_CALL_DEPTH && is_called(text, name, depth);
        }
        if (start == 0 || inner == 0)
            return true;
    }
}

bool pg_is_on_main_path(value text, uint32_t offset) {
    return is_reached(text, offset, 0);
}
