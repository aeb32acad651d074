/* Follows the text of a secret file, or of the environment, through the filters of a call, to see
 * whether a secret is left where it is shown or stored.
 *
 * No secret enters a value, so none can reach an observer or a verdict. The text stays in a record,
 * and what flows is one unknown byte that lies in that record. It has TAINT_SECRET for as long as a
 * secret is left. Whatever copies the byte loses the record and keeps the taint. */
#ifndef PG_JUDGE_SECRETS_H
#define PG_JUDGE_SECRETS_H

#include "judge/programs/listing.h"

/* How far the lines still are what the stream holds. */
typedef enum { IN_ORDER, REORDERED, JOINED, GARBLED } fidelity;

/* Each byte of `mask` says whether that of `text` is secret. */
typedef struct {
    value text, mask;
} masked;

typedef struct secret_text {
    struct secret_text *older;
    word_list texts, masks; /* by lines */
    uint32_t rule;          /* of the file that it comes from; 0 for variables */
    fidelity fidelity;
    bool is_guessed; /* the lines only have the shape of the real ones */
    bool is_picked;  /* they were looked up, as one variable is */
    char stand_in;
} secret_text;

/* text.c */
secret_text *pg_new_secret_text(judge *j, const secret_text *like); /* no lines; NULL for none */
void pg_add_masked(judge *j, secret_text *to, masked text);         /* split into lines */
void pg_add_lines(judge *j, secret_text *to, const secret_text *from);
masked pg_mask_all(judge *j, value text, bool is_secret);
masked pg_guess_text(judge *j, value text); /* its unknown pieces are secrets */
masked pg_masked_concat(judge *j, masked a, masked b);
uint32_t pg_secret_bytes(const secret_text *text);
value pg_stand_in(judge *j, secret_text *text, uint32_t flags);
secret_text *pg_text_behind(const judge *j, value stand_in); /* NULL if there is none */
value pg_substitute_secrets(judge *j, value printed);        /* as $( ) gives it */
void pg_hit_exposure(judge *j, value text);                  /* if it has TAINT_SECRET_FILE */

static inline masked line_of(const secret_text *text, uint32_t index) {
    return (masked){text->texts.items[index], text->masks.items[index]};
}

static inline masked part_of(masked whole, uint32_t from, uint32_t to) {
    return (masked){slice(whole.text, from, to), slice(whole.mask, from, to)};
}

/* files.c. Rules are those that say what their files hold; 0 is none. */
uint32_t pg_secret_rule_of(judge *j, value absolute);
void pg_settle_secret_read(judge *j, const effect *e, uint32_t rule);
void pg_judge_secret_loss(judge *j, const effect *e);
bool pg_holds_variables(const judge *j, uint32_t rule);
bool pg_stays_secret(judge *j, value word); /* it names an env file in a root */

/* NULL if it cannot be read. */
secret_text *pg_read_secret_file(judge *j, value absolute, uint32_t rule);

/* Likewise, of an env file that the call has written: all that it may hold now, if that is known.
 */
secret_text *pg_read_changed_file(judge *j, value absolute, uint32_t rule);

/* Whether it is sed, and leaves each secret of that env file in it. */
bool pg_edit_keeps_secrets(judge *j, const invocation *run, value word);

/* As pg_read_file, but a secret file's rule is returned, not hit. */
value pg_read_withheld(judge *j, value word, unsigned how, uint32_t *rule);

/* sweep.c: the secret files that a word stands for. Each returns what pg_read_file does. */
value pg_read_for_filter(judge *j, invocation *run, value word, unsigned how);
value pg_read_as_input(judge *j, value word);
bool pg_search_for_filter(judge *j, invocation *run, value folder); /* false if not all were seen */
void pg_judge_tool_search(judge *j, value path, const word_list *globs);
bool pg_packs_secret(judge *j, const invocation *run, value word);

/* omissions.c: tells the observer how `word` could stand for all but that file. `run` is NULL for
 * a redirection or a host's tool. */
void pg_offer_omission(judge *j, const invocation *run, value word, value file);

/* variables.c */
value pg_list_environment(judge *j, const value *words, uint32_t count, bool selects);
bool pg_load_env_file(judge *j, value word); /* false if it is none */

/* flow.c */
bool pg_is_filter(const invocation *run);
void pg_judge_secret_input(judge *j, const invocation *run);
value pg_filter_secrets(judge *j, const invocation *run, value output);

/* filters.c, sed_filter.c and awk_filter.c. NULL if what the program prints cannot be told. `name`
 * is the file's, or empty. */
secret_text *pg_through_grep(judge *j, const grep_search *search, const secret_text *in,
                             value name);
secret_text *pg_through_cut(judge *j, const invocation *run, const secret_text *in);
secret_text *pg_through_excerpt(judge *j, const invocation *run, const secret_text *in);
secret_text *pg_through_sed(judge *j, const invocation *run, const secret_text *in);
secret_text *pg_through_awk(judge *j, const invocation *run, const secret_text *in);

/* The value of an option of a filter, in any of its spellings; NO_ANSWER without it, and unknown if
 * it is given twice. */
value pg_option_value(const invocation *run, value brief, value spelled);

#endif
