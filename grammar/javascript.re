/* JavaScript's tokens, which the Mongo shell shares; see runtime/judge/readers/script_token.h. */
#include "judge/readers/script_token.h"

/*!re2c
    re2c:define:YYCTYPE = "unsigned char";
    re2c:define:YYCURSOR = at;
    re2c:define:YYMARKER = marker;
    re2c:yyfill:enable = 0;
    re2c:sentinel = 0;
*/

#define TOKEN(token) return token_until(lexer, at, token)

script_token pg_lex_javascript(script_lexer *lexer) {
    const char *at = lexer->cursor, *marker;
    for (;; lexer->spaced = true) {
        lexer->start = at;
        /*!re2c
            name = [a-zA-Z_$\x80-\xff] [a-zA-Z_$0-9\x80-\xff]*;

            [ \t\r\f]+ | ("//" | "#!") [^\n\x00]* | "..." { continue; }
            "/*" ([^*\x00] | "*"+ [^*/\x00])* ("*"+ "/"?)? { continue; }
            "\n"                        { at = next_line(lexer, at); continue; }
            "\x00"                      { at--; TOKEN(TOKEN_END); }

            ["'] { return opening_quote(lexer, at, QUOTED_LINE, ESCAPES_ALL, HOLES_NONE); }
            "`"  { return opening_quote(lexer, at, QUOTED_TEXT, ESCAPES_ALL, HOLES_DOLLAR); }
            "/" {
                if (follows_operand(lexer))
                    TOKEN(TOKEN_OPERATOR);
                at = pg_end_of_regex(at);
                TOKEN(TOKEN_UNKNOWN);
            }

            "const" | "let" | "var" | "new" | "await" | "async" {
                if (lexer->token == TOKEN_DOT)
                    TOKEN(TOKEN_NAME);
                continue;
            }
            "as"                        { return keyword(lexer, at, TOKEN_AS); }
            "from"                      { return keyword(lexer, at, TOKEN_FROM); }
            "function"                  { return keyword(lexer, at, TOKEN_FUNCTION); }
            "import"                    { return keyword(lexer, at, TOKEN_IMPORT); }
            "of"                        { return keyword(lexer, at, TOKEN_OF); }
            "return" | "else" | "case"  { return keyword(lexer, at, TOKEN_KEYWORD); }
            name                        { TOKEN(TOKEN_NAME); }
            [0-9] [0-9a-zA-Z_.]*        { TOKEN(TOKEN_WORD); }

            "?."? "("                   { TOKEN(TOKEN_PARENTHESIS); }
            "?."? "["                   { TOKEN(TOKEN_BRACKET); }
            "{"                         { TOKEN(TOKEN_BRACE); }
            [)\]}]                      { TOKEN(TOKEN_CLOSE); }
            ","                         { TOKEN(TOKEN_COMMA); }
            ";"                         { TOKEN(TOKEN_SEMICOLON); }
            "?"? "."                    { TOKEN(TOKEN_DOT); }
            ":"                         { TOKEN(TOKEN_COLON); }
            "="                         { TOKEN(TOKEN_ASSIGN); }
            "+="                        { TOKEN(TOKEN_APPEND); }
            "=>"                        { TOKEN(TOKEN_ARROW); }
            "+"                         { TOKEN(TOKEN_CONCATENATE); }
            "||" | "??"                 { TOKEN(TOKEN_OR); }
            "?"                         { TOKEN(TOKEN_IF); }
            "*"                         { TOKEN(TOKEN_STAR); }
            "++" | "--"                 { TOKEN(TOKEN_UNKNOWN); }
            [=!<>] "=" "="?             { TOKEN(TOKEN_OPERATOR); }
            *                           { TOKEN(TOKEN_OPERATOR); }
        */
    }
}
