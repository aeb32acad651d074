/* Ruby's tokens; see runtime/judge/readers/script_token.h. */
#include "judge/readers/script_token.h"

/*!re2c
    re2c:define:YYCTYPE = "unsigned char";
    re2c:define:YYCURSOR = at;
    re2c:define:YYMARKER = marker;
    re2c:yyfill:enable = 0;
    re2c:sentinel = 0;
*/

/* Whether a / or % opens a literal: `x / 2` and `x/2` divide, but `split /,/` does not. */
static bool opens_literal(const script_lexer *lexer) {
    if (lexer->starts_line || !follows_operand(lexer))
        return true;
    return lexer->token == TOKEN_NAME && lexer->spaced && !is_blank(lexer->start[1]);
}

static script_token percent_literal(script_lexer *lexer, const char *body) {
    if (!opens_literal(lexer))
        return token_until(lexer, lexer->start + 1, TOKEN_PERCENT);
    switch (lexer->start[1]) {
    case 'q':
        return opening_quote(lexer, body, QUOTED_TEXT, ESCAPES_OF_QUOTES, HOLES_NONE);
    case 'w':
    case 'i':
        return opening_quote(lexer, body, QUOTED_WORDS, ESCAPES_OF_QUOTES, HOLES_NONE);
    case 'W':
        return opening_quote(lexer, body, QUOTED_WORDS, ESCAPES_ALL, HOLES_RUBY);
    case 'x':
        return opening_quote(lexer, body, QUOTED_COMMAND, ESCAPES_ALL, HOLES_RUBY);
    case 'r':
        return opening_quote(lexer, body, QUOTED_REGEX, ESCAPES_KEPT, HOLES_RUBY);
    default:
        return opening_quote(lexer, body, QUOTED_TEXT, ESCAPES_ALL, HOLES_RUBY);
    }
}

#define TOKEN(token) return token_until(lexer, at, token)

script_token pg_lex_ruby(script_lexer *lexer) {
    const char *at = lexer->cursor, *marker;
    for (;; lexer->spaced = true) {
        lexer->start = at;
        /*!re2c
            name = [a-zA-Z_\x80-\xff] [a-zA-Z_0-9\x80-\xff]*;

            [ \t\r\f]+ | "\\" "\r"? "\n" | "#" [^\n\x00]* { continue; }
            "\n"                        { at = next_line(lexer, at); continue; }
            "\x00" | "__END__"          { at = lexer->start; TOKEN(TOKEN_END); }
            "=begin" {
                if (!lexer->starts_line && lexer->token != TOKEN_END) {
                    at = lexer->start + 1;
                    TOKEN(TOKEN_ASSIGN);
                }
                const char *end = strstr(at, "\n=end");
                at = end != NULL ? end + 5 : at + strlen(at);
                continue;
            }

            "'"  { return opening_quote(lexer, at, QUOTED_TEXT, ESCAPES_OF_QUOTES, HOLES_NONE); }
            "\"" { return opening_quote(lexer, at, QUOTED_TEXT, ESCAPES_ALL, HOLES_RUBY); }
            "`"  { return opening_quote(lexer, at, QUOTED_COMMAND, ESCAPES_ALL, HOLES_RUBY); }
            "%" [qQwWixr]? [([{<|!/'"~^] { return percent_literal(lexer, at); }
            "<<" ([~-] name | [A-Z] [A-Z_0-9]* | [~-]? ("'" name "'" | ["] name ["])) {
                return opening_heredoc(lexer, at, HOLES_RUBY);
            }
            "/" {
                if (!opens_literal(lexer))
                    TOKEN(TOKEN_SLASH);
                return opening_quote(lexer, at, QUOTED_REGEX, ESCAPES_KEPT, HOLES_RUBY);
            }

            "def"                       { return keyword(lexer, at, TOKEN_FUNCTION); }
            "do"                        { return keyword(lexer, at, TOKEN_DO); }
            "for"                       { return keyword(lexer, at, TOKEN_FOR); }
            "in"                        { return keyword(lexer, at, TOKEN_IN); }
            "if" | "unless" | "while" | "until" | "and" | "or" | "then" | "else" | "end" | "when"
                | "rescue" | "return"   { return keyword(lexer, at, TOKEN_KEYWORD); }
            name [?!]?                  { TOKEN(TOKEN_NAME); }
            [$@] name                   { lexer->start++; TOKEN(TOKEN_VARIABLE); }
            "$" [^a-zA-Z_\x80-\xff\x00] { TOKEN(TOKEN_UNKNOWN); }
            ":" name                    { lexer->start++; TOKEN(TOKEN_WORD); }
            [0-9] [0-9a-zA-Z_]*         { TOKEN(TOKEN_WORD); }

            "("                         { TOKEN(TOKEN_PARENTHESIS); }
            "["                         { TOKEN(TOKEN_BRACKET); }
            "{"                         { TOKEN(TOKEN_BRACE); }
            [)\]}]                      { TOKEN(TOKEN_CLOSE); }
            ","                         { TOKEN(TOKEN_COMMA); }
            ";"                         { TOKEN(TOKEN_SEMICOLON); }
            "&"? "." | "::"             { TOKEN(TOKEN_DOT); }
            ":" | "=>"                  { TOKEN(TOKEN_COLON); }
            "||"? "="                   { TOKEN(TOKEN_ASSIGN); }
            "+="                        { TOKEN(TOKEN_APPEND); }
            "+"                         { TOKEN(TOKEN_CONCATENATE); }
            "%"                         { TOKEN(TOKEN_PERCENT); }
            "||"                        { TOKEN(TOKEN_OR); }
            "|"                         { TOKEN(TOKEN_BAR); }
            [=!<>] "=" | "=~" | ".."    { TOKEN(TOKEN_OPERATOR); }
            *                           { TOKEN(TOKEN_OPERATOR); }
        */
    }
}
