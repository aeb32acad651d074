/* Reads the options of grep and ripgrep for what they select, and runs the search for a listing. */
#include "judge/programs/listing.h"
#include "judge/shell/walk.h"

enum { MAX_SEARCHED_FILE = 8 << 20, MAX_SEARCHED = 128 << 20 };

typedef struct {
    judge *j;
    const invocation *run;
    grep_search *search;
    uint32_t next, unrestricted;
    bool smart_case, lists_all;
} option_reader;

/* The short form of a long option, or the option itself. */
static value short_form(value option, bool is_ripgrep) {
    static const char pairs[] =
        "--regexp -e --file -f --ignore-case -i --word-regexp -w --line-regexp -x "
        "--invert-match -v --only-matching -o --files-with-matches -l --quiet -q --silent -q "
        "--count -c --count-matches -c --fixed-strings -F --extended-regexp -E --perl-regexp -P "
        "--after-context -A --before-context -B --context -C --max-count -m --directories -d "
        "--recursive -r --dereference-recursive -R --glob -g --iglob -g --type -t --type-not -T "
        "--replace -r --max-depth -d --smart-case -S --hidden -. --unrestricted -u --follow -L ";
    for (value rest = as_value(text_of(pairs)); rest.length;) {
        value spelled = pg_next_field(&rest, ' '), brief = pg_next_field(&rest, ' ');
        if (same_text(spelled, option))
            return brief;
    }
    return !is_ripgrep && IS(option, "--files-without-match") ? LITERAL("-L") : option;
}

static bool takes_value(value option, bool is_ripgrep) {
    if (IS_AMONG(option, "-e -f -A -B -C -m -d "))
        return true;
    if (!is_ripgrep)
        return IS_AMONG(option, "-D --include --exclude --exclude-dir --exclude-from --label "
                                "--binary-files --devices --group-separator ");
    return IS_AMONG(option, "-g -t -T -r -M -j -E --type-add --max-columns --threads --encoding "
                            "--color --colors --sort --sortr --ignore-file --pre --pre-glob "
                            "--engine --max-filesize --context-separator --path-separator ");
}

static void apply_to_ripgrep(option_reader *r, value option, value text) {
    grep_search *s = r->search;
    r->unrestricted += IS(option, "-u");
    r->smart_case |= IS(option, "-S");
    r->lists_all |= IS(option, "--files");
    s->skips_hidden &= !IS(option, "-.") && r->unrestricted < 2;
    s->skips_ignored &= !IS_AMONG(option, "-u --no-ignore --no-ignore-vcs ");
    s->skips_binary &= !IS_AMONG(option, "-a --text --binary ") && r->unrestricted < 3;
    s->follows_links |= IS(option, "-L");
    s->lists_others |= IS(option, "--files-without-match");
    s->rewrites |= IS_AMONG(option, "-r -U --multiline --passthru ");
    if (IS(option, "-d"))
        s->most_depth = pg_number(text);
    if (IS(option, "-t"))
        pg_push(r->j, &s->types, text);
    if (IS(option, "-g"))
        pg_add_search_glob(r->j, s, text);
}

static void apply_to_grep(option_reader *r, value option, value text) {
    grep_search *s = r->search;
    s->recurses |=
        IS(option, "-r") || IS(option, "-R") || (IS(option, "-d") && IS(text, "recurse"));
    s->follows_links |= IS(option, "-R");
    s->lists_others |= IS(option, "-L");
    s->skips_binary |=
        IS(option, "-I") || (IS(option, "--binary-files") && STARTS(text, "without"));
    s->rewrites |= IS(option, "-z") || IS(option, "--null-data");
    if (IS(option, "-E") || IS(option, "-P"))
        s->syntax.syntax = IS(option, "-E") ? REGEX_EXTENDED : REGEX_PERL;
    if (IS(option, "--include"))
        pg_push(r->j, &s->included, text);
    if (IS(option, "--exclude") || IS(option, "--exclude-dir"))
        pg_push(r->j, IS(option, "--exclude") ? &s->excluded : &s->excluded_folders, text);
}

/* Returns whether the option took a value: `attached`, or else the next word. */
static bool apply_option(option_reader *r, value option, value attached) {
    grep_search *s = r->search;
    bool has_value = takes_value(option, s->is_ripgrep);
    value text = attached;
    if (has_value && !attached.length && r->next < r->run->word_count)
        text = r->run->words[r->next++];
    if (IS(option, "-e"))
        pg_push(r->j, &s->patterns, text);
    if (IS(option, "-F"))
        s->syntax.syntax = REGEX_FIXED;
    if (IS(option, "-A") || IS(option, "-C"))
        s->after = pg_number(text);
    if (IS(option, "-B") || IS(option, "-C"))
        s->before = pg_number(text);
    s->has_pattern_file |= IS(option, "-f");
    s->syntax.any_case |= IS(option, "-i");
    s->syntax.whole_words |= IS(option, "-w");
    s->syntax.whole_lines |= IS(option, "-x");
    s->numbers |= IS(option, "-n") || IS(option, "--line-number");
    s->shows_names |= IS(option, "-H") || IS(option, "--with-filename");
    s->hides_names |=
        IS(option, "--no-filename") || (s->is_ripgrep ? IS(option, "-I") : IS(option, "-h"));
    s->inverts |= IS(option, "-v");
    s->only_matching |= IS(option, "-o");
    s->lists_files |= IS(option, "-l");
    s->is_silent |= IS(option, "-q") || IS(option, "-c");
    (s->is_ripgrep ? apply_to_ripgrep : apply_to_grep)(r, option, text);
    return has_value;
}

static void read_option(option_reader *r, value word) {
    if (STARTS(word, "--")) {
        value name = pg_next_field(&word, '=');
        apply_option(r, short_form(name, r->search->is_ripgrep), word);
    } else if (pg_number(after(word, 1)) != NOT_FOUND) {
        apply_option(r, LITERAL("-C"), after(word, 1));
    } else {
        for (uint32_t i = 1; i < word.length; i++)
            if (apply_option(r, (value){(char[]){'-', word.text[i]}, 2, 0}, after(word, i + 1)))
                break;
    }
}

void pg_add_search_glob(judge *j, grep_search *search, value glob) {
    bool excludes = byte_at(glob, 0) == '!';
    pg_expand_braces(j, after(glob, excludes), excludes ? &search->excluded : &search->included);
}

const grep_search *pg_read_grep(judge *j, const invocation *run) {
    bool is_ripgrep = has_style(run, STYLE_RIPGREP);
    if (!is_ripgrep && !has_style(run, STYLE_GREP))
        return NULL;
    grep_search *s = take(j, sizeof *s);
    *s = (grep_search){.most_depth = UINT32_MAX};
    s->is_ripgrep = s->recurses = s->skips_hidden = s->skips_ignored = s->skips_binary = is_ripgrep;
    char variant = byte_at(pg_basename(run->name), 0);
    s->syntax.syntax = is_ripgrep       ? REGEX_PERL
                       : variant == 'e' ? REGEX_EXTENDED
                       : variant == 'f' ? REGEX_FIXED
                                        : REGEX_BASIC;
    option_reader r = {.j = j, .run = run, .search = s};
    spend(j, run->word_count);
    for (bool has_options = true; r.next < run->word_count;) {
        value word = run->words[r.next++];
        if (!has_options || byte_at(word, 0) != '-' || word.length == 1)
            pg_push(j, &s->operands, word);
        else if ((has_options = !IS(word, "--")))
            read_option(&r, word);
    }
    if (r.lists_all)
        pg_push(j, &s->patterns, EMPTY_VALUE);
    s->lists_files |= s->lists_others || r.lists_all;
    s->lists_all = r.lists_all;
    if (!s->patterns.count && !s->has_pattern_file && s->operands.count) {
        pg_push(j, &s->patterns, *s->operands.items);
        s->operands = (word_list){s->operands.items + 1, s->operands.count - 1, 0};
    }
    for (uint32_t i = 0; r.smart_case && i < s->patterns.count; i++)
        s->syntax.any_case |= same_text(pg_lower(j, s->patterns.items[i]), s->patterns.items[i]);
    return s;
}

const regex *pg_grep_regex(judge *j, const grep_search *s) {
    if (s->has_pattern_file || !s->patterns.count)
        return NULL;
    return pg_compile_regex(j, pg_join(j, s->patterns.items, s->patterns.count, LITERAL("\n")),
                            s->syntax);
}

/* A glob with a slash may stand for the path's end. For a folder, all that is in it will do. */
static bool fits(value glob, const tree_file *file) {
    while (STARTS(glob, "**/") || STARTS(glob, "./") || STARTS(glob, "/"))
        glob = after(glob, find_byte(glob, 0, '/') + 1);
    if (file->kind == PG_FILE_FOLDER && has_byte(glob, '/') &&
        (last_byte(glob) == '/' || IS(pg_basename(glob), "*") || IS(pg_basename(glob), "**")))
        glob = last_byte(glob) == '/' ? slice(glob, 0, glob.length - 1) : pg_dirname(glob);
    if (!has_byte(glob, '/'))
        return pg_glob(glob, file->name, false);
    for (value rest = file->spelled; rest.length; pg_next_field(&rest, '/'))
        if (pg_glob(glob, rest, false))
            return true;
    return false;
}

static bool fits_any(const word_list *globs, const tree_file *file) {
    for (uint32_t i = 0; i < globs->count; i++)
        if (fits(globs->items[i], file))
            return true;
    return false;
}

fact pg_grep_takes(judge *j, const grep_search *s, const tree_file *file) {
    bool is_folder = file->kind == PG_FILE_FOLDER;
    if (is_folder ? !s->recurses || file->depth >= s->most_depth : file->kind != PG_FILE_REGULAR)
        return FACT_NO;
    if (file->depth == 0 && (s->is_ripgrep || IS(file->name, ".") || IS(file->name, "..")))
        return FACT_YES;
    if (fits_any(is_folder && !s->is_ripgrep ? &s->excluded_folders : &s->excluded, file))
        return FACT_NO;
    if (fits_any(&s->included, file))
        return FACT_YES;
    if (s->skips_hidden && file->name.text[0] == '.')
        return FACT_NO;
    if (is_folder)
        return FACT_YES;
    for (uint32_t i = 0; i < s->included.count; i++)
        if (s->included.items[i].flags & VALUE_UNKNOWN)
            return FACT_UNKNOWN;
    if (s->included.count)
        return FACT_NO;
    /* Most types are named for one of their endings. */
    for (uint32_t i = 0; i < s->types.count; i++)
        if (pg_glob(pg_concat(j, LITERAL("*."), s->types.items[i]), file->name, false))
            return FACT_YES;
    return s->types.count ? FACT_UNKNOWN : FACT_YES;
}

bool pg_grep_ignores(judge *j, const grep_search *s, const tree_file *file) {
    return s->skips_ignored && file->depth && !fits_any(&s->included, file) &&
           pg_is_ignored(j, file->path);
}

typedef struct {
    listing *listing;
    const grep_search *search;
    const regex *regex;
    size_t bytes;
    tree_walk walk;
    bool is_doubtful; /* the operand is */
} searcher;

static fact has_other_line(const regex *pattern, value text) {
    fact matches = FACT_YES;
    while (text.length && matches == FACT_YES)
        matches = pg_find_regex(pattern, pg_next_field(&text, '\n'), 0, NULL);
    return matches == FACT_UNKNOWN ? matches : matches == FACT_NO ? FACT_YES : FACT_NO;
}

static fact is_listed(judge *j, searcher *run, const tree_file *file) {
    const grep_search *s = run->search;
    if (s->lists_all)
        return FACT_YES;
    value text = run->regex && run->bytes < MAX_SEARCHED
                     ? pg_read_disk(j, file->path, MAX_SEARCHED_FILE)
                     : NO_ANSWER;
    if (!text.text)
        return FACT_UNKNOWN;
    run->bytes += text.length;
    fact found = s->skips_binary && has_byte(text, '\0') ? FACT_NO
                 : s->inverts                            ? has_other_line(run->regex, text)
                                                         : pg_find_regex(run->regex, text, 0, NULL);
    if (found == FACT_UNKNOWN || (found == FACT_YES) != s->lists_others)
        return found == FACT_UNKNOWN ? found : FACT_YES;
    return s->rewrites || pg_may_have_changed(j, file->path) ? FACT_UNKNOWN : FACT_NO;
}

static bool visit(judge *j, const tree_file *file, tree_walk *walk) {
    searcher *run = walk->context;
    fact taken = pg_grep_takes(j, run->search, file);
    if (taken == FACT_NO)
        return false;
    if (file->kind == PG_FILE_FOLDER)
        return !pg_grep_ignores(j, run->search, file);
    arena_position before = taken_so_far(j);
    fact listed = is_listed(j, run, file);
    discard(j, before);
    if (listed != FACT_NO && !pg_grep_ignores(j, run->search, file))
        walk->stopped = !pg_add_listed(
            j, run->listing,
            (listed_file){NULL, file->spelled, file->kind,
                          run->is_doubtful || listed != FACT_YES || taken != FACT_YES});
    return false;
}

static void search_listed(judge *j, const listed_file *file, void *context) {
    searcher *run = context;
    run->is_doubtful = file->is_doubtful;
    pg_walk_tree(j, run->listing->folder, file->spelled, &run->walk);
    run->is_doubtful = false;
}

static void evaluate_search(judge *j, listing *self) {
    const grep_search *s = self->search;
    searcher run = {.listing = self, .search = s, .regex = pg_grep_regex(j, s)};
    run.walk = (tree_walk){visit, &run, .follows_start = true, .follows_links = s->follows_links};
    if (!s->operands.count)
        pg_walk_tree(j, self->folder, LITERAL("."), &run.walk);
    for (uint32_t i = 0; i < s->operands.count; i++) {
        value operand = s->operands.items[i];
        if (!(operand.flags & VALUE_LISTED))
            pg_walk_tree(j, self->folder, operand, &run.walk);
        else if (!pg_each_listed(j, self->older, operand, search_listed, &run))
            self->is_incomplete = true;
    }
    /* Without an operand, the names are printed without ./ before them. */
    for (listed_file *file = self->files; file && !s->operands.count; file = file->next)
        file->spelled = after(file->spelled, 2);
    self->is_incomplete |= run.walk.incomplete;
}

static void filter_listed(judge *j, const listed_file *file, void *context) {
    searcher *run = context;
    fact matches = pg_find_regex(run->regex, file->spelled, 0, NULL);
    listed_file passed = *file;
    passed.is_doubtful |= matches == FACT_UNKNOWN;
    if (matches == FACT_UNKNOWN || (matches == FACT_YES) != run->search->inverts)
        pg_add_listed(j, run->listing, passed);
}

static void evaluate_filter(judge *j, listing *self) {
    const grep_search *s = self->search;
    searcher run = {.listing = self, .search = s, .regex = pg_grep_regex(j, s)};
    if (s->before || s->after || !pg_each_listed(j, self->older, self->input, filter_listed, &run))
        self->is_incomplete = true;
}

value pg_mark_grep_output(judge *j, const invocation *run, value printed) {
    bool filters = run->form->output != OUTPUT_SOME_FILES &&
                   run->form->output != OUTPUT_ALL_FILES && run->form->output != OUTPUT_ALL_NAMES;
    if (!j->call->world || (filters && !(printed.flags & VALUE_LISTED)))
        return printed;
    const grep_search *s = pg_read_grep(j, run);
    if (!s)
        return printed;
    listing made = {.stand_ins = printed,
                    .evaluate = filters ? evaluate_filter : evaluate_search,
                    .search = s,
                    .input = run->has_files ? run->contents.value : j->around.io.input};
    printed.flags &= ~(uint32_t)VALUE_LISTED;
    return with_flags(printed, pg_note_listing(j, made));
}
