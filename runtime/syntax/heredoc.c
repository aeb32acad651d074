/* Heredocs: each is queued at its << and read after the next newline of the same scope.
 *
 * Where bash only warns, because the end of the input or of a $( ) closed the body, this refuses:
 * versions of bash differ on which lines are then commands. */
#include "syntax/words.h"

struct sh_heredoc {
    sh_heredoc *next;
    sh_redirect *redirect;
    pg_text delimiter;
    bool quoted;
    bool strips_tabs;
};

DEFINE_RING(sh_heredoc, join_heredocs, close_heredocs)

/* Nothing in a delimiter is expanded, so <<$x ends at a line that reads $x. */
static pg_text literal_delimiter(sh_parser *parser, pg_text spelling) {
    for (size_t i = 0; i < spelling.length; i++)
        if (strchr("\"'\\(", spelling.bytes[i]))
            pg_syntax_error(parser, spelling.bytes, "A heredoc's delimiter must be plain text.");
    return spelling;
}

static void set_delimiter(sh_parser *parser, sh_heredoc *heredoc, pg_text spelling) {
    const sh_word *word = heredoc->redirect->target;
    heredoc->delimiter = (pg_text){word->text, word->length};
    heredoc->quoted = word->flags & WORD_QUOTED;
    if (!word->parts)
        return;
    size_t length = 0;
    for (const sh_part *part = word->parts; part; part = part->next) {
        if (part->kind != PART_TEXT) {
            heredoc->delimiter = literal_delimiter(parser, spelling);
            return;
        }
        length += part->length;
    }
    char *out = parser_take(parser, length);
    heredoc->delimiter = (pg_text){out, length};
    for (const sh_part *part = word->parts; part; part = part->next) {
        memcpy(out, part->text, part->length);
        out += part->length;
        heredoc->quoted |= part->quoted;
    }
}

void pg_queue_heredoc(sh_parser *parser, sh_redirect *redirect, pg_text spelling,
                      bool strips_tabs) {
    sh_heredoc *heredoc = parser_take(parser, sizeof *heredoc);
    *heredoc = (sh_heredoc){.next = heredoc, .redirect = redirect, .strips_tabs = strips_tabs};
    set_delimiter(parser, heredoc, spelling);
    parser->scope.had_heredoc = true;
    parser->scope.heredocs = join_heredocs(parser->scope.heredocs, heredoc);
}

/* The newline or NUL that ends the line. Unquoted, a backslash joins the next line to it. */
static const char *line_end(const sh_heredoc *heredoc, const char *line) {
    for (;;) {
        const char *end = strchr(line, '\n');
        if (!end)
            return line + strlen(line);
        const char *backslashes = end;
        while (!heredoc->quoted && backslashes > line && backslashes[-1] == '\\')
            backslashes--;
        if ((end - backslashes) % 2 == 0)
            return end;
        line = end + 1;
    }
}

static const char *skip_joins(const sh_heredoc *heredoc, const char *at) {
    while (at[0] == '\\' && at[1] == '\n' && !heredoc->quoted)
        at += 2;
    return at;
}

static const char *skip_indent(const sh_heredoc *heredoc, const char *line) {
    while (heredoc->strips_tabs && *(line = skip_joins(heredoc, line)) == '\t')
        line++;
    return line;
}

/* What follows the delimiter on a line that begins with it, else NULL. */
static const char *after_delimiter(const sh_heredoc *heredoc, const char *at, const char *end) {
    for (size_t i = 0; i < heredoc->delimiter.length; i++, at++) {
        at = skip_joins(heredoc, at);
        if (at == end || *at != heredoc->delimiter.bytes[i])
            return NULL;
    }
    return skip_joins(heredoc, at);
}

static bool is_terminator(sh_parser *parser, const sh_heredoc *heredoc, const char *line,
                          const char *end) {
    /* A delimiter may itself begin with a tab. */
    if (heredoc->strips_tabs && after_delimiter(heredoc, line, end) == end)
        return true;
    const char *rest = after_delimiter(heredoc, skip_indent(heredoc, line), end);
    if (rest && rest != end && parser->scope.closer &&
        memchr(rest, parser->scope.closer, (size_t)(end - rest)))
        pg_syntax_error(parser, line, "A heredoc's delimiter must have its line to itself.");
    return rest == end;
}

static pg_text without_indents(sh_parser *parser, const sh_heredoc *heredoc, pg_text body) {
    char *copy = parser_take(parser, body.length);
    char *out = copy;
    for (const char *line = body.bytes; line < body.bytes + body.length;) {
        const char *next = line_end(heredoc, line) + 1;
        line = skip_indent(heredoc, line);
        memcpy(out, line, (size_t)(next - line));
        out += next - line;
        line = next;
    }
    return text_between(copy, out);
}

static sh_word *body_word(sh_parser *parser, const sh_heredoc *heredoc, const char *start,
                          const char *end) {
    sh_draft draft = {.start = start};
    pg_text body = text_between(start, end);
    if (heredoc->strips_tabs)
        body = without_indents(parser, heredoc, body);
    if (heredoc->quoted)
        pg_add_quoted(parser, &draft, body);
    else
        pg_add_deferred(parser, &draft, body, source_span(parser, start, end));
    return finish_word(parser, &draft, end);
}

static void read_body(sh_parser *parser, const sh_heredoc *heredoc) {
    const char *start = parser->cursor, *line = start, *end;
    for (;; line = end + 1) {
        end = line_end(heredoc, line);
        if (is_terminator(parser, heredoc, line, end))
            break;
        if (!*end)
            pg_syntax_error(parser, start, "A heredoc has no line that ends it.");
    }
    parser->cursor = *end ? end + 1 : end;
    heredoc->redirect->target = close_words(body_word(parser, heredoc, start, line));
}

void pg_read_heredocs(sh_parser *parser) {
    const sh_heredoc *heredoc = close_heredocs(parser->scope.heredocs);
    parser->scope.heredocs = NULL;
    for (; heredoc; heredoc = heredoc->next)
        read_body(parser, heredoc);
}
