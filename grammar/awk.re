/* The tokens of awk, for runtime/judge/readers/awk.c. */
#include "judge/readers/awk.h"

/*!re2c
    re2c:define:YYCTYPE = "unsigned char";
    re2c:define:YYCURSOR = at;
    re2c:define:YYMARKER = marker;
    re2c:yyfill:enable = 0;
    re2c:sentinel = 0;
*/

/* After an operand a slash divides; anywhere else it opens a regular expression. */
static bool follows_operand(awk_token previous) {
    return is_whole_awk_operand(previous) || previous == AWK_CLOSE;
}

#define TOKEN(token) { lexer->cursor = at; return token; }

awk_token pg_lex_awk(awk_lexer *lexer) {
    const char *at = lexer->cursor, *marker;
    for (;;) {
        lexer->start = at;
        /*!re2c
            name = [a-zA-Z_\x80-\xff] [a-zA-Z_0-9\x80-\xff]*;
            space = [ \t\r]*;

            [ \t\r]+ | "\\" "\r"? "\n" | "#" [^\n\x00]* { continue; }
            "\x00"                    { lexer->cursor = lexer->start; return AWK_END; }

            ["] ([^"\\\n\x00] | "\\" [^\x00])* ["] { TOKEN(AWK_STRING) }
            ["] ([^"\\\n\x00] | "\\" [^\x00])*     { TOKEN(AWK_UNKNOWN) }
            "ENVIRON[\"" name "\"]"   { TOKEN(AWK_ENVIRON) }
            "system" space "("        { TOKEN(AWK_SYSTEM) }
            "sprintf" space "("       { TOKEN(AWK_SPRINTF) }
            "print"                   { TOKEN(AWK_PRINT) }
            "printf"                  { TOKEN(AWK_PRINTF) }
            "getline"                 { TOKEN(AWK_GETLINE) }
            "if" | "else" | "while" | "for" | "do" | "return" | [;{}\n] { TOKEN(AWK_BREAK) }
            name                      { TOKEN(AWK_NAME) }
            "$0"                      { TOKEN(AWK_LINE) }
            "$" name? | "$"? [0-9.]+ | "++" | "--" { TOKEN(AWK_UNKNOWN) }

            [([]                      { TOKEN(AWK_OPEN) }
            [)\]]                     { TOKEN(AWK_CLOSE) }
            "," [ \t\r\n]*            { TOKEN(AWK_COMMA) }
            "="                       { TOKEN(AWK_ASSIGN) }
            "|" "&"?                  { TOKEN(AWK_PIPE) }
            "<"                       { TOKEN(AWK_LESS) }
            ">" ">"?                  { TOKEN(AWK_GREATER) }
            [<>=!+*%^-] "=" | "||"    { TOKEN(AWK_OPERATOR) }
            "/" {
                if (follows_operand(lexer->token))
                    TOKEN(AWK_OPERATOR)
                at = pg_end_of_regex(at);
                TOKEN(AWK_UNKNOWN)
            }
            *                         { TOKEN(AWK_OPERATOR) }
        */
    }
}
