/* Words to values, as bash expands them. Substitutions are walked on the way, and the present
 * state, j->walk.state, takes in whatever the expansion assigns. */
#ifndef PG_EXPAND_H
#define PG_EXPAND_H

#include "judge/judge.h"

typedef struct {
    const value *items;
    uint32_t count; /* 0 if it is unset */
    bool inherited; /* it may be unset, and nothing is known of its value */
} variable;

/* For a place where the readings differ: whether this one holds now. */
static inline bool reads(judge *j, call_reading reading) {
    j->walk.other_readings |= (uint8_t)(1 << reading);
    return j->walk.reading == reading;
}

static inline bool reads_as_zsh(judge *j) {
    return (j->walk.state->options & SHELL_MAY_BE_ZSH) && reads(j, AS_ZSH);
}

/* variables.c and shell/choices.c. Reading a variable that has several values picks one for this
 * reading of the command; pg_each_way (walk.h) comes back for the others. */
uint32_t pg_choose(judge *j, uint32_t count);
uint32_t pg_choose_or_unknown(judge *j, uint32_t count); /* `count` stands for unknown */
variable pg_read_variable(judge *j, value name);
value pg_element(judge *j, variable list, uint32_t index); /* NOT_FOUND: any */
void pg_store(judge *j, binding *entry, unsigned attributes);
void pg_set_scalar(judge *j, value name, value item);
void pg_add_attributes(judge *j, value name, unsigned attributes);
void pg_restore_variable(judge *j, value name, const binding *saved);
value pg_choose_folder(judge *j);

static inline value pg_folder(judge *j) {
    const binding *folder = j->walk.state->folder;
    return folder->count == 1 ? folder->each[0].items[0] : pg_choose_folder(j);
}

/* assign.c. The (a b c) of an assignment, found again by the text that stands for it. */
typedef struct array_literal {
    struct array_literal *next;
    const char *text;
    word_list elements;
} array_literal;

value pg_expand_assignment(judge *j, const sh_word *word);
void pg_assign(judge *j, value text, unsigned attributes); /* NAME[index]+=value */

/* expand.c */
typedef enum {
    EXPAND_FIELDS,
    EXPAND_SCALAR,
    EXPAND_ASSIGNMENT, /* a scalar, with ~ after = and : */
    EXPAND_VALUE,      /* a scalar, with ~ after : */
    EXPAND_PATTERN     /* a glob, in which quoted bytes are escaped */
} expansion_mode;

typedef struct {
    judge *j;
    expansion_mode mode;
    word_list *fields;
    builder field;
    bool present;       /* the field counts even if it is empty */
    bool vanishes;      /* or perhaps not, as an empty "$@" can take "$x$@" with it */
    bool globbing;      /* it has unquoted text, whose wildcards are live */
    bool has_bracket;   /* of its own, and not from a value that is a pattern */
    bool dead_bracket;  /* a quoted one, which its text cannot tell from a live one */
    bool assigns;       /* the word begins like an assignment */
    bool never_assigns; /* a=~ is plain text in an array, and after braces */
    bool unsplit;       /* a $ that begins no expansion can keep bash from splitting the word */
    bool setup;         /* its last piece is VALUE_SETUP */
} expansion;

void pg_expand_fields(judge *j, const sh_word *word, word_list *fields);
void pg_expand_element(judge *j, const sh_word *word, word_list *fields); /* of an array */
value pg_expand_scalar(judge *j, const sh_word *word, expansion_mode mode);
void pg_add_operand(expansion *e, const sh_word *operand);
void pg_add_result(expansion *e, value result, bool quoted);
void pg_end_field(expansion *e);
value pg_field_separators(judge *j);

/* Splits as an unquoted expansion is split. */
void pg_split(judge *j, value text, value separators, word_list *fields);

/* parameter.c */
void pg_add_parameter(expansion *e, const sh_part *part);

/* text_operators.c. Outside ASCII, the locale decides what a character or a capital is. */
bool pg_is_ascii(value text);
value pg_edit(judge *j, value text, sh_operator op, value pattern, value replacement);
value pg_change_case(judge *j, value text, value marks); /* ^, ^^, "," or ",," */

/* braces.c */
void pg_expand_braces(judge *j, value text, word_list *results);
const sh_word *pg_brace_words(judge *j, const sh_word *word);

/* arithmetic.c */
void pg_judge_arithmetic(judge *j, value expression);

#endif
