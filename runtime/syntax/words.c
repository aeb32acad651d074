/* Adds text of any bytes to a word. The lexers do the usual cases themselves, in one pass. */
#include "syntax/words.h"

pg_text pg_unescape(sh_parser *parser, pg_text text, const char *escapable) {
    char *copy = parser_take(parser, text.length + 1);
    char *out = copy;
    for (size_t i = 0; i < text.length; i++) {
        if (text.bytes[i] == '\\' && i + 1 < text.length) {
            if (text.bytes[++i] == '\n')
                continue;
            if (!strchr(escapable, text.bytes[i]))
                *out++ = '\\';
        }
        *out++ = text.bytes[i];
    }
    *out = '\0';
    return text_between(copy, out);
}

unsigned pg_flags_of_bare(pg_text text) {
    static const uint8_t flag_of[256] = {
        ['*'] = WORD_GLOB,
        ['?'] = WORD_GLOB,
        ['['] = WORD_GLOB,
        ['{'] = WORD_BRACE,
        ['~'] = WORD_TILDE,
        [(uint8_t) PG_UNKNOWN_TEXT] = WORD_UNKNOWN,
        [(uint8_t) PG_UNKNOWN_NAME] = WORD_UNKNOWN,
    };
    unsigned flags = 0;
    for (size_t i = 0; i < text.length; i++)
        flags |= flag_of[(uint8_t)text.bytes[i]];
    return flags;
}

void pg_add_bare(sh_parser *parser, sh_draft *draft, pg_text text) {
    draft->flags |= pg_flags_of_bare(text);
    if (holds(text, '\\'))
        text = pg_unescape(parser, text, "");
    if (text.length)
        add_text(parser, draft, text, false);
}

void pg_add_quoted(sh_parser *parser, sh_draft *draft, pg_text text) {
    if (holds_unknown(text))
        draft->flags |= WORD_UNKNOWN;
    add_text(parser, draft, text, true);
}

void pg_add_deferred(sh_parser *parser, sh_draft *draft, pg_text text, sh_span origin) {
    if (!holds(text, '$') && !holds(text, '`') && !holds(text, '\\')) {
        pg_add_quoted(parser, draft, text);
        return;
    }
    sh_node *node;
    if (!pg_parse_deferred(parser, pg_read_expansions, pg_unescape(parser, text, ""), origin,
                           &node)) {
        add_part(parser, draft, PART_UNPARSED, true);
        return;
    }
    const sh_word *word = node->words;
    draft->flags |= word->flags & WORD_UNKNOWN;
    if (!word->parts) {
        add_text(parser, draft, (pg_text){word->text, word->length}, true);
        return;
    }
    *(draft->last ? &draft->last->next : &draft->first) = word->parts;
    for (sh_part *part = word->parts; part; part = part->next)
        draft->last = part;
}
