/* Decides the tests of a file whose words are known, so that only the branches that its arguments
 * can reach are walked. A typed command has all of its branches judged, and does not come here. */
#include "judge/disk/git_state.h"
#include "judge/shell/walk.h"

enum { MAX_TEST_WORDS = 3 };

static bool is_known(value word) {
    return !(word.flags & (VALUE_UNKNOWN | VALUE_PATTERN | VALUE_SPREAD));
}

static fact known_as(bool holds) {
    return holds ? FACT_YES : FACT_NO;
}

static fact negated(fact test) {
    return test == FACT_UNKNOWN ? test : known_as(test == FACT_NO);
}

static fact is_filled(value word) {
    if (is_known(word))
        return known_as(word.length != 0);
    return word.flags & (VALUE_PATTERN | VALUE_SPREAD) ||
                   (is_unknown_byte(word.text[0]) && is_unknown_byte(last_byte(word)))
               ? FACT_UNKNOWN
               : FACT_YES;
}

/* A program may make or remove the file first, so this holds only for the main path. */
static fact is_there(judge *j, value test, value path) {
    if (!j->around.main_path_only || !is_known(path) || !path.length || path.length > PG_MAX_PATH ||
        !pg_can_look(j))
        return FACT_UNKNOWN;
    pg_file_kind kind = pg_inspect(j, pg_resolve(j, path, true).path).kind;
    return (kind == PG_FILE_FOLDER && !IS(test, "-f")) ||
                   (kind == PG_FILE_REGULAR && !IS(test, "-d"))
               ? FACT_YES
               : FACT_UNKNOWN;
}

static fact matches(value text, value pattern) {
    if (IS(pattern, "*"))
        return FACT_YES;
    return is_known(text) && !(pattern.flags & (VALUE_UNKNOWN | VALUE_SPREAD)) &&
                   !has_byte(pattern, '(')
               ? known_as(pg_glob(pattern, text, false))
               : FACT_UNKNOWN;
}

static fact compare_numbers(uint32_t a, value test, uint32_t b) {
    if (a == NOT_FOUND || b == NOT_FOUND || !IS_AMONG(test, "-eq -ne -lt -le -gt -ge "))
        return FACT_UNKNOWN;
    return known_as(a == b  ? IS_AMONG(test, "-eq -le -ge ")
                    : a < b ? IS_AMONG(test, "-ne -lt -le ")
                            : IS_AMONG(test, "-ne -gt -ge "));
}

static fact compare(const value *words, bool as_pattern) {
    if (!IS_AMONG(words[1], "= == != "))
        return compare_numbers(pg_number(words[0]), words[1], pg_number(words[2]));
    fact equal = FACT_UNKNOWN;
    if (as_pattern)
        equal = matches(words[0], words[2]);
    else if (is_known(words[0]) && is_known(words[2]))
        equal = known_as(same_text(words[0], words[2]));
    return IS(words[1], "!=") ? negated(equal) : equal;
}

static fact decide(judge *j, const value *words, uint32_t count, bool as_pattern) {
    if (count == 1)
        return is_filled(words[0]);
    if (count == 2 && IS_AMONG(words[0], "-n -z "))
        return IS(words[0], "-n") ? is_filled(words[1]) : negated(is_filled(words[1]));
    if (count == 2 && IS_AMONG(words[0], "-e -d -f "))
        return is_there(j, words[0], words[1]);
    return count == MAX_TEST_WORDS ? compare(words, as_pattern) : FACT_UNKNOWN;
}

static outcome as_decided(judge *j, outcome o, fact test) {
    if (test == FACT_UNKNOWN)
        return o;
    const state *end = afterwards(j, o);
    return test == FACT_YES ? (outcome){end, NULL} : (outcome){NULL, end};
}

/* getopts fails at once if the first argument is no option. */
static fact finds_option(judge *j) {
    variable all = pg_read_variable(j, LITERAL("@"));
    return all.count == 0 || (is_known(all.items[0]) && byte_at(all.items[0], 0) != '-')
               ? FACT_NO
               : FACT_UNKNOWN;
}

outcome pg_decide_command(judge *j, const word_list *fields, outcome o) {
    const value *words = fields->items;
    uint32_t count = fields->count;
    if (count == 1 && IS(words[0], "false"))
        return as_decided(j, o, FACT_NO);
    if (count == 3 && IS(words[0], "getopts"))
        return as_decided(j, o, finds_option(j));
    if (count < 2 || !IS_AMONG(words[0], "[ test "))
        return o;
    count -= IS(words[0], "[") ? 2 : 1;
    bool negates = count > 1 && IS(words[1], "!");
    fact test = decide(j, words + 1 + negates, count - negates, false);
    return as_decided(j, o, negates ? negated(test) : test);
}

/* Of two tests, `winner` decides alone: no for &&, and yes for ||. */
static fact combine(fact a, fact b, fact winner) {
    if (a == winner || b == winner)
        return winner;
    return a == b ? a : FACT_UNKNOWN;
}

static bool has_substitution(const sh_word *word) {
    for (const sh_part *part = word->parts; part; part = part->next)
        if (part->kind != PART_TEXT && part->kind != PART_PARAMETER)
            return true;
    return false;
}

/* Reads the test that begins at *next. */
static fact decide_primary(judge *j, const sh_word **next) {
    const sh_word *word = *next;
    bool negates = word->logic & LOGIC_NEGATED;
    value words[MAX_TEST_WORDS];
    uint32_t count = 0;
    do {
        bool is_pattern = count == 2 && has_byte(words[1], '=');
        words[count++] =
            has_substitution(word)
                ? UNKNOWN_VALUE
                : pg_expand_scalar(j, word, is_pattern ? EXPAND_PATTERN : EXPAND_SCALAR);
        word = word->next;
    } while (word && count < MAX_TEST_WORDS && !(word->logic & (LOGIC_AND | LOGIC_OR)));
    *next = word;
    fact test = decide(j, words, count, true);
    return negates ? negated(test) : test;
}

outcome pg_decide_condition(judge *j, const sh_node *node) {
    fact any = FACT_NO, all = FACT_YES;
    for (const sh_word *word = node->words; word; word = word->next)
        if (word->logic & LOGIC_INTRICATE)
            return either_way(j);
    for (const sh_word *word = node->words; word;) {
        if (word->logic & LOGIC_OR) {
            any = combine(any, all, FACT_YES);
            all = FACT_YES;
        }
        all = combine(all, decide_primary(j, &word), FACT_NO);
    }
    return as_decided(j, either_way(j), combine(any, all, FACT_YES));
}

outcome pg_decide_clause(judge *j, value subject, const sh_node *clause) {
    fact any = FACT_NO;
    for (const sh_word *pattern = clause->words; pattern; pattern = pattern->next)
        any =
            combine(any, matches(subject, pg_expand_scalar(j, pattern, EXPAND_PATTERN)), FACT_YES);
    return as_decided(j, either_way(j), any);
}

bool pg_is_question(const sh_node *node) {
    if (node->kind == NODE_PIPELINE)
        for (node = node->body; node->next;)
            node = node->next;
    if (node->kind != NODE_SIMPLE || !node->words || (node->flags & NODE_NEGATED))
        return node->kind != NODE_SUBSHELL;
    value name = {node->words->text, node->words->length, 0};
    return IS_AMONG(name, "[ test command type hash which grep pgrep cmp diff ") ||
           STARTS(name, "is_") || STARTS(name, "has_");
}

value pg_count_arguments(judge *j) {
    variable all = pg_read_variable(j, LITERAL("@"));
    for (uint32_t i = 0; i < all.count; i++)
        if (all.items[i].flags & (VALUE_SPREAD | VALUE_PATTERN))
            return UNKNOWN_NAME;
    return pg_decimal(j, all.count, 0);
}
