/* The backslash escapes that Python, JavaScript, Ruby, Perl and awk share. */
#include "judge/readers/code_text.h"

/*!re2c
    re2c:define:YYCTYPE = "unsigned char";
    re2c:define:YYCURSOR = at;
    re2c:define:YYMARKER = marker;
    re2c:yyfill:enable = 0;
    re2c:sentinel = 0;
*/

/* A NUL would end the text early, and no name that a rule tests needs more than ASCII. */
static char byte_of_digits(const char *digit, const char *end, unsigned base) {
    unsigned code = 0;
    for (; digit < end; digit++)
        if (*digit != '{' && *digit != '}')
            code = code * base + (unsigned)(*digit <= '9' ? *digit - '0' : (*digit | 32) - 'a' + 10);
    if (code == 0 || code > 127)
        return PG_UNKNOWN_NAME;
    return (char)code;
}

char pg_lex_backslash(const char **cursor) {
    const char *start = *cursor + 1, *at = start, *marker;
    char byte;
    /*!re2c
        hex = [0-9a-fA-F];

        "n" { byte = '\n'; goto done; }
        "t" { byte = '\t'; goto done; }
        "r" { byte = '\r'; goto done; }
        [0-7]{1,3} { byte = byte_of_digits(start, at, 8); goto done; }
        "x" hex{1,2} | "u" hex{4} | [xu] "{" hex{1,6} "}" {
            byte = byte_of_digits(start + 1, at, 16);
            goto done;
        }
        "\x00" { at = start; byte = '\\'; goto done; }
        * { byte = *start; goto done; }
    */
done:
    *cursor = at;
    return byte;
}
