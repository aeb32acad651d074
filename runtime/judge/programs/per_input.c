/* Commands that are run for each item of a list, as xargs, find -exec and parallel run them. */
#include "judge/disk/disk.h"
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

/* No text if the option is not given. */
static value option_in(judge *j, const invocation *run, pg_role role) {
    word_list given = pg_arguments_in(j, run, role);
    return given.count ? given.items[given.count - 1] : (value){NULL, 0, 0};
}

static value listed_input(judge *j, const invocation *run) {
    value input = run->has_files ? run->contents.value : j->around.io.input;
    input.flags &= ~(VALUE_FILE | VALUE_TERMINAL | VALUE_UNCERTAIN | VALUE_SETUP);
    spend(j, input.length / BYTES_PER_STEP);
    value separator = option_in(j, run, ROLE_SEPARATOR);
    if (IS(separator, "\\t"))
        separator = LITERAL("\t");
    return separator.length == 1 ? pg_replace(j, input, separator, LITERAL("\n")) : input;
}

static word_list lines_of(judge *j, value input) {
    word_list lines = {0};
    pg_split(j, input, LITERAL("\n"), &lines);
    return lines;
}

/* As xargs reads a line: quotes and backslashes keep an item whole, and are taken away. */
static void add_items(judge *j, value line, bool at_blanks, word_list *items) {
    char *bytes = take(j, line.length + 1), quote = 0;
    uint32_t start = 0, end = 0;
    for (uint32_t i = 0; i <= line.length; i++) {
        char c = byte_at(line, i);
        if (i == line.length || (at_blanks && !quote && (c == ' ' || c == '\t'))) {
            if (end > start)
                pg_push(j, items, slice((value){bytes, end, line.flags}, start, end));
            start = end;
        } else if (quote ? c == quote : c == '"' || c == '\'') {
            quote = quote ? 0 : c;
        } else {
            i += !quote && c == '\\' && i + 1 < line.length;
            bytes[end++] = line.text[i];
        }
    }
}

static void run_with_items(judge *j, const invocation *run, const value *items, uint32_t count) {
    arena_position taken = taken_so_far(j);
    word_list all = {0};
    for (uint32_t i = 0; i < run->rest_count + count; i++)
        pg_push(j, &all, i < run->rest_count ? run->rest[i] : items[i - run->rest_count]);
    run_without_input(j, &all);
    release(j, taken);
}

/* Which item comes first matters to `sh -c` and to cp, so each run is judged by itself. */
static void run_in_batches(judge *j, const invocation *run, const word_list *lines, bool literal) {
    uint32_t per_item = pg_number(option_in(j, run, ROLE_ITEM_COUNT));
    uint32_t per_line = pg_number(option_in(j, run, ROLE_LINE_COUNT));
    word_list items = {0};
    uint32_t done = 0;
    for (uint32_t i = 0; i < lines->count; i++) {
        if (literal)
            pg_push(j, &items, lines->items[i]);
        else
            add_items(j, lines->items[i], true, &items);
        if (per_line && (i + 1) % per_line == 0 && i + 1 < lines->count) {
            run_with_items(j, run, items.items + done, items.count - done);
            done = items.count;
        }
    }
    for (; per_item && items.count - done > per_item; done += per_item)
        run_with_items(j, run, items.items + done, per_item);
    run_with_items(j, run, items.count ? items.items + done : NULL, items.count - done);
}

void pg_run_per_input(judge *j, invocation *run) {
    value placeholder = option_in(j, run, ROLE_PLACEHOLDER);
    if (placeholder.length == 0 &&
        (placeholder.text || mentions(run->rest, run->rest_count, LITERAL("{}"))))
        placeholder = LITERAL("{}");
    bool lists_files =
        run->form->output == OUTPUT_ALL_FILES || run->form->output == OUTPUT_SOME_FILES;
    value input = lists_files ? pg_output_of(j, run) : listed_input(j, run);
    j->walk.inputs_read++;
    bool literal = run->form->input == ROLE_TEXT;
    word_list lines = lines_of(j, input), items = {0};
    j->around.branches++;
    /* A NUL is kept as a line end, so under -0 the lines may also be one item. */
    if (literal && lines.count > 1 && !(input.flags & (VALUE_UNKNOWN | VALUE_PATTERN))) {
        if (placeholder.length)
            pg_push(j, &items, input);
        else
            run_with_items(j, run, &input, 1);
    }
    for (uint32_t i = 0; placeholder.length && i < lines.count; i++) {
        if (literal)
            pg_push(j, &items, lines.items[i]);
        else
            add_items(j, pg_trim(lines.items[i]), false, &items);
    }
    for (uint32_t i = 0; i < items.count; i++)
        pg_run_with_item(j, run->rest, run->rest_count, placeholder, items.items[i]);
    if (items.count == 0)
        run_in_batches(j, run, &lines, literal);
    j->around.branches--;
}

/* GNU parallel runs a shell command for each way to take one item from each source. */
enum { MAX_SOURCES = 8 };

typedef struct {
    value template;
    word_list sources[MAX_SOURCES];
    value chosen[MAX_SOURCES];
    uint32_t count;
} jobs;

/* An exported variable keeps all that is known of the item, and reaches a nested `sh -c` too. In
 * the program's place, parallel does not quote an item, and so it is code. */
static void append_item(judge *j, builder *code, value item, uint32_t *serial) {
    if (code->value.length == 0) {
        pg_append(j, code, item);
        return;
    }
    value name = pg_concat(j, LITERAL("PARALLEL_ITEM_"), pg_decimal(j, ++*serial, 0));
    pg_store(j, pg_bind_scalar(j, name, item), NAME_EXPORTED);
    pg_append(j, code, pg_concat(j, pg_concat(j, LITERAL("\"${"), name), LITERAL("}\"")));
}

/* `inside` is what stands between the braces: "", "2", "//", "1/." and so on. */
static void append_replacement(judge *j, const jobs *all, builder *code, value inside,
                               uint32_t *serial) {
    uint32_t position = is_digit(byte_at(inside, 0)) ? (uint32_t)(inside.text[0] - '0') : 0;
    bool is_first = true;
    for (uint32_t i = 0; i < all->count; i++) {
        if (position && position != i + 1)
            continue;
        value item = all->chosen[i];
        if (has_byte(inside, '#') || has_byte(inside, '%'))
            item = UNKNOWN_NAME;
        else if (pg_search(inside, LITERAL("//"), 0) != NOT_FOUND && !is_plain_unknown(item))
            item = pg_dirname(item);
        else if (has_byte(inside, '/') && !(item.flags & (VALUE_UNKNOWN | VALUE_PATTERN)))
            item = pg_basename(item);
        if (!is_first)
            pg_append(j, code, LITERAL(" "));
        is_first = false;
        append_item(j, code, item, serial);
    }
}

static void run_job(judge *j, const jobs *all) {
    const state *before = j->walk.state;
    value template = pg_trim(all->template);
    builder code = {.value = EMPTY_VALUE};
    uint32_t done = 0, serial = 0;
    spend(j, 1 + template.length / BYTES_PER_STEP);
    for (uint32_t at = 0; (at = find_byte(template, at, '{')) < template.length; at++) {
        uint32_t end = at + 1;
        while (end < template.length && strchr("./#%0123456789", template.text[end]))
            end++;
        if (byte_at(template, end) != '}' || byte_at(template, at - 1) == '$')
            continue;
        pg_append(j, &code, slice(template, done, at));
        append_replacement(j, all, &code, slice(template, at + 1, end), &serial);
        done = end + 1;
    }
    pg_append(j, &code, after(template, done));
    if (!done) {
        pg_append(j, &code, template.length ? LITERAL(" ") : EMPTY_VALUE);
        append_replacement(j, all, &code, EMPTY_VALUE, &serial);
    }
    pg_run_child_shell(j, code.value, NULL, 0);
    j->walk.state = before;
}

static void run_jobs_from(judge *j, jobs *all, uint32_t source) {
    if (source == all->count) {
        run_job(j, all);
        return;
    }
    for (uint32_t i = 0; i < all->sources[source].count; i++) {
        all->chosen[source] = all->sources[source].items[i];
        run_jobs_from(j, all, source + 1);
    }
}

static word_list *add_source(judge *j, jobs *all) {
    if (all->count == MAX_SOURCES)
        pg_stop_at_limit(j, "A parallel command has more than 8 sources of input.");
    return &all->sources[all->count++];
}

void pg_run_jobs(judge *j, const invocation *run) {
    const value *words = run->rest, *end = words + run->rest_count, *at = words;
    while (at < end && !STARTS(*at, ":::"))
        at++;
    jobs *all = take(j, sizeof *all);
    *all = (jobs){.template = pg_join(j, words, (uint32_t)(at - words), LITERAL(" "))};
    value placeholder = option_in(j, run, ROLE_PLACEHOLDER);
    if (placeholder.length)
        all->template = pg_replace(j, all->template, placeholder, LITERAL("{}"));
    if (at == end || run->has_files)
        *add_source(j, all) = lines_of(j, listed_input(j, run));
    for (bool from_files = false; at < end; at++) {
        if (STARTS(*at, ":::")) {
            from_files = STARTS(*at, "::::");
            if (!from_files)
                add_source(j, all);
        } else if (from_files) {
            value text =
                IS(*at, "-") ? j->around.io.input : pg_read_file(j, *at, PG_EFFECT_READ, 0);
            text.flags &= ~(VALUE_FILE | VALUE_TERMINAL | VALUE_UNCERTAIN);
            *add_source(j, all) = lines_of(j, text);
        } else {
            pg_push(j, &all->sources[all->count - 1], *at);
        }
    }
    j->around.branches++;
    run_jobs_from(j, all, 0);
    j->around.branches--;
}
