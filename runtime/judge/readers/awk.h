/* The tokens of an awk program, as far as they bear on files and commands. */
#ifndef PG_AWK_H
#define PG_AWK_H

#include "judge/readers/code.h"

typedef enum {
    AWK_END,
    /* Operands, which join when they stand side by side. */
    AWK_STRING, /* with its quotes */
    AWK_NAME,
    AWK_ENVIRON, /* ENVIRON["NAME"] */
    AWK_LINE,    /* $0 */
    AWK_UNKNOWN, /* a number, another field or a regular expression */
    AWK_OPEN,
    AWK_SYSTEM,
    AWK_SPRINTF,
    /* The rest. */
    AWK_CLOSE,
    AWK_COMMA,
    AWK_ASSIGN,
    AWK_PIPE,
    AWK_LESS,
    AWK_GREATER, /* > and >> */
    AWK_OPERATOR,
    AWK_PRINT,
    AWK_PRINTF,
    AWK_GETLINE,
    AWK_BREAK /* between statements */
} awk_token;

typedef struct {
    const char *start, *cursor; /* around the present token */
    awk_token token;
} awk_lexer;

/* The token after lexer->token. In grammar/awk.re. */
awk_token pg_lex_awk(awk_lexer *lexer);

#endif
