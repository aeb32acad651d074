/* Reads SQL for statements that destroy data, and for the files and commands that it names.
 *
 * This is no parser. It knows where a statement can begin (also inside a CTE or a DO block), and
 * reads closely only the few that matter. Strings and comments stay text, except where the server
 * would run them. */
#include "judge/readers/sql.h"
#include "judge/readers/languages.h"

#define REMEMBERED_TABLES 16
#define MAX_QUOTED_LEVELS 4

typedef struct {
    judge *judge;
    sql_lexer lexer;
    sql_token token;
    unsigned depth, quoted_levels;
    value first_string; /* of the latest statement, for \gexec */
    size_t temporary_count;
    value temporary[REMEMBERED_TABLES];
} sql;

static void read_statements(sql *s);
static void read_clauses(sql *s);

static void advance(sql *s) {
    s->token = pg_lex_sql(&s->lexer);
}

static bool accept(sql *s, sql_token token) {
    if (s->token != token)
        return false;
    advance(s);
    return true;
}

static bool at_statement_end(const sql *s) {
    return s->token == SQL_END || s->token == SQL_SEMICOLON || s->token == SQL_BACKSLASH;
}

static bool at_clause_end(const sql *s) {
    return at_statement_end(s) || s->token == SQL_CLOSE;
}

/* True if `token` was among those skipped. */
static bool skip_statement(sql *s, sql_token token) {
    bool seen = false;
    for (; !at_statement_end(s); advance(s))
        seen |= s->token == token;
    return seen;
}

static void descend(sql *s) {
    if (++s->depth > PG_MAX_NESTING)
        pg_stop_at_limit(s->judge, "The SQL is nested more than 64 levels deep.");
}

/* Steps over one token, or over all that a parenthesis holds. */
static void step(sql *s) {
    if (!accept(s, SQL_OPEN)) {
        advance(s);
        return;
    }
    descend(s);
    read_clauses(s);
    accept(s, SQL_CLOSE);
    s->depth--;
}

/* The present string's value, followed by a NUL. */
static value string_value(sql *s) {
    assert(s->token == SQL_STRING);
    value body = s->lexer.body;
    char quote = body.text[-1];
    char *bytes = pg_take(s->judge, body.length + 1), *out = bytes;
    for (uint32_t i = 0; i < body.length; i++) {
        *out++ = body.text[i];
        i += quote != '$' && body.text[i] == quote;
    }
    *out = '\0';
    return text_between(bytes, out);
}

static void read_quoted_sql(sql *s, value code) {
    if (++s->quoted_levels > MAX_QUOTED_LEVELS)
        pg_stop_at_limit(s->judge, "SQL is quoted inside SQL more than 4 levels deep.");
    sql_lexer outer = s->lexer;
    sql_token token = s->token;
    s->lexer.cursor = code.text;
    read_statements(s);
    s->lexer = outer;
    s->token = token;
    s->quoted_levels--;
}

/* Reads a table's name, qualified or not. True if the table is a temporary one. */
static bool read_table(sql *s) {
    if (accept(s, SQL_IF)) {
        accept(s, SQL_NOT);
        accept(s, SQL_EXISTS);
    }
    if (!may_be_sql_name(s->token))
        return false;
    bool in_temporary_schema = s->token == SQL_TEMPORARY;
    value name = s->lexer.body;
    advance(s);
    if (accept(s, SQL_DOT)) {
        if (may_be_sql_name(s->token))
            advance(s);
        return in_temporary_schema;
    }
    for (size_t i = 0; i < s->temporary_count; i++)
        if (same_text(s->temporary[i], name))
            return true;
    return false;
}

static void read_lost_tables(sql *s, pg_finding finding) {
    do {
        if (!read_table(s))
            pg_raise(s->judge, finding);
    } while (accept(s, SQL_COMMA));
}

static bool read_filter_keeps_all(sql *s);

/* A comparison of three tokens, such as 1 = 1 or name LIKE '%'. */
static bool comparison_keeps_all(const sql_token *tokens, const value *texts, bool constant) {
    if (tokens[1] == SQL_EQUALS)
        return tokens[0] == tokens[2] && same_text(texts[0], texts[2]) &&
               !has_byte(texts[0], PG_UNKNOWN_TEXT);
    return constant || (tokens[1] == SQL_LIKE && IS(texts[2], "%"));
}

static bool at_term_end(const sql *s) {
    return at_clause_end(s) || s->token == SQL_AND || s->token == SQL_OR ||
           s->token == SQL_AFTER_FILTER;
}

/* What lies between ANDs and ORs. One that names no column filters nothing, unless it is false. */
static bool read_term_keeps_all(sql *s) {
    sql_token tokens[3] = {SQL_END};
    value texts[3];
    size_t count = 0;
    bool constant = true;
    for (; !at_term_end(s); count++) {
        if (count < 3) {
            tokens[count] = s->token;
            texts[count] = s->lexer.body;
        }
        constant &= !may_be_sql_name(s->token);
        if (accept(s, SQL_OPEN)) {
            constant &= read_filter_keeps_all(s);
            read_clauses(s);
            accept(s, SQL_CLOSE);
        } else {
            advance(s);
        }
    }
    if (count == 3)
        return comparison_keeps_all(tokens, texts, constant);
    if (count == 1 && (tokens[0] == SQL_FALSE || IS(texts[0], "0")))
        return false;
    return constant && count > 0;
}

static bool read_filter_keeps_all(sql *s) {
    descend(s);
    bool any = false;
    do {
        bool all = true;
        do
            all &= read_term_keeps_all(s);
        while (accept(s, SQL_AND));
        any |= all;
    } while (accept(s, SQL_OR));
    s->depth--;
    return any;
}

/* After DELETE or UPDATE. Without its `keyword`, FROM or SET, the word was only a name. */
static void read_change(sql *s, sql_token keyword, pg_finding finding) {
    bool complete = accept(s, keyword);
    if (!may_be_sql_name(s->token) || read_table(s))
        return;
    bool joined = false;
    for (; !at_clause_end(s) && s->token != SQL_WHERE; step(s)) {
        complete |= s->token == keyword;
        joined |= s->token == SQL_JOIN;
    }
    bool keeps_all = !accept(s, SQL_WHERE) || read_filter_keeps_all(s);
    if (complete && keeps_all && !joined)
        pg_raise(s->judge, finding);
}

static void read_drop(sql *s) {
    if (accept(s, SQL_TABLE))
        read_lost_tables(s, FINDING_DATA_DROP);
    else if (s->token == SQL_DATABASE || (s->token == SQL_TYPE && skip_statement(s, SQL_CASCADE)))
        pg_raise(s->judge, FINDING_DATA_DROP);
}

static void read_alter(sql *s) {
    if (!accept(s, SQL_TABLE) || read_table(s))
        return;
    while (!at_statement_end(s)) {
        if (accept(s, SQL_TRUNCATE))
            pg_raise(s->judge, FINDING_DATA_TRUNCATE);
        else if (!accept(s, SQL_DROP))
            advance(s);
        else if (s->token != SQL_PROPERTY && s->token != SQL_NOT)
            pg_raise(s->judge, FINDING_DATA_DROP);
    }
}

/* Defining a routine runs none of it, and its BEGIN ... END may hold semicolons. */
static void skip_routine(sql *s) {
    size_t blocks = 0;
    while (s->token != SQL_END && (blocks > 0 || !at_statement_end(s))) {
        if (accept(s, SQL_END_BLOCK)) {
            if (!accept(s, SQL_IF) && !accept(s, SQL_LOOP) && blocks > 0)
                blocks--;
            accept(s, SQL_CASE);
        } else {
            blocks += s->token == SQL_BEGIN || s->token == SQL_CASE;
            advance(s);
        }
    }
}

static void read_create(sql *s) {
    bool replaces = accept(s, SQL_OR) && accept(s, SQL_REPLACE);
    bool temporary = accept(s, SQL_TEMPORARY);
    if (s->token == SQL_ROUTINE) {
        skip_routine(s);
    } else if (temporary && accept(s, SQL_TABLE)) {
        if (accept(s, SQL_IF) && accept(s, SQL_NOT))
            accept(s, SQL_EXISTS);
        if (s->temporary_count < REMEMBERED_TABLES)
            s->temporary[s->temporary_count++] = s->lexer.body;
    } else if (replaces && s->token == SQL_DATABASE) {
        pg_raise(s->judge, FINDING_DATA_DROP);
    }
}

/* Only with ANALYZE does the statement run. */
static void read_explain(sql *s) {
    bool runs = accept(s, SQL_ANALYZE);
    if (accept(s, SQL_OPEN))
        for (; !at_clause_end(s); advance(s))
            runs |= s->token == SQL_ANALYZE;
    if (!runs)
        skip_statement(s, SQL_END);
    else if (s->token == SQL_NAME) /* VERBOSE */
        advance(s);
}

/* DO $$ ... $$, EXECUTE format('...') and PREPARE name FROM '...' run their first string. */
static void read_dynamic(sql *s) {
    while (s->token == SQL_NAME || s->token == SQL_OPEN || s->token == SQL_FROM) {
        bool has_parameters =
            s->token == SQL_NAME && !IS(s->lexer.body, "format") && !IS(s->lexer.body, "FORMAT");
        advance(s);
        if (has_parameters && s->token == SQL_OPEN)
            return;
    }
    if (s->token == SQL_STRING)
        read_quoted_sql(s, string_value(s));
}

static void read_file_name(sql *s, pg_role role) {
    accept(s, SQL_OPEN);
    if (s->token == SQL_STRING)
        pg_judge_named_file(s->judge, role, pg_with_home(s->judge, string_value(s)));
}

/* The rows that follow COPY ... FROM stdin are data, up to a line that holds only \. */
static void skip_rows(sql *s) {
    skip_statement(s, SQL_END);
    const char *at = s->lexer.cursor, *end = strstr(at, "\n\\.");
    s->lexer.cursor = end != NULL ? end + 3 : at + strlen(at);
}

static void read_copy(sql *s) {
    while (!at_clause_end(s) && s->token != SQL_TO && s->token != SQL_FROM)
        step(s);
    pg_role role = s->token == SQL_TO ? ROLE_WRITE : ROLE_READ;
    if (!accept(s, SQL_TO) && !accept(s, SQL_FROM))
        return;
    if (s->token == SQL_STDIN) {
        skip_rows(s);
    } else if (accept(s, SQL_PROGRAM)) {
        if (s->token == SQL_STRING)
            pg_judge_argument(s->judge, ROLE_SHELL, pg_as_value(string_value(s)));
    } else if (s->token == SQL_STRING) {
        read_file_name(s, role);
    } else if (!at_statement_end(s)) { /* \copy takes a bare file name too */
        const char *name = s->lexer.start;
        s->lexer.cursor = name + strcspn(name, " \t\r\n;");
        pg_judge_named_file(s->judge, role,
                            pg_with_home(s->judge, text_between(name, s->lexer.cursor)));
        advance(s);
    }
}

/* The word `verb` has been read where a statement may begin. */
static void read_verb(sql *s, sql_token verb) {
    switch (verb) {
    case SQL_DROP:
        read_drop(s);
        break;
    case SQL_TRUNCATE:
        if (accept(s, SQL_TABLE) || (may_be_sql_name(s->token) && s->token != SQL_FROM))
            read_lost_tables(s, FINDING_DATA_TRUNCATE);
        break;
    case SQL_DELETE:
        read_change(s, SQL_FROM, FINDING_DATA_DELETE_ALL);
        break;
    case SQL_UPDATE:
        if (accept(s, SQL_OR) && !at_clause_end(s)) /* SQLite's UPDATE OR IGNORE */
            advance(s);
        read_change(s, SQL_SET, FINDING_DATA_UPDATE_ALL);
        break;
    case SQL_ALTER:
        read_alter(s);
        break;
    case SQL_CREATE:
        read_create(s);
        break;
    case SQL_EXPLAIN:
        read_explain(s);
        break;
    case SQL_DO:
    case SQL_EXECUTE:
        read_dynamic(s);
        break;
    case SQL_COPY:
        read_copy(s);
        break;
    case SQL_GRANT:
    case SQL_MERGE:
        skip_statement(s, SQL_END);
        break;
    default:
        break;
    }
}

static bool may_precede_statement(sql_token token) {
    return token == SQL_OPEN || token == SQL_BEGIN || token == SQL_BRANCH || token == SQL_LOOP ||
           token == SQL_AS || token == SQL_EXPLAIN;
}

/* Reads up to the end of the statement or of the enclosing parenthesis. */
static void read_clauses(sql *s) {
    for (bool may_begin = true; !at_clause_end(s);) {
        sql_token token = s->token;
        if (token == SQL_STRING && s->first_string.length == 0)
            s->first_string = s->lexer.body;
        if (token == SQL_OPEN)
            step(s);
        else
            advance(s);
        if (token == SQL_READS_FILE || token == SQL_WRITES_FILE)
            read_file_name(s, token == SQL_READS_FILE ? ROLE_READ : ROLE_WRITE);
        else if (may_begin)
            read_verb(s, token);
        may_begin = may_precede_statement(token);
    }
}

/* True if the present token began a client command, which has then been read. */
static bool read_client_command(sql *s) {
    client_command command = pg_lex_sql_client(&s->lexer);
    if (command == CLIENT_NONE)
        return false;
    if (command == CLIENT_COPY) { /* it ends with its line */
        const char *end = s->lexer.cursor + strcspn(s->lexer.cursor, "\n");
        read_quoted_sql(s, pg_terminated(s->judge, text_between(s->lexer.start + 1, end)));
        s->lexer.cursor = end;
        return true;
    }
    if (command == CLIENT_RUN_RESULT) {
        /* What the query would append stands for a table's name. */
        value generated = pg_concat(s->judge, s->first_string, UNKNOWN_NAME);
        s->first_string = EMPTY_VALUE;
        read_quoted_sql(s, pg_terminated(s->judge, generated));
    }
    pg_read_sql_client(s->judge, &s->lexer, command);
    return true;
}

static void read_statements(sql *s) {
    advance(s);
    while (s->token != SQL_END) {
        pg_note_place(s->judge, s->lexer.start);
        if (read_client_command(s) || at_clause_end(s)) {
            advance(s);
        } else {
            s->first_string = EMPTY_VALUE;
            read_clauses(s);
        }
    }
}

void pg_read_sql(judge *j, pg_language dialect, value code) {
    sql s = {.judge = j,
             .lexer = {.cursor = code.text, .dialect = dialect},
             .first_string = EMPTY_VALUE};
    read_statements(&s);
    assert(s.depth == 0 && s.quoted_levels == 0);
}
