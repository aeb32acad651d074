/* Redis commands and the calls in their Lua scripts, for runtime/judge/readers/redis.c. */
#include "judge/readers/redis.h"
#include <string.h>

/*!re2c
    re2c:define:YYCTYPE = "unsigned char";
    re2c:define:YYCURSOR = at;
    re2c:define:YYMARKER = marker;
    re2c:yyfill:enable = 0;
    re2c:sentinel = 0;

    quote = ["'];
    flush = 'flushall' | 'flushdb';
    blank = [ \t\r];
    line = [^\n\x00]*;
*/

#define TOKEN(token) { *cursor = at; return token; }

redis_token pg_lex_redis_command(const char **cursor) {
    const char *at = *cursor;
    for (;;) {
        /*!re2c
            // A number before a command repeats it; the others are the wire protocol's lengths.
            [ \t\r\n]+ | [*$]? [0-9]+                      { continue; }
            "\x00"                                         { return REDIS_END; }
            quote? flush quote? (blank line)?              { TOKEN(REDIS_FLUSH) }
            quote? 'eval' quote? blank                     { TOKEN(REDIS_SCRIPT) }
            [^ \t\r\n\x00]+                                { at += strcspn(at, "\n"); continue; }
        */
    }
}

redis_token pg_lex_redis_call(const char **cursor) {
    const char *at = *cursor, *marker;
    for (;;) {
        /*!re2c
            call = "call" blank* "(" blank* "\\"? quote;
            next = "\\"? quote blank* "," blank* "\\"? quote;

            call flush                          { TOKEN(REDIS_FLUSH) }
            call ('del' | 'unlink')             { TOKEN(REDIS_DELETE) }
            call 'keys' next "*" "\\"? quote    { TOKEN(REDIS_ALL_KEYS) }
            "\x00"                              { return REDIS_END; }
            *                                   { continue; }
        */
    }
}
