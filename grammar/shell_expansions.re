/* What follows a $: parameters, substitutions and arithmetic, and the bracketed text inside them. */
/*!include:re2c "shell_classes.re" */

typedef struct {
    char opener, closer; /* they nest */
    char stop;           /* ends it too, at any depth */
    bool quoted;
    bool expands_single_quotes; /* they hide a closer, but what is inside is still expanded */
} enclosure_rules;

static const enclosure_rules rules_of[] = {
    [IN_ARITHMETIC] = {'(', ')', 0, true, true},
    [IN_OLD_ARITHMETIC] = {'[', ']', 0, true, true},
    [IN_SUBSCRIPT] = {'[', ']', 0, false, true},
    [IN_PARAMETER_SUBSCRIPT] = {'[', ']', '}', false, true},
    [IN_GROUP] = {'(', ')', 0, false, false},
    [IN_OPERAND] = {0, '}', 0, false, false},
    [IN_QUOTED_OPERAND] = {0, '}', 0, true, true},
    [IN_SEARCH] = {0, '}', '/', false, false},
};

static bool holds_any(pg_text text, const char *bytes) {
    for (size_t i = 0; i < text.length; i++)
        if (strchr(bytes, text.bytes[i]))
            return true;
    return false;
}

static void add_enclosed(sh_parser *parser, sh_draft *draft, pg_text text, bool quoted) {
    if (quoted)
        pg_add_quoted(parser, draft, text);
    else
        pg_add_bare(parser, draft, text);
}

/* "${a:-'$(b)'}" and (('$(b)')) both run b. */
static void lex_enclosed_single(sh_parser *parser, sh_draft *draft, const enclosure_rules *rules) {
    const char *opener = parser->cursor - 1;
    pg_text text = pg_lex_single_quoted(parser);
    if (rules->quoted)
        text = text_between(opener, parser->cursor);
    if (rules->expands_single_quotes)
        pg_add_deferred(parser, draft, text, source_span(parser, opener, parser->cursor));
    else
        pg_add_quoted(parser, draft, text);
}

/* Bash decodes "${a:-$'\x24(b)'}" as it parses, and expands the result later. Inside $( ), it may
 * also parse the result again. */
static void lex_enclosed_ansi(sh_parser *parser, sh_draft *draft, const enclosure_rules *rules) {
    pg_text text = pg_lex_ansi_quoted(parser);
    if ((rules->expands_single_quotes || parser->scope.closer) && holds_any(text, "$`\\\"'}"))
        add_part(parser, draft, PART_UNPARSED, true);
    else
        pg_add_quoted(parser, draft, text);
}

/* The cursor is after a backslash and the byte that follows it. */
static void add_enclosed_escape(sh_parser *parser, sh_draft *draft, bool quoted) {
    const char *end = parser->cursor;
    bool keeps_backslash = quoted && !strchr("$`\"\\}", end[-1]);
    pg_add_quoted(parser, draft, text_between(end - 1 - keeps_backslash, end));
}

char pg_lex_enclosed(sh_parser *parser, sh_draft *draft, sh_enclosure enclosure) {
    const enclosure_rules *rules = &rules_of[enclosure];
    const char *opener = parser->cursor - 1;
    const unsigned depth = parser->depth;
    for (;;) {
        const char *start = parser->cursor;
        const char *cursor = start;
        const char *marker = cursor;
        /*!local:re2c
            join { parser->cursor = cursor; continue; }
            (any \ [\\'"`$()[\]}/<>])+ {
                parser->cursor = cursor;
                add_enclosed(parser, draft, text_between(start, cursor), rules->quoted);
                continue;
            }
            process {
                if (rules->quoted || enclosure == IN_PARAMETER_SUBSCRIPT)
                    goto punctuation;
                parser->cursor = cursor;
                pg_lex_substitution(parser, draft, *start == '<' ? PART_PROCESS_IN : PART_PROCESS_OUT, false);
                continue;
            }
            [()[\]}/<>]   { goto punctuation; }
            "\\" [^\x00\n] { parser->cursor = cursor; add_enclosed_escape(parser, draft, rules->quoted); continue; }
            "'"           { parser->cursor = cursor; lex_enclosed_single(parser, draft, rules); continue; }
            "$" j "'"     { parser->cursor = cursor; lex_enclosed_ansi(parser, draft, rules); continue; }
            ("$" j)? ["]  { parser->cursor = cursor; pg_lex_double_quoted(parser, draft); continue; }
            "$"           { parser->cursor = cursor; pg_lex_dollar(parser, draft, rules->quoted); continue; }
            "`"           { parser->cursor = cursor; pg_lex_backquoted(parser, draft, rules->quoted, false); continue; }
            *             { pg_syntax_error(parser, opener, "A bracket in an expansion is not closed."); }
        */
    punctuation:
        parser->cursor = start + 1;
        if (*start == rules->stop || (*start == rules->closer && parser->depth == depth)) {
            parser->depth = depth;
            if (enclosure <= IN_GROUP)
                pg_check_brackets(parser, text_between(opener + 1, start), rules->opener, rules->closer);
            return *start;
        }
        if (*start == rules->opener)
            nest(parser);
        else if (*start == rules->closer)
            unnest(parser);
        add_enclosed(parser, draft, (pg_text){start, 1}, rules->quoted);
    }
}

/* A ring of one, even if nothing is enclosed. */
static sh_word *lex_enclosed_word(sh_parser *parser, sh_enclosure enclosure) {
    sh_draft draft = {.start = parser->cursor};
    pg_lex_enclosed(parser, &draft, enclosure);
    return finish_word(parser, &draft, parser->cursor - 1);
}

static sh_word *as_operand(sh_word *word) {
    return word->parts || word->length || word->flags ? close_words(word) : NULL;
}

sh_word *pg_lex_arithmetic(sh_parser *parser) {
    const char *start = parser->cursor;
    arena_position position = arena_tell(parser->memory);
    nest(parser);
    sh_word *word = lex_enclosed_word(parser, IN_ARITHMETIC);
    unnest(parser);
    const char *cursor = parser->cursor;
    const char *marker = cursor;
    /*!local:re2c
        j ")" { parser->cursor = cursor; return word; }
        * {
            pg_check_double_paren(parser, text_between(start, parser->cursor), false);
            pg_parse_again(parser, start, position);
            return NULL;
        }
    */
}

static void lex_commands(sh_parser *parser, sh_part *part, char closer) {
    const char *token = parser->token;
    nest(parser);
    part->body = pg_parse_commands(parser, closer);
    unnest(parser);
    parser->token = token;
}

void pg_lex_substitution(sh_parser *parser, sh_draft *draft, sh_part_kind kind, bool quoted) {
    lex_commands(parser, add_part(parser, draft, kind, quoted), ')');
}

/* The cursor is after $((. */
static void lex_double_paren(sh_parser *parser, sh_draft *draft, bool quoted) {
    const char *start = parser->cursor;
    sh_word *expression = pg_lex_arithmetic(parser);
    if (expression) {
        pg_check_double_paren(parser, text_between(start, parser->cursor), true);
        add_part(parser, draft, PART_ARITHMETIC, quoted)->operand = as_operand(expression);
    } else {
        parser->cursor--;
        pg_lex_substitution(parser, draft, PART_COMMAND, quoted);
    }
}

/* The byte before the name stays there, for it tells $a from ${a}. */
static void set_name(sh_parser *parser, sh_part *part, const char *start, const char *end) {
    pg_text text = text_between(start - 1, end);
    if (memchr(text.bytes, '\\', text.length))
        text = pg_unescape(parser, text, "");
    part->text = text.bytes + 1;
    part->length = (uint32_t)text.length - 1;
    parser->cursor = end;
}

/* Reads the name in ${ }, if there is one. Returns the operator that stands before it. */
static sh_operator lex_parameter_name(sh_parser *parser, sh_part *part) {
    const char *start = parser->cursor;
    const char *cursor = start;
    const char *marker = cursor;
    /*!local:re2c
        parameter = name | digits | [-@*#?$!];

        parameter j                    { set_name(parser, part, start, cursor); return OP_NONE; }
        "#" j parameter j / [}[]       { set_name(parser, part, start + 1, cursor); return OP_LENGTH; }
        "!" j (name | digits | [@*#]) j { set_name(parser, part, start + 1, cursor); return OP_INDIRECT; }
        "$" j / [({['"]                { return OP_OTHER; }
        *                              { return OP_OTHER; }
    */
}

static sh_operator lex_operator(sh_parser *parser, sh_part *part) {
    const char *cursor = parser->cursor;
    const char *marker = cursor;
    sh_operator op;
    do {
        /*!local:re2c
            colon = (":" j)?;

            "" / "}"         { op = OP_NONE; break; }
            colon "-"        { op = OP_DEFAULT; break; }
            colon "="        { op = OP_ASSIGN; break; }
            colon "+"        { op = OP_ALTERNATIVE; break; }
            colon "?"        { op = OP_REQUIRE; break; }
            ":"              { op = OP_SLICE; break; }
            "#"              { op = OP_SHORTEST_PREFIX; break; }
            "#" j "#"        { op = OP_LONGEST_PREFIX; break; }
            "%"              { op = OP_SHORTEST_SUFFIX; break; }
            "%" j "%"        { op = OP_LONGEST_SUFFIX; break; }
            "/"              { op = OP_REPLACE_FIRST; break; }
            "/" j "/"        { op = OP_REPLACE_ALL; break; }
            "/" j "#"        { op = OP_REPLACE_PREFIX; break; }
            "/" j "%"        { op = OP_REPLACE_SUFFIX; break; }
            "@" j "P"        { op = OP_PROMPT; break; }
            "/" j "/" j "/"  { return OP_OTHER; }
            *                { return OP_OTHER; }
        */
    } while (0);
    part->colon = *parser->cursor == ':' && op != OP_SLICE;
    parser->cursor = cursor;
    return op;
}

static sh_word *lex_operand(sh_parser *parser, sh_operator op, bool quoted) {
    if (op >= OP_REPLACE_FIRST && op <= OP_REPLACE_SUFFIX) {
        sh_word *search = lex_enclosed_word(parser, IN_SEARCH);
        if (parser->cursor[-1] == '}')
            return as_operand(search);
        return close_words(join_words(search, lex_enclosed_word(parser, IN_OPERAND)));
    }
    /* Double quotes around the whole do not quote a pattern. */
    bool is_quoted = op == OP_SLICE || (quoted && op <= OP_REQUIRE);
    return as_operand(lex_enclosed_word(parser, is_quoted ? IN_QUOTED_OPERAND : IN_OPERAND));
}

/* False if a } ends the parameter inside it: bash's parser stops there, but its expander reads on. */
static bool lex_subscript(sh_parser *parser, sh_part *part) {
    parser->cursor++;
    part->subscript = close_words(lex_enclosed_word(parser, IN_PARAMETER_SUBSCRIPT));
    if (parser->cursor[-1] == '}')
        return false;
    while (parser->cursor[0] == '\\' && parser->cursor[1] == '\n')
        parser->cursor += 2;
    return true;
}

/* The cursor is after ${. */
static void lex_parameter(sh_parser *parser, sh_part *part) {
    sh_operator prefix = lex_parameter_name(parser, part);
    if (*parser->cursor == '[' && !lex_subscript(parser, part)) {
        make_unparsed(part);
        return;
    }
    sh_operator op = lex_operator(parser, part);
    const char *operand = parser->cursor;
    part->op = (uint8_t)(prefix == OP_NONE ? op : prefix);
    if (op == OP_NONE) {
        parser->cursor++;
        return;
    }
    part->operand = lex_operand(parser, op, part->quoted);
    /* Bash has no ${(e)a} or ${~a}, and zsh runs code for both. */
    bool has_zsh_flags = prefix == OP_OTHER && (*operand == '(' || *operand == '~');
    if (has_zsh_flags || (prefix == OP_INDIRECT && op == OP_PROMPT))
        make_unparsed(part);
    else if (part->quoted && op <= OP_REQUIRE)
        pg_check_quoted_operand(part, text_between(operand, parser->cursor));
}

void pg_lex_dollar(sh_parser *parser, sh_draft *draft, bool quoted) {
    const char *start = parser->cursor;
    const char *cursor = start;
    const char *marker = cursor;
    /*!local:re2c
        [a-zA-Z_] [a-zA-Z0-9_]* | [-0-9@*#?$!] {
            sh_part *part = add_part(parser, draft, PART_PARAMETER, quoted);
            part->text = start;
            part->length = (uint32_t)(cursor - start);
            parser->cursor = cursor;
            return;
        }
        j (name | [-0-9@*#?$!]) {
            set_name(parser, add_part(parser, draft, PART_PARAMETER, quoted), start, cursor);
            return;
        }
        j "(" j "(" { parser->cursor = cursor; lex_double_paren(parser, draft, quoted); return; }
        j "("       { parser->cursor = cursor; pg_lex_substitution(parser, draft, PART_COMMAND, quoted); return; }
        j "{" j [ \t\n|] {
            parser->cursor = cursor;
            lex_commands(parser, add_part(parser, draft, PART_COMMAND, quoted), '}');
            return;
        }
        j "{" j {
            parser->cursor = cursor;
            nest(parser);
            lex_parameter(parser, add_part(parser, draft, PART_PARAMETER, quoted));
            unnest(parser);
            return;
        }
        j "[" {
            parser->cursor = cursor;
            nest(parser);
            sh_word *expression = lex_enclosed_word(parser, IN_OLD_ARITHMETIC);
            add_part(parser, draft, PART_ARITHMETIC, quoted)->operand = as_operand(expression);
            unnest(parser);
            return;
        }
        * {
            draft->flags |= quoted ? 0 : WORD_DOLLAR;
            add_text(parser, draft, (pg_text){start - 1, 1}, quoted);
            return;
        }
    */
}
