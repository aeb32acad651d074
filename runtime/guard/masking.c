/* The judge reads the command again, by its text alone, and tells of each value as the program
 * would get it: through variables, wrappers and nested shells. A secret value is then looked for in
 * the source, with quoting left out of both. Where it cannot be found, nearly all is hidden. */
#include "guard/masking.h"

#include "core/hash.h"
#include "core/secrets.h"
#include "core/writer.h"
#include "tables/tables.h"

enum { MAX_SEARCHED = 64 << 20, MIN_ANYWHERE = 4, MAX_CUTS = 8, MAX_SUBCOMMAND_DEPTH = 3 };

typedef struct {
    request *request;
    pg_text source;
    bool *hidden;     /* for each byte of the source */
    pg_text bare;     /* the source without quoting */
    uint32_t *places; /* in the source, of each byte of that */
    char *spelling;   /* room for a value without quoting */
    size_t searched;
    uint64_t recent[16]; /* hashes of values, which loops report again and again */
    bool is_unsure;
} masking;

static bool is_quoting(char c) {
    return c == '\'' || c == '"' || c == '\\';
}

static bool is_alphanumeric(char c) {
    return is_letter(c) || is_digit(c);
}

/* Returns whether it occurs. A very short one counts only at the end of a word. */
static bool hide_everywhere(masking *m, pg_text value) {
    pg_text sought = {m->spelling, 0};
    for (size_t at = 0; at < value.length && sought.length <= m->bare.length; at++)
        if (!is_quoting(value.bytes[at]))
            m->spelling[sought.length++] = value.bytes[at];
    m->is_unsure |= (m->searched += m->bare.length) > MAX_SEARCHED;
    bool found = !sought.length;
    for (size_t at = 0; sought.length && !m->is_unsure; at += sought.length) {
        at += text_search(text_from(m->bare, at), sought);
        if (at == m->bare.length)
            break;
        size_t end = at + sought.length;
        if (sought.length < MIN_ANYWHERE && is_alphanumeric(text_at(m->bare, end)))
            continue;
        memset(m->hidden + m->places[at], true, m->places[end - 1] + 1 - m->places[at]);
        found = true;
    }
    return found;
}

static bool is_within_line(char c) {
    return (unsigned char)c >= ' ' && c != PG_UNKNOWN_TEXT && c != PG_UNKNOWN_NAME;
}

/* A value that was put together is sought line by line, and then word by word. */
static void hide_pieces(masking *m, pg_text value, bool (*belongs)(char)) {
    for (size_t start = 0, at = 0; at <= value.length && !m->is_unsure; at++) {
        if (at < value.length && belongs(value.bytes[at]))
            continue;
        pg_text piece = text_slice(value, start, at);
        start = at + 1;
        if (!piece.length || hide_everywhere(m, piece))
            continue;
        if (belongs == is_alphanumeric)
            m->is_unsure = true;
        else
            hide_pieces(m, piece, is_alphanumeric);
    }
}

static void hide(masking *m, pg_text value) {
    value.length -= text_ends(value, text_of("\n"));
    uint64_t hash = pg_hash_text(value, 0);
    uint64_t *slot = &m->recent[hash % COUNT_OF(m->recent)];
    if (value.length && *slot != hash && !hide_everywhere(m, value))
        hide_pieces(m, value, is_within_line);
    *slot = hash;
}

static bool is_listed(pg_text word, const char *const *list) {
    for (; *list; list++)
        if (text_equals(word, text_of(*list)))
            return true;
    return false;
}

#define IS_AMONG(word, ...) is_listed(word, (const char *const[]){__VA_ARGS__, NULL})

/* Letters with digits or signs, as no plain word has and most passwords do; but no path. */
static bool could_be_password(pg_text value) {
    size_t letters = 0, others = 0;
    for (size_t at = 0; at < value.length; at++) {
        char c = value.bytes[at];
        letters += is_letter(c);
        others += is_digit(c) || (c && strchr("!#%&+@^", c));
    }
    return value.length >= 6 && letters && others && text_find_any(value, "/ \n") == value.length;
}

/* NAME=value, --name=value or Name: value. Returns the value, if the word is one of those. */
static pg_text hide_named_value(masking *m, pg_text word) {
    size_t sign = text_find_any(word, "=: \n/");
    if (!sign || (text_at(word, sign) != '=' && text_at(word, sign) != ':'))
        return text_of("");
    pg_text name = text_slice(word, 0, sign), value = text_from(word, sign + 1);
    while (text_begins(value, " "))
        value = text_from(value, 1);
    if (text_begins(value, "Bearer ") || text_begins(value, "Basic "))
        value = text_from(value, text_find(value, 0, ' ') + 1);
    if (pg_name_suggests_secret(name))
        hide(m, value);
    else if (text_at(word, sign) == '=')
        hide(m, pg_secret_part(name, value));
    return value;
}

static void hear_value(void *context, pg_value_use use, pg_text text) {
    masking *m = context;
    if (use != PG_USE_ASSIGNMENT) {
        hide(m, text);
        return;
    }
    pg_text value = hide_named_value(m, text);
    if (could_be_password(value))
        hide(m, value);
}

static bool is_plain_word(pg_text word) {
    size_t at = 0;
    while (at < word.length && (is_letter(word.bytes[at]) || word.bytes[at] == '-'))
        at++;
    return at == word.length;
}

static bool is_secret_option(pg_text word) {
    return text_begins(word, "-") && text_find_any(word, "= ") == word.length &&
           pg_name_suggests_secret(word) && !text_ends(word, text_of("stdin")) &&
           !text_ends(word, text_of("file"));
}

/* Without a table, the letters that programs like to give a password are taken for that. */
static void hide_by_letter(masking *m, pg_text word, pg_text next) {
    if (text_at(word, 0) != '-' || word.length < 2 || !strchr("pPwWkKaU", word.bytes[1]))
        return;
    pg_text value = word.length > 2 ? text_from(word, 2) : next;
    if (!text_begins(value, "-") && !text_begins(value, "/") && !text_begins(value, "."))
        hide(m, value);
}

static void hear_command(void *context, const pg_word *words, size_t count) {
    masking *m = context;
    const pg_policy *policy = m->request->policy;
    pg_text program = text_from(words[0].text, text_name_offset(words[0].text));
    const pg_key *key = pg_find_key(policy, KEY_PROGRAM, 0, program);
    const pg_command *table = &policy->commands[key ? key->target : 0];
    bool is_known = key && (table->builtin || (table->flags & COMMAND_DESCRIBED));
    /* As htpasswd, `vault login` and `gh secret set` do. */
    bool takes_secrets = pg_name_suggests_secret(program);
    for (size_t i = 1; i < count; i++) {
        pg_text word = words[i].text, next = i + 1 < count ? words[i + 1].text : text_of("");
        hide(m, pg_secret_part(text_of(""),
                               text_find(word, 0, ' ') < word.length ? text_of("") : word));
        hide_named_value(m, hide_named_value(m, word));
        if (is_secret_option(word) && !text_begins(next, "-"))
            hide(m, next);
        if (!is_known || takes_secrets)
            hide_by_letter(m, word, next);
        if (takes_secrets && !text_begins(word, "-") && !text_begins(word, "/") &&
            (i + 1 == count || !is_plain_word(word)))
            hide(m, word);
        else if (takes_secrets && text_begins(word, "--") && text_find(word, 0, '=') < word.length)
            hide(m, text_from(word, text_find(word, 0, '=') + 1));
        bool has_subcommands = !is_known || (table->flags & COMMAND_HAS_SUBCOMMANDS) ||
                               text_ends(program, text_of("ctl"));
        takes_secrets |= i <= MAX_SUBCOMMAND_DEPTH && has_subcommands &&
                         IS_AMONG(word, "login", "secret", "secrets", "kv", "password", "add_user",
                                  "change_password", "put-parameter", "secretsmanager");
    }
}

/* Returns how much of the source the judge could read. Of a command that does not parse, as one
 * that was cut off, that is what comes before the last separator that lets it parse. */
static size_t listen_to_judge(masking *m) {
    static const pg_observer observer = {.command = hear_command, .value = hear_value};
    request trial = *m->request;
    trial.call = (pg_call){.cwd = text_of("/"), .observer = &observer, .context = m};
    pg_text text = m->source;
    for (int cuts = 0; text.length && cuts < MAX_CUTS; cuts++) {
        pg_verdict verdict = try_input(&trial, PG_TOOL_SHELL, text);
        if (strcmp(verdict.rule, "input.limit") == 0 ||
            strcmp(verdict.rule, "input.malformed") == 0)
            break;
        if (strcmp(verdict.rule, "shell.syntax") != 0)
            return text.length;
        text.length = verdict.offset < text.length ? verdict.offset : text.length - 1;
        while (text.length && !strchr(";&\n", text.bytes[text.length]))
            text.length--;
    }
    return 0;
}

/* The first word stays, if it could be nothing but a program's name. */
static void hide_from(masking *m, size_t at) {
    while (at < m->source.length && strchr(";& \n", m->source.bytes[at]))
        at++;
    pg_text word = text_from(m->source, at);
    word.length = text_find_any(word, " \n");
    if (is_plain_word(word))
        at += word.length + (at + word.length < m->source.length);
    memset(m->hidden + at, true, m->source.length - at);
}

pg_text without_parsed_secrets(request *r, size_t *offset) {
    if (r->tool != PG_TOOL_SHELL)
        return r->input;
    size_t length = r->input.length <= PG_MAX_COMMAND ? r->input.length : PG_MAX_PATH;
    char *bare = take(r, length);
    masking m = {.request = r,
                 .source = text_slice(r->input, 0, length),
                 .hidden = memset(take(r, length), false, length),
                 .bare = {bare, 0},
                 .places = (void *)take(r, length * sizeof(uint32_t)),
                 .spelling = take(r, length + 1)};
    for (size_t at = 0; at < length; at++) {
        if (is_quoting(m.source.bytes[at]))
            continue;
        m.places[m.bare.length] = (uint32_t)at;
        bare[m.bare.length++] = m.source.bytes[at];
    }
    size_t understood = length == r->input.length ? listen_to_judge(&m) : 0;
    hide_from(&m, m.is_unsure ? 0 : understood);

    writer out = {NO_DESCRIPTOR, take(r, 3 * length), 3 * length, 0, false};
    size_t place = *offset;
    *offset = 0;
    for (size_t at = 0; at < length; at++) {
        *offset = at == place ? out.length : *offset;
        if (!m.hidden[at])
            out.bytes[out.length++] = m.source.bytes[at];
        else if (!at || !m.hidden[at - 1])
            put(&out, "***");
    }
    return written(&out);
}
