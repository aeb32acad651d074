/* What lies between quotes of each kind, and the body of an unquoted heredoc. */
/*!include:re2c "shell_classes.re" */

pg_text pg_lex_single_quoted(sh_parser *parser) {
    const char *start = parser->cursor;
    const char *end = strchr(start, '\'');
    if (!end)
        pg_syntax_error(parser, start - 1, "A ' is not closed.");
    parser->cursor = end + 1;
    return text_between(start, end);
}

static void add_escaped(sh_parser *parser, sh_draft *draft, pg_text text, const char *escapable) {
    text = pg_unescape(parser, text, escapable);
    if (text.length)
        pg_add_quoted(parser, draft, text);
}

void pg_lex_double_quoted(sh_parser *parser, sh_draft *draft) {
    const char *opener = parser->cursor - 1;
    bool is_empty = true;
    for (;; is_empty = false) {
        const char *start = parser->cursor;
        const char *cursor = start;
        const char *marker = cursor;
        /*!local:re2c
            text = any \ ["\\`$];

            join+ ["] | ["] {
                parser->cursor = cursor;
                if (is_empty)
                    add_text(parser, draft, (pg_text){cursor - 1, 0}, true);
                return;
            }
            (text \ unknown | "\\" (text \ (unknown | [\n])))+ {
                parser->cursor = cursor;
                add_text(parser, draft, text_between(start, cursor), true);
                continue;
            }
            (text | "\\" any)+ {
                parser->cursor = cursor;
                add_escaped(parser, draft, text_between(start, cursor), "\"\\`$");
                continue;
            }
            "$" {
                parser->cursor = cursor;
                pg_lex_dollar(parser, draft, true);
                if (*cursor == '{')
                    pg_check_inner_quotes(draft, text_between(start, parser->cursor));
                continue;
            }
            "`" {
                parser->cursor = cursor;
                pg_lex_backquoted(parser, draft, true, true);
                pg_check_inner_quotes(draft, text_between(start, parser->cursor));
                continue;
            }
            *   { pg_syntax_error(parser, opener, "A \" is not closed."); }
        */
    }
}

sh_node *pg_read_expansions(sh_parser *parser) {
    sh_draft draft = {.start = parser->cursor};
    while (parser->cursor != parser->input.end) {
        const char *start = parser->cursor;
        const char *cursor = start;
        const char *marker = cursor;
        /*!local:re2c
            text = any \ [\\`$];

            (text \ unknown)+ | "\\" {
                parser->cursor = cursor;
                add_text(parser, &draft, text_between(start, cursor), true);
                continue;
            }
            (text | "\\" any)+ {
                parser->cursor = cursor;
                add_escaped(parser, &draft, text_between(start, cursor), "\\`$");
                continue;
            }
            "$" { parser->cursor = cursor; pg_lex_dollar(parser, &draft, true); continue; }
            "`" { parser->cursor = cursor; pg_lex_backquoted(parser, &draft, true, false); continue; }
            *   { pg_syntax_error(parser, start, "The command holds a NUL byte."); }
        */
    }
    if (!draft.first)
        add_text(parser, &draft, (pg_text){draft.start, 0}, true);
    sh_word *word = finish_word(parser, &draft, parser->cursor);
    return close_nodes(node_of_words(parser, NODE_ARITHMETIC, word));
}

void pg_lex_backquoted(sh_parser *parser, sh_draft *draft, bool quoted, bool in_double_quotes) {
    const char *start = parser->cursor;
    const char *cursor = start;
    const char *marker = cursor;
    /*!local:re2c
        (any \ [\\`] | "\\" any)* "`" { goto closed; }
        *                             { pg_syntax_error(parser, start - 1, "A ` is not closed."); }
    */
closed:
    parser->cursor = cursor;
    pg_text code =
        pg_unescape(parser, text_between(start, cursor - 1), in_double_quotes ? "\\`$\"" : "\\`$");
    sh_node *body = NULL;
    nest(parser);
    bool parsed = pg_parse_deferred(parser, pg_read_commands, code,
                                    source_span(parser, start - 1, cursor), &body);
    unnest(parser);
    add_part(parser, draft, parsed ? PART_COMMAND : PART_UNPARSED, quoted)->body = body;
}

static uint32_t read_number(const char *digit, const char *end, uint32_t base) {
    uint32_t number = 0;
    for (; digit < end; digit++)
        number = number * base + (uint32_t)(*digit <= '9' ? *digit - '0' : (*digit | 32) - 'a' + 10);
    return number;
}

/* What is no character has no one spelling, so it is unknown. */
static char *put_utf8(char *out, uint32_t point) {
    if (point < 0x80 || point > 0x10ffff) {
        *out = point < 0x80 ? (char)point : PG_UNKNOWN_TEXT;
        return out + 1;
    }
    unsigned trailing = point < 0x800 ? 1 : point < 0x10000 ? 2 : 3;
    *out++ = (char)(0xff80U >> trailing | point >> 6 * trailing);
    while (trailing--)
        *out++ = (char)(0x80 | (point >> 6 * trailing & 0x3f));
    return out;
}

/* Decodes up to `end`, where the closing quote is. Nothing grows. */
static char *decode_ansi(const char *cursor, const char *end, char *out) {
    static const char letters[] = "abeEfnrtv\\'\"?";
    static const char bytes[] = "\a\b\033\033\f\n\r\t\v\\'\"?";
    while (cursor < end) {
        const char *start = cursor;
        const char *marker = cursor;
        /*!local:re2c
            hex = [0-9a-fA-F];

            "\\" [abeEfnrtv\\'"?] { *out++ = bytes[strchr(letters, start[1]) - letters]; continue; }
            "\\" [0-7]{1,3}       { *out++ = (char)read_number(start + 1, cursor, 8); continue; }
            "\\x" hex{1,2}        { *out++ = (char)read_number(start + 2, cursor, 16); continue; }
            "\\x{" hex* "}"?      { *out++ = (char)read_number(start + 3, cursor - (cursor[-1] == '}'), 16); continue; }
            "\\u" hex{1,4} | "\\U" hex{1,8} { out = put_utf8(out, read_number(start + 2, cursor, 16)); continue; }
            "\\c" (any \ ['] | "\\\\")      { *out++ = start[2] == '?' ? '\177' : (char)(start[2] & 0x1f); continue; }
            *                     { *out++ = *start; continue; }
        */
    }
    return out;
}

pg_text pg_lex_ansi_quoted(sh_parser *parser) {
    const char *start = parser->cursor;
    const char *cursor = start;
    const char *marker = cursor;
    /*!local:re2c
        (any \ [\\'] | "\\" any)* "'" { goto closed; }
        *                             { pg_syntax_error(parser, start - 1, "A $' is not closed."); }
    */
closed:
    parser->cursor = cursor;
    char *text = parser_take(parser, (size_t)(cursor - start));
    *decode_ansi(start, cursor - 1, text) = '\0';
    return (pg_text){text, strlen(text)}; /* bash drops what follows a \0 */
}
