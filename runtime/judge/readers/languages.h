/* One reader for each family of languages. `code` is as pg_read_code receives it. */
#ifndef PG_LANGUAGES_H
#define PG_LANGUAGES_H

#include "judge/readers/reader.h"

/* Python, JavaScript, Ruby, Perl and the Mongo shell. */
void pg_read_script(judge *j, pg_language language, value code, const value *arguments,
                    size_t count);
void pg_read_sql(judge *j, pg_language dialect, value code);
void pg_read_redis(judge *j, value code);
void pg_read_awk(judge *j, value code);
void pg_read_sed(judge *j, value code);
void pg_read_patch(judge *j, value code);
void pg_read_ex(judge *j, value code);
void pg_read_make(judge *j, value code);
void pg_read_powershell(judge *j, value code);
void pg_read_other(judge *j, value code);

#endif
