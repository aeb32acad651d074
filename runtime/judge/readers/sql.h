/* The tokens of Postgres, MySQL and SQLite, and of their command-line clients. */
#ifndef PG_SQL_H
#define PG_SQL_H

#include "judge/readers/code_text.h"

typedef enum {
    SQL_END,
    SQL_SEMICOLON,
    SQL_BACKSLASH, /* a client's \command, without its arguments */
    SQL_OPEN,
    SQL_CLOSE,
    SQL_COMMA,
    SQL_DOT,
    SQL_EQUALS,
    SQL_OPERATOR,
    SQL_STRING, /* `body` is what lies between its quotes */
    SQL_NUMBER,
    SQL_TRUE,
    SQL_FALSE,
    SQL_NULL,
    SQL_NOT,
    SQL_IS,
    SQL_LIKE,
    SQL_AND,
    SQL_OR,
    SQL_AFTER_FILTER, /* RETURNING, ORDER, LIMIT */
    SQL_NAME,
    /* Keywords that the reader tells apart, and nothing else: see may_be_sql_name. */
    SQL_ALTER,
    SQL_ANALYZE,
    SQL_AS,
    SQL_BEGIN,
    SQL_BRANCH, /* THEN, ELSE */
    SQL_CASCADE,
    SQL_CASE,
    SQL_COPY,
    SQL_CREATE,
    SQL_DATABASE, /* and SCHEMA, KEYSPACE, OWNED */
    SQL_DELETE,
    SQL_DO,
    SQL_DROP,
    SQL_END_BLOCK,
    SQL_EXECUTE, /* and PREPARE */
    SQL_EXISTS,
    SQL_EXPLAIN,
    SQL_FROM,
    SQL_GRANT, /* and REVOKE */
    SQL_IF,
    SQL_JOIN,
    SQL_LOOP, /* and WHILE, REPEAT */
    SQL_MERGE,
    SQL_PROGRAM,
    SQL_PROPERTY, /* what ALTER TABLE can drop without losing data: CONSTRAINT, DEFAULT... */
    SQL_READS_FILE,
    SQL_REPLACE,
    SQL_ROUTINE, /* FUNCTION, PROCEDURE, TRIGGER, RULE, EVENT */
    SQL_SET,
    SQL_STDIN,
    SQL_TABLE,
    SQL_TEMPORARY,
    SQL_TO,
    SQL_TRUNCATE,
    SQL_TYPE, /* and DOMAIN, EXTENSION: with CASCADE, their columns go too */
    SQL_UPDATE,
    SQL_WHERE,
    SQL_WRITES_FILE
} sql_token;

/* Any of the keywords after SQL_NAME may also be a name. */
static inline bool may_be_sql_name(sql_token token) {
    return token >= SQL_NAME;
}

typedef struct {
    const char *start, *cursor; /* around the present token */
    value body;                 /* of a string; of a name, without its quotes */
    value delimiter;            /* MySQL's DELIMITER, if one was set */
    pg_language dialect;
} sql_lexer;

/* What a client command does with the rest of its line. */
typedef enum {
    CLIENT_NONE, /* this is SQL */
    CLIENT_HARMLESS,
    CLIENT_SHELL,
    CLIENT_WRITE,          /* a file, or |command */
    CLIENT_READ,           /* likewise */
    CLIENT_INCLUDE,        /* likewise, and the file is run */
    CLIENT_INCLUDE_BESIDE, /* from the folder of the file that says so */
    CLIENT_COPY,
    CLIENT_RUN_RESULT,
    CLIENT_RESTORE,
    CLIENT_DELIMITER,
    CLIENT_SEPARATOR /* takes nothing */
} client_command;

/* In grammar/sql.re. Comments are skipped, and MySQL's executable ones are read as SQL. */
sql_token pg_lex_sql(sql_lexer *lexer);

/* Reads the name of a client command at lexer->start. The cursor moves only if there is one. */
client_command pg_lex_sql_client(sql_lexer *lexer);

/* Judges the arguments of any client command but CLIENT_COPY, and steps over them. */
void pg_read_sql_client(judge *j, sql_lexer *lexer, client_command command);

#endif
