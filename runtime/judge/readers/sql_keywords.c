/* The words that the SQL reader tells apart. */
#include "judge/readers/sql.h"

typedef struct {
    char text[BLOCK - 1];
    uint8_t token;
} keyword;

#define BEGINNING(letter, ...) [(letter) % 32] = ((const keyword[]){__VA_ARGS__, {"", 0}})

static const keyword *const keywords[32] = {
    BEGINNING('A', {"ALTER", SQL_ALTER}, {"ANALYSE", SQL_ANALYZE}, {"ANALYZE", SQL_ANALYZE},
              {"AND", SQL_AND}, {"AS", SQL_AS}),
    BEGINNING('B', {"BEGIN", SQL_BEGIN}),
    BEGINNING('C', {"CASCADE", SQL_CASCADE}, {"CASE", SQL_CASE}, {"CHECK", SQL_PROPERTY},
              {"CONSTRAINT", SQL_PROPERTY}, {"COPY", SQL_COPY}, {"CREATE", SQL_CREATE}),
    BEGINNING('D', {"DATABASE", SQL_DATABASE}, {"DEFAULT", SQL_PROPERTY}, {"DEFINER", SQL_ROUTINE},
              {"DELETE", SQL_DELETE}, {"DO", SQL_DO}, {"DOMAIN", SQL_TYPE}, {"DROP", SQL_DROP},
              {"DUMPFILE", SQL_WRITES_FILE}),
    BEGINNING('E', {"ELSE", SQL_BRANCH}, {"END", SQL_END_BLOCK}, {"EVENT", SQL_ROUTINE},
              {"EXECUTE", SQL_EXECUTE}, {"EXISTS", SQL_EXISTS}, {"EXPLAIN", SQL_EXPLAIN},
              {"EXPRESSION", SQL_PROPERTY}, {"EXTENSION", SQL_TYPE}),
    BEGINNING('F', {"FALSE", SQL_FALSE}, {"FOREIGN", SQL_PROPERTY}, {"FROM", SQL_FROM},
              {"FUNCTION", SQL_ROUTINE}),
    BEGINNING('G', {"GRANT", SQL_GRANT}),
    BEGINNING('I', {"IDENTITY", SQL_PROPERTY}, {"IF", SQL_IF}, {"ILIKE", SQL_LIKE},
              {"INDEX", SQL_PROPERTY}, {"INFILE", SQL_READS_FILE}, {"IS", SQL_IS}),
    BEGINNING('J', {"JOIN", SQL_JOIN}),
    BEGINNING('K', {"KEY", SQL_PROPERTY}, {"KEYSPACE", SQL_DATABASE}),
    BEGINNING('L', {"LIKE", SQL_LIKE}, {"LIMIT", SQL_AFTER_FILTER}, {"LOAD_FILE", SQL_READS_FILE},
              {"LOOP", SQL_LOOP}),
    BEGINNING('M', {"MERGE", SQL_MERGE}),
    BEGINNING('N', {"NOT", SQL_NOT}, {"NULL", SQL_NULL}),
    BEGINNING('O', {"OR", SQL_OR}, {"ORDER", SQL_AFTER_FILTER}, {"OUTFILE", SQL_WRITES_FILE},
              {"OWNED", SQL_DATABASE}),
    BEGINNING('P', {"PG_READ_FILE", SQL_READS_FILE}, {"PG_TEMP", SQL_TEMPORARY},
              {"PREPARE", SQL_EXECUTE}, {"PRIMARY", SQL_PROPERTY}, {"PROCEDURE", SQL_ROUTINE},
              {"PROGRAM", SQL_PROGRAM}),
    BEGINNING('R', {"READFILE", SQL_READS_FILE}, {"REPEAT", SQL_LOOP}, {"REPLACE", SQL_REPLACE},
              {"RETURNING", SQL_AFTER_FILTER}, {"REVOKE", SQL_GRANT}, {"RULE", SQL_ROUTINE}),
    BEGINNING('S', {"SCHEMA", SQL_DATABASE}, {"SET", SQL_SET}, {"STDIN", SQL_STDIN}),
    BEGINNING('T', {"TABLE", SQL_TABLE}, {"TABLES", SQL_TABLE}, {"TEMP", SQL_TEMPORARY},
              {"TEMPORARY", SQL_TEMPORARY}, {"THEN", SQL_BRANCH}, {"TO", SQL_TO},
              {"TRIGGER", SQL_ROUTINE}, {"TRUE", SQL_TRUE}, {"TRUNCATE", SQL_TRUNCATE},
              {"TYPE", SQL_TYPE}),
    BEGINNING('U', {"UPDATE", SQL_UPDATE}),
    BEGINNING('W', {"WHERE", SQL_WHERE}, {"WHILE", SQL_LOOP}, {"WRITEFILE", SQL_WRITES_FILE}),
};

/* The first 1 to 8 bytes of a word, with its letters as capitals. No other byte becomes one. */
INLINE uint64_t capitals(const char *word, size_t length) {
    return load_eight(word) & 0xdfdfdfdfdfdfdfdfu >> 8 * (8 - length);
}

sql_token pg_sql_keyword(const char *word, size_t length) {
    const keyword *row = keywords[(unsigned char)*word % 32];
    if (!row || length >= sizeof row->text)
        return SQL_NAME;
    uint64_t head = capitals(word, length < 8 ? length : 8);
    for (; row->token; row++)
        if (load_eight(row->text) == head &&
            (length < 8 || (!row->text[length] &&
                            load_eight(row->text + length - 8) == capitals(word + length - 8, 8))))
            return (sql_token)row->token;
    return SQL_NAME;
}
