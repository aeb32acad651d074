/* From the rules that match to one verdict. */
#ifndef PG_VERDICT_H
#define PG_VERDICT_H

#include "judge/text.h"
#include "syntax/syntax.h"
#include "tables/tables.h"

enum { MAX_HITS = 12 }; /* rules held back until overrides are known */

typedef struct {
    uint32_t rule;
    bool spent;        /* its overrides were for one path or host, and have been applied */
    const char *word;  /* within the offending word's text, or NULL */
    const char *chain; /* the files that led to it, or NULL */
} hit;

/* What is known of all that a run would destroy; the worst first. */
typedef enum { CANNOT_TELL, NEEDS_COPY, LOSES_NOTHING } recovery;

/* The rules that one run or file tool matches, among which overrides apply. */
typedef struct scope {
    struct scope *outer;
    uint32_t findings;
    recovery recovery;
    value database; /* the SQLite file in a root that the run has opened */
    uint32_t count;
    hit hits[MAX_HITS];
} scope;

/* The words being judged, so that a verdict can point at one. */
typedef struct {
    const sh_word *words;
    const word_list *fields; /* NULL if they are not known */
    const uint32_t *ends;    /* how many fields there are after each word */
} site;

/* Takes the place of a hit, for a rule that says what its files hold. */
typedef struct {
    uint32_t rule;
    bool is_alone; /* no other rule counts either */
} withholding;

/* The first path that a rule has matched. */
typedef struct matched_path {
    struct matched_path *next;
    uint32_t rule;
    value path;
} matched_path;

typedef struct {
    scope *scope;
    matched_path *paths;
    const site *site;
    uint32_t rule;      /* the verdict so far */
    const char *reason; /* in place of a built-in rule's own */
    const char *chain;
    uint32_t offset, end; /* the offending words */
    withholding *withheld;
    uint32_t last_withheld;   /* of a read with PATH_WITHHELD */
    uint32_t exposed;         /* the rule that TAINT_SECRET_FILE stands for */
    const char *exposed_word; /* may be NULL */
} ruling;

/* The word that `text` came from, or NULL. The fields must be known. */
const sh_word *pg_source_of(const site *here, const char *text);

void pg_open_scope(judge *j, scope *hits);
void pg_close_scope(judge *j, const scope *hits);

void pg_hit(judge *j, uint32_t rule, const char *word);
void pg_hit_path_rule(judge *j, uint32_t rule, const char *word); /* that was withheld */
void pg_hit_opaque(judge *j, value word);       /* in a file, what is unknown passes */
void pg_hit_unknown_tree(judge *j, value word); /* but for its deletion by new code */

/* Whether a rule of the policy denies the call, so that no further fact can matter. */
bool pg_is_denied(const judge *j);

/* Whether any rule without a command names the finding. */
bool pg_is_watched(const judge *j, pg_finding finding);

/* Folds the mark into the one for its rule. False if there is none yet. */
bool pg_merge_mark(pg_mark *marks, uint32_t count, pg_mark mark);

/* Hits the rules of one path or name, which has one mark for each. Returns whether any stands. */
bool pg_apply_marks(judge *j, const pg_mark *marks, uint32_t count, const char *word);

/* Ends judging with a built-in rule, unless one of the policy's denies the call already. In a
 * file, it ends only the reading of that. */
_Noreturn void pg_stop(judge *j, uint32_t rule, const char *reason);

pg_verdict pg_verdict_so_far(const judge *j);

/* matched_paths.c */
void pg_note_matched_path(judge *j, uint32_t rule, value path);
void pg_name_matched_path(const judge *j, pg_verdict *verdict);

#endif
