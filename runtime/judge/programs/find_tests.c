/* Runs a find expression on the real disk, for the files that reach one of its actions. A test that
 * is not worked out here, such as -user or -exec, may go either way. */
#include "judge/programs/listing.h"

/* Given both -delete and -prune, GNU's find refuses to run, and BSD's ignores -prune. */
#ifdef __APPLE__
enum { DELETE_UNDOES_PRUNE = 1 };
#else
enum { DELETE_UNDOES_PRUNE = 0 };
#endif

enum { MAX_WORDS = 512 };

typedef enum { NO, MAYBE, YES } truth;

typedef enum {
    TEST_FIXED,
    TEST_ALL,
    TEST_ANY,
    TEST_EACH,
    TEST_PRUNE,
    TEST_NAME,
    TEST_PATH,
    TEST_REGEX,
    TEST_TYPE,
    /* These look at more than the name. */
    TEST_EMPTY,
    TEST_SIZE,
    TEST_MODIFIED,
    TEST_CHANGED,
    TEST_NEWER,
    TEST_MODE
} test_kind;

typedef struct test {
    test_kind kind;
    struct test *next, *members;
    bool negated, any_case, is_wanted;
    truth fixed;
    value text;
    const regex *regex;
    char sign;
    long long number, unit;
} test;

typedef struct {
    judge *j;
    listing *listing;
    const find_search *search;
    uint32_t next, least_depth, most_depth;
    regex_syntax syntax;
    bool prunes, deletes, in_folder;
    const test *expression;
    long long now;

    /* For the present file. */
    const tree_file *file;
    truth selected;
    bool is_pruned, distrusts_disk;
} finder;

static value peek(const finder *f) {
    return f->next < f->search->count ? f->search->words[f->next] : EMPTY_VALUE;
}

static value next_word(finder *f) {
    value word = peek(f);
    f->next += f->next < f->search->count;
    return word;
}

static test *new_test(finder *f, test_kind kind) {
    test *made = take(f->j, sizeof *made);
    *made = (test){.kind = kind, .fixed = YES};
    return made;
}

static void read_amount(test *t, test_kind kind, value text, long long unit) {
    t->sign = byte_at(text, 0) == '+' || byte_at(text, 0) == '-' ? text.text[0] : '\0';
    t->number = pg_number(after(text, t->sign != '\0'));
    t->unit = unit;
    t->kind = t->number == NOT_FOUND ? TEST_FIXED : kind;
    t->fixed = MAYBE;
}

static void read_size(test *t, value text) {
    static const char letters[] = "cwbkMG";
    static const long long units[] = {1, 2, 512, 1 << 10, 1 << 20, 1 << 30};
    const char *letter = text.length ? strchr(letters, last_byte(text)) : NULL;
    text.length -= letter != NULL;
    read_amount(t, TEST_SIZE, text, letter ? units[letter - letters] : 512);
}

static void read_mode(test *t, value text) {
    t->sign = byte_at(text, 0) == '/' || byte_at(text, 0) == '-' ? text.text[0] : '\0';
    value digits = after(text, t->sign != '\0');
    t->kind = pg_number(digits) == NOT_FOUND ? TEST_FIXED : TEST_MODE;
    t->fixed = MAYBE;
    for (uint32_t i = 0; t->kind == TEST_MODE && i < digits.length; i++)
        t->number = t->number * 8 + (digits.text[i] - '0');
}

static void read_newer(finder *f, test *t, value name) {
    value path = byte_at(name, 0) == '/' ? name : pg_path_below(f->j, f->listing->folder, name);
    pg_file other = pg_inspect(f->j, path);
    t->kind = other.kind > PG_FILE_MISSING ? TEST_NEWER : TEST_FIXED;
    t->fixed = MAYBE;
    t->number = other.modified;
}

/* False if the test takes no word. */
static bool read_argument(finder *f, test *t, value word, value argument) {
    const long long minute = 60000000000LL, day = minute * 24 * 60;
    t->any_case = byte_at(word, 1) == 'i';
    t->text = t->any_case ? pg_lower(f->j, argument) : argument;
    if (IS_AMONG(word, "-name -iname ")) {
        t->kind = TEST_NAME;
    } else if (IS_AMONG(word, "-path -ipath -wholename -iwholename ")) {
        t->kind = TEST_PATH;
    } else if (IS_AMONG(word, "-regex -iregex ")) {
        t->kind = TEST_REGEX;
        t->regex =
            pg_compile_regex(f->j, argument, (regex_options){f->syntax, t->any_case, false, true});
    } else if (IS(word, "-regextype")) {
        f->syntax =
            pg_glob(LITERAL("*e[xg][tr]e*"), argument, false) ? REGEX_EXTENDED : REGEX_BASIC;
    } else if (IS_AMONG(word, "-type -xtype ")) {
        t->kind = TEST_TYPE;
    } else if (IS_AMONG(word, "-maxdepth -mindepth ")) {
        *(IS(word, "-maxdepth") ? &f->most_depth : &f->least_depth) = pg_number(argument);
    } else if (IS(word, "-size")) {
        read_size(t, argument);
    } else if (IS_AMONG(word, "-mmin -mtime -cmin -ctime ")) {
        read_amount(t, word.text[1] == 'm' ? TEST_MODIFIED : TEST_CHANGED, argument,
                    last_byte(word) == 'n' ? minute : day);
    } else if (IS(word, "-perm")) {
        read_mode(t, argument);
    } else if (IS(word, "-newer")) {
        read_newer(f, t, argument);
    } else if (STARTS(word, "-newer") ||
               IS_AMONG(word, "-amin -atime -anewer -cnewer -Bmin -Btime -links -inum -samefile "
                              "-lname -ilname -used -fstype -user -group -uid -gid ")) {
        t->fixed = MAYBE;
    } else {
        return IS_AMONG(word, "-printf -fls -fprint -fprint0 -fprintf ");
    }
    return true;
}

static void skip_command(finder *f, test *t) {
    for (value last = EMPTY_VALUE; f->next < f->search->count;) {
        value word = next_word(f);
        if (IS(word, ";"))
            t->fixed = MAYBE;
        if (IS(word, ";") || (IS(word, "+") && IS(last, "{}")))
            return;
        last = word;
    }
}

static test *read_primary(finder *f) {
    test *t = new_test(f, TEST_FIXED);
    t->is_wanted = f->next == f->search->action;
    value word = next_word(f);
    if (IS_AMONG(word, "-exec -ok -execdir -okdir ")) {
        f->in_folder |= t->is_wanted && last_byte(word) == 'r';
        skip_command(f, t);
    } else if (read_argument(f, t, word, peek(f))) {
        f->listing->is_incomplete |= (next_word(f).flags & VALUE_UNKNOWN) != 0;
        if (IS(word, "-fprintf"))
            next_word(f);
    } else if (IS(word, "-delete")) {
        f->deletes |= t->is_wanted;
        f->prunes &= !DELETE_UNDOES_PRUNE;
    } else if (IS(word, "-depth") || IS(word, "-d")) {
        f->prunes = false;
    } else if (IS(word, "-prune") || IS(word, "-empty")) {
        t->kind = IS(word, "-prune") ? TEST_PRUNE : TEST_EMPTY;
    } else if (IS(word, "-executable")) {
        read_mode(t, LITERAL("/111"));
    } else if (IS_AMONG(word, "-false -nouser -nogroup ")) {
        t->fixed = NO;
    } else if (!IS_AMONG(word, "-true -print -print0 -ls -quit -xdev -mount -noleaf -readable "
                               "-writable -nowarn -warn -ignore_readdir_race ")) {
        f->listing->is_incomplete = true;
    }
    return t;
}

static test *read_list(finder *f, test_kind kind);

static test *read_term(finder *f) {
    bool negated = false;
    for (; IS(peek(f), "!") || IS(peek(f), "-not"); next_word(f))
        negated = !negated;
    test *t;
    if (IS(peek(f), "(")) {
        next_word(f);
        descend(f->j);
        t = read_list(f, TEST_EACH);
        ascend(f->j);
        next_word(f);
    } else {
        t = read_primary(f);
    }
    t->negated = negated;
    return t;
}

/* Takes the operator, if another member of such a list follows. */
static bool continues(finder *f, test_kind kind) {
    value word = peek(f);
    bool is_or = IS(word, "-o") || IS(word, "-or");
    bool is_own = kind == TEST_ALL   ? IS(word, "-a") || IS(word, "-and")
                  : kind == TEST_ANY ? is_or
                                     : IS(word, ",");
    f->next += is_own;
    return is_own || (kind == TEST_ALL && f->next < f->search->count && !is_or && !IS(word, ",") &&
                      !IS(word, ")"));
}

static test *read_list(finder *f, test_kind kind) {
    test *list = new_test(f, kind), **last = &list->members;
    do {
        *last = kind == TEST_ALL ? read_term(f) : read_list(f, (test_kind)(kind - 1));
        last = &(*last)->next;
    } while (continues(f, kind));
    return list;
}

static truth surely(bool holds) {
    return holds ? YES : NO;
}

static truth compare(const test *t, long long amount) {
    return surely(t->sign == '+'   ? amount > t->number
                  : t->sign == '-' ? amount < t->number
                                   : amount == t->number);
}

static truth is_empty(judge *j, const tree_file *file) {
    if (file->kind != PG_FILE_FOLDER)
        return surely(file->kind == PG_FILE_REGULAR && pg_inspect(j, file->path).size == 0);
    value entries = pg_list_folder(j, file->path);
    return entries.text ? surely(entries.length == 0) : MAYBE;
}

static truth test_status(finder *f, const test *t) {
    pg_file file = pg_inspect(f->j, f->file->path);
    if (file.kind == PG_FILE_UNKNOWN) {
        f->listing->is_incomplete = true;
        return NO;
    }
    if (t->kind == TEST_EMPTY)
        return is_empty(f->j, f->file);
    if (t->kind == TEST_SIZE)
        return compare(t, ((long long)file.size + t->unit - 1) / t->unit);
    if (t->kind == TEST_NEWER)
        return surely(file.modified > t->number);
    if (t->kind == TEST_MODE)
        return surely(t->sign == '/' ? (file.mode & t->number) != 0
                                     : (t->sign ? file.mode & t->number : file.mode) == t->number);
    /* The finds round differently, and the command starts a little later. */
    const long long slack = 10000000000LL;
    long long age = f->now - (t->kind == TEST_MODIFIED ? file.modified : file.changed);
    truth early = compare(t, age / t->unit), late = compare(t, (age + slack) / t->unit);
    bool is_on_edge = t->sign != '-' && age / t->unit == t->number - (t->sign == '\0');
    return early == late && !(is_on_edge && t->unit < 10 * slack) ? early : MAYBE;
}

static truth evaluate(finder *f, const test *t, truth reached);

static truth test_members(finder *f, const test *list, truth reached) {
    truth result = list->kind == TEST_ALL ? YES : NO;
    for (const test *t = list->members; t; t = t->next) {
        truth goes_on = list->kind == TEST_ALL   ? result
                        : list->kind == TEST_ANY ? YES - result
                                                 : YES;
        if (goes_on == NO)
            break;
        truth one = evaluate(f, t, goes_on < reached ? goes_on : reached);
        if (list->kind == TEST_EACH || (list->kind == TEST_ALL ? one < result : one > result))
            result = one;
    }
    return result;
}

static truth test_file(finder *f, const test *t, truth reached) {
    const tree_file *file = f->file;
    switch (t->kind) {
    case TEST_FIXED:
        return t->fixed;
    case TEST_ALL:
    case TEST_ANY:
    case TEST_EACH:
        return test_members(f, t, reached);
    case TEST_PRUNE:
        f->is_pruned |= reached == YES && f->prunes;
        return YES;
    case TEST_NAME:
    case TEST_PATH:
        return surely(
            pg_glob(t->text, t->kind == TEST_NAME ? file->name : file->spelled, t->any_case));
    case TEST_REGEX: {
        fact matches = pg_find_regex(t->regex, file->spelled, 0, NULL);
        f->listing->is_incomplete |= matches == FACT_UNKNOWN;
        return surely(matches == FACT_YES);
    }
    case TEST_TYPE:
        if (file->kind == PG_FILE_OTHER)
            return surely(text_find_any(as_text(t->text), "bcps") < t->text.length);
        return surely(has_byte(t->text, "fdl"[file->kind - PG_FILE_REGULAR]));
    default:
        return f->distrusts_disk ? MAYBE : test_status(f, t);
    }
}

static truth evaluate(finder *f, const test *t, truth reached) {
    if (t->is_wanted)
        f->selected = reached;
    truth result = test_file(f, t, reached);
    return t->negated ? YES - result : result;
}

static bool selects(finder *f, bool distrusts_disk) {
    f->selected = NO;
    f->is_pruned = false;
    f->distrusts_disk = distrusts_disk;
    truth result = evaluate(f, f->expression, YES);
    return (f->search->action == f->search->count ? result : f->selected) != NO;
}

static bool visit(judge *j, const tree_file *file, tree_walk *walk) {
    finder *f = walk->context;
    f->file = file;
    f->is_pruned = false;
    if (file->depth >= f->least_depth) {
        bool is_selected = selects(f, false);
        bool is_doubtful = !is_selected && pg_may_have_changed(j, file->path) && selects(f, true);
        /* -delete takes only an empty folder. What it has emptied first was judged by itself. */
        bool stays =
            f->deletes && file->kind == PG_FILE_FOLDER && (!is_selected || is_empty(j, file) == NO);
        if ((is_selected || is_doubtful) && !stays)
            walk->stopped =
                !pg_add_listed(j, f->listing,
                               (listed_file){NULL, f->in_folder ? file->path : file->spelled,
                                             file->kind, is_doubtful});
    }
    return !f->is_pruned && file->depth < f->most_depth;
}

void pg_evaluate_find(judge *j, listing *self) {
    const find_search *search = self->search;
    finder f = {j,
                self,
                search,
                search->expression,
                .most_depth = UINT32_MAX,
                .syntax = REGEX_EMACS,
                .prunes = true,
                .now = pg_present_time(j)};
    tree_walk walk = {.visit = visit, .context = &f};
    for (uint32_t i = 0; i < search->expression; i++) {
        walk.follows_start |= IS(search->words[i], "-H");
        walk.follows_links |= IS(search->words[i], "-L");
        f.syntax = IS(search->words[i], "-E") ? REGEX_EXTENDED : f.syntax;
    }
    self->is_incomplete = search->count > MAX_WORDS;
    if (!self->is_incomplete)
        f.expression = f.next < search->count ? read_list(&f, TEST_EACH) : new_test(&f, TEST_FIXED);
    self->is_incomplete |= f.next < search->count;
    if (self->is_incomplete)
        return;
    for (uint32_t i = 0; i < search->starts.count; i++)
        pg_walk_tree(j, self->folder, search->starts.items[i], &walk);
    self->is_incomplete |= walk.incomplete;
}
