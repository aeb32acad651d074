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
__attribute__((noinline)) static sh_word *lex_parts(sh_parser *parser, sh_draft *draft, sh_parens parens) {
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

sh_word *pg_lex_word_of_parts(sh_parser *parser, sh_parens parens) {
    return lex_parts(parser, &(sh_draft){.start = parser->cursor}, parens);
}

/* A word that is one text: unquoted, or all within one pair of quotes. */
typedef struct {
    const char *end; /* NULL for any other word */
    unsigned flags;
} whole_word;

INLINE whole_word scan_whole_word(const char *start) {
    const char *end = start;
    unsigned flags = 0;
    if (*start == '\'' || *start == '"') {
        end = *start == '"' ? quoted_end(start + 1, '"') : quoted_end(start + 1, '\'');
        if (*end++ != *start)
            return (whole_word){NULL, 0};
        flags = WORD_QUOTED;
    } else {
        if (!(class_of(*end) & BYTE_NOT_PLAIN))
            end = unquoted_end(end, BYTE_NOT_PLAIN);
        for (; class_of(*end) & (WORD_GLOB | WORD_TILDE); end = unquoted_end(end + 1, BYTE_NOT_PLAIN))
            flags |= class_of(*end);
    }
    return (whole_word){end != start && class_of(*end) == BYTE_ENDS_WORD ? end : NULL, flags};
}

INLINE pg_text text_of_whole(const char *start, whole_word whole) {
    return whole.flags == WORD_QUOTED ? text_between(start + 1, whole.end - 1) : text_between(start, whole.end);
}

sh_word *pg_lex_word(sh_parser *parser, sh_parens parens) {
    const char *start = parser->cursor;
    whole_word whole = scan_whole_word(start);
    if (!whole.end || parens == PARENS_REGEX)
        return pg_lex_word_of_parts(parser, parens);
    parser->cursor = whole.end;
    return new_word(parser, start, whole.end, text_of_whole(start, whole), whole.flags);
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
static bool reaches_word(sh_parser *parser, const char *cursor) {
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

/* Most words set no flag. They are written where the free memory begins, and linked in a row. */
INLINE sh_word *lex_plain_words(sh_parser *parser, sh_word *last) {
    const char *cursor = parser->cursor, *source = parser->input.start;
    sh_word *first = last->next, *word = (sh_word *)(void *)parser->memory.next;
    const sh_word *full = (sh_word *)(void *)parser->memory.end - 1;
    while (*cursor == ' ' && word <= full) {
        const char *start = ++cursor, *end = ordinary_end(start);
        if (*end != ' ' || end == start) {
            if (class_of(*start) || *start == '#')
                break;
            if (!(class_of(*end) & BYTE_NOT_PLAIN))
                end = unquoted_end(end + 1, BYTE_NOT_PLAIN);
            if (class_of(*end) != BYTE_ENDS_WORD)
                break;
        }
        fill_word(word, text_between(start, end), span_in(source, start, end), 0);
        last->next = word;
        last = word++;
        cursor = end;
    }
    last->next = first;
    parser->memory.next = (char *)word;
    parser->cursor = cursor;
    return last;
}

INLINE bool ends_whole_words(char next) {
    return class_of(next) == BYTE_ENDS_WORD || (next | 2) == '>';
}

APART sh_word *lex_flagged_words(sh_parser *parser, sh_word *ring) {
    for (;;) {
        const char *start = parser->cursor;
        whole_word whole = scan_whole_word(start);
        if (!whole.end || *start == '#' || arena_room(&parser->memory) < sizeof *ring)
            return ring;
        sh_word *word = arena_take(&parser->memory, sizeof *word);
        fill_word(word, text_of_whole(start, whole), span_in(parser->input.start, start, whole.end), whole.flags);
        word->next = ring->next;
        ring = ring->next = word;
        parser->cursor = whole.end;
        if (*whole.end != ' ')
            return ring;
        ring = lex_plain_words(parser, ring);
        if (ends_whole_words(*parser->cursor))
            return ring;
    }
}

sh_word *pg_lex_whole_words(sh_parser *parser, sh_word *ring) {
    ring = lex_plain_words(parser, ring);
    return ends_whole_words(*parser->cursor) ? ring : lex_flagged_words(parser, ring);
}

sh_word *pg_lex_arguments(sh_parser *parser, sh_word *ring) {
    for (;;) {
        if (*parser->cursor == ' ' && !parser->input.origin.end)
            ring = pg_lex_whole_words(parser, ring);
        if (!*parser->cursor || !reaches_word(parser, parser->cursor))
            return ring;
        ring = join_words(ring, pg_lex_word_of_parts(parser, PARENS_NONE));
    }
}
