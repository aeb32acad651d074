/* Hands code to the reader of its language. */
#include "judge/readers/languages.h"
#include <assert.h>

void pg_read_code(judge *j, pg_language language, value code, const value *arguments,
                  size_t count) {
    assert(code.text[code.length] == '\0');
    switch (language) {
    case LANGUAGE_PYTHON:
    case LANGUAGE_JAVASCRIPT:
    case LANGUAGE_RUBY:
    case LANGUAGE_PERL:
    case LANGUAGE_MONGO:
        pg_read_script(j, language, code, arguments, count);
        break;
    case LANGUAGE_POSTGRES:
    case LANGUAGE_MYSQL:
    case LANGUAGE_SQLITE:
        pg_read_sql(j, language, code);
        break;
    case LANGUAGE_REDIS:
        pg_read_redis(j, code);
        break;
    case LANGUAGE_AWK:
        pg_read_awk(j, code);
        break;
    case LANGUAGE_SED:
        pg_read_sed(j, code);
        break;
    case LANGUAGE_PATCH:
        pg_read_patch(j, code);
        break;
    case LANGUAGE_EX:
        pg_read_ex(j, code);
        break;
    case LANGUAGE_MAKE:
        pg_read_make(j, code);
        break;
    case LANGUAGE_POWERSHELL:
        pg_read_powershell(j, code);
        break;
    case LANGUAGE_OTHER:
        pg_read_other(j, code);
        break;
    default:
        break;
    }
}
