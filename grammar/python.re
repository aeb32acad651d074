/* Python's tokens; see runtime/judge/readers/script_token.h. */
#include "judge/readers/script_token.h"

/*!re2c
    re2c:define:YYCTYPE = "unsigned char";
    re2c:define:YYCURSOR = at;
    re2c:define:YYMARKER = marker;
    re2c:yyfill:enable = 0;
    re2c:sentinel = 0;
*/

/* The token is a prefix such as rb or f, and `quotes` quotes. */
static script_token opening(script_lexer *lexer, const char *body, int quotes) {
    escapes escaping = ESCAPES_ALL;
    holes code = HOLES_NONE;
    for (const char *prefix = lexer->start; prefix < body - quotes; prefix++) {
        if ((*prefix | 32) == 'r')
            escaping = ESCAPES_KEPT;
        if ((*prefix | 32) == 'f')
            code = HOLES_PYTHON;
    }
    return opening_quote(lexer, body, quotes == 3 ? QUOTED_TRIPLE : QUOTED_LINE, escaping, code);
}

#define TOKEN(token) return token_until(lexer, at, token)

script_token pg_lex_python(script_lexer *lexer) {
    const char *at = lexer->cursor, *marker;
    for (;; lexer->spaced = true) {
        lexer->start = at;
        /*!re2c
            name = [a-zA-Z_\x80-\xff] [a-zA-Z_0-9\x80-\xff]*;
            prefix = [rRbBuUfF]{0,2};

            [ \t\r\f]+ | "\\" "\r"? "\n" | "#" [^\n\x00]* | "await" { continue; }
            "\n"                        { at = next_line(lexer, at); continue; }
            "\x00"                      { at--; TOKEN(TOKEN_END); }

            prefix ["']                 { return opening(lexer, at, 1); }
            prefix ("'''" | ["]{3})     { return opening(lexer, at, 3); }

            "as"                        { TOKEN(TOKEN_AS); }
            "def"                       { TOKEN(TOKEN_FUNCTION); }
            "for"                       { TOKEN(TOKEN_FOR); }
            "from"                      { TOKEN(TOKEN_FROM); }
            "import"                    { TOKEN(TOKEN_IMPORT); }
            "import " (name [.,] " "?)* name [;\n] {
                if (lexer->token == TOKEN_NAME && !lexer->starts_line) /* from a import b */
                    return token_until(lexer, lexer->start + strlen("import"), TOKEN_IMPORT);
                at--; /* Modules are known without an import, so only one that renames is read. */
                continue;
            }
            "in"                        { TOKEN(TOKEN_IN); }
            "lambda"                    { TOKEN(TOKEN_LAMBDA); }
            "or"                        { TOKEN(TOKEN_OR); }
            "if"                        { TOKEN(TOKEN_IF); }
            "else"                      { TOKEN(TOKEN_ELSE); }
            "try" | "except" | "finally" | "with" | "return" { TOKEN(TOKEN_KEYWORD); }
            "is" | "and"                { TOKEN(TOKEN_OPERATOR); }
            name                        { TOKEN(TOKEN_NAME); }
            [0-9] [0-9a-zA-Z_.]*        { TOKEN(TOKEN_WORD); }

            "("                         { TOKEN(TOKEN_PARENTHESIS); }
            "["                         { TOKEN(TOKEN_BRACKET); }
            "{"                         { TOKEN(TOKEN_BRACE); }
            [)\]}]                      { TOKEN(TOKEN_CLOSE); }
            ","                         { TOKEN(TOKEN_COMMA); }
            ";"                         { TOKEN(TOKEN_SEMICOLON); }
            "."                         { TOKEN(TOKEN_DOT); }
            ":"                         { TOKEN(TOKEN_COLON); }
            ":"? "="                    { TOKEN(TOKEN_ASSIGN); }
            "+="                        { TOKEN(TOKEN_APPEND); }
            "+"                         { TOKEN(TOKEN_CONCATENATE); }
            "/"                         { TOKEN(TOKEN_SLASH); }
            "%"                         { TOKEN(TOKEN_PERCENT); }
            "|"                         { TOKEN(TOKEN_BAR); }
            "*"                         { TOKEN(TOKEN_STAR); }
            [=!<>] "="                  { TOKEN(TOKEN_OPERATOR); }
            *                           { TOKEN(TOKEN_OPERATOR); }
        */
    }
}
