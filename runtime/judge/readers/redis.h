/* What one line of Redis commands begins with, and what a Lua script in it calls. */
#ifndef PG_REDIS_H
#define PG_REDIS_H

typedef enum { REDIS_END, REDIS_FLUSH, REDIS_SCRIPT, REDIS_DELETE, REDIS_ALL_KEYS } redis_token;

/* In grammar/redis.re. The first finds the next line that begins with a command of note, the
 * second the next call of note. */
redis_token pg_lex_redis_command(const char **cursor);
redis_token pg_lex_redis_call(const char **cursor);

#endif
