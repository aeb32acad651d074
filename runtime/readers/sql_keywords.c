/* The words that the SQL reader tells apart. */
#include "sql.h"

typedef struct {
    char text[BLOCK - 1];
    uint8_t token;
} keyword;

#define BEGINNING(letter, ...) [(letter) % 32] = ((const keyword[]){__VA_ARGS__, {"", 0}})

static const keyword *const keywords[32] = {
    BEGINNING('a', {"alter", SQL_ALTER}, {"analyse", SQL_ANALYZE}, {"analyze", SQL_ANALYZE}, {"and", SQL_AND}, {"as", SQL_AS}),
    BEGINNING('b', {"begin", SQL_BEGIN}),
    BEGINNING('c', {"cascade", SQL_CASCADE}, {"case", SQL_CASE}, {"check", SQL_PROPERTY}, {"constraint", SQL_PROPERTY}, {"copy", SQL_COPY}, {"create", SQL_CREATE}),
    BEGINNING('d', {"database", SQL_DATABASE}, {"default", SQL_PROPERTY}, {"definer", SQL_ROUTINE}, {"delete", SQL_DELETE}, {"do", SQL_DO}, {"domain", SQL_TYPE}, {"drop", SQL_DROP}, {"dumpfile", SQL_WRITES_FILE}),
    BEGINNING('e', {"else", SQL_BRANCH}, {"end", SQL_END_BLOCK}, {"event", SQL_ROUTINE}, {"execute", SQL_EXECUTE}, {"exists", SQL_EXISTS}, {"explain", SQL_EXPLAIN}, {"expression", SQL_PROPERTY}, {"extension", SQL_TYPE}),
    BEGINNING('f', {"false", SQL_FALSE}, {"foreign", SQL_PROPERTY}, {"from", SQL_FROM}, {"function", SQL_ROUTINE}),
    BEGINNING('g', {"grant", SQL_GRANT}),
    BEGINNING('i', {"identity", SQL_PROPERTY}, {"if", SQL_IF}, {"ilike", SQL_LIKE}, {"index", SQL_PROPERTY}, {"infile", SQL_READS_FILE}, {"is", SQL_IS}),
    BEGINNING('j', {"join", SQL_JOIN}),
    BEGINNING('k', {"key", SQL_PROPERTY}, {"keyspace", SQL_DATABASE}),
    BEGINNING('l', {"like", SQL_LIKE}, {"limit", SQL_AFTER_FILTER}, {"load_file", SQL_READS_FILE}, {"loop", SQL_LOOP}),
    BEGINNING('m', {"merge", SQL_MERGE}),
    BEGINNING('n', {"not", SQL_NOT}, {"null", SQL_NULL}),
    BEGINNING('o', {"or", SQL_OR}, {"order", SQL_AFTER_FILTER}, {"outfile", SQL_WRITES_FILE}, {"owned", SQL_DATABASE}),
    BEGINNING('p', {"pg_read_file", SQL_READS_FILE}, {"pg_temp", SQL_TEMPORARY}, {"prepare", SQL_EXECUTE}, {"primary", SQL_PROPERTY}, {"procedure", SQL_ROUTINE}, {"program", SQL_PROGRAM}),
    BEGINNING('r', {"readfile", SQL_READS_FILE}, {"repeat", SQL_LOOP}, {"replace", SQL_REPLACE}, {"returning", SQL_AFTER_FILTER}, {"revoke", SQL_GRANT}, {"rule", SQL_ROUTINE}),
    BEGINNING('s', {"schema", SQL_DATABASE}, {"set", SQL_SET}, {"stdin", SQL_STDIN}),
    BEGINNING('t', {"table", SQL_TABLE}, {"tables", SQL_TABLE}, {"temp", SQL_TEMPORARY}, {"temporary", SQL_TEMPORARY}, {"then", SQL_BRANCH}, {"to", SQL_TO}, {"trigger", SQL_ROUTINE}, {"true", SQL_TRUE}, {"truncate", SQL_TRUNCATE}, {"type", SQL_TYPE}),
    BEGINNING('u', {"update", SQL_UPDATE}),
    BEGINNING('w', {"where", SQL_WHERE}, {"while", SQL_LOOP}, {"writefile", SQL_WRITES_FILE}),
};

sql_token pg_sql_keyword(const char *word, size_t length) {
    const keyword *row = keywords[(unsigned char)*word % 32];
    if (!row || length >= sizeof row->text)
        return SQL_NAME;
    block lower = lowered(load_block(word));
    for (; row->token; row++)
        if (row->text[1] == lower[1] && !row->text[length] &&
            first_mark(~marked(lower == load_block((const char *)row))) >= length)
            return (sql_token)row->token;
    return SQL_NAME;
}
