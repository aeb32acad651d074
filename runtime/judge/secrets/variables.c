/* Secrets in variables: listing the environment, and loading an env file into it. */
#include "core/secrets.h"
#include "judge/secrets/secrets.h"
#include "judge/shell/walk.h"

typedef struct {
    secret_text *text;
    const value *words;
    uint32_t count;
    bool selects; /* the words are the names to print; else any name among them is left out */
} environment;

static bool is_printed(const environment *e, value name) {
    for (uint32_t i = 0; i < e->count; i++) {
        if (same_text(e->words[i], name))
            return e->selects;
        if (IS(e->words[i], "-i") || IS(e->words[i], "--ignore-environment"))
            return false;
    }
    return !e->selects;
}

static bool add_if_secret(judge *j, const binding *entry, const void *context) {
    const environment *e = context;
    for (const possibility *one = entry->each; one < entry->each + entry->count; one++) {
        if (one->kind == HOLDS_VALUES && one->count && (one->items[0].flags & TAINT_SECRET) &&
            is_printed(e, entry->name))
            pg_add_masked(j, e->text,
                          pg_guess_text(j, pg_concat(j, entry->name, LITERAL("=\xff"))));
    }
    return false;
}

value pg_list_environment(judge *j, const value *words, uint32_t count, bool selects) {
    uint32_t flags = selects ? 0 : TAINT_ENVIRONMENT | VALUE_VARIABLES;
    for (uint32_t i = 0; selects && i < count; i++)
        if (pg_variable(j, words[i]).flags & TAINT_SECRET)
            return with_flags(UNKNOWN_VALUE, TAINT_SECRET);
    /* As an option's value, as in `go run -exec env`, it gets a command to run. */
    if (!j->call->world || !runs_here(j) || (j->around.deferred && j->around.nested))
        return with_flags(UNKNOWN_VALUE, flags);
    environment e = {pg_new_secret_text(j, NULL), words, count, selects};
    /* The shell adds variables, and has its own order. A lone value has no name before it. */
    e.text->fidelity = selects ? GARBLED : REORDERED;
    for (const char *const *one = pg_host_environment(j); *one; one++) {
        value line = as_value(text_of(*one)), text = line, name = pg_next_field(&text, '=');
        if (!is_printed(&e, name) || pg_trie_find(j->walk.state->variables, name))
            continue;
        pg_text secret = pg_secret_part(as_text(name), as_text(text));
        char *mask = memset(take(j, line.length + 1), 0, line.length);
        if (secret.length)
            memset(mask + (secret.bytes - line.text), 1, secret.length);
        pg_add_masked(j, e.text, (masked){line, {mask, line.length, 0}});
    }
    pg_trie_any(j, j->walk.state->variables, add_if_secret, &e);
    return pg_stand_in(j, e.text, flags);
}

bool pg_environment_has_secret(judge *j) {
    return (pg_list_environment(j, NULL, 0, false).flags & TAINT_SECRET) != 0;
}

static bool has_only_comments(const char *start, const char *end) {
    for (value rest = {start, (uint32_t)(end - start), 0}; rest.length;) {
        value line = pg_trim(pg_next_field(&rest, '\n'));
        if (line.length && line.text[0] != '#' && !IS(line, "\r") &&
            !STARTS(line, "\xef\xbb\xbf#") && !IS(line, "\xef\xbb\xbf"))
            return false;
    }
    return true;
}

/* Whether a shell would do nothing with the entry but assign it. */
static bool only_assigns(const pg_env_entry *entry) {
    value text = as_value(entry->value);
    const char *end = entry->lines.bytes + entry->lines.length;
    if (entry->name.bytes[entry->name.length] != '=' || entry->quote == '`' ||
        (entry->quote != '\'' && pg_may_substitute(text)))
        return false;
    if (!entry->quote)
        return text_find_any(entry->value, " \t;|<>()") == text.length &&
               pg_search(text, LITERAL("&&"), 0) == NOT_FOUND;
    const char *closed = text.text + text.length + 1;
    return !text.length || closed >= end || has_only_comments(closed, end);
}

static bool is_commented(const pg_env_entry *entry) {
    return has_byte(
        (value){entry->lines.bytes, (uint32_t)(entry->name.bytes - entry->lines.bytes), 0}, '#');
}

/* False if the file does more than assign. */
static bool assign_entries(judge *j, const secret_text *file) {
    const value *last = &file->texts.items[file->texts.count - 1];
    const char *start = file->texts.items[0].text, *done = start, *mask = file->masks.items[0].text;
    const char *end = last->text + last->length;
    uint32_t derived = pg_secret_bytes(file) ? TAINT_SECRET : 0;
    pg_text rest = {start, (size_t)(end - start)};
    for (pg_env_entry entry; pg_env_next(&rest, &entry);) {
        if (!has_only_comments(done, entry.lines.bytes))
            return false;
        done = entry.lines.bytes + entry.lines.length;
        if (is_commented(&entry))
            continue;
        if (!only_assigns(&entry))
            return false;
        value text = as_value(entry.value);
        if (text.length && memchr(mask + (text.text - start), 1, text.length))
            text = with_flags(UNKNOWN_VALUE, TAINT_SECRET);
        else if (text_find_any(entry.value, "$\\~\"'\r\xfe\xff") < text.length)
            text = with_flags(UNKNOWN_VALUE, has_byte(text, '$') ? derived : 0);
        spend(j, 1);
        pg_assign(j, pg_concat(j, pg_concat(j, as_value(entry.name), LITERAL("=")), text),
                  STARTS(pg_trim(as_value(entry.lines)), "export ") ? NAME_EXPORTED : 0);
    }
    return has_only_comments(done, end);
}

bool pg_load_env_file(judge *j, value word) {
    if (word.length == 0 || word.length > PG_MAX_PATH || !pg_can_look(j))
        return false;
    value path = pg_resolve(j, word, true).path;
    uint32_t rule = is_vague_path(path) ? 0 : pg_secret_rule_of(j, pg_normalize(j, word));
    const made_file *made = find_made(j, path);
    if (!pg_holds_variables(j, rule) ||
        (made && (made->text.value.flags & (TAINT_DOWNLOADED | TAINT_DECODED))))
        return false;
    pg_file status = pg_inspect(j, path);
    const secret_text *file = pg_read_secret_file(j, path, rule);
    bool is_empty =
        status.kind == PG_FILE_MISSING || (status.kind == PG_FILE_REGULAR && !status.size);
    if (file ? (j->walk.traces && pg_secret_bytes(file)) || !assign_entries(j, file) : !is_empty)
        return false;
    value added = pg_read_file(j, word, PG_EFFECT_READ | PG_EFFECT_EXEC, PATH_WITHHELD);
    if (!(added.flags & VALUE_FILE) && !is_plain_unknown(added))
        pg_eval(j, added);
    return true;
}
