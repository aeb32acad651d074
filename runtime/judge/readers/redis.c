/* Reads Redis commands, one a line, for those that empty a database. Keys and values stay text. */
#include "judge/readers/redis.h"
#include "judge/readers/languages.h"

/* A script may span lines, so all that follows EVAL is searched for calls. */
static void read_script(judge *j, const char *at) {
    bool deletes = false, lists_all = false;
    for (redis_token call; (call = pg_lex_redis_call(&at)) != REDIS_END;) {
        if (call == REDIS_FLUSH)
            pg_raise(j, FINDING_DATA_TRUNCATE);
        deletes |= call == REDIS_DELETE;
        lists_all |= call == REDIS_ALL_KEYS;
    }
    if (deletes && lists_all)
        pg_raise(j, FINDING_DATA_DELETE_ALL);
}

void pg_read_redis(judge *j, value code) {
    const char *at = code.text;
    bool searched = false;
    for (redis_token command; (command = pg_lex_redis_command(&at)) != REDIS_END;) {
        if (command == REDIS_FLUSH)
            pg_raise(j, FINDING_DATA_TRUNCATE);
        if (command == REDIS_SCRIPT && !searched) {
            read_script(j, at);
            searched = true;
        }
    }
}
