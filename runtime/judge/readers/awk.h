/* The tokens of an awk program, as far as they bear on files and commands. */
#ifndef PG_AWK_H
#define PG_AWK_H

#include "judge/readers/code_text.h"

typedef enum {
    AWK_END,
    AWK_STRING, /* with its quotes */
    AWK_NAME,
    AWK_ENVIRON, /* ENVIRON["NAME"] */
    AWK_LINE,    /* $0 */
    AWK_UNKNOWN, /* a number, another field or a regular expression */
    AWK_OPEN,
    AWK_SYSTEM,
    AWK_SPRINTF,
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

static inline bool is_whole_awk_operand(awk_token token) {
    return token == AWK_STRING || token == AWK_NAME || token == AWK_ENVIRON || token == AWK_LINE ||
           token == AWK_UNKNOWN;
}

/* Operands join when they stand side by side. */
static inline bool begins_awk_operand(awk_token token) {
    return is_whole_awk_operand(token) || token == AWK_OPEN || token == AWK_SYSTEM ||
           token == AWK_SPRINTF;
}

typedef struct {
    const char *start, *cursor; /* around the present token */
    awk_token token;
} awk_lexer;

/* The token after lexer->token. In grammar/awk.re. */
awk_token pg_lex_awk(awk_lexer *lexer);

#endif
