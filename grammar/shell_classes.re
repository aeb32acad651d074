/* The settings and character classes that every shell lexer includes.
 *
 * Input ends with a NUL, which no class holds. Bash removes a backslash-newline before it looks
 * for tokens, so `j` stands wherever one could split a token. */
#include "syntax/words.h"

/*!re2c
    re2c:define:YYCTYPE = "unsigned char";
    re2c:define:YYCURSOR = cursor;
    re2c:define:YYMARKER = marker;
    re2c:yych:conversion = 1;
    re2c:yyfill:enable = 0;
    re2c:sentinel = 0;
    re2c:flags:bit-vectors = 1;

    nul     = [\x00];
    any     = [^\x00];
    join    = "\\\n";
    j       = join*;
    blank   = [ \t];
    space   = (blank | join)+;
    comment = "#" [^\x00\n]*;
    unknown = [\xfe\xff];

    // What ends a word. A < or > does so only if no ( follows.
    boundary = [\x00 \t\n;&|()];
    meta     = boundary | [<>];
    process  = [<>] j "(";

    // Unquoted bytes that stand for themselves, and those of them that set no WORD_ flag.
    bare  = any \ (meta | [\\'"`$]);
    plain = bare \ ([*?[{~] | unknown);

    name       = [a-zA-Z_] (j [a-zA-Z0-9_])*;
    digits     = [0-9] (j [0-9])*;
    equals     = j ("+" j)? "=";
    descriptor = digits j | "{" j name j ("[" (bare \ [\]])+ "]" j)? "}" j;
*/
