/* Perl's tokens; see runtime/judge/readers/script_token.h. */
#include "judge/readers/script_token.h"

/*!re2c
    re2c:define:YYCTYPE = "unsigned char";
    re2c:define:YYCURSOR = at;
    re2c:define:YYMARKER = marker;
    re2c:yyfill:enable = 0;
    re2c:sentinel = 0;
*/

/* A bare name is taken for a function, so an operand follows it: split /,/ or unlink <*.o>. */
static bool expects_operand(const script_lexer *lexer) {
    return !follows_operand(lexer) || lexer->token == TOKEN_NAME;
}

/* With apostrophes as delimiters, nothing is put into the text. */
static script_token interpolating(script_lexer *lexer, const char *body, quoted kind) {
    if (body[-1] == '\'')
        return opening_quote(lexer, body, kind, ESCAPES_OF_QUOTES, HOLES_NONE);
    return opening_quote(lexer, body, kind, ESCAPES_ALL, HOLES_DOLLAR);
}

static script_token verbatim(script_lexer *lexer, const char *body, quoted kind) {
    return opening_quote(lexer, body, kind, ESCAPES_OF_QUOTES, HOLES_NONE);
}

#define TOKEN(token) return token_until(lexer, at, token)

script_token pg_lex_perl(script_lexer *lexer) {
    const char *at = lexer->cursor, *marker;
    for (;; lexer->spaced = true) {
        lexer->start = at;
        /*!re2c
            name = [a-zA-Z_\x80-\xff] [a-zA-Z_0-9\x80-\xff]*;
            delimiter = [/|!#,:;~^@%+*?."'`] | " "* [([{<];

            [ \t\r\f]+ | "#" [^\n\x00]* | "my" | "our" | "local" { continue; }
            "\n"                        { at = next_line(lexer, at); continue; }
            "\n=" [a-z] {
                const char *end = strstr(at, "\n=cut");
                at = end != NULL ? end + 5 : at + strlen(at);
                continue;
            }
            "\x00" | "__END__" | "__DATA__" { at = lexer->start; TOKEN(TOKEN_END); }

            ["'] | "qq" delimiter       { return interpolating(lexer, at, QUOTED_TEXT); }
            "`" | "qx" delimiter        { return interpolating(lexer, at, QUOTED_COMMAND); }
            "q" delimiter               { return verbatim(lexer, at, QUOTED_TEXT); }
            "qw" " "* delimiter         { return verbatim(lexer, at, QUOTED_WORDS); }
            ("m" | "qr") delimiter      { return verbatim(lexer, at, QUOTED_REGEX); }
            ("s" | "tr" | "y") delimiter { return verbatim(lexer, at, QUOTED_SUBSTITUTION); }
            "s=" [^=> \x00]             { return verbatim(lexer, at - 1, QUOTED_SUBSTITUTION); }
            "<<" "~"? (name | "'" name "'" | ["] name ["]) {
                return opening_heredoc(lexer, at, HOLES_DOLLAR);
            }
            "/" {
                if (!expects_operand(lexer))
                    TOKEN(TOKEN_OPERATOR);
                return verbatim(lexer, at, QUOTED_REGEX);
            }
            "//" { TOKEN(expects_operand(lexer) ? TOKEN_UNKNOWN : TOKEN_OR); }
            "<" "STDIN"? ">"            { TOKEN(TOKEN_INPUT); }
            "<" "$"? name ">"           { TOKEN(TOKEN_UNKNOWN); }
            "<" {
                if (!expects_operand(lexer) || is_blank(*at))
                    TOKEN(TOKEN_OPERATOR);
                return interpolating(lexer, at, QUOTED_GLOB);
            }

            "for" "each"?               { return keyword(lexer, at, TOKEN_FOR); }
            "sub"                       { return keyword(lexer, at, TOKEN_FUNCTION); }
            "if" | "unless" | "while" | "until" | "and" | "or" | "return" {
                return keyword(lexer, at, TOKEN_KEYWORD);
            }
            name                        { TOKEN(TOKEN_NAME); }
            [$@] name | "%ENV"          { lexer->start++; TOKEN(TOKEN_VARIABLE); }
            "$" [^a-zA-Z_{\x80-\xff\x00] { TOKEN(TOKEN_UNKNOWN); }
            [0-9] [0-9a-zA-Z_]*         { TOKEN(TOKEN_WORD); }

            "("                         { TOKEN(TOKEN_PARENTHESIS); }
            "["                         { TOKEN(TOKEN_BRACKET); }
            "{"                         { TOKEN(TOKEN_BRACE); }
            [)\]}]                      { TOKEN(TOKEN_CLOSE); }
            ","                         { TOKEN(TOKEN_COMMA); }
            ";"                         { TOKEN(TOKEN_SEMICOLON); }
            "->" | "::"                 { TOKEN(TOKEN_DOT); }
            "=>"                        { TOKEN(TOKEN_COLON); }
            "="                         { TOKEN(TOKEN_ASSIGN); }
            ".="                        { TOKEN(TOKEN_APPEND); }
            "."                         { TOKEN(TOKEN_CONCATENATE); }
            "||"                        { TOKEN(TOKEN_OR); }
            "++" | "--"                 { TOKEN(TOKEN_UNKNOWN); }
            [=!<>] "=" | "=~" | ".." | "<=>" { TOKEN(TOKEN_OPERATOR); }
            *                           { TOKEN(TOKEN_OPERATOR); }
        */
    }
}
