/* The tokens of Postgres, MySQL and SQLite, for runtime/judge/readers/sql.c. The dialects differ in what
 * is a string or a comment, and a wrong guess there would hide a statement or invent one. */
#include "judge/readers/sql.h"
#include <string.h>

/*!re2c
    re2c:define:YYCTYPE = "unsigned char";
    re2c:define:YYCURSOR = at;
    re2c:define:YYMARKER = marker;
    re2c:yyfill:enable = 0;
    re2c:sentinel = 0;

    line = [^\n\x00]*;
    letter = [a-zA-Z_\x80-\xff];
    word = letter (letter | [0-9])*;
*/

/* Postgres's comments nest. */
static const char *end_of_comment(const char *at, bool nests) {
    for (size_t depth = 1; depth > 0;) {
        /*!re2c
            "/*"   { depth += nests; at -= !nests; continue; }
            "*/"   { depth--; continue; }
            "\x00" { return at - 1; }
            *      { continue; }
        */
    }
    return at;
}

/* `at` is just past the opening quote. A doubled closing quote stands for itself. */
static sql_token quoted(sql_lexer *lexer, const char *at, char quote, bool escapes, sql_token token) {
    const char *body = at;
    while (*at != '\0' && (*at != quote || at[1] == quote)) {
        bool is_pair = *at == quote || (escapes && *at == '\\' && at[1] != '\0');
        at += is_pair ? 2 : 1;
    }
    lexer->body = text_between(body, at);
    lexer->cursor = at + (*at != '\0');
    return token;
}

static sql_token dollar_quoted(sql_lexer *lexer, const char *body) {
    size_t length = (size_t)(body - lexer->start);
    const char *at = body;
    while (*at != '\0' && (*at != '$' || strncmp(at, lexer->start, length) != 0))
        at++;
    lexer->body = text_between(body, at);
    lexer->cursor = *at != '\0' ? at + length : at;
    return SQL_STRING;
}

static bool at_delimiter(const sql_lexer *lexer) {
    return strncmp(lexer->start, lexer->delimiter.text, lexer->delimiter.length) == 0;
}

#define TOKEN(token) { lexer->cursor = at; lexer->body = text_between(lexer->start, at); return token; }

/* The keyword, in any letter case, or the name at lexer->start. */
static sql_token lex_word(sql_lexer *lexer) {
    const char *at = lexer->start;
    /*!re2c
        'alter'                                 { TOKEN(SQL_ALTER) }
        'analyse' | 'analyze'                   { TOKEN(SQL_ANALYZE) }
        'and'                                   { TOKEN(SQL_AND) }
        'as'                                    { TOKEN(SQL_AS) }
        'begin'                                 { TOKEN(SQL_BEGIN) }
        'cascade'                               { TOKEN(SQL_CASCADE) }
        'case'                                  { TOKEN(SQL_CASE) }
        'check' | 'constraint' | 'default' | 'expression' | 'foreign'
            | 'identity' | 'index' | 'key' | 'primary' { TOKEN(SQL_PROPERTY) }
        'copy'                                  { TOKEN(SQL_COPY) }
        'create'                                { TOKEN(SQL_CREATE) }
        'database' | 'keyspace' | 'owned' | 'schema' { TOKEN(SQL_DATABASE) }
        'definer' | 'event' | 'function' | 'procedure' | 'rule'
            | 'trigger' { TOKEN(SQL_ROUTINE) }
        'delete'                                { TOKEN(SQL_DELETE) }
        'do'                                    { TOKEN(SQL_DO) }
        'domain' | 'extension' | 'type'         { TOKEN(SQL_TYPE) }
        'drop'                                  { TOKEN(SQL_DROP) }
        'dumpfile' | 'outfile' | 'writefile'    { TOKEN(SQL_WRITES_FILE) }
        'else' | 'then'                         { TOKEN(SQL_BRANCH) }
        'end'                                   { TOKEN(SQL_END_BLOCK) }
        'execute' | 'prepare'                   { TOKEN(SQL_EXECUTE) }
        'exists'                                { TOKEN(SQL_EXISTS) }
        'explain'                               { TOKEN(SQL_EXPLAIN) }
        'false'                                 { TOKEN(SQL_FALSE) }
        'from'                                  { TOKEN(SQL_FROM) }
        'grant' | 'revoke'                      { TOKEN(SQL_GRANT) }
        'if'                                    { TOKEN(SQL_IF) }
        'ilike' | 'like'                        { TOKEN(SQL_LIKE) }
        'infile' | 'load_file' | 'pg_read_file' | 'readfile' { TOKEN(SQL_READS_FILE) }
        'is'                                    { TOKEN(SQL_IS) }
        'join'                                  { TOKEN(SQL_JOIN) }
        'limit' | 'order' | 'returning'         { TOKEN(SQL_AFTER_FILTER) }
        'loop' | 'repeat' | 'while'             { TOKEN(SQL_LOOP) }
        'merge'                                 { TOKEN(SQL_MERGE) }
        'not'                                   { TOKEN(SQL_NOT) }
        'null'                                  { TOKEN(SQL_NULL) }
        'or'                                    { TOKEN(SQL_OR) }
        'pg_temp' | 'temp' | 'temporary'        { TOKEN(SQL_TEMPORARY) }
        'program'                               { TOKEN(SQL_PROGRAM) }
        'replace'                               { TOKEN(SQL_REPLACE) }
        'set'                                   { TOKEN(SQL_SET) }
        'stdin'                                 { TOKEN(SQL_STDIN) }
        'table' | 'tables'                      { TOKEN(SQL_TABLE) }
        'to'                                    { TOKEN(SQL_TO) }
        'true'                                  { TOKEN(SQL_TRUE) }
        'truncate'                              { TOKEN(SQL_TRUNCATE) }
        'update'                                { TOKEN(SQL_UPDATE) }
        'where'                                 { TOKEN(SQL_WHERE) }
        word                                    { TOKEN(SQL_NAME) }
        *                                       { TOKEN(SQL_OPERATOR) }
    */
}

sql_token pg_lex_sql(sql_lexer *lexer) {
    const char *at = lexer->cursor, *marker;
    bool mysql = lexer->dialect == LANGUAGE_MYSQL, postgres = lexer->dialect == LANGUAGE_POSTGRES;
    for (;;) {
        lexer->start = at;
        if (lexer->delimiter.length > 0 && at_delimiter(lexer)) {
            at += lexer->delimiter.length;
            TOKEN(SQL_SEMICOLON)
        }
        /*!re2c
            [ \t\r\n\f\v]+ | "\xef\xbb\xbf" { continue; }
            "\x00" { at--; TOKEN(SQL_END) }
            "--" {
                if (mysql && (unsigned char)*at > ' ')
                    TOKEN(SQL_OPERATOR)
                at += strcspn(at, "\n");
                continue;
            }
            "#" {
                if (!mysql)
                    TOKEN(SQL_OPERATOR)
                at += strcspn(at, "\n");
                continue;
            }
            "/*" "M"? "!" [0-9]* { at = mysql ? at : end_of_comment(at, postgres); continue; }
            "/*"                 { at = end_of_comment(at, postgres); continue; }
            "*/"                 { continue; }

            "'"    { return quoted(lexer, at, '\'', mysql, SQL_STRING); }
            'e\''  { return quoted(lexer, at, '\'', mysql || postgres, SQL_STRING); }
            "\""   { return quoted(lexer, at, '"', mysql, mysql ? SQL_STRING : SQL_NAME); }
            "`"    { return quoted(lexer, at, '`', false, SQL_NAME); }
            "[" {
                if (mysql || postgres)
                    TOKEN(SQL_OPERATOR)
                return quoted(lexer, at, ']', false, SQL_NAME);
            }
            "$" word? "$" {
                if (postgres)
                    return dollar_quoted(lexer, at);
                TOKEN(SQL_NAME)
            }

            ";"                     { TOKEN(SQL_SEMICOLON) }
            "\\"                    { TOKEN(SQL_BACKSLASH) }
            "("                     { TOKEN(SQL_OPEN) }
            ")"                     { TOKEN(SQL_CLOSE) }
            ","                     { TOKEN(SQL_COMMA) }
            "."                     { TOKEN(SQL_DOT) }
            "=" "="?                { TOKEN(SQL_EQUALS) }
            [<>!] "=" | "<>"        { TOKEN(SQL_OPERATOR) }
            [0-9]+ ("." [0-9]+)?    { TOKEN(SQL_NUMBER) }

            'vacuum into'           { TOKEN(SQL_WRITES_FILE) }
            letter                  { return lex_word(lexer); }

            // Placeholders stand for names and values that are not known here.
            "?" | "$" [0-9]+ | "%" [sIL] { TOKEN(SQL_NAME) }
            *                       { TOKEN(SQL_OPERATOR) }
        */
    }
}

#define COMMAND(command) { lexer->cursor = at; return command; }

static client_command psql_command(sql_lexer *lexer) {
    const char *at = lexer->start;
    /*!re2c
        "\\!"                                           { COMMAND(CLIENT_SHELL) }
        "\\" ("o" | "out" | "w" | "write" | "g" | "gx" | "s") { COMMAND(CLIENT_WRITE) }
        "\\" ("i" | "include")                          { COMMAND(CLIENT_INCLUDE) }
        "\\" ("ir" | "include_relative")                { COMMAND(CLIENT_INCLUDE_BESIDE) }
        "\\lo_import"                                   { COMMAND(CLIENT_READ) }
        "\\" 'copy'                                     { COMMAND(CLIENT_COPY) }
        "\\gexec"                                       { COMMAND(CLIENT_RUN_RESULT) }
        "\\" [\\;]                                      { COMMAND(CLIENT_SEPARATOR) }
        "\\" [a-zA-Z_]*                                 { COMMAND(CLIENT_HARMLESS) }
        *                                               { return CLIENT_NONE; }
    */
}

static client_command mysql_command(sql_lexer *lexer) {
    const char *at = lexer->start, *marker;
    /*!re2c
        "\\" [!P] | ('system' | 'pager') [ \t]          { COMMAND(CLIENT_SHELL) }
        "\\T" | 'tee' [ \t]                             { COMMAND(CLIENT_WRITE) }
        "\\." | 'source' [ \t]                          { COMMAND(CLIENT_INCLUDE) }
        "\\d" | 'delimiter' [ \t]                       { COMMAND(CLIENT_DELIMITER) }
        "\\u" | 'use' [ \t]                             { COMMAND(CLIENT_HARMLESS) }
        "\\" [a-zA-Z]?                                  { COMMAND(CLIENT_SEPARATOR) }
        *                                               { return CLIENT_NONE; }
    */
}

/* sqlite3 accepts any prefix that is long enough to be clear. */
static client_command sqlite_command(sql_lexer *lexer) {
    const char *at = lexer->start;
    /*!re2c
        ".sh" ("e" "l"{0,2})? | ".sy" [a-z]*            { COMMAND(CLIENT_SHELL) }
        "." ("ou" | "on" | "ba" | "sa" | "clon" | "log") [a-z]* { COMMAND(CLIENT_WRITE) }
        ".rea" [a-z]*                                   { COMMAND(CLIENT_INCLUDE) }
        ".imp" [a-z]*                                   { COMMAND(CLIENT_READ) }
        ".rest" [a-z]*                                  { COMMAND(CLIENT_RESTORE) }
        "." [a-z]*                                      { COMMAND(CLIENT_HARMLESS) }
        *                                               { return CLIENT_NONE; }
    */
}

client_command pg_lex_sql_client(sql_lexer *lexer) {
    if (lexer->dialect == LANGUAGE_POSTGRES)
        return psql_command(lexer);
    return lexer->dialect == LANGUAGE_MYSQL ? mysql_command(lexer) : sqlite_command(lexer);
}
