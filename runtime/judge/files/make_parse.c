/* Reads a makefile's lines into variables and rules. Under a condition that is not known, the rules
 * of both sides are taken, and the variables of one. */
#include "core/hash.h"
#include "judge/disk/git_state.h"
#include "judge/files/make.h"

enum { MAX_CONDITIONS = 32, MAX_INCLUDES = 256 };

typedef struct {
    bool skips;    /* its present side is surely not taken */
    bool mutes;    /* that side sets no variables in this reading */
    bool settled;  /* an earlier side surely was taken */
    bool assigned; /* one has set the variables */
    bool is_unknown;
} condition;

typedef struct {
    makefile *m;
    value rest;
    make_rule *rule; /* to which a line with a tab belongs */
    uint32_t depth;
    condition open[MAX_CONDITIONS]; /* the first stands for the file */
} make_parser;

void pg_make_set(makefile *m, value name, value text, unsigned attributes) {
    binding *entry = pg_bind_scalar(m->j, name, text);
    entry->attributes = (uint8_t)attributes;
    spend(m->j, 2);
    m->variables = pg_trie_put(m->j, m->variables, entry);
}

make_target *pg_make_target(makefile *m, value name, bool adds) {
    name = STARTS(name, "./") ? after(name, 2) : name;
    make_target **list = has_byte(name, '%')
                             ? &m->patterns
                             : &m->targets[pg_hash_text(as_text(name), 0) % TARGET_BUCKETS];
    for (make_target *target = *list; target; target = target->next, spend(m->j, 1))
        if (same_text(target->name, name))
            return target;
    if (!adds)
        return NULL;
    make_target *added = take(m->j, sizeof *added);
    *added = (make_target){.next = *list, .name = name};
    return *list = added;
}

static bool skip_word(value *line, value wanted) {
    value rest = *line;
    if (!same_text(pg_make_word(&rest), wanted) || strchr("=:+?", byte_at(pg_trim(rest), 0)))
        return false;
    *line = pg_trim(rest);
    return true;
}

/* Where the = of an assignment stands; NOT_FOUND if the line is none. */
static uint32_t find_equals(value line) {
    uint32_t at = pg_make_find(line, ":=");
    while (byte_at(line, at) == ':')
        at++;
    return byte_at(line, at) == '=' ? at : NOT_FOUND;
}

static void assign(makefile *m, value name, char kind, value text, unsigned attributes) {
    const binding *old = pg_trie_find(m->variables, name);
    if (old && (old->attributes & MAKE_FIXED) && !(attributes & MAKE_FIXED))
        return;
    if (kind == '?' && (old || (pg_name_length(name) && !pg_read_variable(m->j, name).inherited)))
        return;
    if (kind == ':' || kind == '!' || (kind == '+' && old && (old->attributes & MAKE_EXPANDED))) {
        text = pg_make_expand(m, text);
        attributes |= MAKE_EXPANDED;
    }
    if (kind == '!')
        text = pg_make_shell(m, text);
    if (kind == '+' && old && old->each[0].items[0].length) {
        text = pg_concat(m->j, pg_concat(m->j, old->each[0].items[0], LITERAL(" ")), text);
        spend(m->j, text.length / BYTES_PER_STEP);
    }
    pg_make_set(m, name, text, attributes);
}

/* `head` is all before the =. */
static void assign_after(makefile *m, value head, value text, unsigned attributes) {
    char kind = last_byte(head);
    while (head.length && strchr(":+?!", last_byte(head)))
        head.length--;
    head = pg_trim(head);
    attributes |= skip_word(&head, LITERAL("override")) ? MAKE_FIXED : 0;
    bool exports = skip_word(&head, LITERAL("export"));
    value name = pg_make_expand(m, head);
    if (exports)
        pg_push(m->j, &m->exported, name);
    assign(m, name, kind, text, attributes);
}

bool pg_make_assign(makefile *m, value line, unsigned attributes) {
    uint32_t equals = find_equals(line);
    if (equals == NOT_FOUND)
        return false;
    value text = after(line, equals + 1);
    /* Blanks at the end stay, as they do to make: `DIR = out ` and `rm -rf $(DIR)/` delete /. */
    while (text.length && is_blank(text.text[0]))
        text = after(text, 1);
    assign_after(m, slice(line, 0, equals), text, attributes);
    return true;
}

/* With the lines that a backslash joins to it. */
static value next_line(make_parser *p) {
    uint32_t end = find_byte(p->rest, 0, '\n');
    while (end && end < p->rest.length && p->rest.text[end - 1] == '\\')
        end = find_byte(p->rest, end + 1, '\n');
    value line = slice(p->rest, 0, end);
    p->m->offset = (uint32_t)(line.text - p->m->file->text.text);
    p->rest.text += end + (end < p->rest.length);
    p->rest.length -= end + (end < p->rest.length);
    spend(p->m->j, 1);
    return line;
}

static value without_comment(judge *j, value line) {
    uint32_t at = pg_make_find(line, "#");
    while (at && at < line.length && line.text[at - 1] == '\\')
        at += 1 + pg_make_find(after(line, at + 1), "#");
    line = slice(line, 0, at);
    if (!has_byte(line, '\\'))
        return line;
    builder joined = {.value = EMPTY_VALUE};
    for (uint32_t end; (end = find_byte(line, 0, '\n')) < line.length;) {
        pg_append(j, &joined, pg_trim(slice(line, 0, end - 1)));
        pg_append(j, &joined, LITERAL(" "));
        for (line = after(line, end + 1); line.length && is_blank(line.text[0]);)
            line = after(line, 1);
    }
    pg_append(j, &joined, line);
    return pg_replace(j, joined.value, LITERAL("\\#"), LITERAL("#"));
}

static fact are_equal(makefile *m, value test) {
    value a, b;
    if (byte_at(test, 0) == '(' && last_byte(test) == ')') {
        test = slice(test, 1, test.length - 1);
        uint32_t comma = pg_make_find(test, ",");
        a = slice(test, 0, comma);
        b = after(test, comma + (comma < test.length));
    } else {
        char quote = byte_at(test, 0);
        pg_next_field(&test, quote);
        a = pg_next_field(&test, quote);
        test = pg_trim(test);
        b = test.length < 2 ? EMPTY_VALUE : slice(test, 1, test.length - 1);
    }
    a = pg_trim(pg_make_expand(m, a));
    b = pg_trim(pg_make_expand(m, b));
    if (((a.flags | b.flags) & VALUE_UNKNOWN) || pg_has_wildcard(a) || pg_has_wildcard(b))
        return FACT_UNKNOWN;
    return same_text(a, b) ? FACT_YES : FACT_NO;
}

static fact is_defined(makefile *m, value name) {
    const binding *entry = pg_trie_find(m->variables, name);
    value text = entry ? entry->each[0].items[0] : pg_make_variable(m, name);
    return is_plain_unknown(text) ? FACT_UNKNOWN : text.length ? FACT_YES : FACT_NO;
}

/* An empty keyword is a plain `else`. */
static fact holds(makefile *m, value keyword, value test) {
    if (keyword.length == 0)
        return FACT_YES;
    fact found = last_byte(keyword) == 'q' ? are_equal(m, pg_trim(test))
                                           : is_defined(m, pg_trim(pg_make_expand(m, test)));
    if (found == FACT_UNKNOWN || !STARTS(keyword, "ifn"))
        return found;
    return found == FACT_YES ? FACT_NO : FACT_YES;
}

static void enter_side(make_parser *p, value keyword, value test) {
    condition *self = &p->open[p->depth], *outer = self - 1;
    fact taken = outer->skips || self->settled ? FACT_NO : holds(p->m, keyword, test);
    bool assigns =
        !self->assigned && (taken == FACT_YES || (taken == FACT_UNKNOWN && !p->m->takes_else));
    p->m->met_unknown |= taken == FACT_UNKNOWN;
    self->skips = taken == FACT_NO;
    self->mutes = outer->mutes || !assigns;
    self->settled |= taken == FACT_YES;
    self->assigned |= assigns;
    self->is_unknown |= outer->is_unknown || taken == FACT_UNKNOWN;
}

static bool read_condition(make_parser *p, value line) {
    value keyword = pg_make_word(&line);
    if (IS_AMONG(keyword, "ifeq ifneq ifdef ifndef ")) {
        if (++p->depth == MAX_CONDITIONS)
            pg_stop_at_limit(p->m->j, "A makefile's conditions are nested too deep.");
        p->open[p->depth] = (condition){0};
        enter_side(p, keyword, line);
    } else if (IS(keyword, "else") && p->depth) {
        keyword = pg_make_word(&line);
        enter_side(p, keyword, line);
    } else if (IS(keyword, "endif") && p->depth) {
        p->depth--;
    } else {
        return false;
    }
    return true;
}

static void read_definition(make_parser *p, value head) {
    const char *start = p->rest.text, *end = start;
    for (unsigned depth = 1; depth && p->rest.length;) {
        value line = next_line(p);
        end = line.text;
        value keyword = pg_make_word(&line);
        depth += IS(keyword, "define");
        depth -= IS(keyword, "endef");
    }
    if (!p->open[p->depth].mutes)
        assign_after(p->m, pg_next_field(&head, '='),
                     pg_value(start, (size_t)(end - start) - (end > start)), 0);
}

static void include_file(judge *j, value path, void *context) {
    makefile *m = context;
    code_file *file = m->includes++ < MAX_INCLUDES ? pg_load_tasks(j, path) : NULL;
    if (file)
        pg_make_parse(m, file);
    m->is_partial |= !file;
}

static void include_files(makefile *m, value names, bool is_optional) {
    judge *j = m->j;
    for (value name; (name = pg_make_word(&names)).length;) {
        if (name.length > PG_MAX_PATH)
            continue;
        resolution found = pg_resolve(j, name, true);
        if (pg_has_wildcard(name))
            pg_each_match(j, with_flags(found.path, VALUE_PATTERN), include_file, m);
        else if (!is_optional || !found.missing || is_vague_path(found.path))
            include_file(j, found.path, m);
    }
}

static void add_recipe_line(make_parser *p, value text) {
    make_line *line = take(p->m->j, sizeof *line);
    *line = (make_line){NULL, text, p->m->file, p->m->offset, p->open[p->depth].is_unknown};
    *(p->rule->last ? &p->rule->last->next : &p->rule->recipe) = line;
    p->rule->last = line;
}

static void add_rule(makefile *m, value name, make_rule *rule) {
    make_target *target = pg_make_target(m, name, true);
    rule_link *link = take(m->j, sizeof *link);
    *link = (rule_link){NULL, rule};
    *(target->last ? &target->last->next : &target->rules) = link;
    target->last = link;
    if (!m->first_target.length && !rule->assignment.length && !has_byte(name, '%') &&
        (name.text[0] != '.' || has_byte(name, '/')))
        m->first_target = name;
}

static void read_rule(make_parser *p, value line) {
    makefile *m = p->m;
    uint32_t colon = pg_make_find(line, ":");
    value names = pg_make_expand(m, slice(line, 0, colon));
    if (colon == line.length)
        return;
    line = after(line, colon + 1 + (byte_at(line, colon + 1) == ':'));
    uint32_t end = pg_make_find(line, ";");
    make_rule *rule = take(m->j, sizeof *rule);
    *rule = (make_rule){.prerequisites = EMPTY_VALUE, .is_aside = p->open[p->depth].is_unknown};
    if (find_equals(slice(line, 0, end)) != NOT_FOUND) {
        rule->assignment = line;
    } else {
        rule->prerequisites = pg_make_expand(m, slice(line, 0, end));
        p->rule = rule;
        if (end < line.length)
            add_recipe_line(p, after(line, end + 1));
    }
    for (value name; (name = pg_make_word(&names)).length;) {
        add_rule(m, name, rule);
        value phony = IS(name, ".PHONY") ? rule->prerequisites : EMPTY_VALUE;
        while ((name = pg_make_word(&phony)).length)
            pg_make_target(m, name, true)->is_phony = true;
    }
}

static void read_line(make_parser *p, value line) {
    makefile *m = p->m;
    const condition *here = &p->open[p->depth];
    value rest = line;
    if (skip_word(&rest, LITERAL("define")) ||
        ((skip_word(&rest, LITERAL("override")) || skip_word(&rest, LITERAL("export"))) &&
         skip_word(&rest, LITERAL("define")))) {
        read_definition(p, rest);
        return;
    }
    if (read_condition(p, line) || here->skips)
        return;
    p->rule = NULL;
    value keyword = pg_make_word(&(value){line.text, line.length, line.flags});
    if (find_equals(line) != NOT_FOUND) {
        if (!here->mutes)
            pg_make_assign(m, line, 0);
    } else if (IS(keyword, "export")) {
        for (value name, names = pg_make_expand(m, rest); (name = pg_make_word(&names)).length;)
            pg_push(m->j, &m->exported, name);
    } else if (IS_AMONG(keyword, "include -include sinclude ")) {
        pg_make_word(&line);
        if (!here->mutes)
            include_files(m, pg_make_expand(m, line), !IS(keyword, "include"));
    } else {
        read_rule(p, line);
    }
}

void pg_make_parse(makefile *m, code_file *file) {
    judge *j = m->j;
    code_file *outer = m->file;
    make_parser p = {.m = m, .rest = file->text};
    uint32_t aside = j->around.aside;
    m->file = file;
    descend(j);
    assign(m, LITERAL("MAKEFILE_LIST"), '+', file->path, MAKE_EXPANDED);
    while (p.rest.length) {
        value line = next_line(&p);
        j->around.aside = aside + p.open[p.depth].is_unknown;
        if (p.rule && byte_at(line, 0) == '\t') {
            if (!p.open[p.depth].skips)
                add_recipe_line(&p, after(line, 1));
        } else if (pg_trim(line = without_comment(j, line)).length) {
            read_line(&p, line);
        }
    }
    ascend(j);
    j->around.aside = aside;
    m->file = outer;
}
