/* NAME=value in all its forms: appending, elements and whole arrays. */
#include "judge/expand/expand.h"

enum { MAX_GROWN_ARRAY = 1024 }; /* each addition copies the array */

typedef struct {
    value name, subscript, text;
    bool has_subscript, appends;
} assignment;

static void expand_elements(judge *j, const sh_word *word, word_list *elements) {
    bool keyed = false;
    for (; word; word = word->next) {
        if (!(word->flags & WORD_ASSIGNMENT)) {
            pg_expand_element(j, word, elements);
            continue;
        }
        value pair = pg_expand_scalar(j, word, EXPAND_ASSIGNMENT);
        uint32_t equals = find_byte(pair, find_byte(pair, 0, ']'), '=');
        pg_judge_arithmetic(j, slice(pair, 0, equals));
        pg_push(j, elements, after(pair, equals + (equals < pair.length)));
        keyed = true;
    }
    for (uint32_t i = 0; keyed && i < elements->count; i++)
        elements->items[i].flags |= VALUE_SPREAD;
}

value pg_expand_assignment(judge *j, const sh_word *word) {
    value text = pg_expand_scalar(j, word, EXPAND_ASSIGNMENT);
    for (const sh_part *part = word->parts; part; part = part->next) {
        if (part->kind != PART_ARRAY)
            continue;
        array_literal *array = take(j, sizeof *array);
        *array = (array_literal){.text = text.text};
        expand_elements(j, part->operand, &array->elements);
        array->next = j->walk.arrays;
        j->walk.arrays = array;
    }
    return text;
}

static const word_list *array_for(const judge *j, value text) {
    for (const array_literal *array = j->walk.arrays; array; array = array->next)
        if (array->text == text.text)
            return &array->elements;
    return NULL;
}

static bool parse_assignment(value text, assignment *a) {
    uint32_t at = pg_name_length(text);
    *a = (assignment){.name = {text.text, at, 0}};
    if (byte_at(text, at) == '[') {
        uint32_t open = at;
        do
            at = find_byte(text, at + 1, ']');
        while (at < text.length && byte_at(text, at + 1) != '=' && byte_at(text, at + 1) != '+');
        a->has_subscript = true;
        a->subscript = slice(text, open + 1, at++);
    }
    a->appends = byte_at(text, at) == '+';
    at += a->appends;
    if (a->name.length == 0 || byte_at(text, at) != '=')
        return false;
    a->text = after(text, at + 1);
    return true;
}

static word_list copy_of(judge *j, variable old) {
    word_list list = {0};
    if (old.inherited || old.count > MAX_GROWN_ARRAY)
        pg_push(j, &list, with_flags(UNKNOWN_VALUE, VALUE_SPREAD));
    else
        for (uint32_t i = 0; i < old.count; i++)
            pg_push(j, &list, old.items[i]);
    return list;
}

static word_list with_element(judge *j, const assignment *a) {
    word_list list = copy_of(j, pg_read_variable(j, a->name));
    uint32_t index = a->has_subscript ? pg_number(a->subscript) : 0;
    bool placed = index <= list.count;
    for (uint32_t i = 0; i < list.count; i++)
        placed &= !(list.items[i].flags & (VALUE_SPREAD | VALUE_PATTERN));
    if (placed && index < list.count)
        list.items[index] = a->appends ? pg_concat(j, list.items[index], a->text) : a->text;
    else
        pg_push(j, &list, a->appends && !placed ? pg_concat(j, UNKNOWN_VALUE, a->text) : a->text);
    for (uint32_t i = 0; !placed && i < list.count; i++)
        list.items[i].flags |= VALUE_SPREAD;
    return list;
}

static bool is_array(const binding *entry) {
    for (uint32_t i = 0; entry && i < entry->count; i++)
        if (entry->each[i].count > 1)
            return true;
    return false;
}

/* GIT_SSH_COMMAND and its kin name something that a later program will run or open. */
static void judge_by_name(judge *j, value name, value text) {
    if (text.length == 0 || is_unknown_byte(text.text[0]))
        return;
    /* `set -x` expands it before each command. */
    if (IS(name, "PS4") && pg_may_substitute(text))
        pg_hit_opaque(j, text);
    pg_role role = pg_variable_role(j->policy, name);
    if (role != ROLE_TEXT && role != ROLE_SECRET)
        pg_judge_argument(j, role, text);
}

void pg_assign(judge *j, value text, unsigned attributes) {
    assignment a;
    if (!parse_assignment(text, &a))
        return;
    report_value(j, PG_USE_ASSIGNMENT, text);
    const binding *old = pg_trie_find(j->walk.state->variables, a.name);
    const word_list *array = array_for(j, text);
    if (a.has_subscript)
        pg_judge_arithmetic(j, a.subscript);
    if ((attributes | (old ? old->attributes : 0)) & NAME_INTEGER) {
        pg_judge_arithmetic(j, a.text);
        a.text = UNKNOWN_NAME;
    }
    word_list list = {0};
    if (array && a.appends) {
        list = copy_of(j, pg_read_variable(j, a.name));
        for (uint32_t i = 0; i < array->count; i++)
            pg_push(j, &list, array->items[i]);
    } else if (array) {
        list = *array;
    } else if (a.has_subscript || is_array(old)) {
        list = with_element(j, &a);
    } else {
        if (a.appends)
            a.text = pg_concat(j, pg_variable(j, a.name), a.text);
        judge_by_name(j, a.name, a.text);
        pg_store(j, pg_bind_scalar(j, a.name, a.text), attributes);
        return;
    }
    pg_store(j, pg_bind_values(j, a.name, list.items, list.count), attributes | NAME_MAY_STAY);
}
