/* See text.h. */
#include "text.h"

void pg_text_add(text_builder *builder, value text) {
    size_t needed = builder->length + text.length + 1;
    if (needed > builder->capacity) {
        builder->capacity = needed + builder->length + 16;
        char *larger = pg_take(builder->judge, builder->capacity);
        if (builder->length > 0)
            memcpy(larger, builder->bytes, builder->length);
        builder->bytes = larger;
    }
    memcpy(builder->bytes + builder->length, text.text, text.length);
    builder->length += text.length;
    builder->flags |= text.flags;
}

value pg_text_built(text_builder *builder) {
    if (builder->bytes == NULL)
        return NO_TEXT;
    builder->bytes[builder->length] = '\0';
    return (value){builder->bytes, (uint32_t)builder->length, builder->flags};
}

value pg_text_terminated(judge *j, value text) {
    text_builder copy = {.judge = j};
    pg_text_add(&copy, text);
    return pg_text_built(&copy);
}

value pg_text_trimmed(value text) {
    while (text.length > 0 && is_blank(text.text[0]))
        text = text_from(text, 1);
    while (text.length > 0 && is_blank(text.text[text.length - 1]))
        text.length--;
    return text;
}

value pg_text_expand_home(judge *j, value path) {
    size_t length = begins_with(path, LITERAL("~"))         ? 1
                    : begins_with(path, LITERAL("$HOME"))   ? 5
                    : begins_with(path, LITERAL("${HOME}")) ? 7
                                                            : 0;
    if (length == 0 || (path.length > length && path.text[length] != '/'))
        return path;
    text_builder expanded = {.judge = j};
    pg_text_add(&expanded, pg_variable(j, "HOME", 4));
    pg_text_add(&expanded, text_from(path, length));
    return pg_text_built(&expanded);
}

value pg_settled(value text) {
    value settled = pg_value(text.text, text.length);
    settled.flags |= text.flags & (TAINTS | VALUE_PATTERN);
    return settled;
}

void pg_judge_named_file(judge *j, pg_role role, value path) {
    if (begins_known(path) || (role == ROLE_READ && path.length > 1))
        pg_judge_argument(j, role, pg_settled(path));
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
