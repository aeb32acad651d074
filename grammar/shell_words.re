/* Unquoted words. Most are one text, which is found in one pass and never copied. */
/*!include:re2c "shell_classes.re" */

/* The elements of a=(b [1]=c). The cursor is after the parenthesis. */
static sh_word *lex_elements(sh_parser *parser) {
    const char *opener = parser->cursor - 1;
    sh_word *ring = NULL;
    for (;;) {
        const char *start = parser->cursor;
        const char *cursor = start;
        /*!local:re2c
            blank+ | join | comment { parser->cursor = cursor; continue; }
            "\n" {
                if (parser->scope.heredocs)
                    pg_syntax_error(parser, start, "A heredoc cannot begin inside an array.");
                parser->cursor = cursor;
                continue;
            }
            ")" { parser->cursor = cursor; return close_words(ring); }
            "[" {
                parser->cursor = cursor;
                ring = join_words(ring, pg_lex_subscripted(parser, start, PARENS_NONE));
                continue;
            }
            * {
                sh_word *word = pg_lex_word(parser, PARENS_NONE);
                if (!word)
                    pg_syntax_error(parser, opener, "An array is not closed by ).");
                if (parser->scope.closer)
                    pg_check_substituted_element(parser, text_between(start, parser->cursor));
                ring = join_words(ring, word);
                continue;
            }
        */
    }
}

/* Whether the word so far ends with one of `bytes`, unquoted. */
static bool ends_with(const sh_draft *draft, const char *bytes) {
    const sh_part *last = draft->last;
    return last && last->kind == PART_TEXT && !last->quoted &&
           strchr(bytes, last->text[last->length - 1]);
}

/* Whether the word so far is a=, a+= or a[b]=, with nothing of a value. */
static bool awaits_value(const sh_draft *draft) {
    if (!ends_with(draft, "="))
        return false;
    const char *text = draft->last->text;
    size_t length = draft->last->length - 1;
    if (length && text[length - 1] == '+')
        length--;
    if (length && text[length - 1] == ']')
        return true;
    return draft->first == draft->last && !memchr(text, '=', length);
}

/* Reads on from the ( at the cursor if it belongs to the word. */
static bool lex_parens(sh_parser *parser, sh_draft *draft, sh_parens parens) {
    if (parens == PARENS_ARRAY && awaits_value(draft)) {
        parser->cursor++;
        sh_word *elements = lex_elements(parser);
        add_part(parser, draft, PART_ARRAY, false)->operand = elements;
        return true;
    }
    if (parens != PARENS_REGEX && !(parens == PARENS_EXTGLOB && ends_with(draft, "@*+?!")))
        return false;
    add_text(parser, draft, (pg_text){parser->cursor++, 1}, false);
    pg_lex_enclosed(parser, draft, IN_GROUP);
    add_text(parser, draft, (pg_text){parser->cursor - 1, 1}, false);
    return true;
}

/* Adds parts to `draft` up to the end of the word. */
static sh_word *lex_parts(sh_parser *parser, sh_draft *draft, sh_parens parens) {
    for (;;) {
        const char *start = parser->cursor;
        const char *cursor = start;
        const char *marker = cursor;
        /*!local:re2c
            plain+ {
                parser->cursor = cursor;
                add_text(parser, draft, text_between(start, cursor), false);
                continue;
            }
            (bare | join)+ {
                parser->cursor = cursor;
                pg_add_bare(parser, draft, text_between(start, cursor));
                continue;
            }
            "\\" [^\x00\n] | "\\" {
                parser->cursor = cursor;
                pg_add_quoted(parser, draft, (pg_text){cursor - 1, 1});
                continue;
            }
            "'" (any \ (['] | unknown))* "'" {
                parser->cursor = cursor;
                add_text(parser, draft, text_between(start + 1, cursor - 1), true);
                continue;
            }
            "'"          { parser->cursor = cursor; pg_add_quoted(parser, draft, pg_lex_single_quoted(parser)); continue; }
            "$" j "'"    { parser->cursor = cursor; pg_add_quoted(parser, draft, pg_lex_ansi_quoted(parser)); continue; }
            ("$" j)? ["] { parser->cursor = cursor; pg_lex_double_quoted(parser, draft); continue; }
            "$"          { parser->cursor = cursor; pg_lex_dollar(parser, draft, false); continue; }
            "`"          { parser->cursor = cursor; pg_lex_backquoted(parser, draft, false, false); continue; }
            "<" j "("    { parser->cursor = cursor; pg_lex_substitution(parser, draft, PART_PROCESS_IN, false); continue; }
            ">" j "("    { parser->cursor = cursor; pg_lex_substitution(parser, draft, PART_PROCESS_OUT, false); continue; }
            "(" {
                if (lex_parens(parser, draft, parens))
                    continue;
                break;
            }
            "|" {
                if (parens != PARENS_REGEX)
                    break;
                parser->cursor = cursor;
                add_text(parser, draft, text_between(start, cursor), false);
                continue;
            }
            * { break; }
        */
    }
    if (draft->flags & WORD_BRACE)
        pg_check_braces(parser, draft);
    return draft->first ? finish_word(parser, draft, parser->cursor) : NULL;
}

/* A word without parts, from the parser's cursor to `end`. */
static sh_word *take_word(sh_parser *parser, const char *end, pg_text text, unsigned flags) {
    const char *start = parser->cursor;
    parser->cursor = end;
    return new_word(parser, start, end, text, flags);
}

sh_word *pg_lex_word(sh_parser *parser, sh_parens parens) {
    const char *start = parser->cursor;
    const char *cursor = start;
    const char *marker = cursor;
    if (parens == PARENS_REGEX) /* where a | does not end the word */
        return lex_parts(parser, &(sh_draft){.start = start}, parens);
    /*!local:re2c
        end = boundary \ [(];

        plain+ / end { return take_word(parser, cursor, text_between(start, cursor), 0); }
        (bare \ [{])+ / end {
            pg_text text = text_between(start, cursor);
            return take_word(parser, cursor, text, pg_flags_of_bare(text));
        }
        ("'" (any \ (['] | unknown))* "'" | ["] (any \ (["\\`$] | unknown))* ["]) / end {
            return take_word(parser, cursor, text_between(start + 1, cursor - 1), WORD_QUOTED);
        }
        * { return lex_parts(parser, &(sh_draft){.start = start}, parens); }
    */
}

static bool at_equals(const char *cursor) {
    const char *marker = cursor;
    /*!local:re2c
        equals { return true; }
        *      { return false; }
    */
}

sh_word *pg_lex_subscripted(sh_parser *parser, const char *start, sh_parens parens) {
    sh_draft draft = {.start = start};
    pg_add_bare(parser, &draft, text_between(start, parser->cursor));
    pg_lex_enclosed(parser, &draft, IN_SUBSCRIPT);
    add_text(parser, &draft, (pg_text){parser->cursor - 1, 1}, false);
    if (!at_equals(parser->cursor))
        return lex_parts(parser, &draft, PARENS_NONE);
    draft.flags |= WORD_ASSIGNMENT;
    return lex_parts(parser, &draft, parens);
}

/* Skips space. False if an operator, a redirection or a comment follows. */
static bool reaches_word(sh_parser *parser) {
    const char *cursor = parser->cursor;
    for (;;) {
        const char *marker = parser->cursor = cursor;
        /*!local:re2c
            blank | join                                { continue; }
            (boundary \ blank) | "#" | descriptor? [<>] { return false; }
            descriptor? process                         { return true; }
            *                                           { return true; }
        */
    }
}

sh_word *pg_lex_arguments(sh_parser *parser, sh_word *ring) {
    while (reaches_word(parser))
        ring = join_words(ring, pg_lex_word(parser, PARENS_NONE));
    return ring;
}
