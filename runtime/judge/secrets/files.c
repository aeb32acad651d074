/* Which files are secret, and which of their bytes. */
#include "core/secrets.h"
#include "judge/secrets/secrets.h"

enum { MAX_SECRET_FILE = 256 << 10 };

uint32_t pg_secret_rule_of(judge *j, value absolute) {
    withholding held = {.is_alone = true}, *outer = j->ruling.withheld;
    j->ruling.withheld = &held;
    pg_match_path(
        j, &(effect){absolute, absolute, PG_EFFECT_READ, PATH_BY_NAME, PG_LOSS_NONE, PG_PLACE_HERE},
        pg_anchors(j));
    j->ruling.withheld = outer;
    return held.rule;
}

bool pg_holds_variables(const judge *j, uint32_t rule) {
    return j->policy->rules[rule].holds == SECRET_VARIABLES;
}

/* In a file that is named as secret, API_KEY=dummy counts: only the name's last word must say so.
 */
static pg_text secret_part(pg_text name, pg_text text) {
    pg_text part = pg_secret_part(name, text);
    size_t last = name.length;
    while (last && name.bytes[last - 1] != '_')
        last--;
    bool is_named = pg_name_suggests_secret(text_from(name, last)) &&
                    pg_is_secret(name, text_of("k3y-0f-s0me-length"));
    return part.length || !is_named || IS_AMONG(as_value(text), "true false null ") ? part : text;
}

typedef struct {
    value text;
    char *mask;
} marker;

static void mark(marker m, pg_text part) {
    if (part.length)
        memset(m.mask + (part.bytes - m.text.text), 1, part.length);
}

static void mark_keys(marker m, value prose) {
    while (prose.length)
        mark(m, pg_secret_part(text_of(""), as_text(pg_next_field(&prose, ' '))));
}

/* Between the entries, a comment may hold a key, and any other line may be anything. */
static void mark_between(marker m, const char *start, const char *end) {
    value rest = {start, (uint32_t)(end - start), 0};
    while (rest.length) {
        value line = pg_trim(pg_next_field(&rest, '\n'));
        if (STARTS(line, "\xef\xbb\xbf"))
            line = after(line, 3);
        if (byte_at(line, 0) == '#')
            mark_keys(m, line);
        else if (!IS(line, "\r"))
            mark(m, as_text(line));
    }
}

static void mark_variables(marker m) {
    const char *done = m.text.text;
    pg_text rest = as_text(m.text);
    for (pg_env_entry entry; pg_env_next(&rest, &entry);) {
        mark_between(m, done, entry.lines.bytes);
        mark(m, secret_part(entry.name, entry.value));
        done = entry.lines.bytes + entry.lines.length;
        if (entry.value.length) {
            const char *end = entry.value.bytes + entry.value.length;
            mark_keys(m, (value){end, (uint32_t)(done - end), 0});
        }
    }
    mark_between(m, done, m.text.text + m.text.length);
}

static value unquoted(value text) {
    text = pg_trim(text);
    text.length -= last_byte(text) == ',';
    return text.length > 1 && text.text[0] == '"' ? slice(text, 1, text.length - 1) : text;
}

/* Of a key or a file of credentials, all is secret but armour, brackets and plain settings. */
static void mark_credentials(marker m) {
    if (pg_search(m.text, LITERAL("-----BEGIN "), 0) != NOT_FOUND &&
        pg_search(m.text, LITERAL("PRIVATE KEY"), 0) == NOT_FOUND && !has_byte(m.text, '{') &&
        !has_byte(m.text, ':'))
        return;
    for (value rest = m.text; rest.length;) {
        value line = pg_trim(pg_next_field(&rest, '\n'));
        uint32_t sign =
            smaller(pg_search(line, LITERAL(": "), 0), pg_search(line, LITERAL(" = "), 0));
        if (STARTS(line, "#"))
            mark_keys(m, line);
        else if (sign != NOT_FOUND && !has_byte(line, '{'))
            mark(m, secret_part(as_text(unquoted(slice(line, 0, sign))),
                                as_text(unquoted(after(line, sign + 2)))));
        else if (line.length > 2 && !STARTS(line, "-----") && !strchr("[{:", last_byte(line)) &&
                 !(line.text[0] == '[' && last_byte(line) == ']' && !has_byte(line, '"')))
            mark(m, as_text(line));
    }
}

/* What a project commits for its tests is made up. */
static bool is_for_tests(judge *j, value path) {
    value name = pg_lower(j, pg_basename(path));
    bool is_named_so = false;
    for (value word; name.length;) {
        word = slice(name, 0, (uint32_t)text_find_any(as_text(name), ".-_"));
        is_named_so |= IS_AMONG(word, "test tests testing ci e2e ");
        name = after(name, smaller(word.length + 1, name.length));
    }
    return is_named_so && pg_is_committed(j, path) == FACT_YES;
}

static secret_text *find_secrets(judge *j, value text, uint32_t rule) {
    if (!text.length)
        return NULL;
    spend(j, text.length / BYTES_PER_STEP);
    marker m = {text, memset(take(j, text.length), 0, text.length)};
    (pg_holds_variables(j, rule) ? mark_variables : mark_credentials)(m);
    secret_text *read = pg_new_secret_text(j, NULL);
    read->rule = rule;
    pg_add_masked(j, read, (masked){text, {m.mask, text.length, 0}});
    return read;
}

secret_text *pg_read_secret_file(judge *j, value absolute, uint32_t rule) {
    value text = pg_can_look(j) ? pg_read_disk(j, absolute, MAX_SECRET_FILE) : NO_ANSWER;
    secret_text *read = find_secrets(j, text, rule);
    if (read && pg_holds_variables(j, rule) && pg_secret_bytes(read) && is_for_tests(j, absolute))
        memset((char *)read->masks.items[0].text, 0, text.length);
    return read;
}

static bool is_new(judge *j, value path) {
    const made_file *folder = find_made(j, pg_dirname(path));
    return is_vague_path(path) ? folder && folder->is_folder && !is_vague_path(pg_basename(path))
                               : pg_inspect(j, path).kind == PG_FILE_MISSING;
}

static bool may_be_moved_onto(judge *j, value path) {
    for (const change *one = j->disk.changes; one; one = one->next)
        if (pg_may_overlap(one->path, path) && one->moved_from.length)
            return true;
    return false;
}

/* False if the file is there and cannot be read. */
static bool add_from_disk(judge *j, builder *all, value path) {
    if (is_new(j, path))
        return true;
    value text = is_vague_path(path) ? NO_ANSWER : pg_read_disk(j, path, MAX_SECRET_FILE);
    if (text.length) {
        pg_append(j, all, text);
        pg_append(j, all, LITERAL("\n"));
    }
    return text.text != NULL;
}

secret_text *pg_read_changed_file(judge *j, value absolute, uint32_t rule) {
    const made_file *made = find_made(j, absolute);
    if (!made || made->has_several_sources || made->link.length || !pg_holds_variables(j, rule) ||
        (made->text.value.flags & (VALUE_UNKNOWN | TAINTS)) || !pg_can_look(j) ||
        may_be_moved_onto(j, absolute))
        return NULL;
    builder all = {.value = EMPTY_VALUE};
    if (!add_from_disk(j, &all, absolute) ||
        (made->source.length && (pg_may_have_changed(j, made->source) || is_new(j, made->source) ||
                                 !add_from_disk(j, &all, made->source))))
        return NULL;
    pg_append(j, &all, made->text.value);
    secret_text *text = find_secrets(j, all.value, rule);
    if (text)
        text->fidelity = REORDERED;
    return text;
}

static bool is_harmless(judge *j, value path, uint32_t rule) {
    const secret_text *changed = pg_read_changed_file(j, path, rule);
    if (changed)
        return !pg_secret_bytes(changed);
    if (!pg_holds_variables(j, rule) || is_vague_path(path) || pg_may_have_changed(j, path))
        return false;
    const secret_text *text = pg_read_secret_file(j, path, rule);
    return text && !pg_secret_bytes(text);
}

/* Scripts name env files that only some set-ups have, and their tests name ones that none has. */
static bool is_absent_guess(judge *j, const effect *e) {
    const made_file *made = find_made(j, e->path);
    return j->around.origin && (e->how & PATH_GUESSED) && pg_can_look(j) && !made &&
           is_new(j, e->path);
}

void pg_settle_secret_read(judge *j, const effect *e, uint32_t rule) {
    if (e->how & PATH_WITHHELD)
        j->ruling.last_withheld = rule;
    else if (!is_absent_guess(j, e) && !is_harmless(j, e->path, rule))
        pg_hit_path_rule(j, rule, e->word.text);
}

value pg_read_withheld(judge *j, value word, unsigned how, uint32_t *rule) {
    j->ruling.last_withheld = 0;
    value text = pg_read_file(j, word, PG_EFFECT_READ, how | PATH_WITHHELD);
    *rule = j->ruling.last_withheld;
    return text;
}

/* A key is often the only one there is, and the saved copy expires. */
void pg_judge_secret_loss(judge *j, const effect *e) {
    if (is_vague_path(e->path) || (e->actions & PG_EFFECT_READ) || j->around.unreachable ||
        (e->how & (PATH_BY_NAME | PATH_WITHHELD)) || !pg_root_of(j, e->path).length)
        return;
    uint32_t rule = pg_secret_rule_of(j, e->path);
    /* [ -f .env ] || cp .env.example .env */
    bool may_create = e->loss == PG_LOSS_CONTENTS && j->around.branches && j->disk.has_tested;
    if (!rule || may_create || pg_may_be_gone(j, e->path))
        return;
    const secret_text *text = pg_read_secret_file(j, e->path, rule);
    if (text && pg_secret_bytes(text) && pg_is_committed(j, e->path) != FACT_YES)
        pg_hit_path_rule(j, rule, e->word.text);
}

bool pg_stays_secret(judge *j, value word) {
    if (word.length == 0 || word.length > PG_MAX_PATH || !runs_here(j))
        return false;
    value path = pg_resolve(j, word, true).path;
    bool is_ours =
        path.flags & VALUE_UNKNOWN ? j->around.origin != NULL : pg_root_of(j, path).length > 0;
    return is_ours && pg_holds_variables(j, pg_secret_rule_of(j, path));
}

bool pg_edit_keeps_secrets(judge *j, const invocation *run, value word) {
    if (run->command->language != LANGUAGE_SED || has_role(run, ROLE_CODE_FILE) ||
        is_vague_path(word) || !pg_stays_secret(j, word))
        return false;
    value path = pg_resolve(j, word, true).path;
    uint32_t rule = pg_secret_rule_of(j, path);
    const secret_text *before =
        (find_made(j, path) ? pg_read_changed_file : pg_read_secret_file)(j, path, rule);
    const secret_text *after = before ? pg_through_sed(j, run, before) : NULL;
    return after && pg_secret_bytes(after) == pg_secret_bytes(before);
}
