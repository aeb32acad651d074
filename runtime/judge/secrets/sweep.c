/* Finds the secret files that a word stands for: a name, a pattern, a folder, or what a find
 * prints. Only the shallowest files of a folder are looked at; tree.c has the limit. */
#include "judge/secrets/secrets.h"
#include "judge/shell/walk.h"

typedef struct {
    const invocation *run;     /* may be NULL */
    const grep_search *search; /* NULL: each file is read whole */
    bool shows;                /* the search's lines go somewhere; else the files only select */
    secret_text *found;
    value word;
    uint32_t rule;  /* that names the word */
    uint32_t files; /* that it stands for, less the secret ones that are empty */
    bool has_unread;
} sweep;

static void add_text(judge *j, sweep *s, secret_text *text, value name) {
    if (s->search && s->shows) {
        secret_text *lines = pg_through_grep(j, s->search, text, name);
        /* Where the file is not named, only what is known to be shown counts. */
        if (!lines && !s->rule)
            return;
        text->fidelity = GARBLED;
        text = lines ? lines : text;
    }
    if (!s->found)
        s->found = pg_new_secret_text(j, NULL);
    pg_add_lines(j, s->found, text);
    keep(j);
}

static void add_guess(judge *j, sweep *s) {
    secret_text *guess = pg_new_secret_text(j, NULL);
    guess->rule = s->rule;
    guess->is_guessed = true;
    pg_add_masked(j, guess, pg_guess_text(j, LITERAL("NAME=\xff")));
    add_text(j, s, guess, s->word);
}

static void add_file(judge *j, sweep *s, const tree_file *file, uint32_t rule) {
    secret_text *text = rule ? pg_read_secret_file(j, file->path, rule) : NULL;
    if (text && !s->rule && s->search && s->search->skips_binary &&
        has_byte(text->texts.items[0], '\0'))
        return;
    s->files += text != NULL;
    s->has_unread |= !text && pg_inspect(j, file->path).size != 0;
    sweep alone = *s;
    alone.found = NULL;
    if (text)
        add_text(j, &alone, text, file->spelled);
    if (!alone.found)
        return;
    /* Git is asked last. The keys that a project commits are there for its tests. */
    if (!s->rule && pg_secret_bytes(alone.found) &&
        ((s->search && pg_grep_ignores(j, s->search, file)) ||
         (!pg_holds_variables(j, rule) && pg_is_committed(j, file->path) == FACT_YES)))
        return;
    if (pg_secret_bytes(alone.found))
        pg_offer_omission(j, s->run, s->word, file->path);
    if (!s->found)
        s->found = pg_new_secret_text(j, NULL);
    pg_add_lines(j, s->found, alone.found);
    keep(j);
}

static bool visit(judge *j, const tree_file *file, tree_walk *walk) {
    sweep *s = walk->context;
    if (s->search && pg_grep_takes(j, s->search, file) != FACT_YES)
        return false;
    if (file->kind == PG_FILE_REGULAR)
        add_file(j, s, file, file->rule);
    return s->search != NULL;
}

static void visit_match(judge *j, value path, void *context) {
    uint32_t rule = pg_secret_rule_of(j, path);
    if (!rule) {
        ((sweep *)context)->files++;
        return;
    }
    value folder = pg_folder(j);
    bool is_below = path.length > folder.length + 1 && is_within(path, folder);
    tree_file file = {is_below ? after(path, folder.length + 1) : path,
                      pg_resolve_before_call(j, path, true),
                      pg_basename(path),
                      PG_FILE_REGULAR,
                      0,
                      rule};
    visit(j, &file, &(tree_walk){.context = context});
}

static void visit_listed(judge *j, const listed_file *file, void *context) {
    if (!file->is_doubtful && file->kind != PG_FILE_FOLDER)
        visit_match(j, pg_resolve(j, file->spelled, false).path, context);
}

/* False if not all the files could be told. */
static bool sweep_word(judge *j, sweep *s, bool is_tree) {
    value word = s->word;
    bool is_complete = false;
    if (!(is_tree || (word.flags & (VALUE_PATTERN | VALUE_LISTED))) || word.length > PG_MAX_PATH ||
        (s->search && s->shows && !s->search->patterns.count) || !pg_can_look(j))
        return false;
    j->disk.seeks_secrets = true;
    if (word.flags & VALUE_LISTED) {
        value name = pg_basename(word);
        if (s->rule || IS(name, "*") || IS(name, "\xfe"))
            is_complete = pg_each_listed(j, j->disk.listings, word, visit_listed, s);
    } else if (is_tree) {
        tree_walk walk = {visit, s, true, .follows_links = s->search && s->search->follows_links};
        pg_walk_tree(j, pg_folder(j), word, &walk);
        is_complete = !walk.incomplete;
    } else if (!(word.flags & (VALUE_UNKNOWN | VALUE_FOUND | VALUE_DEEP))) {
        is_complete = pg_each_match(j, pg_resolve(j, word, false).path, visit_match, s);
    }
    j->disk.seeks_secrets = false;
    return is_complete;
}

static bool prints_no_line(const grep_search *search) {
    return search && (search->is_silent || search->lists_files);
}

/* A word that a rule names. Of a file that is not there, or not yet, the shape is guessed. */
static void read_named(judge *j, sweep *s, bool is_tree) {
    value path = pg_resolve(j, s->word, true).path;
    bool is_file = !is_tree || pg_secret_rule_of(j, path) == s->rule;
    pg_file_kind kind =
        is_vague_path(path) || !pg_can_look(j) ? PG_FILE_MISSING : pg_inspect(j, path).kind;
    if (is_file && kind != PG_FILE_FOLDER && prints_no_line(s->search))
        return;
    secret_text *changed = pg_read_changed_file(j, path, s->rule);
    if (changed) {
        add_text(j, s, changed, s->word);
        return;
    }
    bool is_readable = kind == PG_FILE_MISSING || kind == PG_FILE_REGULAR;
    bool is_complete = true;
    if (is_vague_path(path))
        is_complete = sweep_word(j, s, is_tree);
    else if (kind == PG_FILE_REGULAR && pg_holds_variables(j, s->rule))
        add_file(j, s, &(tree_file){.spelled = s->word, .path = path}, s->rule);
    if (!pg_holds_variables(j, s->rule) || !is_readable || s->has_unread)
        pg_hit_path_rule(j, s->rule, s->word.text);
    else if (!s->files || !is_complete || pg_may_have_changed(j, path))
        add_guess(j, s);
}

static value read_word(judge *j, sweep *s, unsigned how) {
    value text = pg_read_withheld(j, s->word, how, &s->rule);
    if (s->rule)
        read_named(j, s, how & PATH_TREE);
    else if (!prints_no_line(s->search) && (j->around.io.shown || j->around.io.output))
        sweep_word(j, s, how & PATH_TREE);
    if (s->found && s->rule)
        j->ruling.exposed_word = s->word.text;
    return text;
}

static sweep for_filter(judge *j, invocation *run, value word) {
    if (!run->grep)
        run->grep = pg_read_grep(j, run);
    return (sweep){
        .run = run, .search = run->grep, .shows = true, .found = run->secrets, .word = word};
}

value pg_read_for_filter(judge *j, invocation *run, value word, unsigned how) {
    if (!(word.flags & (VALUE_PATTERN | VALUE_LISTED)) && !(how & PATH_TREE)) {
        /* Most files are not secret, and then the program's options need not be read. */
        uint32_t rule;
        value text = pg_read_withheld(j, word, how, &rule);
        if (!rule)
            return text;
    }
    sweep s = for_filter(j, run, word);
    value text = read_word(j, &s, how);
    run->secrets = s.found;
    return text;
}

bool pg_search_for_filter(judge *j, invocation *run, value folder) {
    sweep s = for_filter(j, run, folder);
    bool is_told =
        s.search && (prints_no_line(s.search) ? pg_can_look(j) : sweep_word(j, &s, true));
    run->secrets = s.found;
    return is_told && !s.has_unread && !pg_may_have_changed(j, pg_resolve(j, folder, true).path);
}

value pg_read_as_input(judge *j, value word) {
    sweep s = {.word = word};
    value text = read_word(j, &s, 0);
    return s.found ? pg_stand_in(j, s.found, text.flags) : text;
}

/* The hosts' tools run ripgrep, on hidden files too. */
void pg_judge_tool_search(judge *j, value path, const word_list *globs) {
    const pg_search_options *given = &j->call->search;
    grep_search search = {.syntax = {.syntax = given->is_literal ? REGEX_FIXED : REGEX_PERL,
                                     .any_case = given->any_case},
                          .before = given->context,
                          .after = given->context,
                          .most_depth = UINT32_MAX,
                          .is_ripgrep = true,
                          .recurses = true,
                          .skips_ignored = true,
                          .skips_binary = true};
    if (given->pattern.length && given->pattern.length <= PG_MAX_COMMAND)
        pg_push(j, &search.patterns, as_value(given->pattern));
    for (uint32_t i = 0; i < globs->count; i++)
        pg_add_search_glob(j, &search, globs->items[i]);
    sweep s = {.search = &search, .shows = true, .word = path};
    if (globs->count)
        pg_judge_search(j, path, globs->items, globs->count, 0);
    if (globs->count)
        sweep_word(j, &s, true);
    else
        read_word(j, &s, PATH_TREE);
    if (s.found)
        pg_hit_exposure(j, pg_stand_in(j, s.found, 0));
}

/* Archivers and rsync spell their exclusions alike, and zip lists them after -x. */
bool pg_packs_secret(judge *j, const invocation *run, value word) {
    grep_search search = {.most_depth = UINT32_MAX, .is_ripgrep = true, .recurses = true};
    bool lists = false;
    for (uint32_t i = 0; i < run->word_count; i++) {
        value rest = run->words[i], option = pg_next_field(&rest, '=');
        if (IS(option, "--exclude") && rest.length)
            pg_push(j, &search.excluded, rest);
        else if (IS_AMONG(option, "--exclude-from --exclude-vcs-ignores --filter -X "))
            search.skips_ignored = true;
        else if (lists && byte_at(option, 0) != '-')
            pg_push(j, &search.excluded, run->words[i]);
        lists = IS(run->words[i], "--exclude") || IS(option, "-x") ||
                (lists && byte_at(option, 0) != '-');
    }
    sweep s = {.run = run, .search = &search, .word = word};
    sweep_word(j, &s, true);
    return s.found && pg_secret_bytes(s.found);
}
