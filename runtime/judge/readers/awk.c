/* Reads an awk program for system(), pipes to and from commands, print > file and getline < file.
 * Strings, their concatenations and the variables that hold them are followed; the rest is
 * unknown text. */
#include "judge/readers/awk.h"
#include "judge/readers/languages.h"

#define REMEMBERED_VARIABLES 16
#define LONGEST_FOLLOWED_TEXT 4096

typedef struct {
    judge *judge;
    awk_lexer lexer;
    unsigned depth;
    size_t assignments;
    struct {
        value name, text;
    } variables[REMEMBERED_VARIABLES]; /* the latest assignments */
} awk;

static value read_expression(awk *a);

static void advance(awk *a) {
    a->lexer.token = pg_lex_awk(&a->lexer);
}

static bool accept(awk *a, awk_token token) {
    if (a->lexer.token != token)
        return false;
    advance(a);
    return true;
}

static value joined(awk *a, value left, value right) {
    if (left.length == 0)
        return right;
    if (left.length + right.length > LONGEST_FOLLOWED_TEXT)
        return UNKNOWN_VALUE;
    return pg_concat(a->judge, left, right);
}

static value unquoted(awk *a, value string) {
    assert(string.length >= 2);
    char *bytes = pg_take(a->judge, string.length), *out = bytes;
    const char *end = string.text + string.length - 1;
    for (const char *at = string.text + 1; at < end; out++) {
        if (*at == '\\')
            *out = pg_lex_backslash(&at);
        else
            *out = *at++;
    }
    return text_between(bytes, out);
}

static value variable(const awk *a, value name) {
    for (size_t age = 1; age <= a->assignments && age <= REMEMBERED_VARIABLES; age++) {
        size_t slot = (a->assignments - age) % REMEMBERED_VARIABLES;
        if (same_text(a->variables[slot].name, name))
            return a->variables[slot].text;
    }
    return UNKNOWN_VALUE;
}

static value read_name(awk *a, value name) {
    if (!accept(a, AWK_ASSIGN))
        return variable(a, name);
    value text = read_expression(a);
    size_t slot = a->assignments++ % REMEMBERED_VARIABLES;
    a->variables[slot].name = name;
    a->variables[slot].text = text.length <= LONGEST_FOLLOWED_TEXT ? text : UNKNOWN_VALUE;
    return text;
}

/* The arguments of printf or sprintf. */
static value read_formatted(awk *a) {
    value format = read_expression(a);
    builder text = {.value = EMPTY_VALUE};
    while (accept(a, AWK_COMMA)) {
        value argument = read_expression(a);
        const char *percent = memchr(format.text, '%', format.length);
        if (percent == NULL)
            continue;
        pg_append(a->judge, &text, text_between(format.text, percent));
        pg_append(a->judge, &text, argument);
        format = after(format, (size_t)(percent - format.text));
        while (format.length > 1 && format.text[0] < 'A')
            format = after(format, 1);
        format = after(format, 1);
    }
    pg_append(a->judge, &text, format);
    return text.value;
}

/* Up to the closing bracket. Only a lone expression has a known value. */
static value read_bracketed(awk *a, value first) {
    while (!accept(a, AWK_CLOSE) && a->lexer.token != AWK_END && a->lexer.token != AWK_BREAK) {
        advance(a);
        read_expression(a);
        first = UNKNOWN_VALUE;
    }
    return first;
}

static void run(awk *a, value command) {
    pg_judge_argument(a->judge, ROLE_SHELL, pg_as_value(command));
}

static value read_operand(awk *a) {
    awk_token token = a->lexer.token;
    value text = text_between(a->lexer.start, a->lexer.cursor);
    advance(a);
    switch (token) {
    case AWK_STRING:
        return unquoted(a, text);
    case AWK_NAME:
        return read_name(a, text);
    case AWK_ENVIRON:
        return pg_variable(a->judge, text_between(text.text + strlen("ENVIRON[\""),
                                                  text.text + text.length - strlen("\"]")));
    case AWK_LINE:
        text = pg_standard_input(a->judge);
        if (text.length > LONGEST_FOLLOWED_TEXT)
            return (value){UNKNOWN_VALUE.text, 1, text.flags};
        return pg_trim(text);
    case AWK_OPEN:
        return read_bracketed(a, read_expression(a));
    case AWK_SPRINTF:
        return read_bracketed(a, read_formatted(a));
    case AWK_SYSTEM:
        run(a, read_bracketed(a, read_expression(a)));
        return UNKNOWN_VALUE;
    default:
        return UNKNOWN_VALUE;
    }
}

static value read_concatenation(awk *a) {
    if (++a->depth > PG_MAX_NESTING)
        pg_stop_at_limit(a->judge, "The awk program is nested more than 64 levels deep.");
    value text = EMPTY_VALUE;
    while (begins_awk_operand(a->lexer.token))
        text = joined(a, text, read_operand(a));
    a->depth--;
    return text;
}

static bool accept_piped_getline(awk *a) {
    awk_lexer ahead = a->lexer;
    if (ahead.token != AWK_PIPE || pg_lex_awk(&ahead) != AWK_GETLINE)
        return false;
    a->lexer = ahead;
    advance(a);
    return true;
}

/* Stops at a > or a |, which redirect in a print statement. */
static value read_expression(awk *a) {
    value text = read_concatenation(a);
    for (;; text = UNKNOWN_VALUE) {
        if (accept_piped_getline(a)) {
            run(a, text);
        } else if (accept(a, AWK_GETLINE)) {
            read_concatenation(a);
            if (accept(a, AWK_LESS))
                pg_judge_named_file(a->judge, ROLE_READ, read_concatenation(a));
        } else if (!accept(a, AWK_OPERATOR) && !accept(a, AWK_LESS) && !accept(a, AWK_ASSIGN)) {
            return text;
        }
        read_concatenation(a);
    }
}

/* print "make clean" | "sh" is judged as the pipeline that it amounts to. */
static void run_with_input(awk *a, value command, value input) {
    builder pipeline = {.value = EMPTY_VALUE};
    pg_append(a->judge, &pipeline, LITERAL("echo '"));
    for (const char *at = input.text; at < input.text + input.length; at++)
        pg_append(a->judge, &pipeline, *at == '\'' ? LITERAL("'\\''") : (value){at, 1, 0});
    pg_append(a->judge, &pipeline, LITERAL("' | "));
    pg_append(a->judge, &pipeline, command);
    run(a, pipeline.value);
}

static value read_printed(awk *a) {
    value text = read_expression(a);
    while (accept(a, AWK_COMMA))
        text = joined(a, joined(a, text, LITERAL(" ")), read_expression(a));
    return text.length > 0 ? text : UNKNOWN_VALUE;
}

static void read_redirection(awk *a, value printed) {
    if (accept(a, AWK_GREATER))
        pg_judge_named_file(a->judge, ROLE_WRITE, read_concatenation(a));
    else if (accept(a, AWK_PIPE))
        run_with_input(a, read_concatenation(a), printed);
}

/* Most programs only print, and a scan for these is far cheaper than reading them. */
static bool may_have_effects(value code) {
    return strpbrk(code.text, "|<>") != NULL || strstr(code.text, "system") != NULL;
}

void pg_read_awk(judge *j, value code) {
    if (!may_have_effects(code))
        return;
    awk a = {.judge = j, .lexer = {.cursor = code.text, .token = AWK_BREAK}};
    while (a.lexer.token != AWK_END) {
        if (accept(&a, AWK_PRINT)) {
            read_redirection(&a, read_printed(&a));
        } else if (accept(&a, AWK_PRINTF)) {
            read_redirection(&a, read_formatted(&a));
        } else {
            const char *before = a.lexer.cursor;
            read_expression(&a);
            if (a.lexer.cursor == before)
                advance(&a);
        }
    }
}
