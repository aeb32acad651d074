/* See code_text.h. */
#include "judge/readers/code_text.h"

value pg_with_home(judge *j, value path) {
    uint32_t length = STARTS(path, "~")         ? 1
                      : STARTS(path, "$HOME")   ? 5
                      : STARTS(path, "${HOME}") ? 7
                                                : 0;
    if (length == 0 || (path.length > length && path.text[length] != '/'))
        return path;
    return pg_concat(j, pg_variable(j, LITERAL("HOME")), after(path, length));
}

value pg_as_value(value text) {
    return with_flags(pg_value(text.text, text.length), text.flags & (TAINTS | VALUE_PATTERN));
}

void pg_judge_named_file(judge *j, pg_role role, value path) {
    if (begins_known(path) || (role == ROLE_READ && path.length > 1))
        pg_judge_argument(j, role, pg_as_value(path));
}

const char *pg_end_of_regex(const char *at) {
    for (bool in_class = false; *at != '\0' && *at != '\n'; at++) {
        if (*at == '\\' && at[1] != '\0')
            at++;
        else if (*at == '/' && !in_class)
            return at + 1;
        else if (*at == '[' || *at == ']')
            in_class = *at == '[';
    }
    return at;
}
