/* Places where bash reads the same text twice and in two ways. Where the readings could part,
 * these refuse the command or make the word unknown, rather than imitate the second. */
/*!include:re2c "shell_classes.re" */

/* The first byte from `at` on that stands outside quotes, or `end`. */
static const char *skip_quoted(const char *at, const char *end) {
    for (char quote = 0; at < end; at++) {
        if (!quote && *at != '\'' && *at != '"')
            return at;
        if (quote == '"' && *at == '\\')
            at++;
        else if (!quote || *at == quote)
            quote = quote ? 0 : *at;
    }
    return end;
}

void pg_check_substituted_element(sh_parser *parser, pg_text text) {
    const char *end = text.bytes + text.length;
    for (const char *at = text.bytes; (at = skip_quoted(at, end)) < end; at++)
        if (*at == '\\' && at[1] != '\n')
            pg_syntax_error(parser, at, "In an array inside $( ), use quotes and not a backslash.");
}

void pg_check_brackets(sh_parser *parser, pg_text text, char opener, char closer) {
    const char *end = text.bytes + text.length;
    int depth = 0;
    for (const char *at = text.bytes; depth >= 0 && (at = skip_quoted(at, end)) < end; at++) {
        depth += (*at == opener) - (*at == closer);
        at += *at == '\\';
    }
    if (depth)
        pg_syntax_error(parser, text.bytes, "An expansion in brackets holds an unpaired bracket.");
}

void pg_check_double_paren(sh_parser *parser, pg_text text, bool is_arithmetic) {
    for (size_t i = 1; i < text.length; i++) {
        char before = text.bytes[i - 1];
        if (is_arithmetic ? text.bytes[i] == '#' && strchr(" \t\n", before)
                          : text.bytes[i] == '<' && before == '<' && text.bytes[i + 1] != '<' &&
                                text.bytes[i - 2] != '<')
            pg_syntax_error(parser, text.bytes + i,
                            "A comment or a heredoc inside (( is ambiguous: write ( ( for subshells.");
    }
}

/* Beside "$@", bash splits "${a:-b\ c}" at the blank. */
static bool has_escaped_blank(pg_text text) {
    for (size_t i = 1; i < text.length; i++)
        if (text.bytes[i] == ' ' && text.bytes[i - 1] == '\\')
            return true;
    return false;
}

void pg_check_quoted_operand(sh_part *part, pg_text text) {
    if (!memchr(text.bytes, '"', text.length) && !has_escaped_blank(text))
        return;
    for (const char *cursor = text.bytes; cursor < text.bytes + text.length;) {
        const char *marker = cursor;
        /*!local:re2c
            removed = (["\\] | join)+;

            "$" removed [({[] { make_unparsed(part); return; }
            "$" name? removed [a-zA-Z0-9_]? | "\\" (any \ [$`"\\]) | "'" {
                if (cursor[-1] != '"' && part->op != OP_ASSIGN)
                    part->op = OP_OTHER;
                continue;
            }
            "\\" [`"\\] { continue; }
            *           { continue; }
        */
    }
}

void pg_check_inner_quotes(sh_draft *draft, pg_text text) {
    bool exposed = false;
    bool lost = false; /* at an apostrophe, after which anything may be exposed */
    bool opened = false;
    for (const char *at = text.bytes + 1; at < text.bytes + text.length; at++) {
        if (*at == '\\')
            at++;
        else if (*at == '"')
            exposed = !exposed || lost;
        else if (!exposed)
            continue;
        else if (*at == '{' && (at[-1] != '$' || (at - 1 > text.bytes && at[-2] == '\\')))
            opened = true;
        else if (opened && (*at == ',' || (*at == '.' && at[1] == '.')))
            make_unparsed(draft->last);
        else if (*at == '\'' || *at == ',' || *at == '}')
            draft->misleads_braces = draft->last;
        lost |= exposed && *at == '\'';
    }
}

static bool is_bare_text(const sh_part *part) {
    return part && part->kind == PART_TEXT && !part->quoted;
}

static bool is_name_byte(char byte) {
    return byte == '_' || (byte >= '0' && byte <= '9') || ((byte | 32) >= 'a' && (byte | 32) <= 'z');
}

/* Whether the word has one of `marks` unquoted, and just before a byte of a name or a {. The ..
 * of a sequence counts as its {. */
static bool has_name_after(const sh_draft *draft, const char *marks) {
    for (const sh_part *part = draft->first; part; part = part->next)
        for (uint32_t i = 1; is_bare_text(part) && i < part->length; i++)
            if ((is_name_byte(part->text[i]) || part->text[i] == '{') &&
                (strchr(marks, part->text[i - 1]) ||
                 (*marks == '{' && i > 1 && !memcmp(part->text + i - 2, "..", 2))))
                return true;
    return false;
}

static bool has_dollar_before_brace(const sh_part *part) {
    for (uint32_t i = 1; i < part->length; i++)
        if (part->text[i - 1] == '$' && (part->text[i] == ',' || part->text[i] == '}'))
            return true;
    return false;
}

void pg_check_braces(sh_parser *parser, sh_draft *draft) {
    const sh_part *last = draft->last;
    if (draft->flags & WORD_GLOB && *draft->start == '{' && is_bare_text(last) &&
        last->text[last->length - 1] == '}' && (*parser->cursor == '<' || *parser->cursor == '>'))
        pg_syntax_error(parser, draft->start, "A descriptor's variable must have a plain subscript.");
    if (!draft->first->next && !memchr(last->text, '$', last->length))
        return;

    bool grows_inside = has_name_after(draft, "}");
    bool grows_before = grows_inside || has_name_after(draft, "{,");
    for (sh_part *part = draft->first; part; part = part->next) {
        if ((is_bare_text(part) && has_dollar_before_brace(part)) || part == draft->misleads_braces)
            make_unparsed(part);
        if (part->kind != PART_PARAMETER || part->quoted || !part->length || part->text[-1] != '$' ||
            !is_bare_text(part->next))
            continue;
        char next = *part->next->text;
        if (next == '{' ? grows_before : grows_inside && (next == ',' || next == '}'))
            part->op = OP_OTHER;
    }
}

sh_node *pg_check_braced_loop(sh_parser *parser, sh_node *loop) {
    if (loop->flags & NODE_NO_LIST)
        pg_syntax_error(parser, parser->token, "A loop without `in` needs do and done, not braces.");
    return loop;
}

void pg_check_semicolon(sh_parser *parser) {
    const char *cursor = parser->cursor;
    const char *marker = cursor;
    /*!local:re2c
        space? (")" | ("do" | "done" | "then" | "elif" | "else" | "fi" | "}") meta) { return; }
        * { pg_syntax_error(parser, parser->token, "After a heredoc inside $( ), use a newline and not a ;."); }
    */
}
