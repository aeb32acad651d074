/* Commands that are run for each item of a list, as xargs, find -exec and parallel run them. */
#include "judge/programs/program.h"
#include "judge/shell/walk.h"

static bool mentions(const value *words, uint32_t count, value placeholder) {
    for (uint32_t i = 0; i < count; i++)
        if (pg_search(words[i], placeholder, 0) != NOT_FOUND)
            return true;
    return false;
}

/* The command does not get the input that its items came from. */
static void run_without_input(judge *j, const word_list *words) {
    value input = j->around.io.input;
    j->around.io.input = EMPTY_VALUE;
    pg_judge_words(j, words->items, words->count);
    j->around.io.input = input;
}

void pg_run_with_item(judge *j, const value *words, uint32_t count, value placeholder, value item) {
    arena_position taken = taken_so_far(j);
    word_list filled = {0};
    for (uint32_t i = 0; i < count; i++)
        pg_push(j, &filled, pg_replace(j, words[i], placeholder, item));
    run_without_input(j, &filled);
    release(j, taken);
}

static word_list items_of(judge *j, value input, bool by_lines) {
    word_list items = {0};
    input.flags &= ~(VALUE_FILE | VALUE_TERMINAL | VALUE_UNCERTAIN | VALUE_SETUP);
    /* xargs takes quotes away. */
    input =
        pg_replace(j, pg_replace(j, input, LITERAL("'"), EMPTY_VALUE), LITERAL("\""), EMPTY_VALUE);
    pg_split(j, input, by_lines || (input.flags & VALUE_SPREAD) ? LITERAL("\n") : LITERAL(" \t\n"),
             &items);
    return items;
}

void pg_run_per_input(judge *j, const value *words, uint32_t count, value placeholder,
                      value input) {
    if (placeholder.length == 0 && mentions(words, count, LITERAL("{}")))
        placeholder = LITERAL("{}");
    word_list items = items_of(j, input, placeholder.length != 0);
    j->around.branches++;
    if (placeholder.length && items.count) {
        for (uint32_t i = 0; i < items.count; i++)
            pg_run_with_item(j, words, count, placeholder, pg_trim(items.items[i]));
    } else {
        word_list all = {0};
        for (uint32_t i = 0; i < count + items.count; i++)
            pg_push(j, &all, i < count ? words[i] : items.items[i - count]);
        run_without_input(j, &all);
    }
    j->around.branches--;
}

/* {}, {.}, {/}, {1} and the like all become "$1": each is the item or a part of it. */
static value with_parameter(judge *j, value template) {
    builder code = {.value = EMPTY_VALUE};
    uint32_t done = 0;
    for (uint32_t at = 0; (at = find_byte(template, at, '{')) < template.length; at++) {
        uint32_t end = at + 1;
        while (end < template.length && strchr("./#%0123456789", template.text[end]))
            end++;
        if (byte_at(template, end) != '}' || byte_at(template, at - 1) == '$')
            continue;
        pg_append(j, &code, slice(template, done, at));
        pg_append(j, &code, LITERAL("\"$1\""));
        done = end + 1;
    }
    pg_append(j, &code, after(template, done));
    return done ? code.value : pg_concat(j, template, LITERAL(" \"$1\""));
}

void pg_run_jobs(judge *j, const value *words, uint32_t count) {
    uint32_t length = 0;
    while (length < count && !STARTS(words[length], ":::"))
        length++;
    word_list items = length == count ? items_of(j, j->around.io.input, true) : (word_list){0};
    bool from_files = false;
    for (uint32_t i = length; i < count; i++) {
        if (STARTS(words[i], ":::")) {
            from_files = STARTS(words[i], "::::");
            continue;
        }
        if (from_files)
            pg_judge_argument(j, ROLE_READ, words[i]);
        pg_push(j, &items, from_files ? UNKNOWN_VALUE : words[i]);
    }
    value code = with_parameter(j, pg_join(j, words, length, LITERAL(" ")));
    j->around.branches++;
    for (uint32_t i = 0; i < items.count; i++) {
        value arguments[] = {LITERAL("sh"), items.items[i]};
        pg_run_child_shell(j, length ? code : items.items[i], arguments, 2);
    }
    j->around.branches--;
}
