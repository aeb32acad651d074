/* What awk prints of a secret text, for one rule that prints fields: CONDITION { print $1, ... }.
 */
#include "judge/secrets/secrets.h"

enum { MAX_FIELD = 31 };

typedef struct {
    uint32_t fields;      /* a bit for each that is printed; the lowest is the whole line */
    const regex *pattern; /* that the line matches; NULL if any line may pass */
    value first_field;    /* what it equals; NO_ANSWER if it may be anything */
    bool has_condition;
} awk_rule;

/* False unless it is a print of strings, fields and lengths, and nothing more. */
static bool read_action(value action, awk_rule *rule) {
    if (!STARTS(action, "print"))
        return false;
    action = pg_trim(after(action, pg_name_length(action)));
    rule->fields = action.length == 0;
    for (uint32_t at = 0; at < action.length; at++) {
        value rest = after(action, at);
        if (rest.text[0] == '"') {
            for (at++; at < action.length && action.text[at] != '"'; at++)
                at += action.text[at] == '\\';
        } else if (STARTS(rest, "length($") && byte_at(rest, sizeof "length($") == ')') {
            at += sizeof "length($";
        } else if (rest.text[0] == '$' && is_digit(byte_at(rest, 1)) &&
                   !is_digit(byte_at(rest, 2))) {
            rule->fields |= 1u << (action.text[++at] - '0');
        } else if (STARTS(rest, "NR")) {
            at++;
        } else if (!strchr(" ,()", rest.text[0])) {
            return false;
        }
    }
    return true;
}

/* A condition that is not worked out lets any line pass, as long as it does nothing itself. */
static bool read_condition(judge *j, value condition, awk_rule *rule) {
    rule->has_condition = condition.length != 0;
    if (byte_at(condition, 0) == '/' && find_byte(condition, 1, '/') == condition.length - 1) {
        rule->pattern = pg_compile_regex(j, slice(condition, 1, condition.length - 1),
                                         (regex_options){.syntax = REGEX_EXTENDED});
        return true;
    }
    value bare = pg_replace(j, condition, LITERAL(" "), EMPTY_VALUE);
    uint32_t start = sizeof "$1==\"" - 1;
    if (STARTS(bare, "$1==\"") && find_byte(bare, start, '"') == bare.length - 1)
        rule->first_field = slice(bare, start, bare.length - 1);
    return pg_search(bare, LITERAL("system"), 0) == NOT_FOUND &&
           pg_search(bare, LITERAL("getline"), 0) == NOT_FOUND &&
           pg_search(bare, LITERAL("sub("), 0) == NOT_FOUND &&
           (pg_search(bare, LITERAL("=$"), 0) == NOT_FOUND);
}

static bool read_rule(judge *j, value program, awk_rule *rule) {
    uint32_t open = find_byte(program, 0, '{');
    if (program.flags & VALUE_UNKNOWN)
        return false;
    if (open == program.length)
        rule->fields = 1;
    else if (last_byte(program) != '}')
        return false;
    value action = open < program.length ? pg_trim(slice(program, open + 1, program.length - 1))
                                         : LITERAL("print");
    action.length -= last_byte(action) == ';';
    return read_action(action, rule) && read_condition(j, pg_trim(slice(program, 0, open)), rule);
}

static masked fields_of(judge *j, masked line, value separator, uint32_t fields) {
    masked kept = part_of(line, 0, 0);
    for (uint32_t at = 0, number = 1; at <= line.text.length && number <= MAX_FIELD; number++) {
        while (!separator.length && is_blank(byte_at(line.text, at)))
            at++;
        uint32_t end = separator.length
                           ? find_byte(line.text, at, separator.text[0])
                           : at + (uint32_t)text_find_any(as_text(after(line.text, at)), " \t");
        if (fields >> number & 1)
            kept = pg_masked_concat(j, kept, part_of(line, at, end));
        at = end + 1;
    }
    return kept;
}

secret_text *pg_through_awk(judge *j, const invocation *run, const secret_text *in) {
    word_list programs = pg_arguments_in(j, run, ROLE_CODE);
    value separator = pg_option_value(run, LITERAL("-F"), LITERAL("--field-separator"));
    awk_rule rule = {.first_field = NO_ANSWER};
    if (programs.count != 1 || separator.length > 1 || (separator.flags & VALUE_UNKNOWN) ||
        IS(separator, " ") || pg_option_value(run, LITERAL("-v"), LITERAL("--assign")).text ||
        !read_rule(j, pg_trim(programs.items[0]), &rule))
        return NULL;
    secret_text *out = pg_new_secret_text(j, in);
    for (uint32_t i = 0; i < in->texts.count; i++) {
        masked line = line_of(in, i);
        bool fails = pg_find_regex(rule.pattern, line.text, 0, NULL) == FACT_NO ||
                     (rule.first_field.text &&
                      !same_text(fields_of(j, line, separator, 2).text, rule.first_field));
        if (in->is_guessed || !fails)
            pg_add_masked(j, out,
                          rule.fields & 1 ? line : fields_of(j, line, separator, rule.fields));
    }
    out->fidelity = GARBLED;
    out->is_picked |= rule.has_condition && out->texts.count == 1;
    return out;
}
