/* Reads a find expression for which files reach each action. Tests only ever narrow: `-name X`
 * gives the pattern X below each start, another real filter gives "some file", and with none, or
 * only negated ones, it is everything. */
#include "judge/programs/listing.h"
#include "judge/shell/builtins.h"

typedef enum { SELECTS_NAMED, SELECTS_SOME, SELECTS_ALL } breadth;

typedef struct {
    breadth breadth;
    word_list names; /* also when it is broader, after -o */
} selection;

typedef struct {
    judge *j;
    const value *words;
    uint32_t count, next, expression;
    word_list starts;
    bool has_action;
} finder;

static const selection everything = {.breadth = SELECTS_ALL};

static value peek(const finder *f) {
    return f->next < f->count ? f->words[f->next] : EMPTY_VALUE;
}

static value next_word(finder *f) {
    value word = peek(f);
    f->next += f->next < f->count;
    return word;
}

static word_list paths_of(finder *f, selection s) {
    judge *j = f->j;
    word_list paths = {0};
    value any = s.breadth == SELECTS_ALL ? with_flags(LITERAL("*"), VALUE_PATTERN | VALUE_DEEP)
                                         : UNKNOWN_NAME;
    for (uint32_t i = 0; i < f->starts.count; i++) {
        value start = with_flags(f->starts.items[i], VALUE_SPREAD);
        spend(j, 1 + s.names.count);
        for (uint32_t k = 0; k < s.names.count; k++)
            pg_push(j, &paths, with_flags(pg_path_below(j, start, s.names.items[k]), VALUE_FOUND));
        if (s.breadth != SELECTS_NAMED)
            pg_push(j, &paths, pg_path_below(j, start, any));
        /* The start may itself be a file. */
        if (s.breadth == SELECTS_ALL && pg_looks_like_file(start))
            pg_push(j, &paths, start);
    }
    return paths;
}

static value in_own_folder(judge *j, value path) {
    return pg_path_below(j, LITERAL("."), pg_basename(path));
}

/* The paths that reach the action at the given word, marked as this search's. */
static word_list listed_paths(finder *f, selection s, uint32_t action, bool in_folder) {
    judge *j = f->j;
    word_list paths = paths_of(f, s);
    if (!j->call->world)
        return paths;
    find_search *search = take(j, sizeof *search);
    *search = (find_search){f->words, f->count, f->starts, f->expression, action};
    builder stand_ins = {.value = EMPTY_VALUE};
    for (uint32_t i = 0; i < paths.count; i++) {
        pg_append(j, &stand_ins, in_folder ? in_own_folder(j, paths.items[i]) : paths.items[i]);
        pg_append(j, &stand_ins, LITERAL("\n"));
    }
    uint32_t mark = pg_note_listing(
        j, (listing){.stand_ins = stand_ins.value, .evaluate = pg_evaluate_find, .search = search});
    for (uint32_t i = 0; i < paths.count; i++)
        paths.items[i].flags = (paths.items[i].flags & ~(uint32_t)VALUE_LISTED) | mark;
    return paths;
}

static void print_paths(finder *f, selection s, uint32_t action) {
    word_list paths = f->j->around.io.output ? listed_paths(f, s, action, false) : (word_list){0};
    for (uint32_t i = 0; i < paths.count; i++)
        pg_print(f->j, pg_concat(f->j, paths.items[i], LITERAL("\n")));
}

static void run_action(finder *f, selection s, bool in_folder) {
    judge *j = f->j;
    uint32_t first = f->next;
    while (f->next < f->count && !IS(peek(f), ";") &&
           !(IS(peek(f), "+") && IS(f->words[f->next - 1], "{}")))
        f->next++;
    uint32_t count = f->next - first;
    next_word(f);
    word_list paths = listed_paths(f, s, first - 1, in_folder);
    j->around.branches++;
    for (uint32_t i = 0; i < paths.count; i++) {
        const state *before = j->walk.state;
        value path = paths.items[i];
        if (in_folder) {
            pg_enter_folder(j, pg_dirname(path));
            path = in_own_folder(j, path);
        }
        pg_run_with_item(j, f->words + first, count, LITERAL("{}"), path);
        j->walk.state = before;
    }
    j->around.branches--;
}

static bool read_action(finder *f, value word, selection s) {
    if (IS(word, "-delete")) {
        word_list paths = listed_paths(f, s, f->next - 1, false);
        for (uint32_t i = 0; i < paths.count; i++)
            pg_judge_argument(f->j, ROLE_DELETE, paths.items[i]);
    } else if (IS_AMONG(word, "-exec -ok -execdir -okdir ")) {
        run_action(f, s, IS_AMONG(word, "-execdir -okdir "));
    } else if (IS(word, "-print") || IS(word, "-print0")) {
        print_paths(f, s, f->next - 1);
    } else if (IS_AMONG(word, "-ls -printf -fls -fprint -fprint0 -fprintf ")) {
        if (STARTS(word, "-f"))
            pg_judge_argument(f->j, ROLE_WRITE, next_word(f));
        if (IS_AMONG(word, "-printf -fprintf "))
            next_word(f);
        pg_print(f->j, UNKNOWN_VALUE);
    } else {
        return false;
    }
    return f->has_action = true;
}

static selection named(finder *f, value glob) {
    selection s = {SELECTS_NAMED, {0}};
    glob.flags = (glob.flags & ~VALUE_PATTERN) | (pg_has_wildcard(glob) ? VALUE_PATTERN : 0);
    pg_push(f->j, &s.names, glob);
    return s;
}

static selection read_test(finder *f, value word) {
    static const selection some = {.breadth = SELECTS_SOME};
    if (IS(word, "-name") || IS(word, "-iname"))
        return named(f, next_word(f));
    if (IS_AMONG(word, "-path -ipath -wholename -iwholename ")) {
        value glob = next_word(f);
        return byte_at(glob, 0) == '/' ? some : named(f, glob);
    }
    if (IS(word, "-type") || IS(word, "-xtype")) {
        value type = next_word(f);
        return has_byte(type, 'f') || has_byte(type, 'd') ? everything : some;
    }
    if (IS(word, "-regex") || IS(word, "-iregex")) {
        value regex = next_word(f);
        return IS(regex, ".*") || IS(regex, ".+") ? everything : some;
    }
    if (IS_AMONG(word, "-maxdepth -mindepth -regextype -fstype -user -group -uid -gid ")) {
        next_word(f);
        return everything;
    }
    if (STARTS(word, "-newer") ||
        IS_AMONG(word,
                 "-amin -atime -anewer -cmin -ctime -cnewer -mmin -mtime -Bmin -Btime -size -perm "
                 "-links -inum -samefile -lname -ilname -used ")) {
        next_word(f);
        return some;
    }
    return IS_AMONG(word, "-empty -executable -nouser -nogroup -false ") ? some : everything;
}

static selection read_alternatives(finder *f, selection so_far);

static selection read_term(finder *f, selection so_far) {
    bool negated = false;
    value word = next_word(f);
    for (; IS(word, "!") || IS(word, "-not"); word = next_word(f))
        negated = !negated;
    selection s = everything;
    if (IS(word, "(")) {
        descend(f->j);
        s = read_alternatives(f, so_far);
        ascend(f->j);
        next_word(f);
    } else if (!read_action(f, word, so_far)) {
        s = read_test(f, word);
    }
    return negated || s.breadth >= so_far.breadth ? so_far : s;
}

static bool is_or(value word) {
    return IS(word, "-o") || IS(word, "-or") || IS(word, ",");
}

static selection read_alternatives(finder *f, selection so_far) {
    selection either = {SELECTS_NAMED, {0}};
    do {
        selection s = so_far;
        while (f->next < f->count && !IS(peek(f), ")") && !is_or(peek(f)))
            s = read_term(f, s);
        either.breadth = s.breadth > either.breadth ? s.breadth : either.breadth;
        spend(f->j, s.names.count);
        for (uint32_t i = 0; i < s.names.count; i++)
            pg_push(f->j, &either.names, s.names.items[i]);
    } while (is_or(peek(f)) && next_word(f).length);
    return either;
}

static bool begins_expression(value word) {
    return byte_at(word, 0) == '-' || IS(word, "(") || IS(word, "!");
}

void pg_judge_find(judge *j, const value *words, uint32_t count) {
    finder f = {.j = j, .words = words, .count = count};
    while (byte_at(peek(&f), 0) == '-' &&
           (peek(&f).length == 2 || is_upper(byte_at(peek(&f), 1)))) {
        value option = next_word(&f);
        if (IS(option, "-D"))
            next_word(&f);
    }
    while (f.next < count && !begins_expression(peek(&f)))
        pg_push(j, &f.starts, next_word(&f));
    f.expression = f.next;
    for (uint32_t i = f.next; i < count; i++)
        if (IS(words[i], "-files0-from"))
            pg_push(j, &f.starts, UNKNOWN_VALUE);
    if (f.starts.count == 0)
        pg_push(j, &f.starts, LITERAL("."));
    selection s = read_alternatives(&f, everything);
    while (next_word(&f).length)
        s = read_alternatives(&f, everything);
    if (!f.has_action)
        print_paths(&f, s, count);
}
