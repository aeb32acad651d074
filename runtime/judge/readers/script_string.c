/* Reads the body of a string in any of the four languages: its escapes, the code in its holes, and
 * what its kind of quotes makes of it. */
#include "judge/readers/script.h"

typedef struct {
    quoting quoting;
    char closing;
    size_t nesting;  /* of brackets that are delimiters */
    const char *end; /* of a heredoc's body */
} string;

static char mate_of(char opening) {
    if (opening == '(')
        return ')';
    if (opening == '[' || opening == '{' || opening == '<')
        return (char)(opening + 2);
    return opening;
}

static string string_quoted(quoting how) {
    return (string){.quoting = how, .closing = mate_of(how.opening)};
}

static bool opens_hole(const script *s, const char *at) {
    if (s->language == LANGUAGE_PYTHON)
        return at[1] != '{';
    return at[1] == '{' || (s->language == LANGUAGE_PERL && is_name_byte(at[1]));
}

static bool closes(string *str, const char *at) {
    if (*at != str->closing) {
        str->nesting += *at == str->quoting.opening;
        return *at == '\n' && str->quoting.quoted == QUOTED_LINE;
    }
    if (str->quoting.quoted == QUOTED_TRIPLE)
        return at[1] == *at && at[2] == *at;
    if (str->nesting == 0)
        return true;
    str->nesting--;
    return false;
}

/* Finds the next hole or the end of the string, and notes whether a backslash came before it. */
static const char *end_of_piece(const script *s, string *str, const char *at, bool *escaped) {
    char hole = (char)str->quoting.holes, opening = str->quoting.opening, closing = str->closing;
    for (;; at++) {
        char byte = *at;
        if (byte != closing && byte != '\\' && byte != hole && byte != opening &&
            (unsigned char)byte > '\n')
            continue;
        if (byte == '\0' || (str->end != NULL ? at >= str->end : closes(str, at)))
            return at;
        if (byte == '\\' && at[1] != '\0') {
            *escaped = true;
            at += str->end == NULL || at[1] != '\n';
        } else if (byte == hole) {
            if (opens_hole(s, at))
                return at;
            at += hole == HOLES_PYTHON;
        }
    }
}

static value unescaped(script *s, const string *str, value piece) {
    char *bytes = pg_take(s->judge, piece.length), *out = bytes;
    for (const char *at = piece.text, *end = at + piece.length; at < end;) {
        if (*at != '\\' || at + 1 == end) {
            *out++ = *at++;
        } else if (str->quoting.escapes == ESCAPES_OF_QUOTES) {
            at += at[1] == '\\' || at[1] == str->closing;
            *out++ = *at++;
        } else if (at[1] == '\n') {
            at += 2;
        } else if (s->language == LANGUAGE_PYTHON && strchr("\\'\"ntrxu01234567", at[1]) == NULL) {
            *out++ = *at++;
        } else {
            *out++ = pg_lex_backslash(&at);
        }
    }
    return text_between(bytes, out);
}

static const char *end_of_name(const char *at) {
    while (is_name_byte(*at))
        at++;
    return at;
}

/* $name, ${name}, $name{key} and $name[0]. The cursor is at the sigil, and ends past it all. */
static object read_perl_variable(script *s) {
    bool braced = s->lexer.cursor[1] == '{';
    const char *name = s->lexer.cursor + 1 + braced, *at = end_of_name(name);
    object variable = pg_script_lookup(s, (value){name, (uint32_t)(at - name), HAS_SIGIL});
    if (braced) {
        at += *at == '}';
    } else if (*at == '{' || *at == '[') {
        const char *key = at + 1 + (at[1] == '\''), *end = end_of_name(key);
        const char *closing = end + (*end == '\'');
        if (*closing == mate_of(*at)) {
            variable = pg_script_apply(s, DO_GET, variable, text_object(text_between(key, end)));
            at = closing + 1;
        }
    }
    s->lexer.cursor = at;
    return variable;
}

/* {value!r:>{width}}: what follows the colon is no code. */
static object read_python_hole(script *s) {
    item embedded;
    pg_script_advance(s);
    pg_script_expression(s, &embedded);
    while (s->lexer.token != TOKEN_CLOSE && s->lexer.token != TOKEN_COLON &&
           s->lexer.token != TOKEN_END) {
        embedded.object = unknown_object(0);
        const char *before = s->lexer.cursor;
        item rest;
        pg_script_expression(s, &rest);
        if (s->lexer.cursor == before)
            pg_script_advance(s);
    }
    const char *at = s->lexer.cursor;
    for (size_t open = s->lexer.token == TOKEN_COLON; open > 0 && *at != '\0'; at++)
        open += (size_t)(*at == '{') - (size_t)(*at == '}');
    s->lexer.cursor = at;
    return embedded.object;
}

static object read_hole(script *s) {
    if (s->language == LANGUAGE_PERL)
        return read_perl_variable(s);
    s->lexer.token = TOKEN_BRACE;
    s->lexer.cursor += s->language == LANGUAGE_PYTHON ? 1 : 2;
    if (s->language == LANGUAGE_PYTHON)
        return read_python_hole(s);
    pg_script_advance(s);
    return pg_script_argument(pg_script_items(s, false).items, 0);
}

/* Reads from the cursor, and leaves it past the closing delimiter. */
static object read_body(script *s, string *str) {
    object text = text_object(EMPTY_VALUE);
    for (bool first = true;; first = false) {
        bool escaped = false;
        const char *start = s->lexer.cursor, *at = end_of_piece(s, str, start, &escaped);
        value piece = text_between(start, at);
        if (escaped && str->quoting.escapes != ESCAPES_KEPT)
            piece = unescaped(s, str, piece);
        text = first ? text_object(piece)
                     : pg_script_apply(s, DO_CONCATENATE, text, text_object(piece));
        s->lexer.cursor = at;
        if (*at == '\0' || *at == '\n' || (str->end != NULL && at >= str->end))
            return text;
        if (*at == str->closing) {
            s->lexer.cursor += str->quoting.quoted == QUOTED_TRIPLE ? 3 : 1;
            return text;
        }
        text = pg_script_apply(s, DO_CONCATENATE, text, read_hole(s));
    }
}

static const char *end_of_line(const char *at) {
    return at + strcspn(at, "\r\n");
}

/* The body begins on the next line, or after the bodies of earlier heredocs on this one. */
static object read_heredoc(script *s) {
    script_lexer opening = s->lexer;
    const char *body = opening.after_heredocs;
    if (body == NULL) {
        body = end_of_line(opening.cursor);
        body += *body != '\0';
    }
    const char *line = body, *end = end_of_line(line);
    while (*line != '\0' && !same_text(pg_trim(text_between(line, end)), opening.terminator)) {
        line = end + (*end != '\0');
        end = end_of_line(line);
    }
    pg_script_spend(s, (size_t)(end - body));
    string str = {.quoting = opening.quoting, .end = line > body ? line - 1 : line};
    str.quoting.opening = '\0';
    s->lexer.cursor = body;
    object text = line > body ? read_body(s, &str) : text_object(EMPTY_VALUE);
    s->lexer = opening;
    s->lexer.after_heredocs = end;
    return text;
}

/* Perl's s/pattern/replacement/flags. With the flag e the replacement is code. */
static void read_replacement(script *s, string *str) {
    if (str->closing != str->quoting.opening) {
        const char *at = s->lexer.cursor + strspn(s->lexer.cursor, " \t\n");
        if (*at == '\0')
            return;
        str->quoting.opening = *at;
        str->closing = mate_of(*at);
        s->lexer.cursor = at + 1;
    }
    object replacement = read_body(s, str);
    const char *flags = s->lexer.cursor;
    if (has_byte(text_between(flags, end_of_name(flags)), 'e'))
        pg_script_apply(s, DO_EVALUATE, replacement, unknown_object(0));
}

static object made_of(script *s, string *str, object text) {
    switch (str->quoting.quoted) {
    case QUOTED_COMMAND:
        pg_script_use(s, ROLE_SHELL, text);
        return unknown_object(0);
    case QUOTED_WORDS:
        return pg_script_apply(s, DO_SPLIT, text, text_object(LITERAL(" ")));
    case QUOTED_GLOB:
        return pg_script_apply(s, DO_GLOB, text, unknown_object(0));
    case QUOTED_SUBSTITUTION:
        read_replacement(s, str);
        /* fall through */
    case QUOTED_REGEX:
        s->lexer.cursor = end_of_name(s->lexer.cursor);
        return unknown_object(0);
    default:
        return text;
    }
}

object pg_script_string(script *s) {
    assert(s->lexer.token == TOKEN_QUOTE);
    string str = string_quoted(s->lexer.quoting);
    object text = str.quoting.quoted == QUOTED_HEREDOC ? read_heredoc(s) : read_body(s, &str);
    text = made_of(s, &str, text);
    s->has_throwaway_database |= STARTS(text.text, "sqlite:") && pg_is_throwaway_address(text.text);
    s->lexer.token = TOKEN_QUOTE;
    pg_script_advance(s);
    return text;
}
