/* Finds the commands of a sed script that runtime/judge/readers/sed.c has to look at. */
#include "judge/readers/sed.h"

/*!re2c
    re2c:define:YYCTYPE = "unsigned char";
    re2c:define:YYCURSOR = at;
    re2c:define:YYMARKER = marker;
    re2c:yyfill:enable = 0;
    re2c:sentinel = 0;

    line = [^\n\x00]*;
*/

sed_command pg_lex_sed(const char **cursor, value *argument) {
    const char *at = *cursor, *start, *marker;
    sed_command command;
    for (;;) {
        start = at;
        /*!re2c
            // Addresses, with what the shell may have put there, and commands without arguments.
            [0-9$,~+!IM \t\r\n;{}=dDFgGhHlnNpPqQxz\xfe\xff]+ { continue; }
            "#" line                                { continue; }
            [:btTv] [^;\n\x00]*                     { continue; }
            [aic] ([^\\\n\x00] | "\\" [^\x00])*     { continue; }

            "/"       { *cursor = start; return SED_ADDRESS; }
            "\\"      { *cursor = at; return SED_ADDRESS; }
            "s"       { *cursor = at; return SED_SUBSTITUTE; }
            "y"       { *cursor = at; return SED_TRANSLATE; }
            [rR] line { command = SED_READ; break; }
            [wW] line { command = SED_WRITE; break; }
            "e" line  { command = SED_EXECUTE; break; }
            *         { return SED_END; }
        */
    }
    *cursor = at;
    *argument = text_between(start + 1, at);
    return command;
}

bool pg_lex_sed_flags(const char **cursor) {
    const char *at = *cursor;
    /*!re2c
        flag = [0-9gpiImM \t];

        flag* "e" (flag | "e")* { *cursor = at; return true; }
        flag+                   { *cursor = at; return false; }
        *                       { return false; }
    */
}

const char *pg_lex_regex_element(const char *cursor) {
    const char *at = cursor;
    /*!re2c
        class = "[:" [a-z]+ ":]";

        // A bracket that is never closed takes the line, so that it is scanned only once.
        "[" "^"? "]"? ([^\]\n\x00] | class)* "]"? { return at; }
        "\\" [^\x00]                              { return at; }
        *                                         { return at; }
    */
}
